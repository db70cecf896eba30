//! burn's AdamW, with its state in our own format.
//!
//! burn's own record would tie resume files to its version, and loads onto the default device, which in a
//! build with GPU support is a GPU even on a machine that has none.

use crate::parameters::{Spec, download, upload};
use crate::weights::{Matrix, Weights, floats};
use burn::optim::{AdamWConfig, AdamWState, AdaptiveMomentumState, Optimizer};
use burn::tensor::{Device, Tensor};
use fearless_simd::{Level, dispatch};
use funjin_support::Result;
use rayon::prelude::*;

/// Added to every gradient. The Adam moments of a rare piece's rows would otherwise decay into
/// subnormal numbers, on which a CPU is many times slower. It is far too small to move a weight.
const GRADIENT_FLOOR: f32 = 1e-15;
/// How slowly the first and second moments forget.
const BETAS: [f32; 2] = [0.9, 0.99];
const EPSILON: f32 = 1e-7;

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
        parameters: &mut Vec<Tensor<2>>,
        updates: impl Iterator<Item = (Tensor<2>, f64)>,
        weight_decay: f64,
        is_on_cpu: bool,
    ) {
        let mut old_states = std::mem::take(&mut self.states).into_iter();
        let step_of = |(parameter, (gradient, rate))| Step {
            parameter,
            gradient,
            state: old_states.next(),
            rate,
            weight_decay: weight_decay as f32,
        };
        let steps: Vec<_> = parameters.drain(..).zip(updates).map(step_of).collect();
        let stepped: Vec<_> = if is_on_cpu {
            steps.into_par_iter().with_max_len(1).map(Step::in_one_pass).collect()
        } else {
            // A GPU's work must stay on one thread.
            steps.into_iter().map(Step::by_burn).collect()
        };
        for (parameter, state) in stepped {
            parameters.push(parameter);
            self.states.extend(state);
        }
    }
}

/// One parameter's.
struct Step {
    parameter: Tensor<2>,
    gradient: Tensor<2>,
    state: Option<AdamWState<2>>,
    rate: f64,
    weight_decay: f32,
}

impl Step {
    fn by_burn(self) -> (Tensor<2>, Option<AdamWState<2>>) {
        let adam = AdamWConfig::new()
            .with_beta_1(BETAS[0])
            .with_beta_2(BETAS[1])
            .with_epsilon(EPSILON)
            .with_weight_decay(self.weight_decay)
            .build();
        adam.step(self.rate, self.parameter, self.gradient + GRADIENT_FLOOR, self.state)
    }

    /// The same step. On the CPU burn fuses nothing, and makes a dozen passes over the table.
    fn in_one_pass(self) -> (Tensor<2>, Option<AdamWState<2>>) {
        let Some(AdamWState { momentum, .. }) = self.state else {
            return self.by_burn();
        };
        let shape = self.parameter.dims();
        let device = self.parameter.device();
        let time = momentum.time + 1;
        let [first_share, second_share] = BETAS.map(|beta| 1.0 - beta.powi(time as i32));
        let rate = self.rate as f32 / first_share;
        let kept = 1.0 - self.rate as f32 * self.weight_decay;

        let mut weights = floats(self.parameter);
        let mut firsts = floats(momentum.moment_1);
        let mut seconds = floats(momentum.moment_2);
        let gradients = floats(self.gradient);
        dispatch!(Level::new(), _ => {
            let moments = firsts.iter_mut().zip(&mut seconds);
            for ((weight, gradient), (first, second)) in weights.iter_mut().zip(&gradients).zip(moments) {
                let gradient = gradient + GRADIENT_FLOOR;
                *first = BETAS[0] * *first + (1.0 - BETAS[0]) * gradient;
                *second = BETAS[1] * *second + (1.0 - BETAS[1]) * gradient * gradient;
                *weight = kept * *weight - rate * *first / ((*second / second_share).sqrt() + EPSILON);
            }
        });

        let tensor = |values| Matrix::new(shape, values).tensor(&device);
        let momentum = AdaptiveMomentumState::new(time, tensor(firsts), tensor(seconds));
        (tensor(weights), Some(AdamWState::new(momentum)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_single_pass_takes_the_steps_that_burn_does() {
        let waves = |phase: f32| {
            let values = (0..60).map(|index| (index as f32 * phase).sin()).collect();
            Matrix::new([3, 20], values).tensor(&Device::flex())
        };
        let [by_burn, in_one_pass] = [false, true].map(|is_on_cpu| {
            let mut optimiser = Optimiser::default();
            let mut parameters = vec![waves(0.3)];
            for step in 0..20 {
                let update = (waves(0.05 * step as f32), 0.01);
                optimiser.step(&mut parameters, std::iter::once(update), 0.1, is_on_cpu);
            }
            floats(parameters.remove(0))
        });
        assert_ne!(by_burn, floats(waves(0.3)));
        for (expected, found) in by_burn.into_iter().zip(in_one_pass) {
            assert!((expected - found).abs() < 1e-5, "{expected} {found}");
        }
    }
}
