//! One thread's part of a step.

use super::config::BatchConfig;
use super::shown::{EnvRows, Plan};
use super::slot::{Slot, StepResult};
use crate::prefetch::prefetch;
use rayon::prelude::*;

/// A run of environments, with their rows of a frame.
pub(super) struct Share<'a> {
    pub first_env: usize,
    pub slots: &'a mut [Slot],
    pub results: &'a mut [StepResult],
    pub observations: &'a mut [u8],
    pub masks: &'a mut [u8],
}

impl<'a> Share<'a> {
    fn strides(&self) -> [usize; 2] {
        [self.observations.len(), self.masks.len()].map(|bytes| bytes / self.slots.len())
    }

    /// Splits the whole batch into at most `parts` shares.
    pub fn split(self, parts: usize) -> impl IndexedParallelIterator<Item = Share<'a>> {
        let envs = self.slots.len().div_ceil(parts);
        let [observation_stride, mask_stride] = self.strides();
        let chunks = (
            self.slots.par_chunks_mut(envs),
            self.results.par_chunks_mut(envs),
            self.observations.par_chunks_mut(envs * observation_stride),
            self.masks.par_chunks_mut(envs * mask_stride),
        );
        let share = move |(index, (slots, results, observations, masks))| Share {
            first_env: index * envs,
            slots,
            results,
            observations,
            masks,
        };
        chunks.into_par_iter().enumerate().map(share)
    }

    /// Changes each slot, and shows the result in its rows. So that no slot waits for memory, its own is fetched in
    /// the turn before, and its rows are written in the turn after.
    pub fn update(
        self,
        frame: usize,
        config: &BatchConfig,
        plan: &mut Plan,
        change: impl Fn(usize, &mut Slot) -> StepResult,
    ) {
        let [observation_stride, mask_stride] = self.strides();
        let observations = self.observations.chunks_mut(observation_stride);
        let masks = self.masks.chunks_mut(mask_stride);
        let mut later = self.slots.iter_mut();
        let mut unwritten: Option<(&mut Slot, EnvRows)> = None;

        for (index, (observation, mask)) in observations.zip(masks).enumerate() {
            let Some(slot) = later.next() else { break };
            if let Some(next) = later.as_slice().first() {
                next.prefetch_squares();
            }
            self.results[index] = change(self.first_env + index, slot);

            if let Some(next) = later.as_slice().first() {
                next.prefetch_lists(frame);
            }
            // A slot holds the addresses of its arrays, so it is fetched before they are.
            if let Some(after_next) = later.as_slice().get(1) {
                prefetch(after_next);
            }
            if let Some((before, rows)) = unwritten.take() {
                before.write_frame(frame, config, rows, plan);
            }
            if let Some(next) = later.as_slice().first() {
                next.prefetch_lines();
            }
            let rows = EnvRows { observation, mask };
            slot.plan_frame(frame, config, &rows, plan);
            unwritten = Some((slot, rows));
        }
        if let Some((last, rows)) = unwritten {
            last.write_frame(frame, config, rows, plan);
        }
    }
}
