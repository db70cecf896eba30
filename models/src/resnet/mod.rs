//! The residual network.
//!
//! A 1x1 convolution over the planes leads into blocks of two 3x3 convolutions, each with a term from
//! pooling over the whole board. A move's logit is the product of a vector at its origin and one at its
//! destination, plus single numbers for promoting and for each capture in passing.
//!
//! There is no batch normalisation, so a position's result does not depend on its batch, and the weights
//! that play can be a running average. Blocks are scaled down by the root of their number instead.

pub(crate) mod batch;
mod inputs;
mod loss;
mod net;
mod onnx;
#[cfg(test)]
mod tests;

use crate::evaluator::Frozen;
use crate::network::Network;
use crate::parameters::{Spec, tracked};
use crate::{Device, Losses, ModelConfig, Sample};
use burn::tensor::Tensor;
use funjin_env::Game;
use net::{Layout, ResNet};
use rayon::prelude::*;
use std::sync::Arc;

/// On the CPU a batch is split into parts of this size, whatever the number of threads, and their gradients
/// are added in order: that is why threads change no result.
const CPU_SHARD: usize = 8;
/// Each part has a whole gradient of its own, so only so many are worked out at once.
const SHARDS_AT_ONCE: usize = 32;
/// On a GPU a part has at most this many squares times channels times blocks: about 3 GB of activations.
const GPU_SHARD_UNITS: usize = 1 << 27;

type Gradients = (Vec<Tensor<2>>, Losses);

pub(crate) struct Resnet {
    layout: Layout,
}

impl Resnet {
    pub fn new(game: &Game, config: &ModelConfig, device: &Device) -> Resnet {
        Resnet {
            layout: Layout::new(game, config, device),
        }
    }
}

impl Network for Resnet {
    fn device(&self) -> Device {
        self.layout.device.clone()
    }

    fn specs(&self) -> Vec<Spec> {
        self.layout.specs()
    }

    fn freeze(&self, parameters: &[Tensor<2>]) -> Frozen {
        let net = ResNet::new(&self.layout, parameters);
        Frozen::Resnet(Arc::new(batch::Frozen {
            net,
            layout: self.layout.clone(),
        }))
    }

    fn gradients(
        &mut self,
        parameters: &[Tensor<2>],
        batch: &[&Sample],
        policy_weight: f32,
    ) -> funjin_env::Result<Gradients> {
        let layout = &self.layout;
        let of_shard = |samples: &[&Sample]| {
            let leaves = tracked(parameters);
            let (loss, losses) = loss::summed(&ResNet::new(layout, &leaves), layout, samples, policy_weight)?;
            let mut found = (loss / batch.len() as f32).backward();
            let gradient = |leaf: &Tensor<2>| leaf.grad_remove(&mut found).expect("every leaf leads to the loss");
            Ok((leaves.iter().map(gradient).collect(), losses))
        };
        let mut total: Option<Gradients> = None;
        let mut add = |(gradients, losses): Gradients| {
            total = Some(match total.take() {
                None => (gradients, losses),
                Some((sums, so_far)) => (
                    sums.into_iter().zip(gradients).map(|(sum, part)| sum + part).collect(),
                    Losses::sum([so_far, losses].into_iter()),
                ),
            });
        };
        if layout.device.is_cpu() {
            for wave in batch.chunks(CPU_SHARD * SHARDS_AT_ONCE) {
                let parts: funjin_env::Result<Vec<_>> = wave.par_chunks(CPU_SHARD).map(of_shard).collect();
                parts?.into_iter().for_each(&mut add);
            }
        } else {
            let most = (GPU_SHARD_UNITS / (layout.game.squares() * layout.width * layout.blocks)).max(1);
            // Parts of one size share their tuned kernels.
            for samples in batch.chunks(1 << most.ilog2()) {
                add(of_shard(samples)?);
            }
        }
        Ok(total.unwrap_or_default())
    }
}
