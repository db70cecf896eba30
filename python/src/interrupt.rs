//! Long work that Ctrl-C can stop. Python handles a signal only on its main thread, and only when asked.

use pyo3::prelude::*;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

const SIGNAL_POLL: Duration = Duration::from_millis(50);

/// Waits for a message without the GIL, and raises what a signal's handler raises. `None` if the sender is gone.
pub fn receive<T: Send>(py: Python, receiver: &mut Receiver<T>) -> PyResult<Option<T>> {
    receive_watching(py, receiver, || Ok(()))
}

fn receive_watching<T: Send>(
    py: Python,
    receiver: &mut Receiver<T>,
    mut watch: impl FnMut() -> PyResult<()>,
) -> PyResult<Option<T>> {
    loop {
        // A unique borrow, since a shared one is not `Send`.
        let receiver = &mut *receiver;
        match py.detach(move || receiver.recv_timeout(SIGNAL_POLL)) {
            Ok(message) => return Ok(Some(message)),
            Err(RecvTimeoutError::Disconnected) => return Ok(None),
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
        }
        watch()?;
    }
}

/// As [`interruptible`], for work that ends too soon to be worth a thread. Its flag is never set.
pub fn brief<R: Send>(py: Python, work: impl FnOnce(&AtomicBool) -> PyResult<R> + Send) -> PyResult<R> {
    py.detach(|| work(&AtomicBool::new(false)))
}

/// Runs `work` on a thread of its own. If a signal's handler raises, the flag is set, and `work` must return soon.
pub fn interruptible<R: Send>(py: Python, work: impl FnOnce(&AtomicBool) -> PyResult<R> + Send) -> PyResult<R> {
    watched(py, work, || Ok(()))
}

/// As [`interruptible`], and meanwhile this thread calls `watch` now and then.
pub fn watched<R: Send>(
    py: Python,
    work: impl FnOnce(&AtomicBool) -> PyResult<R> + Send,
    watch: impl FnMut() -> PyResult<()>,
) -> PyResult<R> {
    let (running, mut finished) = mpsc::channel::<()>();
    let work = move |stop: &AtomicBool| {
        let _running = running;
        work(stop)
    };
    let (waited, result) = attended(py, work, || receive_watching(py, &mut finished, watch))?;
    waited.and(result)
}

/// Runs `work` on a thread of its own, and `attend` on this one. The flag is set once that returns.
pub fn attended<R: Send, A>(
    py: Python,
    work: impl FnOnce(&AtomicBool) -> R + Send,
    attend: impl FnOnce() -> A,
) -> PyResult<(A, R)> {
    let stop = &AtomicBool::new(false);
    thread::scope(|scope| {
        let worker = thread::Builder::new().spawn_scoped(scope, move || work(stop))?;
        let attended = attend();
        stop.store(true, Ordering::Relaxed);
        let joined = py.detach(|| worker.join());
        Ok((attended, joined.unwrap_or_else(|payload| panic::resume_unwind(payload))))
    })
}
