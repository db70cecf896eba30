//! The residual network's loss, and its gradient over a batch.

use super::gpu::GpuNet;
use super::inputs::Inputs;
use super::layout::Layout;
use super::logits::Logits;
use super::net::ResNet;
use crate::losses::{Gradients, Losses};
use crate::parameters::tracked;
use crate::sample::Sample;
use crate::weights::{Matrix, floats};
use burn::tensor::activation::log_softmax;
use burn::tensor::{FloatDType, Tensor};
use funjin_env::{Action, MoveList, Result, Timeline};
use rayon::prelude::*;

/// On the CPU a batch is split into shards of this size, whatever the number of threads, and their gradients
/// are added in order: that is why threads change no result.
pub(crate) const CPU_SHARD_SIZE: usize = 8;
/// Each shard has a whole gradient of its own, so only so many are worked out at once.
const SHARDS_AT_ONCE: usize = 32;
/// On a GPU a shard has at most this many squares times channels times blocks: about 3 GB of activations.
const GPU_SHARD_UNITS: usize = 1 << 27;
/// A thread encodes this many samples at a time.
const CHUNK: usize = 16;
/// Keeps the logarithm of a chance of zero finite.
const TINY: f32 = 1e-12;

/// The gradient of the batch's mean loss, and the losses summed over the samples.
pub(crate) fn gradients(
    layout: &Layout,
    parameters: &[Tensor<2>],
    batch: &[&Sample],
    policy_weight: f32,
) -> Result<Gradients> {
    let of_shard = |samples: &[&Sample]| {
        let leaves = tracked(parameters);
        let (loss, losses) = summed_loss(&ResNet::new(layout, &leaves), layout, samples, policy_weight)?;
        let mut found = (loss / batch.len() as f32).backward();
        let gradient = |leaf: &Tensor<2>| leaf.grad_remove(&mut found).expect("every leaf leads to the loss");
        let tensors = leaves.iter().map(gradient).collect();
        Ok(Gradients { tensors, losses })
    };

    let mut total = Gradients::default();
    if layout.device.is_cpu() {
        for samples in batch.chunks(CPU_SHARD_SIZE * SHARDS_AT_ONCE) {
            let shards: Result<Vec<Gradients>> = samples.par_chunks(CPU_SHARD_SIZE).map(of_shard).collect();
            for shard in shards? {
                total.accumulate(shard);
            }
        }
    } else {
        for samples in batch.chunks(gpu_shard_size(layout)) {
            total.accumulate(of_shard(samples)?);
        }
    }
    Ok(total)
}

/// A power of two, since shards of one size share their tuned kernels.
fn gpu_shard_size(layout: &Layout) -> usize {
    let units = layout.game.squares() * layout.width * layout.blocks;
    1 << (GPU_SHARD_UNITS / units).max(1).ilog2()
}

/// One sample's policy target, with a column for each legal move.
#[derive(Default)]
struct PolicyTarget {
    /// The share of each listed move, else 0.
    listed: Vec<f32>,
    /// 1 for each move that is not listed.
    is_other: Vec<f32>,
    /// 1 for each move, to tell them from padding.
    is_legal: Vec<f32>,
    /// The share of all the others together.
    others: f32,
}

impl PolicyTarget {
    fn new(sample: &Sample, actions: &[Action]) -> PolicyTarget {
        let mut target = PolicyTarget::default();
        for action in actions {
            let entry = sample.policy.iter().find(|(listed, _)| listed == action);
            target.listed.push(entry.map_or(0.0, |&(_, share)| share));
            target.is_other.push(f32::from(entry.is_none()));
            target.is_legal.push(1.0);
        }
        if target.is_other.contains(&1.0) {
            target.others = (1.0 - target.listed.iter().sum::<f32>()).max(0.0);
        }
        target
    }
}

fn encode(layout: &Layout, samples: &[&Sample]) -> Result<(Inputs, Vec<PolicyTarget>)> {
    let mut timeline = Timeline::new(layout.game.start());
    let mut legal = MoveList::new();
    let mut inputs = Inputs::default();
    let mut targets = Vec::new();
    for sample in samples {
        timeline.unpack(&sample.position)?;
        timeline.legal_actions(&mut legal);
        let actions = if sample.policy.is_empty() { &[][..] } else { &legal[..] };
        inputs.push(layout, timeline.position(), sample.occurrences.into(), actions);
        targets.push(PolicyTarget::new(sample, actions));
    }
    Ok((inputs, targets))
}

/// The samples' summed loss, with the policy's part weighted, and its parts.
///
/// The policy's is the cross-entropy over the listed moves and one class for all the others.
fn summed_loss(net: &ResNet, layout: &Layout, samples: &[&Sample], policy_weight: f32) -> Result<(Tensor<1>, Losses)> {
    let parts: Result<Vec<_>> = samples.par_chunks(CHUNK).map(|chunk| encode(layout, chunk)).collect();
    let mut inputs = Inputs::default();
    let mut targets = Vec::new();
    for (more_inputs, more_targets) in parts? {
        inputs.append(&more_inputs);
        targets.extend(more_targets);
    }
    let mut shape = inputs.tight_shape();
    if !layout.device.is_cpu() {
        shape.moves = shape.for_gpu().moves;
    }

    let device = &layout.device.burn;
    let by_sample =
        |values: Vec<f32>| Matrix::new([samples.len(), values.len() / samples.len()], values).tensor(device);
    let by_move = |row_of: fn(&PolicyTarget) -> &[f32]| {
        let mut values = vec![0.0; samples.len() * shape.moves];
        for (padded, row) in values.chunks_mut(shape.moves).zip(targets.iter().map(row_of)) {
            padded[..row.len()].copy_from_slice(row);
        }
        by_sample(values)
    };
    let listed = by_move(|target| &target.listed);
    let is_other = by_move(|target| &target.is_other);
    let is_legal = by_move(|target| &target.is_legal);
    let others = by_sample(targets.iter().map(|target| target.others).collect());
    let results = by_sample(samples.iter().flat_map(|sample| sample.value.chances()).collect());

    let padded = inputs.pad(&layout.game, shape);
    let Logits { outcomes, moves } = match layout.device.is_cpu() {
        true => net.forward(layout, net.stem(layout), padded),
        // In half precision burn 0.22 gave wrong steps for the biases, whose gradients are sums that are then cast.
        false => GpuNet::new(net, layout, FloatDType::F32).forward(layout, padded),
    };
    let value_loss = -(log_softmax(outcomes, 1) * results).sum();
    let logs = log_softmax(moves, 1);
    let chances = logs.clone().exp();
    let others_term = ((chances.clone() * is_other).sum_dim(1) + TINY).log() * others;
    let policy_loss = -((logs.clone() * listed).sum() + others_term.sum());
    let entropy = -(chances.inner() * logs.inner() * is_legal).sum();

    // One read, since each makes a GPU wait.
    let parts = vec![value_loss.clone().inner(), policy_loss.clone().inner(), entropy];
    let parts = floats(Tensor::cat(parts, 0));
    let losses = Losses {
        value: parts[0],
        policy: parts[1],
        entropy: parts[2],
    };
    Ok((value_loss + policy_loss * policy_weight, losses))
}
