//! The residual network's loss.

use super::inputs::Inputs;
use super::net::{Layout, ResNet};
use crate::weights::{Matrix, floats};
use crate::{Losses, Sample};
use burn::tensor::Tensor;
use burn::tensor::activation::log_softmax;
use funjin_env::{MoveList, Timeline};

/// Keeps the logarithm of a chance of zero finite.
const TINY: f32 = 1e-12;

/// The samples' summed loss, with the policy's part weighted, and its parts.
///
/// The policy's is the cross-entropy over the listed moves and one class for all the others.
pub(super) fn summed(
    net: &ResNet,
    layout: &Layout,
    samples: &[&Sample],
    policy_weight: f32,
) -> funjin_env::Result<(Tensor<1>, Losses)> {
    let (mut timeline, mut legal) = (Timeline::new(layout.game.start()), MoveList::new());
    let (mut inputs, mut shares) = (Inputs::default(), Vec::new());
    for sample in samples {
        timeline.unpack(&sample.position)?;
        timeline.legal_actions(&mut legal);
        let actions = if sample.policy.is_empty() { &[][..] } else { &legal[..] };
        inputs.push(timeline.position(), sample.occurrences.into(), actions);
        let share = |action| {
            sample
                .policy
                .iter()
                .find(|listed| listed.0 == action)
                .map(|listed| listed.1)
        };
        shares.push(actions.iter().copied().map(share).collect::<Vec<_>>());
    }
    let (device, most) = (&layout.device.burn, inputs.most_moves());
    let matrix = |values: Vec<f32>| {
        Matrix {
            shape: [samples.len(), values.len() / samples.len()],
            values,
        }
        .tensor(device)
    };
    let by_move = |number: fn(Option<f32>) -> f32| {
        let padded = |row: &Vec<Option<f32>>| {
            row.iter()
                .copied()
                .map(number)
                .chain(std::iter::repeat(0.0))
                .take(most)
                .collect::<Vec<_>>()
        };
        matrix(shares.iter().flat_map(padded).collect())
    };
    let (listed, is_other) = (
        by_move(|share| share.unwrap_or(0.0)),
        by_move(|share| share.is_none().into()),
    );
    let left = |row: &Vec<Option<f32>>| match row.contains(&None) {
        true => (1.0 - row.iter().flatten().sum::<f32>()).max(0.0),
        false => 0.0,
    };

    let (outcomes, logits) = net.forward(layout, inputs.upload(&layout.game, device));
    let targets = matrix(samples.iter().flat_map(|sample| sample.value.chances()).collect());
    let value = -(log_softmax(outcomes, 1) * targets).sum();
    let logs = log_softmax(logits, 1);
    let chances = logs.clone().exp();
    let others = ((chances.clone() * is_other).sum_dim(1) + TINY).log() * matrix(shares.iter().map(left).collect());
    let policy = -((logs.clone() * listed).sum() + others.sum());
    let entropy = -(chances.inner() * logs.inner() * by_move(|_| 1.0)).sum();

    let parts = floats(Tensor::cat(
        vec![value.clone().inner(), policy.clone().inner(), entropy],
        0,
    ));
    Ok((
        value + policy * policy_weight,
        Losses {
            value: parts[0],
            policy: parts[1],
            entropy: parts[2],
        },
    ))
}
