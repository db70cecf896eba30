//! The hand-written passes against a forward pass that is burn throughout.

use super::evaluator::SparseEvaluator;
use super::features::MoveRows;
use super::gradient::{Features, Shard};
use super::net::{SparseNet, Traits, specs};
use super::tables::rows_of;
use crate::parameters::{tracked, upload};
use crate::testing::{self, assert_close, episodes, outputs, sample};
use crate::weights::{Matrix, floats};
use crate::{Agent, Learner, ModelConfig, Sample, StepSettings};
use burn::tensor::activation::{log_softmax, softmax};
use burn::tensor::{Device, Int, Tensor, TensorData};
use funjin_env::{Action, Episode, Game, Timeline};
use funjin_search::{Evaluator, Value};
use std::sync::Arc;

fn noisy_agent(game: &Game, width: usize) -> Agent {
    testing::noisy_agent(
        game,
        ModelConfig {
            width,
            ..ModelConfig::default()
        },
    )
}

struct Reference {
    leaves: Vec<Tensor<2>>,
    net: SparseNet,
    traits: Traits,
    device: Device,
}

impl Reference {
    fn new(agent: &Agent) -> Reference {
        let traits = Traits::new(agent.game());
        let leaves = tracked(&upload(&specs(&traits, agent.config().width), agent.weights(), &Device::flex()).unwrap());
        Reference {
            net: SparseNet::new(&leaves),
            leaves,
            traits,
            device: Device::flex().autodiff(),
        }
    }

    fn features(&self, game: &Game, sample: &Sample) -> Features {
        let tables = self.net.tables(&self.traits).map(rows_of);
        let mut shard = Shard::new(game, &ModelConfig::default(), &tables);
        shard
            .run(
                &[sample],
                &tables,
                &self.net.heads().map(|head| Matrix::of(head.clone())),
                1.0,
            )
            .unwrap();
        shard.features
    }

    /// The logits of win, draw and loss, and of each legal move.
    fn forward(&self, features: &Features) -> (Tensor<2>, Tensor<2>) {
        let select = |table: &Tensor<2>, rows: Vec<usize>| {
            let (rows, count) = (rows.iter().map(|&row| row as i32).collect::<Vec<_>>(), rows.len());
            table.clone().select(
                0,
                Tensor::<1, Int>::from_data(TensorData::new(rows, [count]), &self.device),
            )
        };
        let (tables, pieces) = (self.net.tables(&self.traits), features.pieces.iter());
        let terms = select(
            &tables.threats,
            pieces.clone().map(|(_, piece)| piece.threat_row()).collect(),
        ) + select(
            &tables.nearness,
            pieces.clone().map(|(_, piece)| piece.nearness_row()).collect(),
        ) + select(
            &tables.freedom,
            pieces.clone().map(|(_, piece)| piece.freedom_row()).collect(),
        ) + select(&tables.pieces, pieces.clone().map(|(_, piece)| piece.code()).collect())
            * select(
                &tables.squares,
                pieces.map(|&(cell, piece)| piece.square_row(cell)).collect(),
            );
        let inputs = Matrix::from_rows(&[features.globals[0].to_vec()]).tensor(&self.device);
        let (value, query) = self
            .net
            .heads()
            .forward(terms.sum_dim(0) + inputs.matmul(tables.globals));

        let rows = |part: fn(&MoveRows) -> usize| features.moves.iter().map(|(rows, _)| part(rows)).collect();
        let path = select(&tables.origins, rows(|rows| rows.from)) + select(&tables.destinations, rows(|rows| rows.to));
        let products = (select(&tables.movers, rows(|rows| rows.mover)) * path * query).sum_dim(1);
        let (moves, uses) = (features.moves.len(), features.tactics.len());
        let owners = (0..moves).flat_map(|index| features.tactics_of(index).iter().map(move |_| index));
        let mut belongs = Matrix {
            shape: [moves, uses],
            values: vec![0.0; moves * uses],
        };
        owners
            .enumerate()
            .for_each(|(entry, owner)| belongs.values[owner * uses + entry] = 1.0);
        let weights = select(
            &tables.tactics.reshape([-1, 1]),
            features.tactics.iter().map(|&index| index as usize).collect(),
        );
        (
            value,
            (products + belongs.tensor(&self.device).matmul(weights)).transpose(),
        )
    }

    fn loss(&self, game: &Game, sample: &Sample, policy_weight: f32) -> Tensor<1> {
        let (value, logits) = self.forward(&self.features(game, sample));
        let moves = logits.dims()[1];
        let targets = Matrix {
            shape: [1, 3],
            values: sample.value.chances().into(),
        }
        .tensor(&self.device);
        let chances = softmax(logits, 1);
        let share =
            |start: usize, length: usize, target: f32| chances.clone().narrow(1, start, length).sum().log() * target;
        -((log_softmax(value, 1) * targets).sum()
            + (share(0, 1, 0.5) + share(moves - 1, 1, 0.3) + share(1, moves - 2, 0.2)) * policy_weight)
    }
}

#[test]
fn the_simd_pass_equals_burns_within_rounding() {
    for (name, width) in [("chu", 64), ("tenjiku", 16), ("tai", 48)] {
        let game = Game::load(name).unwrap();
        let agent = noisy_agent(&game, width);
        let (reference, mut evaluator) = (Reference::new(&agent), agent.evaluator());
        for episode in episodes(&game, 6, 37) {
            let (value, logits) = outputs(&mut evaluator, &episode);
            let (burn_value, burn_logits) = reference.forward(&reference.features(&game, &sample(&episode)));
            assert_close(&value.chances(), &floats(softmax(burn_value, 1)), 2e-3);
            assert_close(&logits, &floats(burn_logits), 2e-3);
        }
    }
}

#[test]
fn hand_written_gradients_equal_burns() {
    let game = Game::load("chu").unwrap();
    let agent = noisy_agent(&game, 32);
    let (reference, samples) = (
        Reference::new(&agent),
        episodes(&game, 3, 61).iter().map(sample).collect::<Vec<_>>(),
    );
    // Over two shards, so that their sum is tested too.
    let batch: Vec<&Sample> = samples.iter().cycle().take(300).collect();
    let (ours, losses) = Learner::new(&agent).unwrap().gradients(&batch, 0.5).unwrap();
    let loss = samples
        .iter()
        .map(|sample| reference.loss(&game, sample, 0.5))
        .reduce(|a, b| a + b)
        .unwrap()
        / 3.0;
    assert_close(&[losses.value + 0.5 * losses.policy], &floats(loss.clone()), 1e-4);
    let gradients = loss.backward();
    assert_eq!(ours.len(), reference.leaves.len());
    for (ours, parameter) in ours.into_iter().zip(&reference.leaves) {
        let theirs = floats(parameter.grad(&gradients).unwrap());
        let largest = theirs.iter().fold(0.0, |most: f32, value| most.max(value.abs()));
        assert!(largest > 0.0);
        assert_close(&floats(ours), &theirs, 1e-3 * largest);
    }
}

/// The code as it is compiled for a CPU with no vector extensions to choose.
struct Baseline(SparseEvaluator);

impl Evaluator for Baseline {
    fn value(&mut self, timeline: &Timeline) -> Value {
        self.0.value_on_any_cpu(timeline)
    }

    fn policy(&mut self, timeline: &Timeline, actions: &[Action], logits: &mut [f32]) {
        self.0.policy_on_any_cpu(timeline, actions, logits);
    }
}

/// The same with AVX2, which a CPU that has AVX-512 would never choose.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn outputs_with_avx2(evaluator: &mut SparseEvaluator, episode: &Episode) -> (Value, Vec<f32>) {
    let mut logits = vec![0.0; episode.legal_actions().len()];
    evaluator.policy_on_any_cpu(episode.timeline(), episode.legal_actions(), &mut logits);
    (evaluator.value_on_any_cpu(episode.timeline()), logits)
}

#[test]
fn every_instruction_set_and_every_history_gives_the_same_bits() {
    for name in ["chu", "tenjiku", "tai-standard"] {
        let game = Game::load(name).unwrap();
        let agent = noisy_agent(&game, 64);
        let Reference { net, traits, .. } = Reference::new(&agent);
        let frozen = Arc::new(super::evaluator::Frozen::new(&net, &traits));
        let evaluator = || SparseEvaluator::new(frozen.clone(), &game, agent.config());
        let (mut best, mut avx2) = (agent.evaluator(), evaluator());
        for episode in episodes(&game, 300, 1) {
            let from_scratch = outputs(&mut Baseline(evaluator()), &episode);
            assert_eq!(outputs(&mut best, &episode), from_scratch);
            assert_eq!(outputs_with_avx2(&mut avx2, &episode), from_scratch);
        }
    }
}

#[test]
fn swapping_two_pieces_on_a_rank_changes_the_output() {
    let game = Game::load("chu").unwrap();
    let mut evaluator = Agent::untrained(&game, &ModelConfig::default(), 0).unwrap().evaluator();
    // Neither piece touches another or is near a royal, so only its square tells the two apart.
    let [one, other] = ["3G4S3", "3S4G3"].map(|rank| {
        let episode = Episode::parse(&game, &format!("k11/p11/12/12/12/12/{rank}/12/12/12/12/11K b")).unwrap();
        evaluator.value(episode.timeline()).score
    });
    assert!((one - other).abs() > 1e-4, "{one} and {other}");
}

#[test]
fn rows_that_get_no_gradient_leave_no_subnormals_in_the_optimiser() {
    let game = Game::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/sho.toml")).unwrap();
    let (samples, settings) = (
        episodes(&game, 2, 80).iter().map(sample).collect::<Vec<_>>(),
        StepSettings::default(),
    );
    let mut learner = Learner::new(&noisy_agent(&game, 16)).unwrap();
    // The second sample's own rows are touched once, and their moments then decay.
    learner.step(&[&samples[1]], &settings).unwrap();
    for _ in 0..800 {
        learner.step(&[&samples[0]], &settings).unwrap();
    }
    let moments = learner.state().moments;
    let values = || {
        moments
            .iter()
            .flat_map(|moment| moment.0.values())
            .flat_map(|matrix| &matrix.values)
    };
    assert!(values().count() > 1000);
    assert_eq!(values().filter(|value| value.is_subnormal()).count(), 0);
}
