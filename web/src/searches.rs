//! Bounds on the searches that run at once.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// The longest that one position is searched.
pub(crate) const MAX_SEARCH_TIME: Duration = Duration::from_secs(5);
/// With more searches than this the oldest stop. Mostly nobody is waiting for those.
const MAX_AT_ONCE: usize = 3;

#[derive(Default)]
pub(crate) struct Searches {
    issued: AtomicU64,
    /// The numbers of the permits in use, oldest first.
    running: Mutex<Vec<u64>>,
}

impl Searches {
    pub fn permit(&self) -> Permit<'_> {
        let number = self.issued.fetch_add(1, Ordering::Relaxed);
        self.running().push(number);
        Permit { searches: self, number }
    }

    fn running(&self) -> MutexGuard<'_, Vec<u64>> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Leave to search, which lapses while too many newer searches run.
pub(crate) struct Permit<'a> {
    searches: &'a Searches,
    number: u64,
}

impl Permit<'_> {
    pub fn holds(&self) -> bool {
        let running = self.searches.running();
        let mut newest = running.iter().rev().take(MAX_AT_ONCE);
        newest.any(|&number| number == self.number)
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        self.searches.running().retain(|&number| number != self.number);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_newest_searches_go_on() {
        let searches = Searches::default();
        let mut permits: Vec<Permit> = (0..=MAX_AT_ONCE).map(|_| searches.permit()).collect();
        let holding: Vec<bool> = permits.iter().map(Permit::holds).collect();
        assert_eq!(holding, [false, true, true, true]);

        permits.pop();
        assert!(permits[0].holds());
    }
}
