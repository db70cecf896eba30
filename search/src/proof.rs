//! Results that are proven, not estimated.

use crate::value::Value;
use funjin_env::{Ending, Side};

/// More than any number of plies.
const WIN_MERIT: i32 = 1 << 17;

/// A result that the side to move can force, or cannot avoid.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Proof {
    /// It wins within this many plies.
    Win(u16),
    /// Best play is a draw.
    Draw,
    /// It loses within this many plies.
    Loss(u16),
}

impl Proof {
    /// What an ending is to the side that would move next.
    pub(crate) fn of_ending(ending: Ending, mover: Side) -> Proof {
        match ending.winner() {
            None => Proof::Draw,
            Some(winner) if winner == mover => Proof::Win(0),
            Some(_) => Proof::Loss(0),
        }
    }

    pub(crate) fn value(self) -> Value {
        match self {
            Proof::Win(_) => Value::WIN,
            Proof::Draw => Value::DRAW,
            Proof::Loss(_) => Value::LOSS,
        }
    }

    /// The same result a ply earlier, for the side that moved.
    pub(crate) fn before(self) -> Proof {
        match self {
            Proof::Win(plies) => Proof::Loss(plies.saturating_add(1)),
            Proof::Draw => Proof::Draw,
            Proof::Loss(plies) => Proof::Win(plies.saturating_add(1)),
        }
    }

    /// Orders results: a quick win is best, and a slow loss beats a quick one.
    pub(crate) fn merit(self) -> i32 {
        match self {
            Proof::Win(plies) => WIN_MERIT - i32::from(plies),
            Proof::Draw => 0,
            Proof::Loss(plies) => i32::from(plies) - WIN_MERIT,
        }
    }
}
