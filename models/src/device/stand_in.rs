//! A device that only takes time.

use std::sync::Mutex;
use std::time::{Duration, Instant};

#[derive(Debug)]
pub(crate) struct StandIn {
    latency: Duration,
    /// When it will have finished the batches that it has.
    free_at: Mutex<Instant>,
}

impl StandIn {
    pub(super) fn new(latency: Duration) -> StandIn {
        StandIn {
            latency,
            free_at: Instant::now().into(),
        }
    }

    /// It works on one batch at a time, and starts on the next as soon as it has one.
    pub fn wait_for_batch(&self) {
        let mut free_at = self.free_at.lock().expect("no holder panics");
        *free_at = Instant::now().max(*free_at) + self.latency;
        let done_at = *free_at;
        drop(free_at);
        std::thread::sleep(done_at.saturating_duration_since(Instant::now()));
    }
}
