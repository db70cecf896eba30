//! A reusable buffer of actions.

use crate::Action;
use crate::lanes::{ACTION_LANES, ONES, load_actions};
use fearless_simd::prelude::*;
use fearless_simd::u32x8;
use std::ops::Deref;

/// Slides are written this many at a time, whether or not all of them count.
const LANES: usize = 8;
/// The room that one piece's slides are written into: any `u8` offset fits, so none is checked.
const WINDOW: usize = 256 + LANES;

/// A list of actions that keeps its memory from one use to the next.
#[derive(Default)]
pub struct MoveList {
    buffer: Vec<Action>,
    len: usize,
    /// How many of the first actions are those of the plain sliders, unless some moves have been dropped.
    sliders: Option<usize>,
}

impl MoveList {
    /// An empty list.
    pub fn new() -> MoveList {
        MoveList::default()
    }

    pub(crate) fn clear(&mut self) {
        self.len = 0;
        self.sliders = None;
    }

    #[inline(always)]
    pub(crate) fn slider_count(&self) -> Option<usize> {
        self.sliders
    }

    /// Makes room for `most` moves of pieces and a pass.
    #[inline(always)]
    pub(crate) fn reserve(&mut self, most: usize) {
        if self.buffer.len() <= most + WINDOW {
            self.buffer.resize(most + WINDOW + 1, Action::PASS);
        }
    }

    /// Replaces the list with what `write` pushes, which is `most` moves and a pass at the most. That returns how many
    /// are the plain sliders'.
    #[inline(always)]
    pub(crate) fn fill(&mut self, most: usize, write: impl FnOnce(&mut Writer) -> usize) {
        self.reserve(most);
        let mut writer = Writer {
            buffer: &mut self.buffer,
            len: 0,
        };
        self.sliders = Some(write(&mut writer));
        self.len = writer.len;
    }

    pub(crate) fn retain(&mut self, keep: impl FnMut(Action) -> bool) {
        let mut writer = Writer {
            buffer: &mut self.buffer,
            len: self.len,
        };
        writer.retain_since(0, keep);
        self.sliders = None;
        self.len = writer.len;
    }
}

impl Deref for MoveList {
    type Target = [Action];

    #[inline]
    fn deref(&self) -> &[Action] {
        &self.buffer[..self.len]
    }
}

impl Clone for MoveList {
    fn clone(&self) -> MoveList {
        MoveList {
            buffer: self.to_vec(),
            len: self.len,
            sliders: self.sliders,
        }
    }
}

impl std::fmt::Debug for MoveList {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self[..].fmt(f)
    }
}

/// Appends to a list without branching on what is appended.
pub(crate) struct Writer<'a> {
    pub buffer: &'a mut [Action],
    pub len: usize,
}

impl Writer<'_> {
    #[inline(always)]
    pub fn push_if(&mut self, wanted: bool, action: Action) {
        self.buffer[self.len] = action;
        self.len += usize::from(wanted);
    }

    /// Appends the leading actions that are below `bound`, of the first `count`, and returns their number. There must
    /// be a vector's worth more to read.
    #[inline(always)]
    pub fn push_below<S: Simd>(&mut self, simd: S, actions: &[Action], count: usize, bound: u32) -> usize {
        let mut taken = 0;
        loop {
            let chunk = load_actions(simd, &actions[taken..]);
            chunk.store_slice(bytemuck::cast_slice_mut(&mut self.buffer[self.len..][..ACTION_LANES]));
            let below = (chunk.simd_lt(bound).to_bitmask().trailing_ones() as usize).min(count - taken);
            taken += below;
            self.len += below;
            if below < ACTION_LANES {
                return taken;
            }
        }
    }

    /// Appends eight runs of consecutive actions, given the first and the length of each.
    #[inline(always)]
    pub fn push_runs<S: Simd>(&mut self, simd: S, firsts: &[u32; 8], lengths: [u8; 8]) {
        let window: &mut [u32; WINDOW] = bytemuck::cast_slice_mut(&mut self.buffer[self.len..])
            .first_chunk_mut()
            .expect("reserved");
        // The product's bytes are the running sums of the lengths.
        let packed_lengths = u64::from_le_bytes(lengths);
        let ends = packed_lengths.wrapping_mul(ONES);
        let starts = (ends << 8).to_le_bytes();
        let has_long_run = (packed_lengths + ONES * (127 - LANES as u64)) & ONES << 7 != 0;

        // Each write may spill over into the next run's place, so they go in order.
        if has_long_run {
            for run in 0..8 {
                write_run(simd, window, starts[run], firsts[run]);
                write_run(simd, window, starts[run] + LANES as u8, firsts[run] + LANES as u32);
                for done in (2 * LANES as u8..lengths[run]).step_by(LANES) {
                    write_run(simd, window, starts[run] + done, firsts[run] + u32::from(done));
                }
            }
        } else {
            for run in 0..8 {
                write_run(simd, window, starts[run], firsts[run]);
            }
        }
        self.len += (ends >> 56) as usize;
    }

    /// Drops the unwanted among the actions from index `start` on.
    #[inline(always)]
    pub fn retain_since(&mut self, start: usize, mut keep: impl FnMut(Action) -> bool) {
        let end = self.len;
        self.len = start;
        for index in start..end {
            let action = self.buffer[index];
            self.push_if(keep(action), action);
        }
    }
}

#[inline(always)]
fn write_run<S: Simd>(simd: S, window: &mut [u32; WINDOW], at: u8, first: u32) {
    let run = u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + first;
    run.store_slice(&mut window[at.into()..][..LANES]);
}
