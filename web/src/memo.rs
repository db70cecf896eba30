//! A small cache of things that are slow to load.

use crate::Result;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Keeps the values last asked for.
pub(crate) struct Memo<K, V> {
    capacity: usize,
    newest_first: Mutex<Vec<(K, V)>>,
}

impl<K: PartialEq, V: Clone> Memo<K, V> {
    pub fn new(capacity: usize) -> Memo<K, V> {
        Memo {
            capacity,
            newest_first: Mutex::new(Vec::new()),
        }
    }

    fn entries(&self) -> MutexGuard<'_, Vec<(K, V)>> {
        self.newest_first.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `load` runs without the lock, so that one slow file holds up no other request.
    pub fn get(&self, key: K, load: impl FnOnce() -> Result<V>) -> Result<V> {
        let known = self
            .entries()
            .iter()
            .find(|entry| entry.0 == key)
            .map(|entry| entry.1.clone());
        let value = known.map_or_else(load, Ok)?;
        let mut entries = self.entries();
        entries.retain(|entry| entry.0 != key);
        entries.insert(0, (key, value.clone()));
        entries.truncate(self.capacity);
        Ok(value)
    }
}
