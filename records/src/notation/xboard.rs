//! Moves and positions as XBoard spells them.

use super::path::{path, path_text};
use super::usi::uses_sfen;
use funjin_env::{Action, Game, Piece, PieceKind, Position, Side, Square};

/// XBoard's letters for the pieces of games whose own ids are longer than a letter.
const XBOARD_LETTERS: [(&str, &str); 29] = [
    ("Stone General", "U"),
    ("Iron General", "I"),
    ("Knight", "N"),
    ("Angry Boar", "A'"),
    ("Cat Sword", "C'"),
    ("Evil Wolf", "W"),
    ("Violent Ox", "X'"),
    ("Flying Dragon", "F'"),
    ("Pawn", "P"),
    ("Go-between", "P'"),
    ("Copper General", "C"),
    ("Silver General", "S"),
    ("Gold General", "G"),
    ("Ferocious Leopard", "F"),
    ("Blind Tiger", "T"),
    ("Drunk Elephant", "E"),
    ("Lance", "L"),
    ("Reverse Chariot", "A"),
    ("Side Mover", "M"),
    ("Vertical Mover", "V"),
    ("Bishop", "B"),
    ("Rook", "R"),
    ("Dragon Horse", "H"),
    ("Dragon King", "D"),
    ("Kirin", "O"),
    ("Phoenix", "X"),
    ("Free King", "Q"),
    ("Lion", "L!"),
    ("King", "K"),
];
const XBOARD_PASS: &str = "@@@@";

/// XBoard's view of a board. Its first mover, "white", is our Black; files run from that side's left
/// and ranks from its back rank.
///
/// ```
/// use funjin_env::Game;
/// use funjin_records::notation::XboardView;
///
/// let view = XboardView::default();
/// assert_eq!(view.read_move(&Game::load("chu")?, "f5g6,g6g7").unwrap(), "7h6g6f");
/// # Ok::<(), funjin_env::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default)]
pub struct XboardView {
    /// Whether the board is turned and the colours swapped, for an engine that cannot be given a
    /// position with the second player to move.
    pub turned: bool,
}

impl XboardView {
    /// Its files are single letters.
    pub const MOST_FILES: usize = 26;

    fn turn(self, game: &Game, square: usize) -> usize {
        if self.turned {
            game.squares() - 1 - square
        } else {
            square
        }
    }

    /// XBoard counts ranks from 1, except on a board of exactly ten.
    fn first_rank(game: &Game) -> usize {
        usize::from(game.ranks() != 10)
    }

    /// Whether this side of ours is XBoard's "white".
    pub fn is_white(self, side: Side) -> bool {
        (side == Side::Black) != self.turned
    }

    /// A move, with commas between its legs: `f4f5`, `f5g6,g6g7`, `j8j9+` or `@@@@`.
    pub fn write_move(self, position: &Position, action: Action) -> String {
        let Some((squares, promotes)) = path(position, action) else {
            return XBOARD_PASS.into();
        };
        let name = |square| self.square_name(position.game(), square);
        let legs: Vec<String> = squares.windows(2).map(|leg| name(leg[0]) + &name(leg[1])).collect();
        legs.join(",") + if promotes { "+" } else { "" }
    }

    /// Our text for an XBoard move, legal or not; `None` if it is no move on this board.
    pub fn read_move(self, game: &Game, text: &str) -> Option<String> {
        if text == XBOARD_PASS {
            return Some("pass".into());
        }

        let mut squares: Vec<Square> = Vec::new();
        for leg in text.split(',') {
            let leg = leg.strip_suffix(['+', '=']).unwrap_or(leg);
            let (from, to) = leg.split_at(leg.rfind(|c: char| c.is_ascii_lowercase())?);
            let from = self.read_square(game, from)?;
            let to = self.read_square(game, to)?;
            if squares.pop().is_some_and(|last| last != from) {
                return None;
            }
            squares.extend([from, to]);
        }
        Some(path_text(game, &squares, text.contains('+')))
    }

    pub(super) fn square_name(self, game: &Game, square: Square) -> String {
        let index = self.turn(game, square.index());
        let file = char::from(b'a' + (index % game.files()) as u8);
        let rank = game.ranks() - 1 - index / game.files() + Self::first_rank(game);
        format!("{file}{rank}")
    }

    pub(super) fn read_square(self, game: &Game, text: &str) -> Option<Square> {
        let column = usize::from(text.bytes().next()?.checked_sub(b'a')?);
        let rank: usize = text.get(1..)?.parse().ok()?;
        let rows_from_bottom = rank.checked_sub(Self::first_rank(game))?;
        if column >= game.files() || rows_from_bottom >= game.ranks() {
            return None;
        }
        let row = game.ranks() - 1 - rows_from_bottom;
        Some(Square(self.turn(game, row * game.files() + column) as u16))
    }

    /// The board field of `setboard`. A game for which XBoard has no letters keeps its own text.
    pub fn write_board(self, position: &Position) -> String {
        self.spell_board(position, xboard_letters(position.game()).as_deref())
    }

    /// The same, with this letter for each kind of piece.
    pub fn write_board_in(self, position: &Position, letters: &[String]) -> String {
        self.spell_board(position, Some(letters))
    }

    fn spell_board(self, position: &Position, letters: Option<&[String]>) -> String {
        let game = position.game();
        let joint = if letters.is_some() { "" } else { "," };
        let write_run = |run: &[Option<Piece>]| {
            let Some(Piece { side, kind }) = run[0] else {
                return run.len().to_string();
            };
            let letter = match letters {
                Some(letters) => &letters[kind],
                None => game.kinds()[kind].id(),
            };
            if self.is_white(side) {
                letter.to_owned()
            } else {
                letter.to_ascii_lowercase()
            }
        };

        let squares = (0..game.squares()).map(|index| Square(self.turn(game, index) as u16));
        let cells: Vec<Option<Piece>> = squares.map(|square| position.piece_at(square)).collect();
        let mut ranks = Vec::new();
        for rank in cells.chunks(game.files()) {
            let runs: Vec<String> = rank
                .chunk_by(|a, b| a.is_none() && b.is_none())
                .map(write_run)
                .collect();
            ranks.push(runs.join(joint));
        }
        ranks.join("/")
    }
}

/// XBoard's letter for each kind of piece, if it has one for all.
pub(super) fn xboard_letters(game: &Game) -> Option<Vec<String>> {
    let ids_are_letters = game.kinds().iter().all(|kind| unpromoted_id(kind).len() == 1);
    let mut letters = Vec::new();
    for kind in game.kinds() {
        let unpromoted = &game.kinds()[game.kind_index(unpromoted_id(kind))?];
        let letter = if ids_are_letters {
            unpromoted.id()
        } else {
            XBOARD_LETTERS.iter().find(|(name, _)| *name == unpromoted.name())?.1
        };
        let prefix = if kind.id().starts_with('+') { "+" } else { "" };
        letters.push(format!("{prefix}{letter}"));
    }
    Some(letters)
}

fn unpromoted_id(kind: &PieceKind) -> &str {
    kind.id().trim_matches(['+', '*'])
}

/// A letter for each kind of piece, with which to describe a game to XBoard: its own if it has one for all, and else
/// each piece's initial or another that is free. `None` if the 78 that it can tell apart are too few.
pub fn xboard_alphabet(game: &Game) -> Option<Vec<String>> {
    if let Some(letters) = xboard_letters(game) {
        return Some(letters);
    }
    let mut given: Vec<(&str, String)> = Vec::new();
    let mut letters = Vec::new();
    for kind in game.kinds() {
        let id = unpromoted_id(kind);
        if given.iter().all(|(owner, _)| *owner != id) {
            let initials = id.chars().filter(char::is_ascii_uppercase).chain('A'..='Z');
            let mut candidates = initials.flat_map(|initial| ["", "'", "!"].map(|mark| format!("{initial}{mark}")));
            let free = candidates.find(|candidate| given.iter().all(|(_, letter)| letter != candidate))?;
            given.push((id, free));
        }
        let (_, letter) = given.iter().find(|(owner, _)| *owner == id)?;
        let prefix = if kind.id().starts_with('+') { "+" } else { "" };
        letters.push(format!("{prefix}{letter}"));
    }
    Some(letters)
}

/// Reads the argument of `setboard`: a board, then `w` or `b` for XBoard's side to move.
pub fn read_xboard_position(game: &Game, text: &str) -> funjin_env::Result<Position> {
    let mut fields = text.split_whitespace();
    let mut board = fields.next().unwrap_or_default().to_owned();
    let side = if fields.next() == Some("b") {
        Side::White
    } else {
        Side::Black
    };

    let is_our_text = uses_sfen(game) || board.contains(',');
    if !is_our_text && let Some(letters) = xboard_alphabet(game) {
        let ranks: Vec<String> = board.split('/').map(|rank| our_rank(game, &letters, rank)).collect();
        board = ranks.join("/");
    }
    Position::parse(game, &format!("{board} {}", side.letter()))
}

/// A rank with our ids and commas. What is no piece of XBoard's is left for [`Position::parse`] to judge.
fn our_rank(game: &Game, letters: &[String], rank: &str) -> String {
    let mut cells = split_rank(rank);
    for cell in &mut cells {
        if let Some(kind) = letters.iter().position(|letter| letter.eq_ignore_ascii_case(cell)) {
            let is_upper_case = cell.contains(|c: char| c.is_ascii_uppercase());
            let side = if is_upper_case { Side::Black } else { Side::White };
            *cell = game.piece_text(Piece { side, kind });
        }
    }
    cells.join(",")
}

/// Splits a rank into counts and pieces, a piece being a letter with its `+` before and its `'` or `!` after.
fn split_rank(rank: &str) -> Vec<String> {
    let mut cells: Vec<String> = Vec::new();
    for c in rank.chars() {
        match cells.last_mut() {
            Some(last) if last == "+" || c == '\'' || c == '!' => last.push(c),
            Some(last) if c.is_ascii_digit() && last.parse::<u8>().is_ok() => last.push(c),
            _ => cells.push(c.into()),
        }
    }
    cells
}
