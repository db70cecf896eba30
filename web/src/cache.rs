//! A small cache of things that are slow to load.

use crate::error::Result;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Keeps the values last asked for.
pub(crate) struct Cache<K, V> {
    capacity: usize,
    newest_first: Mutex<Vec<Entry<K, V>>>,
}

struct Entry<K, V> {
    key: K,
    value: V,
}

impl<K: PartialEq, V: Clone> Cache<K, V> {
    pub fn new(capacity: usize) -> Cache<K, V> {
        Cache {
            capacity,
            newest_first: Mutex::new(Vec::new()),
        }
    }

    /// `load` runs without the lock, so that one slow file holds up no other request.
    pub fn get(&self, key: K, load: impl FnOnce() -> Result<V>) -> Result<V> {
        let value = match self.find(&key) {
            Some(value) => value,
            None => load()?,
        };
        self.put_first(key, value.clone());
        Ok(value)
    }

    fn find(&self, key: &K) -> Option<V> {
        let entries = self.entries();
        let entry = entries.iter().find(|entry| entry.key == *key)?;
        Some(entry.value.clone())
    }

    fn put_first(&self, key: K, value: V) {
        let mut entries = self.entries();
        entries.retain(|entry| entry.key != key);
        entries.insert(0, Entry { key, value });
        entries.truncate(self.capacity);
    }

    fn entries(&self) -> MutexGuard<'_, Vec<Entry<K, V>>> {
        self.newest_first.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
