//! The sparse network.
//!
//! Its first layer sums, for each piece, a row for the threats to it, a row for its nearness to the
//! royals, and the product of a piece vector and a square vector. A small head turns that sum into
//! win, draw and loss. A move's logit is the product of a query from the same sum with vectors for
//! the mover, origin and destination, plus single weights for what it takes and what it risks.
//!
//! [`net`] defines the parameters in burn and combines them into [`tables`]. Search reads those
//! through the SIMD [`evaluator`]; training looks rows up by hand in [`gradient`] and leaves the
//! rest to burn. Both are tested against a forward pass that is burn throughout.

pub(crate) mod evaluator;
mod features;
mod gradient;
pub(crate) mod lanes;
mod net;
mod tables;
#[cfg(test)]
mod tests;

use crate::evaluator::Frozen;
use crate::network::Network;
use crate::parameters::{Spec, tracked};
use crate::weights::Matrix;
use crate::{Device, Losses, ModelConfig, Sample};
use burn::tensor::Tensor;
use funjin_env::Game;
use gradient::Shard;
use net::{SparseNet, Traits};
use rayon::prelude::*;
use std::sync::Arc;
use tables::rows_of;

/// The units in the value head's hidden layer.
const HIDDEN: usize = 32;
/// The length of the policy's vectors.
const QUERY: usize = 32;
/// A batch is split into parts of this size, whatever the number of threads, and their gradients
/// are added in order: that is why threads change no result.
const SHARD: usize = 256;

pub(crate) struct Sparse {
    game: Game,
    config: ModelConfig,
    traits: Traits,
    shards: Vec<Shard>,
}

impl Sparse {
    pub fn new(game: &Game, config: &ModelConfig) -> Sparse {
        Sparse {
            game: game.clone(),
            config: config.clone(),
            traits: Traits::new(game),
            shards: Vec::new(),
        }
    }
}

impl Network for Sparse {
    fn device(&self) -> Device {
        Device::default()
    }

    fn specs(&self) -> Vec<Spec> {
        net::specs(&self.traits, self.config.width)
    }

    fn freeze(&self, parameters: &[Tensor<2>]) -> Frozen {
        Frozen::Sparse(Arc::new(evaluator::Frozen::new(
            &SparseNet::new(parameters),
            &self.traits,
        )))
    }

    fn gradients(
        &mut self,
        parameters: &[Tensor<2>],
        batch: &[&Sample],
        policy_weight: f32,
    ) -> funjin_env::Result<(Vec<Tensor<2>>, Losses)> {
        let leaves = tracked(parameters);
        let net = SparseNet::new(&leaves);
        let tensors = net.tables(&self.traits);
        let (tables, heads) = (tensors.map(rows_of), net.heads().map(|head| Matrix::of(head.clone())));
        self.shards.resize_with(batch.len().div_ceil(SHARD), || {
            Shard::new(&self.game, &self.config, &tables)
        });
        let parts = self.shards.par_iter_mut().zip(batch.par_chunks(SHARD));
        parts.try_for_each(|(shard, samples)| shard.run(samples, &tables, &heads, policy_weight))?;

        let (shards, scale) = (&self.shards, 1.0 / batch.len() as f32);
        let mean = |table: usize| {
            let mut values = vec![0.0; tables.each()[table].values().len()];
            for shard in shards {
                values
                    .iter_mut()
                    .zip(shard.tables.each()[table].values())
                    .for_each(|(sum, part)| *sum += scale * part);
            }
            Matrix {
                shape: tables.each()[table].shape(),
                values,
            }
        };
        let means: Vec<Matrix> = (0..tables.each().len()).into_par_iter().map(mean).collect();
        // This sum has the loss's gradient for each table, which burn carries on to the parameters.
        let device = tensors.globals.device();
        let terms = tensors
            .each()
            .into_iter()
            .zip(means)
            .map(|(table, mean)| (table.clone() * mean.tensor(&device)).sum());
        let mut found = terms
            .reduce(|sum, term| sum + term)
            .expect("there are tables")
            .backward();
        let mut gradients: Vec<Tensor<2>> = leaves.iter().map_while(|leaf| leaf.grad_remove(&mut found)).collect();
        for head in 0..heads.each().len() {
            gradients.extend(
                shards
                    .iter()
                    .map(|shard| shard.heads[head].clone() * scale)
                    .reduce(|sum, part| sum + part),
            );
        }
        Ok((gradients, Losses::sum(shards.iter().map(|shard| shard.losses))))
    }
}
