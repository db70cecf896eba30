//! Keeping a dense mask equal to a list of actions.

use super::edits::Edits;
use crate::Action;
use crate::lanes::{ACTION_LANES, count_below, load_actions};
use crate::prefetch::prefetch_item;
use fearless_simd::prelude::*;

/// From this many moves on, finding what changed costs less than clearing and setting them all.
const LONG_LIST: usize = 160;
const CHUNK: usize = 8;
/// Follows the last action of a [`PaddedList`]. It is greater than any.
const END: Action = Action(u32::MAX);

/// A list of actions of which a whole vector can be read from any place.
pub(super) struct PaddedList(Vec<Action>);

impl PaddedList {
    pub fn new(most: usize) -> PaddedList {
        let mut list = PaddedList(Vec::with_capacity(most + ACTION_LANES));
        list.copy_from(&[]);
        list
    }

    #[inline(always)]
    pub fn copy_from(&mut self, actions: &[Action]) {
        self.0.clear();
        self.0.extend_from_slice(actions);
        self.0.extend_from_slice(&[END; ACTION_LANES]);
    }

    #[inline(always)]
    fn actions(&self) -> &[Action] {
        &self.0[..self.0.len() - ACTION_LANES]
    }

    #[inline(always)]
    pub fn padded(&self) -> &[Action] {
        &self.0
    }
}

/// Prepares to take a mask from one list to another. [`write_mask`] must follow.
#[inline(always)]
pub(super) fn plan_mask<S: Simd>(simd: S, old: &PaddedList, new: &PaddedList, mask: &[u8], edits: &mut Edits) {
    if new.actions().len() >= LONG_LIST {
        return list_changes(simd, old, new, mask, edits);
    }
    // Neighbours in the list mostly share a cache line.
    for action in new.actions().iter().step_by(2) {
        prefetch_item(mask, action.index());
    }
}

#[inline(always)]
pub(super) fn write_mask(old: &PaddedList, new: &PaddedList, mask: &mut [u8], edits: &mut Edits) {
    if new.actions().len() >= LONG_LIST {
        return edits.apply(mask);
    }
    for (list, value) in [(old, 0), (new, 1)] {
        // Whole chunks, the last overlapping, leave one branch to mispredict, and not two.
        let actions = list.actions();
        let Some(last) = actions.last_chunk::<CHUNK>() else {
            set_all(mask, actions, value);
            continue;
        };
        for chunk in actions.as_chunks::<CHUNK>().0 {
            set_all(mask, chunk, value);
        }
        set_all(mask, last, value);
    }
}

#[inline(always)]
fn set_all(mask: &mut [u8], actions: &[Action], value: u8) {
    for action in actions {
        mask[action.index()] = value;
    }
}

/// Merges two lists, and plans an edit for each action that only one has. Lists are mostly in rising order; where they are not,
/// a shared action is cleared and set again, which is slower but still right.
#[inline(always)]
fn list_changes<S: Simd>(simd: S, old: &PaddedList, new: &PaddedList, mask: &[u8], edits: &mut Edits) {
    let mut old = old.padded();
    let mut new = new.padded();
    loop {
        let old_chunk = load_actions(simd, old);
        let is_shared = old_chunk.simd_eq(load_actions(simd, new)) & old_chunk.simd_ne(END.0);
        let shared = is_shared.to_bitmask().trailing_ones() as usize;
        old = &old[shared..];
        new = &new[shared..];
        if shared == ACTION_LANES {
            continue;
        }

        if old[0] < new[0] {
            let (gone, rest) = old.split_at(count_below(simd, old, old.len(), new[0].0));
            for action in gone {
                edits.clear(mask, Some(action.index()));
            }
            old = rest;
        } else if new[0] < old[0] {
            let (added, rest) = new.split_at(count_below(simd, new, new.len(), old[0].0));
            for action in added {
                edits.set(mask, Some(action.index()));
            }
            new = rest;
        } else {
            return;
        }
    }
}
