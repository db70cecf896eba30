//! The positions of a game so far, for counting repetitions at a cost that does not grow with it.

use crate::Action;

/// The table starts this small, and doubles so as never to have fewer buckets than entries.
const LEAST_BUCKETS: usize = 512;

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
        self.push(key, Action::PASS, true);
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

    #[cold]
    fn rehash(&mut self, buckets: usize) {
        self.newest.clear();
        self.newest.resize(buckets, 0);
        for (entry, number) in self.entries.iter_mut().zip(self.first..) {
            entry.older = std::mem::replace(&mut self.newest[entry.key as usize & (buckets - 1)], number);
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

    /// The numbers of a position's occurrences since the last irreversible move, newest first.
    #[inline(always)]
    fn occurrences(&self, key: u64) -> impl Iterator<Item = (u32, &Entry)> {
        let barrier = self.last().barrier;
        let get =
            move |number: u32| (number >= barrier).then(|| (number, &self.entries[(number - self.first) as usize]));
        std::iter::successors(get(self.newest[self.bucket(key)]), move |(_, entry)| get(entry.older))
            .filter(move |(_, entry)| entry.key == key)
    }

    /// How often a position has occurred.
    #[inline]
    pub fn count_of(&self, key: u64) -> u32 {
        self.occurrences(key).next().map_or(0, |(_, entry)| entry.count.into())
    }

    #[inline]
    pub fn push(&mut self, key: u64, action: Action, irreversible: bool) {
        let number = self.next_number();
        let (barrier, count, most) = if irreversible {
            (number, 1, 1)
        } else {
            let count = (self.count_of(key) as u16).saturating_add(1);
            (self.last().barrier, count, self.last().most.max(count))
        };
        if self.entries.len() >= self.newest.len() {
            self.rehash(2 * self.newest.len());
        }
        let bucket = self.bucket(key);
        let older = std::mem::replace(&mut self.newest[bucket], number);
        self.entries.push(Entry {
            key,
            action,
            older,
            barrier,
            count,
            most,
        });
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
        let earliest = self
            .occurrences(self.last().key)
            .last()
            .map_or(self.first, |(number, _)| number);
        self.entries[(earliest - self.first) as usize + 1..]
            .iter()
            .map(|entry| entry.action)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_survive_the_table_growing_and_moves_being_taken_back() {
        let mut history = History::new(0);
        (1..6000).for_each(|ply| history.push(ply % 2000, Action::PASS, false));
        assert!(history.newest.len() >= history.entries.len());
        assert!((0..2000).all(|key| history.count_of(key) == 3));
        (0..5000).for_each(|_| history.pop());
        assert!((0..2000).all(|key| history.count_of(key) == u32::from(key < 1000)));
    }
}
