//! Time controls, and how long to think under one.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

/// A clock may be overstepped by this much, since the referee's own machine may be busy.
pub const TIME_MARGIN: Duration = Duration::from_millis(100);
/// The part of an increment that a player plans to spend.
pub(crate) const INCREMENT_SHARE: f64 = 0.9;
const MAX_SECONDS: f64 = 1e7;
/// A large shogi game lasts long, so a player plans as if this many moves were always left.
const MOVES_AHEAD: u32 = 50;

/// A player's time for the whole game, and what it gains with each move. Written `60` or `60+0.5`, in seconds.
///
/// ```
/// use funjin_protocols::{Clock, IncrementTiming};
/// use std::time::Duration;
///
/// let mut clock: Clock = "60+2".parse()?;
/// assert_eq!(clock.available(IncrementTiming::BeforeMove), Duration::from_secs(62));
/// clock.charge(Duration::from_secs(61), IncrementTiming::BeforeMove);
/// assert_eq!(clock.to_string(), "1+2");
/// # Ok::<(), funjin_protocols::InvalidClock>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Clock {
    /// What is left.
    pub left: Duration,
    /// What each move adds.
    pub increment: Duration,
}

/// When a move's increment is added to the clock.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IncrementTiming {
    /// As in USI: the move may spend it.
    BeforeMove,
    /// As in XBoard, and on a chess clock.
    AfterMove,
}

/// Text that is not a [`Clock`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("a clock is seconds for the game plus seconds a move, such as `60+0.5`, not `{0}`")]
pub struct InvalidClock(String);

impl Clock {
    /// The time to spend on this move, if more comes after `moves_to_go` moves.
    pub fn allowance(self, moves_to_go: Option<u32>) -> Duration {
        let moves = moves_to_go.unwrap_or(MOVES_AHEAD).clamp(1, MOVES_AHEAD);
        let planned = self.left / moves + self.increment.mul_f64(INCREMENT_SHARE);
        planned.min(self.left / 2)
    }

    /// The most that this move may take.
    pub fn available(self, timing: IncrementTiming) -> Duration {
        match timing {
            IncrementTiming::BeforeMove => self.left + self.increment,
            IncrementTiming::AfterMove => self.left,
        }
    }

    /// Takes off the time of a move, and adds its increment.
    pub fn charge(&mut self, spent: Duration, timing: IncrementTiming) {
        self.left = self.available(timing).saturating_sub(spent);
        if timing == IncrementTiming::AfterMove {
            self.left += self.increment;
        }
    }
}

impl FromStr for Clock {
    type Err = InvalidClock;

    fn from_str(text: &str) -> Result<Clock, InvalidClock> {
        let (left, increment) = text.split_once('+').unwrap_or((text, "0"));
        match (parse_seconds(left), parse_seconds(increment)) {
            (Some(left), Some(increment)) if !left.is_zero() => Ok(Clock { left, increment }),
            _ => Err(InvalidClock(text.to_owned())),
        }
    }
}

fn parse_seconds(text: &str) -> Option<Duration> {
    match text.trim().parse() {
        Ok(seconds @ 0.0..=MAX_SECONDS) => Some(Duration::from_secs_f64(seconds)),
        _ => None,
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}", self.left.as_secs_f64(), self.increment.as_secs_f64())
    }
}
