//! Working on several small values at once.

use crate::geometry::bits;
use crate::{Action, Cell};
use fearless_simd::prelude::*;
use fearless_simd::{u16x32, u32x16};

/// A 1 in each byte of a word.
pub(crate) const ONES: u64 = u64::from_le_bytes([1; 8]);

/// Actions are compared this many at a time.
pub(crate) const ACTION_LANES: usize = 16;
const CELL_LANES: usize = 32;

/// The first actions of a list that has enough.
#[inline(always)]
pub(crate) fn load_actions<S: Simd>(simd: S, actions: &[Action]) -> u32x16<S> {
    u32x16::from_slice(simd, bytemuck::cast_slice(&actions[..ACTION_LANES]))
}

/// Visits, in order, the squares on which two boards of one size differ.
#[inline(always)]
pub(crate) fn for_each_difference<S: Simd>(simd: S, old: &[Cell], new: &[Cell], mut visit: impl FnMut(usize)) {
    let squares = new.len();
    for start in (0..squares).step_by(2 * CELL_LANES) {
        let mut changed = differences(simd, old, new, start);
        if start + CELL_LANES < squares {
            changed |= differences(simd, old, new, start + CELL_LANES) << CELL_LANES;
        }
        for index in bits(changed) {
            visit(start + index);
        }
    }
}

/// A bit for each of up to 32 cells from `start` on.
#[inline(always)]
fn differences<S: Simd>(simd: S, old: &[Cell], new: &[Cell], start: usize) -> u64 {
    let Some(last_start) = new.len().checked_sub(CELL_LANES) else {
        return (0..new.len())
            .map(|square| u64::from(old[square] != new[square]) << square)
            .sum();
    };
    // The last chunk overlaps the one before, so that it is whole too.
    let first = start.min(last_start);
    let old = u16x32::from_slice(simd, bytemuck::cast_slice(&old[first..][..CELL_LANES]));
    let new = u16x32::from_slice(simd, bytemuck::cast_slice(&new[first..][..CELL_LANES]));
    old.simd_ne(new).to_bitmask() >> (start - first)
}

/// The number of leading actions that are below `bound`, of the first `count`. There must be a vector's worth more.
#[inline(always)]
pub(crate) fn count_below<S: Simd>(simd: S, actions: &[Action], count: usize, bound: u32) -> usize {
    let mut counted = 0;
    loop {
        let chunk = load_actions(simd, &actions[counted..]);
        let below = (chunk.simd_lt(bound).to_bitmask().trailing_ones() as usize).min(count - counted);
        counted += below;
        if below < ACTION_LANES {
            return counted;
        }
    }
}
