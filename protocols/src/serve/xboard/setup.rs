//! Describing a game that XBoard does not know, with `setup` and `piece`.

use funjin_env::inspect::InspectKind;
use funjin_env::{Game, PieceKind};
use funjin_records::notation::{XboardView, xboard_alphabet};

const MAX_SIDE: usize = 16;
/// XBoard's piece types in order, without the King's that comes last. Each has a picture, and here the piece of Chu
/// that it is drawn for; `.` is free. A `-` is kept empty, since XBoard gives that type a rule of Chu: the one on
/// trading Lions, or the Prince's royalty.
const TYPES: &str = "P . B R Q S E X O G . . . H D . . +D L I +H - V . . . . . . . . +T . . +L . C . . . A +A F T \
                     +F +G +M . - +X +O +I . +P . +B +R . . M +S +C +V . .";
/// XBoard gives these a pawn's rules, so no other piece may stand in for Chu's.
const PAWN_LIKE: [&str; 2] = ["P", "L"];

/// The commands that describe a game, or why XBoard cannot show it.
pub(super) fn describe(game: &Game) -> Result<Vec<String>, String> {
    let chu = Game::load("chu").map_err(|error| error.to_string())?;
    if game.name() == chu.name() && game.same_encoding(&chu) {
        return Ok(Vec::new());
    }
    if game.files() > MAX_SIDE || game.ranks() > MAX_SIDE {
        return Err(format!("its board is larger than {MAX_SIDE}x{MAX_SIDE}"));
    }
    if promotes_by_capture(game) {
        return Err("its pieces promote by capturing".into());
    }

    let too_many = || "it has too many kinds of piece".to_owned();
    let letters = xboard_alphabet(game).ok_or_else(too_many)?;
    let pieces = distinct_pieces(game, &letters);
    let mut piece_commands = Vec::new();
    for Piece { kind, letter } in &pieces {
        let Some(betza) = kind.xboard_betza() else {
            return Err(format!("it has no words for the moves of the {}", kind.name()));
        };
        piece_commands.push(format!("piece {letter}& {betza}"));
    }

    let table = piece_table(&pieces, &chu).ok_or_else(too_many)?;
    let start = game.start();
    let view = XboardView::default();
    let board = view.write_board_in(&start, &letters);
    let side = if view.is_white(start.side_to_move()) { "w" } else { "b" };
    // As a kind of Chu the game has no drops, and may have moves of two legs.
    let size = format!("{}x{}+0_chu", game.files(), game.ranks());
    let setup = format!(
        "setup ({table}{}) {size} {board} {side} - 0 1",
        table.to_ascii_lowercase()
    );
    Ok([vec![setup], piece_commands].concat())
}

/// Such a move has no `+`, so XBoard would not know of the promotion.
fn promotes_by_capture(game: &Game) -> bool {
    let Ok(definition) = game.definition().parse::<toml::Table>() else {
        return false;
    };
    let when = definition.get("promotion").and_then(|promotion| promotion.get("when"));
    when.and_then(toml::Value::as_str) == Some("capture")
}

struct Piece<'a> {
    kind: &'a PieceKind,
    /// Such as `P`, `+P` or `C'`.
    letter: &'a str,
}

impl Piece<'_> {
    fn is_like(&self, other: &PieceKind) -> bool {
        self.letter.starts_with('+') == other.id().starts_with('+') && self.kind.moves_like(other)
    }
}

/// One for each letter. An armed piece has the letter of the plain one.
fn distinct_pieces<'a>(game: &'a Game, letters: &'a [String]) -> Vec<Piece<'a>> {
    let mut pieces: Vec<Piece> = Vec::new();
    for (kind, letter) in game.kinds().iter().zip(letters) {
        if pieces.iter().all(|piece| piece.letter != letter) {
            pieces.push(Piece { kind, letter });
        }
    }
    pieces
}

/// The first player's half of XBoard's `pieceToCharTable`: the letter for each of its types.
fn piece_table(pieces: &[Piece], chu: &Game) -> Option<String> {
    let mut unplaced: Vec<&Piece> = pieces.iter().collect();
    let is_king = |piece: &&Piece| piece.kind.is_royal() && !piece.letter.starts_with('+');
    let king = unplaced.iter().position(is_king).map(|index| unplaced.remove(index));

    let types: Vec<&str> = TYPES.split_whitespace().collect();
    let mut places: Vec<Option<&Piece>> = vec![None; types.len()];
    for (place, id) in places.iter_mut().zip(&types) {
        if let Some(model) = chu.kind_index(id)
            && let Some(index) = unplaced.iter().position(|piece| piece.is_like(&chu.kinds()[model]))
        {
            *place = Some(unplaced.remove(index));
        }
    }

    // The others take the free types first, and then the pictures of Chu's pieces that are not in this game.
    let mut spare: Vec<usize> = (0..types.len()).filter(|&index| places[index].is_none()).collect();
    spare.retain(|&index| types[index] != "-" && !PAWN_LIKE.contains(&types[index]));
    spare.sort_by_key(|&index| types[index] != ".");
    if unplaced.len() > spare.len() {
        return None;
    }
    for (index, piece) in spare.into_iter().zip(unplaced) {
        places[index] = Some(piece);
    }

    let entry = |place: Option<&Piece>| match place {
        Some(piece) => piece.letter.replace('+', "^"),
        None => ".".to_owned(),
    };
    Some(places.into_iter().chain([king]).map(entry).collect())
}
