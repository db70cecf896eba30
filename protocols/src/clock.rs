//! Time controls, and how long to think under one.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

/// A clock may be overstepped by this much, since the referee's own machine may be busy.
pub const TIME_MARGIN: Duration = Duration::from_millis(100);
const MAX_SECONDS: f64 = 1e7;
/// A large shogi game lasts long, so a player plans as if this many moves were always left.
const MOVES_AHEAD: u32 = 50;

/// A player's time for the whole game, and what it gains with each move. Written `60` or `60+0.5`,
/// in seconds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Clock {
    /// What is left.
    pub left: Duration,
    /// What each move adds.
    pub increment: Duration,
}

impl Clock {
    /// The time to spend on this move, if more comes after `moves_to_go` moves.
    pub fn allowance(self, moves_to_go: Option<u32>) -> Duration {
        let moves = moves_to_go.map_or(MOVES_AHEAD, |moves| moves.clamp(1, MOVES_AHEAD));
        (self.left / moves + self.increment.mul_f64(0.9)).min(self.left / 2)
    }
}

impl FromStr for Clock {
    type Err = String;

    fn from_str(text: &str) -> Result<Clock, String> {
        let seconds = |part: &str| {
            part.trim()
                .parse()
                .ok()
                .filter(|number| (0.0..=MAX_SECONDS).contains(number))
                .map(Duration::from_secs_f64)
        };
        let (left, increment) = text.split_once('+').unwrap_or((text, "0"));
        match (seconds(left), seconds(increment)) {
            (Some(left), Some(increment)) if !left.is_zero() => Ok(Clock { left, increment }),
            _ => Err(format!(
                "a clock is seconds for the game plus seconds a move, such as `60+0.5`, not `{text}`"
            )),
        }
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}", self.left.as_secs_f64(), self.increment.as_secs_f64())
    }
}
