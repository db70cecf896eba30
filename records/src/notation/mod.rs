//! Moves and positions as other programs spell them. This file has USI, and what the others build on.

mod xboard;

pub use xboard::{XboardView, read_xboard_position};

use funjin_env::{Action, Game, Position, Square};

/// Whether the game's positions are lishogi's SFEN, and not cells joined by commas.
pub fn uses_sfen(game: &Game) -> bool {
    !game.start().to_string().contains(',')
}

/// A move for USI: as lishogi writes it in a game that uses its SFEN, and otherwise canonical.
pub fn usi_move(position: &Position, action: Action) -> String {
    match action == Action::PASS && uses_sfen(position.game()) {
        true => position.lishogi_move_text(action),
        false => position.move_text(action),
    }
}

/// The argument of USI's `position` command.
pub fn usi_position(start: &Position, moves: &[String]) -> String {
    let is_usual = *start == start.game().start() && start.ply() == 1;
    let start = if is_usual {
        "startpos".to_owned()
    } else {
        format!("sfen {start}")
    };
    if moves.is_empty() {
        start
    } else {
        format!("{start} moves {}", moves.join(" "))
    }
}

/// The squares of a move, from first to last, and whether it promotes; `None` for the pass.
pub fn path(position: &Position, action: Action) -> Option<(Vec<Square>, bool)> {
    let route = position.game().route(action)?;
    let cells = [route.from()].into_iter().chain(route.via()).chain([route.to()]);
    Some((
        cells.map(|cell| position.square_of_cell(cell)).collect(),
        route.promotes(),
    ))
}

/// The move text that visits these squares.
pub fn path_text(game: &Game, squares: &[Square], promotes: bool) -> String {
    squares
        .iter()
        .map(|&square| game.square_name(square))
        .collect::<String>()
        + if promotes { "+" } else { "" }
}
