//! Moves and positions as USI spells them.

use funjin_env::{Action, Game, Position};

/// Whether the game's positions are lishogi's SFEN, and not cells joined by commas.
pub fn uses_sfen(game: &Game) -> bool {
    !game.start().to_string().contains(',')
}

/// A move for USI: as lishogi writes it in a game that uses its SFEN, and otherwise canonical.
pub fn usi_move(position: &Position, action: Action) -> String {
    if action == Action::PASS && uses_sfen(position.game()) {
        position.lishogi_move_text(action)
    } else {
        position.move_text(action)
    }
}

/// The argument of USI's `position` command.
pub fn usi_position(start: &Position, moves: &[String]) -> String {
    let is_usual = *start == start.game().start() && start.ply() == 1;
    let mut text = if is_usual {
        "startpos".to_owned()
    } else {
        format!("sfen {start}")
    };
    if !moves.is_empty() {
        text += " moves ";
        text += &moves.join(" ");
    }
    text
}
