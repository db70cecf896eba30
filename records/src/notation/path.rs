//! Moves as lists of squares, on which every notation builds.

use funjin_env::{Action, Game, Position, Square};

/// The squares of a move, from first to last, and whether it promotes; `None` for the pass.
pub fn path(position: &Position, action: Action) -> Option<(Vec<Square>, bool)> {
    let route = position.game().route(action)?;
    let cells = [route.from()].into_iter().chain(route.via()).chain([route.to()]);
    let squares = cells.map(|cell| position.square_of_cell(cell)).collect();
    Some((squares, route.promotes()))
}

/// The move text that visits these squares.
pub fn path_text(game: &Game, squares: &[Square], promotes: bool) -> String {
    let mut text: String = squares.iter().map(|&square| game.square_name(square)).collect();
    if promotes {
        text.push('+');
    }
    text
}

/// The same position with another ply number.
pub(crate) fn at_ply(position: &Position, ply: u64) -> funjin_env::Result<Position> {
    let text = position.to_string();
    let (without_ply, _) = text.rsplit_once(' ').expect("position text has four fields");
    Position::parse(position.game(), &format!("{without_ply} {ply}"))
}
