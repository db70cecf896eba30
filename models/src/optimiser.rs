//! burn's AdamW, with its state in our own format.
//!
//! burn's own record would tie resume files to its version, and loads onto the default device, which in a
//! build with GPU support is a GPU even on a machine that has none.

use crate::Result;
use crate::parameters::{Spec, download, upload};
use crate::weights::Weights;
use burn::optim::{AdamWConfig, AdamWState, AdaptiveMomentumState, Optimizer};
use burn::tensor::{Device, Tensor};

/// Added to every gradient. The Adam moments of a rare piece's rows would otherwise decay into
/// subnormal numbers, on which a CPU is many times slower. It is far too small to move a weight.
const GRADIENT_FLOOR: f32 = 1e-15;

/// Adam's two moments of each parameter; none before the first step.
#[derive(Default)]
pub(crate) struct Optimiser(Vec<AdamWState<2>>);

impl Optimiser {
    pub fn resume(specs: &[Spec], moments: &[Weights; 2], steps: u64, device: &Device) -> Result<Optimiser> {
        if steps == 0 {
            return Ok(Optimiser::default());
        }
        let both = upload(specs, &moments[0], device)?
            .into_iter()
            .zip(upload(specs, &moments[1], device)?);
        let state = |(first, second)| AdamWState::new(AdaptiveMomentumState::new(steps as usize, first, second));
        Ok(Optimiser(both.map(state).collect()))
    }

    pub fn moments(&self, specs: &[Spec]) -> [Weights; 2] {
        let states = || self.0.iter().map(|state| &state.momentum);
        [
            download(specs, states().map(|state| &state.moment_1)),
            download(specs, states().map(|state| &state.moment_2)),
        ]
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
        let mut states = std::mem::take(&mut self.0).into_iter();
        for (parameter, (gradient, rate)) in parameters.iter_mut().zip(updates) {
            let (moved, state) = adam.step(rate, parameter.clone(), gradient + GRADIENT_FLOOR, states.next());
            *parameter = moved;
            self.0.extend(state);
        }
    }
}
