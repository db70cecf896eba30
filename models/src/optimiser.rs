//! burn's AdamW, with its state in our own format.
//!
//! burn's own record would tie resume files to its version, and loads onto the default device, which in a
//! build with GPU support is a GPU even on a machine that has none.

use crate::parameters::{Spec, download, upload};
use crate::weights::Weights;
use burn::optim::{AdamWConfig, AdamWState, AdaptiveMomentumState, Optimizer};
use burn::tensor::{Device, Tensor};
use funjin_support::Result;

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

    /// Moves each parameter by its gradient and its learning rate.
    pub fn step(
        &mut self,
        parameters: &mut [Tensor<2>],
        updates: impl Iterator<Item = (Tensor<2>, f64)>,
        weight_decay: f64,
    ) {
        let adam = AdamWConfig::new()
            .with_beta_2(0.99)
            .with_epsilon(1e-7)
            .with_weight_decay(weight_decay as f32)
            .build();
        let mut old_states = std::mem::take(&mut self.states).into_iter();
        for (parameter, (gradient, rate)) in parameters.iter_mut().zip(updates) {
            let (moved, state) = adam.step(rate, parameter.clone(), gradient + GRADIENT_FLOOR, old_states.next());
            *parameter = moved;
            self.states.extend(state);
        }
    }
}
