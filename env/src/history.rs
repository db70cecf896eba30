//! The positions of a game so far, for counting repetitions at a cost that does not grow with it.

use crate::Action;
use crate::prefetch::{prefetch, prefetch_item};

/// The table starts this small, and doubles so as never to have fewer buckets than entries.
const LEAST_BUCKETS: usize = 128;

/// Whether the positions before a move can occur again after it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reversibility {
    Reversible,
    Irreversible,
}

#[derive(Debug, Clone, Copy)]
struct Entry {
    key: u64,
    /// The move that led here.
    action: Action,
    /// The number of the previous entry in the same bucket, or 0.
    older: u32,
    /// The number of the entry that the last irreversible move led to.
    barrier: u32,
    /// How often this position has now occurred.
    count: u16,
    /// The greatest count since the last irreversible move.
    most: u16,
}

/// A stack of positions that is also a chained hash table. Entries are numbered from 1.
#[derive(Debug, Clone)]
pub(crate) struct History {
    entries: Vec<Entry>,
    /// The number of `entries[0]`.
    first: u32,
    /// For each bucket, the number of its newest entry. The length is a power of two.
    newest: Vec<u32>,
}

impl History {
    pub fn new(key: u64) -> History {
        let mut history = History {
            entries: Vec::new(),
            first: 1,
            newest: Vec::new(),
        };
        history.restart(key);
        history
    }

    pub fn restart(&mut self, key: u64) {
        self.entries.clear();
        self.first = 1;
        self.rehash(LEAST_BUCKETS);
        self.push(key, Action::PASS, Reversibility::Irreversible);
    }

    pub fn reserve(&mut self, plies: usize) {
        self.entries.reserve(plies);
        self.newest.reserve((plies + 1).next_power_of_two());
    }

    pub fn copy_from(&mut self, other: &History) {
        self.entries.clone_from(&other.entries);
        self.newest.clone_from(&other.newest);
        self.first = other.first;
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch_item(&self.entries, self.entries.len() - 1);
        prefetch(&self.newest[..LEAST_BUCKETS]);
    }

    #[cold]
    fn rehash(&mut self, buckets: usize) {
        self.newest.clear();
        self.newest.resize(buckets, 0);
        for (entry, number) in self.entries.iter_mut().zip(self.first..) {
            let bucket = entry.key as usize & (buckets - 1);
            entry.older = self.newest[bucket];
            self.newest[bucket] = number;
        }
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> usize {
        key as usize & (self.newest.len() - 1)
    }

    #[inline(always)]
    fn last(&self) -> &Entry {
        self.entries.last().expect("the current position is always there")
    }

    #[inline(always)]
    fn next_number(&self) -> u32 {
        self.first + self.entries.len() as u32
    }

    #[inline(always)]
    fn entry(&self, number: u32) -> &Entry {
        &self.entries[(number - self.first) as usize]
    }

    /// Follows a bucket's chain from entry `number` to the position, back to the last irreversible move.
    #[inline(always)]
    fn find(&self, key: u64, mut number: u32) -> Option<u32> {
        let barrier = self.last().barrier;
        while number >= barrier {
            let entry = self.entry(number);
            if entry.key == key {
                return Some(number);
            }
            number = entry.older;
        }
        None
    }

    /// How often a position has occurred.
    #[inline]
    pub fn count_of(&self, key: u64) -> u32 {
        match self.find(key, self.newest[self.bucket(key)]) {
            Some(number) => self.entry(number).count.into(),
            None => 0,
        }
    }

    #[inline]
    pub fn push(&mut self, key: u64, action: Action, reversibility: Reversibility) {
        let number = self.next_number();
        let mut entry = Entry {
            key,
            action,
            older: 0,
            barrier: number,
            count: 1,
            most: 1,
        };
        if reversibility == Reversibility::Reversible {
            entry.barrier = self.last().barrier;
            entry.count = (self.count_of(key) as u16).saturating_add(1);
            entry.most = self.last().most.max(entry.count);
        }

        if self.entries.len() >= self.newest.len() {
            self.rehash(2 * self.newest.len());
        }
        let bucket = self.bucket(key);
        entry.older = self.newest[bucket];
        self.newest[bucket] = number;
        self.entries.push(entry);
    }

    #[inline]
    pub fn pop(&mut self) {
        let Entry { key, older, .. } = *self.last();
        let bucket = self.bucket(key);
        self.newest[bucket] = older;
        self.entries.pop();
    }

    /// Drops what can never occur again. The dropped entries cannot be popped back to.
    #[inline]
    pub fn forget_unreachable(&mut self) {
        let barrier = self.last().barrier;
        if barrier > self.first {
            self.entries.drain(..(barrier - self.first) as usize);
            self.first = barrier;
        }
    }

    /// How often the current position has occurred.
    #[inline]
    pub fn count(&self) -> u32 {
        self.last().count.into()
    }

    /// How often the most repeated position that could come again has occurred.
    #[inline]
    pub fn most(&self) -> u32 {
        self.last().most.into()
    }

    /// The plies since the last irreversible move, or the start.
    #[inline]
    pub fn quiet_plies(&self) -> u32 {
        self.next_number() - 1 - self.last().barrier
    }

    /// The moves since the current position first occurred.
    pub fn cycle(&self) -> impl Iterator<Item = Action> + '_ {
        let key = self.last().key;
        let mut earliest = self.next_number() - 1;
        while let Some(earlier) = self.find(key, self.entry(earliest).older) {
            earliest = earlier;
        }
        let since = &self.entries[(earliest - self.first) as usize + 1..];
        since.iter().map(|entry| entry.action)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_survive_the_table_growing_and_moves_being_taken_back() {
        let mut history = History::new(0);
        for ply in 1..6000 {
            history.push(ply % 2000, Action::PASS, Reversibility::Reversible);
        }
        assert!(history.newest.len() >= history.entries.len());
        assert!((0..2000).all(|key| history.count_of(key) == 3));

        for _ in 0..5000 {
            history.pop();
        }
        assert!((0..2000).all(|key| history.count_of(key) == u32::from(key < 1000)));
    }
}
