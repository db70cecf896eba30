//! What a player is told when it is to move, and why it may give none.

use crate::clock::Clock;
use funjin_env::{Action, Episode, Position};
use funjin_records::{Error, Forfeit};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// What bounds a move, besides a network's simulations. The first to be reached applies.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Limits {
    /// In plies.
    pub depth: Option<u32>,
    /// In the player's own count of positions.
    pub nodes: Option<u64>,
    /// For each move.
    pub milliseconds: Option<u64>,
    /// For the whole game.
    pub clock: Option<Clock>,
}

impl Limits {
    /// Whether any limit is a time.
    pub fn is_timed(&self) -> bool {
        self.milliseconds.is_some() || self.clock.is_some()
    }

    /// The time for one move, given what is left on the clock.
    pub fn allowance(&self, clock: Option<Clock>) -> Option<Duration> {
        let by_move = self.milliseconds.map(Duration::from_millis);
        let by_clock = clock.map(|clock| clock.allowance(None));
        [by_move, by_clock].into_iter().flatten().min()
    }
}

/// All that a player is told when it is to move.
pub struct Turn<'a> {
    /// The game so far.
    pub episode: &'a Episode,
    /// The start and the moves since, if they are known.
    pub history: Option<(&'a Position, &'a [Action])>,
    /// The mover's clock, then the opponent's.
    pub clocks: [Option<Clock>; 2],
    /// Set when the move is no longer wanted.
    pub stop: &'a AtomicBool,
}

/// Why a player gave no move.
#[derive(Debug)]
pub enum Failure {
    /// It gave up.
    Resigned,
    /// It failed to play, in this way.
    Forfeit(Forfeit, String),
    /// Its process was told to end, by a signal that we did not send.
    Terminated(String),
    /// It follows other rules at this point.
    Disputed(String),
    /// The caller asked for it, or the episode is over.
    Stopped,
    /// No game can be played.
    Error(Error),
}

impl Failure {
    /// What it is to a caller who has no game to award.
    pub fn into_error(self) -> Error {
        match self {
            Failure::Resigned => Error::Engine("the engine resigned".into()),
            Failure::Forfeit(_, cause) | Failure::Terminated(cause) | Failure::Disputed(cause) => Error::Engine(cause),
            Failure::Stopped => Error::Request("the game is over, so there is no move to choose".into()),
            Failure::Error(error) => error,
        }
    }
}
