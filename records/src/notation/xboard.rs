//! Moves and positions as XBoard spells them.

use super::{path, path_text, uses_sfen};
use funjin_env::{Action, Game, Piece, Position, Side, Square};

/// XBoard's letters for the pieces of games whose own ids are longer than a letter.
const XBOARD_LETTERS: &str = "Stone General=U,Iron General=I,Knight=N,Angry Boar=A',Cat Sword=C',Evil Wolf=W,\
    Violent Ox=X',Flying Dragon=F',Pawn=P,Go-between=P',Copper General=C,Silver General=S,Gold General=G,\
    Ferocious Leopard=F,Blind Tiger=T,Drunk Elephant=E,Lance=L,Reverse Chariot=A,Side Mover=M,Vertical Mover=V,\
    Bishop=B,Rook=R,Dragon Horse=H,Dragon King=D,Kirin=O,Phoenix=X,Free King=Q,Lion=L!,King=K";
const XBOARD_PASS: &str = "@@@@";

/// XBoard's view of a board. Its first mover, "white", is our Black; files run from that side's left
/// and ranks from its back rank.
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
        let game = position.game();
        let name = |square: Square| {
            let square = self.turn(game, square.index());
            let rank = game.ranks() - 1 - square / game.files() + Self::first_rank(game);
            format!("{}{rank}", char::from(b'a' + (square % game.files()) as u8))
        };
        let legs: Vec<String> = squares.windows(2).map(|leg| name(leg[0]) + &name(leg[1])).collect();
        legs.join(",") + if promotes { "+" } else { "" }
    }

    /// Our text for an XBoard move, legal or not; `None` if it is no move on this board.
    pub fn read_move(self, game: &Game, text: &str) -> Option<String> {
        if text == XBOARD_PASS {
            return Some("pass".into());
        }
        let mut squares: Vec<Square> = Vec::new();
        for leg in text.split(',').map(|leg| leg.strip_suffix(['+', '=']).unwrap_or(leg)) {
            let (from, to) = leg.split_at(leg.rfind(|c: char| c.is_ascii_lowercase())?);
            let (from, to) = (self.read_square(game, from)?, self.read_square(game, to)?);
            if squares.pop().is_some_and(|last| last != from) {
                return None;
            }
            squares.extend([from, to]);
        }
        Some(path_text(game, &squares, text.contains('+')))
    }

    fn read_square(self, game: &Game, text: &str) -> Option<Square> {
        let column = usize::from(text.bytes().next()?.checked_sub(b'a')?);
        let rank = text
            .get(1..)?
            .parse::<usize>()
            .ok()?
            .checked_sub(Self::first_rank(game))?;
        let row = (game.ranks() - 1).checked_sub(rank).filter(|_| column < game.files())?;
        Some(Square(self.turn(game, row * game.files() + column) as u16))
    }

    /// The board field of `setboard`. A game for which XBoard has no letters keeps its own text.
    pub fn write_board(self, position: &Position) -> String {
        let game = position.game();
        let letters = xboard_letters(game);
        let write_rank = |row: usize| {
            let squares = (0..game.files()).map(|column| self.turn(game, row * game.files() + column));
            let cells: Vec<Option<Piece>> = squares.map(|square| position.piece_at(Square(square as u16))).collect();
            let runs = cells.chunk_by(|a, b| a.is_none() && b.is_none()).map(|run| {
                let Some(Piece { side, kind }) = run[0] else {
                    return run.len().to_string();
                };
                let letter = letters
                    .as_ref()
                    .map_or(game.kinds()[kind].id(), |letters| &letters[kind]);
                if self.is_white(side) {
                    letter.to_owned()
                } else {
                    letter.to_ascii_lowercase()
                }
            });
            runs.collect::<Vec<_>>().join(if letters.is_some() { "" } else { "," })
        };
        (0..game.ranks()).map(write_rank).collect::<Vec<_>>().join("/")
    }
}

/// XBoard's letter for each kind of piece, if it has one for all.
fn xboard_letters(game: &Game) -> Option<Vec<String>> {
    let plain_id = |id: &str| id.trim_matches(['+', '*']).to_owned();
    let are_letters = game.kinds().iter().all(|kind| plain_id(kind.id()).len() == 1);
    let letter = |id: &str| {
        let name = game.kinds()[game.kind_index(&plain_id(id))?].name();
        let by_name = || {
            XBOARD_LETTERS
                .split(',')
                .find_map(|entry| entry.strip_prefix(name)?.strip_prefix('='))
        };
        let letter = if are_letters {
            plain_id(id)
        } else {
            by_name()?.to_owned()
        };
        Some(if id.starts_with('+') {
            format!("+{letter}")
        } else {
            letter
        })
    };
    game.kinds().iter().map(|kind| letter(kind.id())).collect()
}

/// Reads the argument of `setboard`: a board, then `w` or `b` for XBoard's side to move.
pub fn read_xboard_position(game: &Game, text: &str) -> funjin_env::Result<Position> {
    let mut fields = text.split_whitespace();
    let (board, side) = (
        fields.next().unwrap_or_default(),
        if fields.next() == Some("b") { "w" } else { "b" },
    );
    let Some(letters) = xboard_letters(game).filter(|_| !uses_sfen(game) && !board.contains(',')) else {
        return Position::parse(game, &format!("{board} {side}"));
    };
    let own_rank = |rank: &str| {
        let mut cells: Vec<String> = Vec::new();
        for c in rank.chars() {
            let continues =
                |last: &String| last == "+" || "'!".contains(c) || c.is_ascii_digit() && last.parse::<u8>().is_ok();
            match cells.last_mut().filter(|last| continues(last)) {
                Some(last) => last.push(c),
                None => cells.push(c.into()),
            }
        }
        let own_cell = |cell: String| {
            let side = if cell.contains(|c: char| c.is_ascii_uppercase()) {
                Side::Black
            } else {
                Side::White
            };
            let kind = letters.iter().position(|letter| letter.eq_ignore_ascii_case(&cell));
            kind.map_or(cell, |kind| game.piece_text(Piece { side, kind }))
        };
        cells.into_iter().map(own_cell).collect::<Vec<_>>().join(",")
    };
    Position::parse(
        game,
        &format!(
            "{} {side}",
            board.split('/').map(own_rank).collect::<Vec<_>>().join("/")
        ),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use funjin_env::Episode;
    use funjin_search::{Budget, Control, Purpose, RandomSearcher, Searcher};

    #[test]
    fn xboard_text_round_trips_through_random_games() {
        for game in ["chu", "dai", "tenjiku", "tai"].map(|name| Game::load(name).unwrap()) {
            let mut episode = Episode::new(game.start());
            let mut searcher = RandomSearcher::new(1);
            let mut control = Control::new(Budget::default(), Purpose::Analyze { lines: 1 });
            while episode.ending().is_none() && episode.plies() < 300 {
                let position = episode.position();
                let action = searcher.search(&episode, &mut control).unwrap().best_move();
                for view in [false, true].map(|turned| XboardView { turned }) {
                    let text = view.write_move(position, action);
                    assert_eq!(view.read_move(&game, &text), Some(position.move_text(action)), "{text}");
                }
                let read = read_xboard_position(&game, &XboardView::default().write_board(position)).unwrap();
                assert!(read.pieces().eq(position.pieces()), "{position}");
                episode.play(action).unwrap();
            }
        }
    }

    #[test]
    fn xboard_counts_from_the_first_movers_left_corner() {
        let (chu, dai, view) = (
            Game::load("chu").unwrap(),
            Game::load("dai").unwrap(),
            XboardView::default(),
        );
        assert_eq!(view.read_move(&chu, "f4f5").as_deref(), Some("7i7h"));
        assert_eq!(view.read_move(&chu, "a1l12+").as_deref(), Some("12l1a+"));
        assert_eq!(view.read_move(&chu, "f5g6,g6g7").as_deref(), Some("7h6g6f"));
        for junk in ["", "f4", "m1a1", "a0a1", "a13a1", "f5g6,g7g8", "歩f4", "f4歩"] {
            assert_eq!(view.read_move(&chu, junk), None, "{junk}");
        }
        assert!(
            view.write_board(&dai.start())
                .starts_with("lnuicsgkgsciunl/a1c'1f1tet1f1c'1a/1x'1a'1wxl!ow1a'1x'1/")
        );
    }
}
