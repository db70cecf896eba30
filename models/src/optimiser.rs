//! burn's AdamW, with its state in our own format.
//!
//! burn's own record would tie resume files to its version, and loads onto the default device, which in a
//! build with GPU support is a GPU even on a machine that has none.

use crate::parameters::{Spec, download, upload};
use crate::weights::Weights;
use burn::optim::{AdamWConfig, AdamWState, AdaptiveMomentumState, Optimizer};
use burn::tensor::{Device, Tensor};
use funjin_support::Result;
use rayon::prelude::*;

/// Added to every gradient. The Adam moments of a rare piece's rows would otherwise decay into
/// subnormal numbers, on which a CPU is many times slower. It is far too small to move a weight.
const GRADIENT_FLOOR: f32 = 1e-15;

#[derive(Default)]
pub(crate) struct Optimiser {
    /// One for each parameter; none before the first step.
    states: Vec<AdamWState<2>>,
}

impl Optimiser {
    pub fn resume(specs: &[Spec], moments: &[Weights; 2], steps: u64, device: &Device) -> Result<Optimiser> {
        if steps == 0 {
            return Ok(Optimiser::default());
        }
        let firsts = upload(specs, &moments[0], device)?;
        let seconds = upload(specs, &moments[1], device)?;
        let mut states = Vec::new();
        for (first, second) in firsts.into_iter().zip(seconds) {
            let momentum = AdaptiveMomentumState::new(steps as usize, first, second);
            states.push(AdamWState::new(momentum));
        }
        Ok(Optimiser { states })
    }

    pub fn moments(&self, specs: &[Spec]) -> [Weights; 2] {
        let firsts = self.states.iter().map(|state| &state.momentum.moment_1);
        let seconds = self.states.iter().map(|state| &state.momentum.moment_2);
        [download(specs, firsts), download(specs, seconds)]
    }

    /// Moves each parameter by its gradient and its learning rate. A GPU's work must stay on one thread.
    pub fn step(
        &mut self,
        parameters: &mut Vec<Tensor<2>>,
        updates: impl Iterator<Item = (Tensor<2>, f64)>,
        weight_decay: f64,
        in_parallel: bool,
    ) {
        let adam = AdamWConfig::new()
            .with_beta_2(0.99)
            .with_epsilon(1e-7)
            .with_weight_decay(weight_decay as f32)
            .build();
        let mut old_states = std::mem::take(&mut self.states).into_iter();
        let with_state = |parameter| (parameter, old_states.next());
        let work: Vec<_> = parameters.drain(..).map(with_state).zip(updates).collect();

        let step = |((parameter, state), (gradient, rate)): (_, (Tensor<2>, f64))| {
            adam.step(rate, parameter, gradient + GRADIENT_FLOOR, state)
        };
        let stepped: Vec<_> = if in_parallel {
            work.into_par_iter().with_max_len(1).map(step).collect()
        } else {
            work.into_iter().map(step).collect()
        };
        for (parameter, state) in stepped {
            parameters.push(parameter);
            self.states.extend(state);
        }
    }
}
