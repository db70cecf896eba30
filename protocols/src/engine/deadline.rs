//! How long to wait for an engine.

use crate::stopwatch::Stopwatch;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// A limit on a wait, and a flag that ends it early. Time in which this process was suspended does not count.
pub(super) struct Deadline<'a> {
    pub limit: Duration,
    stopwatch: Stopwatch,
    stop: &'a AtomicBool,
}

impl Deadline<'_> {
    pub fn after(limit: Duration, stop: &AtomicBool) -> Deadline<'_> {
        Deadline {
            limit,
            stopwatch: Stopwatch::start(),
            stop,
        }
    }

    /// `None` once it has passed.
    pub fn time_left(&self) -> Option<Duration> {
        self.limit.checked_sub(self.stopwatch.elapsed())
    }

    pub fn is_cancelled(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}
