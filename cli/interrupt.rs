//! Ctrl-C as a flag, for commands that have work to leave in order.

use std::sync::atomic::{AtomicBool, Ordering};

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// Starts catching Ctrl-C. A command that sees the flag should tidy up and return `Ok`; the exit
/// status is then 130. A second Ctrl-C does not wait.
pub fn catch() -> &'static AtomicBool {
    // This fails only if an earlier command in this process has set the same handler.
    drop(ctrlc::set_handler(|| {
        if REQUESTED.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
    }));
    REQUESTED.store(false, Ordering::Relaxed);
    &REQUESTED
}

pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}
