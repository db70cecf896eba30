//! Work on many games at once, with the GIL released.

use crate::batch::Batch;
use crate::errors::invalid;
use crate::state::State;
use funjin_env::Episode;
use pyo3::exceptions::{PyOSError, PyTypeError};
use pyo3::prelude::*;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

const SIGNAL_POLL: Duration = Duration::from_millis(50);

pub struct Workers(Option<ThreadPool>);

impl Workers {
    /// 0 is a thread for each core, and 1 is the caller's own.
    pub fn new(threads: usize) -> PyResult<Workers> {
        let pool = (threads != 1)
            .then(|| ThreadPoolBuilder::new().num_threads(threads).build())
            .transpose();
        pool.map(Workers)
            .map_err(|error| PyOSError::new_err(format!("cannot start {threads} threads: {error}")))
    }

    pub fn map<T: Send, R: Send>(&self, items: &mut [T], work: impl Fn(usize, &mut T) -> R + Sync) -> Vec<R> {
        let work = |(index, item)| work(index, item);
        match &self.0 {
            None => items.iter_mut().enumerate().map(work).collect(),
            Some(pool) => pool.install(|| items.par_iter_mut().enumerate().map(work).collect()),
        }
    }
}

/// Runs `work` on a thread of its own, and raises the flag if Python has a signal to handle.
pub fn interruptible<R: Send>(py: Python, work: impl FnOnce(&AtomicBool) -> R + Send) -> PyResult<R> {
    let stop = &AtomicBool::new(false);
    py.detach(|| {
        std::thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            std::thread::Builder::new().spawn_scoped(scope, move || drop(sender.send(work(stop))))?;
            loop {
                match receiver.recv_timeout(SIGNAL_POLL) {
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals()).inspect_err(|_| stop.store(true, Ordering::Relaxed))?
                    }
                    done => return done.map_err(invalid),
                }
            }
        })
    })
}

/// Copies of the episodes of a batch or a list of states, all of one game and with whole moves.
pub fn episodes(games: &Bound<PyAny>) -> PyResult<Vec<Episode>> {
    let staged = |index| {
        invalid(format!(
            "environment {index} has staged actions, but a network gives whole moves"
        ))
    };
    if let Ok(batch) = games.cast::<Batch>() {
        let env = &batch.try_borrow()?.env;
        let episodes = (0..env.envs()).map(|index| env.episode(index).clone());
        return if env.partial_move(0).is_some() {
            Err(staged(0))
        } else {
            Ok(episodes.collect())
        };
    }
    let mut episodes: Vec<Episode> = Vec::new();
    for (index, item) in games.try_iter()?.enumerate() {
        let item = item?;
        let not_a_state =
            |_| PyTypeError::new_err(format!("environment {index} is a {}, not a State", item.get_type()));
        let state = item.cast::<State>().map_err(not_a_state)?.try_borrow()?;
        if state.partial.is_some() {
            return Err(staged(index));
        }
        if let Some(first) = episodes
            .first()
            .map(Episode::game)
            .filter(|&first| first != state.episode.game())
        {
            return Err(invalid(format!(
                "environment {index} is of {}, but the first is of {first}",
                state.episode.game()
            )));
        }
        episodes.push(state.episode.clone());
    }
    if episodes.is_empty() {
        Err(invalid("there are no states"))
    } else {
        Ok(episodes)
    }
}
