//! The limits that XBoard sets with `level`, `st`, `time`, `sd` and `nps`.

use crate::clock::Clock;
use crate::serve::time::{CENTISECOND, MINUTE, SECOND, less_overhead, parse_time, shorter};
use funjin_search::Budget;
use std::time::Duration;

#[derive(Clone, Copy)]
enum Timing {
    /// `level`: a clock that is topped up after so many moves, or never if that is 0.
    Level { moves_per_period: u32, clock: Clock },
    /// `st`: a fixed time for each move.
    PerMove(Duration),
}

#[derive(Default)]
pub(super) struct TimeControl {
    timing: Option<Timing>,
    /// What `time` last said.
    time_left: Option<Duration>,
    depth: Option<u32>,
    /// With this, time is counted in nodes.
    nodes_per_second: Option<f64>,
}

impl TimeControl {
    /// Obeys one of the five commands. `None` if its argument cannot be read.
    pub fn set(&mut self, command: &str, argument: &str) -> Option<()> {
        match command {
            "level" => self.set_timing(parse_level(argument)?),
            "st" => self.set_timing(Timing::PerMove(parse_time(argument, SECOND)?)),
            "time" => self.time_left = Some(parse_time(argument, CENTISECOND)?),
            "sd" => self.depth = Some(argument.parse().ok()?),
            "nps" => {
                let rate: f64 = argument.parse().ok()?;
                self.nodes_per_second = (rate > 0.0).then_some(rate);
            }
            _ => return None,
        }
        Some(())
    }

    fn set_timing(&mut self, timing: Timing) {
        self.timing = Some(timing);
        self.time_left = None;
    }

    /// As `new` asks: a full clock, real time, and no limit on depth.
    pub fn reset(&mut self) {
        *self = TimeControl {
            timing: self.timing,
            ..TimeControl::default()
        };
    }

    pub fn budget(&self, plies_played: u32) -> Budget {
        let Some(time) = self.time_for_move(plies_played) else {
            return Budget::new(self.depth, None, None);
        };
        match (self.nodes_per_second, self.timing) {
            (Some(rate), _) => Budget::new(self.depth, Some((rate * time.as_secs_f64()) as u64), None),
            (None, Some(Timing::PerMove(_))) => Budget::new(self.depth, None, Some(less_overhead(time))),
            (None, _) => Budget::new(self.depth, None, Some(time)),
        }
    }

    fn time_for_move(&self, plies_played: u32) -> Option<Duration> {
        match self.timing {
            Some(Timing::PerMove(time)) => shorter(Some(time), self.time_left),
            Some(Timing::Level {
                moves_per_period,
                mut clock,
            }) => {
                clock.left = self.time_left.unwrap_or(clock.left);
                let moves_made = (plies_played / 2).checked_rem(moves_per_period);
                Some(clock.allowance(moves_made.map(|made| moves_per_period - made)))
            }
            None => {
                let clock = Clock {
                    left: self.time_left?,
                    increment: Duration::ZERO,
                };
                Some(clock.allowance(None))
            }
        }
    }
}

/// Reads `MOVES MINUTES[:SECONDS] INCREMENT`.
fn parse_level(text: &str) -> Option<Timing> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let [moves, base, increment] = words[..] else {
        return None;
    };
    // The protocol asks engines to ignore what follows the base time, as in `25+5`.
    let base = base.split(|c: char| !c.is_ascii_digit() && !":.".contains(c)).next()?;
    let (minutes, seconds) = base.split_once(':').unwrap_or((base, "0"));
    Some(Timing::Level {
        moves_per_period: moves.parse().ok()?,
        clock: Clock {
            left: parse_time(minutes, MINUTE)? + parse_time(seconds, SECOND)?,
            increment: parse_time(increment, SECOND)?,
        },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn milliseconds(control: &TimeControl, plies_played: u32) -> u128 {
        control.budget(plies_played).time.unwrap().as_millis()
    }

    #[test]
    fn a_period_is_shared_between_its_moves() {
        let mut control = TimeControl::default();
        for (level, plies_played, expected) in [("40 2 0", 0, 3000), ("40 0:30 0", 61, 3000), ("40 2+5 0", 80, 3000)] {
            control.set("level", level).unwrap();
            assert_eq!(milliseconds(&control, plies_played), expected, "{level}");
        }
    }

    #[test]
    fn a_new_game_has_a_full_clock_and_no_other_limit() {
        let mut control = TimeControl::default();
        for (command, argument) in [("level", "0 0:50 0"), ("time", "500"), ("sd", "3"), ("nps", "1000")] {
            control.set(command, argument).unwrap();
        }
        assert_eq!(control.budget(0), Budget::new(Some(3), Some(100), None));

        control.reset();
        assert_eq!(control.budget(0), Budget::new(None, None, Some(Duration::from_secs(1))));
    }
}
