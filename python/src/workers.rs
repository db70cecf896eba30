//! Threads for work on many games at once.

use crate::fork::ProcessLocal;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// 0 is a thread for each core.
pub fn thread_pool(threads: usize) -> PyResult<ThreadPool> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| PyOSError::new_err(format!("cannot start {threads} threads: {error}")))
}

/// A thread pool that starts anew in a forked child.
pub struct Workers {
    threads: usize,
    pool: ProcessLocal<ThreadPool>,
}

impl Workers {
    /// 0 is a thread for each core, and 1 is the caller's own.
    pub fn new(threads: usize) -> PyResult<Workers> {
        let mut workers = Workers {
            threads,
            pool: ProcessLocal::default(),
        };
        workers.pool()?;
        Ok(workers)
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    fn pool(&mut self) -> PyResult<Option<&ThreadPool>> {
        let threads = self.threads;
        if threads == 1 {
            return Ok(None);
        }
        let slot = self.pool.slot();
        if slot.is_none() {
            *slot = Some(thread_pool(threads)?);
        }
        Ok(slot.as_ref())
    }

    /// Calls `work` with the index of each item and the item, and keeps their order.
    pub fn map<T: Send, R: Send>(
        &mut self,
        items: &mut [T],
        work: impl Fn(usize, &mut T) -> R + Sync,
    ) -> PyResult<Vec<R>> {
        let work = |(index, item)| work(index, item);
        Ok(match self.pool()? {
            None => items.iter_mut().enumerate().map(work).collect(),
            Some(pool) => pool.install(|| items.par_iter_mut().enumerate().map(work).collect()),
        })
    }
}
