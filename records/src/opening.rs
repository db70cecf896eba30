//! Where a game between players starts.

use funjin_env::{Action, Position};

/// A position, and moves from it that both players are made to play.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Opening {
    /// The position before the moves.
    pub start: Position,
    /// The moves.
    pub moves: Vec<Action>,
}

impl Opening {
    /// An opening of these moves; with none, the players are on their own from `start`.
    pub fn new(start: Position, moves: Vec<Action>) -> Opening {
        Opening { start, moves }
    }
}
