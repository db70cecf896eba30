//! Keeping a dense mask equal to a list of actions.

use super::edits::Edits;
use crate::Action;
use crate::lanes::{ACTION_LANES, count_below, load_actions};
use fearless_simd::prelude::*;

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
    pub fn padded(&self) -> &[Action] {
        &self.0
    }
}

/// Plans the edits that take a mask from one list to another. Lists are mostly in rising order; where they are not,
/// a shared action is cleared and set again, which is slower but still right.
#[inline(always)]
pub(super) fn edit_mask<S: Simd>(simd: S, old: &PaddedList, new: &PaddedList, mask: &[u8], edits: &mut Edits) {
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
