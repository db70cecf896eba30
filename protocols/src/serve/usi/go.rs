//! The arguments of a `go` command.

use crate::clock::{Clock, INCREMENT_SHARE};
use crate::serve::time::{MILLISECOND, less_overhead, parse_time, shorter};
use funjin_env::Side;
use funjin_search::Budget;
use std::str::FromStr;
use std::time::Duration;

/// An argument that cannot be read counts as absent, since USI has no way to refuse a `go`.
pub(super) struct Go<'a> {
    words: Vec<&'a str>,
}

impl<'a> Go<'a> {
    pub fn new(arguments: &'a str) -> Go<'a> {
        Go {
            words: arguments.split_whitespace().collect(),
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.words.contains(&key)
    }

    /// Whether the answer must wait for `stop` or `ponderhit`.
    pub fn is_open_ended(&self) -> bool {
        self.has("infinite") || self.has("ponder")
    }

    /// The limits for the side to move. The GUI's replace the player's `own`, but a depth alone replaces only its
    /// depth, since that would never stop a tree search.
    pub fn budget(&self, mover: Side, own: Budget) -> Budget {
        let depth = self.number("depth");
        let nodes = self.number("nodes");
        let time = shorter(self.time("movetime"), self.allowance(mover));
        if nodes.is_none() && time.is_none() {
            return Budget::new(depth.or(own.depth), own.nodes, own.time);
        }
        Budget::new(depth, nodes, time)
    }

    /// The time to spend, if a clock is given. In USI a move may spend its own increment, on top of the time left.
    fn allowance(&self, mover: Side) -> Option<Duration> {
        let left = self.time(&format!("{}time", mover.letter()));
        let increment = self.time(&format!("{}inc", mover.letter()));
        let byoyomi = self.time("byoyomi");
        if left.is_none() && increment.is_none() && byoyomi.is_none() {
            return None;
        }

        let main_time = Clock {
            left: left.unwrap_or_default(),
            increment: Duration::ZERO,
        };
        let increment = increment.unwrap_or_default();
        let from_main_time = main_time.allowance(self.number("movestogo"));
        let from_increment = increment.mul_f64(INCREMENT_SHARE).min(less_overhead(increment));
        let from_byoyomi = less_overhead(byoyomi.unwrap_or_default());
        Some(from_main_time + from_increment + from_byoyomi)
    }

    pub fn time(&self, key: &str) -> Option<Duration> {
        parse_time(self.value(key)?, MILLISECOND)
    }

    fn number<T: FromStr>(&self, key: &str) -> Option<T> {
        self.value(key)?.parse().ok()
    }

    fn value(&self, key: &str) -> Option<&str> {
        let index = self.words.iter().position(|word| *word == key)?;
        self.words.get(index + 1).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_may_spend_its_own_increment_and_byoyomi() {
        for (arguments, mover, milliseconds) in [
            ("btime 0 wtime 0 binc 1000 winc 1000", Side::Black, 900),
            ("btime 0 wtime 0 binc 1000 winc 100", Side::White, 70),
            ("binc 20", Side::Black, 10),
            ("btime 50000 wtime 0 binc 2000 winc 0", Side::Black, 2800),
            ("btime 0 wtime 5000 byoyomi 1000", Side::White, 1070),
            ("btime 1000 wtime 1000 movestogo 1", Side::Black, 500),
            ("btime -40 binc 1000 movetime 300", Side::Black, 300),
        ] {
            let budget = Go::new(arguments).budget(mover, Budget::nodes(5));
            let time = Duration::from_millis(milliseconds);
            assert_eq!(budget, Budget::new(None, None, Some(time)), "{arguments}");
        }
    }

    #[test]
    fn a_depth_alone_leaves_the_players_other_limits() {
        let own = Budget::new(Some(2), Some(1000), Some(Duration::from_millis(100)));
        let budget = |arguments| Go::new(arguments).budget(Side::Black, own);
        assert_eq!(budget(""), own);
        assert_eq!(budget("depth 3"), Budget::new(Some(3), own.nodes, own.time));
        assert_eq!(budget("depth 3 nodes 7"), Budget::new(Some(3), Some(7), None));
    }
}
