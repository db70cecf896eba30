//! Keeping a dense mask equal to a list of actions.

use crate::Action;
use crate::lanes::differences;
use crate::prefetch::prefetch;

const CHUNK: usize = 8;
/// From this many moves on, finding what changed costs less than the cache misses that it saves.
const LONG_LIST: usize = 200;

/// Remembers which actions a mask shows.
pub(super) struct MaskWriter {
    shown: Vec<Action>,
    added: Vec<Action>,
}

impl MaskWriter {
    /// A writer for a mask that is all zero, and lists of up to `most` actions.
    pub fn new(most: usize) -> MaskWriter {
        MaskWriter {
            shown: Vec::with_capacity(most),
            added: Vec::with_capacity(most),
        }
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(&self.shown);
    }

    #[inline(always)]
    pub fn write(&mut self, legal: &[Action], mask: &mut [u8]) {
        self.added.clear();
        let mut lists = Lists {
            old: &self.shown,
            new: legal,
        };
        if legal.len() >= LONG_LIST {
            lists = skip_common(lists, mask, &mut self.added);
        }
        write_cells(mask, lists.old, 0);
        write_cells(mask, &self.added, 1);
        write_cells(mask, lists.new, 1);
        self.shown.clear();
        self.shown.extend_from_slice(legal);
    }
}

/// What a mask shows, and what it should.
struct Lists<'a> {
    old: &'a [Action],
    new: &'a [Action],
}

/// Merges two lists until one runs low, and returns their rests. What only the old has is cleared,
/// and what only the new has is put in `added`. Lists are mostly in rising order; where they are
/// not, a shared action is cleared and added, which is slower but still right.
#[inline(always)]
fn skip_common<'a>(lists: Lists<'a>, mask: &mut [u8], added: &mut Vec<Action>) -> Lists<'a> {
    let Lists { mut old, mut new } = lists;
    while let Some(old_chunk) = old.first_chunk::<CHUNK>()
        && let Some(new_chunk) = new.first_chunk::<CHUNK>()
    {
        let changed = differences(old_chunk, new_chunk);
        if changed == 0 {
            old = &old[CHUNK..];
            new = &new[CHUNK..];
            continue;
        }

        let common = changed.trailing_zeros() as usize % CHUNK;
        old = &old[common..];
        new = &new[common..];
        if old_chunk[common] < new_chunk[common] {
            while let Some((gone, rest)) = old.split_first()
                && *gone < new_chunk[common]
            {
                mask[gone.index()] = 0;
                old = rest;
            }
        } else {
            let count = new.iter().take_while(|&&action| action < old_chunk[common]).count();
            added.extend_from_slice(&new[..count]);
            new = &new[count..];
        }
    }
    Lists { old, new }
}

/// Reads eight actions before writing any: many CPUs hold a read back behind a write to an address
/// that is not yet known.
#[inline(always)]
fn write_cells(mask: &mut [u8], actions: &[Action], value: u8) {
    let (chunks, rest) = actions.as_chunks::<CHUNK>();
    for &chunk in chunks.iter().chain(actions.last_chunk()) {
        for action in chunk {
            mask[action.index()] = value;
        }
    }
    if chunks.is_empty() {
        for action in rest {
            mask[action.index()] = value;
        }
    }
}
