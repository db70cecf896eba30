//! Ctrl-C, SIGTERM and SIGHUP as a flag, for commands that have work to leave in order.

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Once};

/// The exit status of a command that a signal stopped.
pub const INTERRUPTED: u8 = 130;

#[cfg(unix)]
const SIGNALS: [c_int; 3] = [SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: [c_int; 2] = [SIGINT, SIGTERM];

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Starts catching the signals that ask a process to end. A command that sees the flag should tidy up and return `Ok`.
/// A second Ctrl-C does not wait.
pub fn catch() -> &'static AtomicBool {
    static HANDLERS: Once = Once::new();
    REQUESTED.store(false, Ordering::Relaxed);
    HANDLERS.call_once(install_handlers);
    &REQUESTED
}

pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

fn install_handlers() {
    for signal in SIGNALS {
        // Whoever started us, such as `nohup`, meant it to stay so.
        if is_ignored(signal) {
            continue;
        }
        // Only Ctrl-C is repeated on purpose. A closing terminal or a scheduler may send two signals at once.
        if signal == SIGINT {
            flag::register_conditional_shutdown(signal, INTERRUPTED.into(), REQUESTED.clone())
                .expect("the signal can be caught");
        }
        flag::register(signal, REQUESTED.clone()).expect("the signal can be caught");
    }
}

#[cfg(unix)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and without a new action the call only writes the current one to it.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_: c_int) -> bool {
    false
}
