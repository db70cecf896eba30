//! Timing that leaves out the pauses of this process.

use crate::clock::TIME_MARGIN;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

const HEARTBEAT_PERIOD: Duration = Duration::from_millis(25);

/// Measures the time in which this process was able to run.
///
/// Ctrl-Z, SIGSTOP and a frozen container all stop the process while the system's clock runs on, and only some of
/// them send a signal. So a thread beats steadily, and a gap between two beats is a pause.
pub struct Stopwatch {
    started: Instant,
    /// `None` if the system refused a thread. Pauses then go unnoticed.
    heartbeat: Option<Arc<Mutex<Heartbeat>>>,
    /// Dropping it ends the thread.
    _running: Sender<()>,
}

struct Heartbeat {
    last: Instant,
    paused: Duration,
}

impl Stopwatch {
    /// Starts from zero.
    pub fn start() -> Stopwatch {
        let started = Instant::now();
        let heartbeat = Arc::new(Mutex::new(Heartbeat {
            last: started,
            paused: Duration::ZERO,
        }));

        let (running, ended) = mpsc::channel();
        let shared = heartbeat.clone();
        let thread = thread::Builder::new().spawn(move || {
            while ended.recv_timeout(HEARTBEAT_PERIOD) == Err(RecvTimeoutError::Timeout) {
                beat(&shared);
            }
        });
        Stopwatch {
            started,
            heartbeat: thread.is_ok().then_some(heartbeat),
            _running: running,
        }
    }

    /// The time spent in pauses so far.
    pub fn paused(&self) -> Duration {
        // After a pause the caller may wake before the thread does, so it beats too.
        self.heartbeat.as_deref().map_or(Duration::ZERO, beat)
    }

    /// The time since the start, less the pauses.
    pub fn elapsed(&self) -> Duration {
        // In this order, a pause between the two readings cannot be counted as time.
        let total = self.started.elapsed();
        total.saturating_sub(self.paused())
    }
}

/// Gives the time spent in pauses. A gap within the clocks' margin is only a busy machine.
fn beat(heartbeat: &Mutex<Heartbeat>) -> Duration {
    let mut heartbeat = heartbeat.lock().unwrap_or_else(PoisonError::into_inner);
    let now = Instant::now();
    let gap = now - heartbeat.last;
    heartbeat.last = now;
    heartbeat.paused += gap.saturating_sub(TIME_MARGIN);
    heartbeat.paused
}
