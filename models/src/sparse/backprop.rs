//! The gradient of a whole batch: its shards in parallel, and then burn from the tables to the parameters.

use super::heads::{Head, Heads};
use super::lanes::Rows;
use super::net::{Layout, Part};
use super::shard::Shard;
use super::tables::{TABLES, Tables};
use crate::architecture::Architecture;
use crate::losses::{Gradients, Losses};
use crate::parameters::tracked;
use crate::sample::Sample;
use crate::weights::Matrix;
use burn::tensor::Tensor;
use rayon::prelude::*;

/// A batch is split into shards of this size, whatever the number of threads, and their gradients
/// are added in order: that is why threads change no result.
const SHARD_SIZE: usize = 256;

/// Works out gradients, keeping its memory from one batch to the next.
pub(crate) struct Backprop {
    pub layout: Layout,
    shards: Vec<Shard>,
}

impl Backprop {
    pub fn new(architecture: &Architecture) -> Backprop {
        Backprop {
            layout: Layout::new(architecture),
            shards: Vec::new(),
        }
    }

    pub fn gradients(
        &mut self,
        parameters: &[Tensor<2>],
        batch: &[&Sample],
        policy_weight: f32,
    ) -> funjin_env::Result<Gradients> {
        let leaves = tracked(parameters);
        let net = self.layout.assemble(&leaves);
        let head_gradients = self.run_shards(
            &net.tables.map(Rows::of),
            &net.heads.map(Matrix::of),
            batch,
            policy_weight,
        )?;
        let scale = 1.0 / batch.len() as f32;
        let mut from_tables = self.surrogate_loss(&net.tables, scale).backward();

        let mut tensors = Vec::new();
        for parameter in self.layout.parameters() {
            for leaf in &leaves[tensors.len()..][..parameter.specs.len()] {
                tensors.push(match parameter.part {
                    Part::Table(_) => leaf.grad_remove(&mut from_tables).expect("it leads to a table"),
                    Part::Head(head) => mean_gradient(&head_gradients, head, scale),
                });
            }
        }

        let mut losses = Losses::default();
        for shard in &self.shards {
            losses.accumulate(shard.losses);
        }
        Ok(Gradients { tensors, losses })
    }

    /// Leaves each shard with its gradients of the tables, and returns its gradients of the heads.
    fn run_shards(
        &mut self,
        tables: &Tables<Rows>,
        heads: &Heads<Matrix>,
        batch: &[&Sample],
        policy_weight: f32,
    ) -> funjin_env::Result<Vec<Heads<Tensor<2>>>> {
        let architecture = &self.layout.architecture;
        let count = batch.len().div_ceil(SHARD_SIZE);
        self.shards.resize_with(count, || Shard::new(architecture, tables));
        self.shards
            .par_iter_mut()
            .zip(batch.par_chunks(SHARD_SIZE))
            .map(|(shard, samples)| shard.run(samples, tables, heads, policy_weight))
            .collect()
    }

    /// A sum whose gradient for each table is the loss's, so that burn can carry that on to the parameters.
    fn surrogate_loss(&self, tables: &Tables<Tensor<2>>, scale: f32) -> Tensor<1> {
        let mean_of = |table: usize| {
            let [rows, columns] = self.shards[0].gradients.0[table].shape();
            let mut values = vec![0.0; rows * columns];
            for shard in &self.shards {
                for (sum, part) in values.iter_mut().zip(shard.gradients.0[table].values()) {
                    *sum += scale * part;
                }
            }
            Matrix::new([rows, columns], values)
        };
        let means: Vec<Matrix> = (0..TABLES).into_par_iter().map(mean_of).collect();

        let pairs = tables.0.iter().zip(means);
        let terms = pairs.map(|(table, mean)| (table.clone() * mean.tensor(&table.device())).sum());
        terms.reduce(|sum, term| sum + term).expect("there are tables")
    }
}

fn mean_gradient(shards: &[Heads<Tensor<2>>], head: Head, scale: f32) -> Tensor<2> {
    let parts = shards.iter().map(|shard| shard[head].clone() * scale);
    parts.reduce(|sum, part| sum + part).expect("the batch is not empty")
}
