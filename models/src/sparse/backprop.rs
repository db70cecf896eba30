//! The gradient of a whole batch: first its shards in parallel, and then the parts of the network.

use super::frozen::FrozenSparse;
use super::heads::Head;
use super::lanes::Rows;
use super::net::{Layout, Part};
use super::scatter::PIECE_TABLES;
use super::shard::Shard;
use super::tables::Table;
use crate::architecture::Architecture;
use crate::losses::{Gradients, Losses};
use crate::sample::Sample;
use burn::tensor::{Device, Tensor};
use rayon::prelude::*;

/// A batch is split into shards of this size, whatever the number of threads, and their gradients
/// are added in order: that is why threads change no result.
pub(crate) const SHARD_SIZE: usize = 64;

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
        let net = FrozenSparse::new(&self.layout, parameters);
        self.shards
            .resize_with(batch.len().div_ceil(SHARD_SIZE), || Shard::new(&net));
        let shards = self.shards.par_iter_mut().zip(batch.par_chunks(SHARD_SIZE));
        shards
            .with_max_len(1)
            .try_for_each(|(shard, samples)| shard.run(samples, &net, policy_weight))?;

        let scale = 1.0 / batch.len() as f32;
        let parts = [&Table::ALL.map(Part::Table)[..], &Head::ALL.map(Part::Head)].concat();
        let of_part = |part| self.parameter_gradients(part, &(self.part_gradient(part, &net) * scale));
        let mut numbered: Vec<_> = parts.into_par_iter().with_max_len(1).flat_map_iter(of_part).collect();
        numbered.sort_by_key(|&(spec, _)| spec);

        let mut losses = Losses::default();
        for shard in &self.shards {
            losses.accumulate(shard.losses);
        }
        let tensors = numbered.into_iter().map(|(_, tensor)| tensor).collect();
        Ok(Gradients { tensors, losses })
    }

    /// Summed over the shards.
    fn part_gradient(&self, part: Part, net: &FrozenSparse) -> Tensor<2> {
        let mut sum = Rows::zeros(match part {
            Part::Table(table) => net.tables[table].shape(),
            Part::Head(head) => net.heads[head].shape(),
        });
        for shard in &self.shards {
            match part {
                Part::Table(table) if PIECE_TABLES.contains(&table) => {
                    shard.first_layer().scatter(table, &net.tables, &mut sum)
                }
                Part::Table(table) => sum.add(&shard.table_gradients[table]),
                Part::Head(head) => sum.add(&shard.head_gradients[head]),
            }
        }

        let tensor = sum.to_matrix().tensor(&Device::flex());
        match part {
            Part::Head(head) if head.is_transposed() => tensor.transpose(),
            _ => tensor,
        }
    }

    /// Each with the index of its spec.
    fn parameter_gradients(&self, part: Part, gradient: &Tensor<2>) -> Vec<(usize, Tensor<2>)> {
        let parameters = self.layout.parameters_of(part).into_iter();
        parameters
            .flat_map(|(first, parameter)| (first..).zip(parameter.gradients(gradient)))
            .collect()
    }
}
