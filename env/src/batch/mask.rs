//! Keeping a dense mask equal to a list of actions.

use crate::Action;
use crate::lanes::differences;

const CHUNK: usize = 8;
/// From this many moves on, finding what changed costs less than the cache misses that it saves.
const LONG_LIST: usize = 200;

/// Remembers which actions a mask shows.
pub(super) struct MaskPainter {
    shown: Vec<Action>,
    added: Vec<Action>,
}

impl MaskPainter {
    /// A painter for a mask that is all zero, and lists of up to `most` actions.
    pub fn new(most: usize) -> MaskPainter {
        MaskPainter {
            shown: Vec::with_capacity(most),
            added: Vec::with_capacity(most),
        }
    }

    #[inline(always)]
    pub fn warm(&self) {
        crate::warm::warm(&self.shown);
    }

    #[inline(always)]
    pub fn show(&mut self, legal: &[Action], mask: &mut [u8]) {
        self.added.clear();
        let (old, new) = match legal.len() >= LONG_LIST {
            true => skip_common(&self.shown, legal, mask, &mut self.added),
            false => (&self.shown[..], legal),
        };
        write_cells(mask, old, 0);
        write_cells(mask, &self.added, 1);
        write_cells(mask, new, 1);
        self.shown.clear();
        self.shown.extend_from_slice(legal);
    }
}

/// Merges two lists until one runs low, and returns their rests. What only the old has is cleared,
/// and what only the new has is put in `added`. Lists are mostly in rising order; where they are
/// not, a shared action is cleared and added, which is slower but still right.
#[inline(always)]
fn skip_common<'a>(
    mut old: &'a [Action],
    mut new: &'a [Action],
    mask: &mut [u8],
    added: &mut Vec<Action>,
) -> (&'a [Action], &'a [Action]) {
    while let (Some(a), Some(b)) = (old.first_chunk::<CHUNK>(), new.first_chunk::<CHUNK>()) {
        let differ = differences(a, b);
        if differ == 0 {
            (old, new) = (&old[CHUNK..], &new[CHUNK..]);
            continue;
        }
        let same = differ.trailing_zeros() as usize % CHUNK;
        (old, new) = (&old[same..], &new[same..]);
        if a[same] < b[same] {
            while let Some((gone, rest)) = old.split_first().filter(|(gone, _)| **gone < b[same]) {
                mask[gone.index()] = 0;
                old = rest;
            }
        } else {
            let count = new.iter().take_while(|&&come| come < a[same]).count();
            added.extend_from_slice(&new[..count]);
            new = &new[count..];
        }
    }
    (old, new)
}

/// Reads eight actions before writing any: many CPUs hold a read back behind a write to an address
/// that is not yet known.
#[inline(always)]
fn write_cells(mask: &mut [u8], actions: &[Action], value: u8) {
    let (chunks, rest) = actions.as_chunks::<CHUNK>();
    for &chunk in chunks.iter().chain(actions.last_chunk()) {
        chunk.into_iter().for_each(|action| mask[action.index()] = value);
    }
    if chunks.is_empty() {
        rest.iter().for_each(|action| mask[action.index()] = value);
    }
}
