//! The hand-written passes against a forward pass that is burn throughout.

use super::evaluator::{FrozenSparse, SparseEvaluator};
use super::features::{FeatureList, MoveRows, PieceFeatures};
use super::heads::HeadOutputs;
use super::lanes::Rows;
use super::net::{Layout, SparseNet};
use super::shard::Shard;
use super::tables::Table;
use crate::parameters::{tracked, upload};
use crate::testing::{self, assert_close, episodes, largest_magnitude, outputs, sample};
use crate::weights::{Matrix, floats};
use crate::{Agent, Learner, ModelConfig, Sample, StepSettings};
use burn::tensor::activation::{log_softmax, softmax};
use burn::tensor::{Device, Int, Tensor, TensorData};
use funjin_env::{Action, Episode, Game, Timeline};
use funjin_search::{Evaluator, Value};
use std::sync::Arc;

fn noisy_agent(game: &str, width: usize) -> Agent {
    let config = ModelConfig {
        width,
        ..ModelConfig::default()
    };
    testing::noisy_agent(&Game::load(game).unwrap(), config)
}

/// The network in burn alone.
struct Reference {
    layout: Layout,
    leaves: Vec<Tensor<2>>,
    device: Device,
}

struct Logits {
    outcomes: Tensor<2>,
    moves: Tensor<2>,
}

impl Reference {
    fn new(agent: &Agent) -> Reference {
        let layout = Layout::new(agent.architecture());
        let parameters = upload(&layout.specs(), agent.weights(), &Device::flex()).unwrap();
        Reference {
            layout,
            leaves: tracked(&parameters),
            device: Device::flex().autodiff(),
        }
    }

    fn features(&self, net: &SparseNet, sample: &Sample) -> FeatureList {
        let tables = net.tables.map(Rows::of);
        let mut shard = Shard::new(&self.layout.architecture, &tables);
        shard.run(&[sample], &tables, &net.heads.map(Matrix::of), 1.0).unwrap();
        shard.features
    }

    fn select(&self, table: &Tensor<2>, rows: impl Iterator<Item = usize>) -> Tensor<2> {
        let rows: Vec<i32> = rows.map(|row| row as i32).collect();
        let shape = [rows.len()];
        let rows = Tensor::<1, Int>::from_data(TensorData::new(rows, shape), &self.device);
        table.clone().select(0, rows)
    }

    fn first_layer(&self, net: &SparseNet, features: &FeatureList) -> Tensor<2> {
        let look_up = |table: Table, row: fn(PieceFeatures, usize) -> usize| {
            let rows = features.pieces.iter().map(|&(cell, piece)| row(piece, cell));
            self.select(&net.tables[table], rows)
        };
        let terms = look_up(Table::Threats, |piece, _| piece.threat_row())
            + look_up(Table::Nearness, |piece, _| piece.nearness_row())
            + look_up(Table::Freedom, |piece, _| piece.freedom_row())
            + look_up(Table::Pieces, |piece, _| piece.code()) * look_up(Table::Squares, PieceFeatures::square_row);
        let globals = Matrix::from_rows(&[features.globals[0].to_vec()]).tensor(&self.device);
        terms.sum_dim(0) + globals.matmul(net.tables[Table::Globals].clone())
    }

    fn forward(&self, sample: &Sample) -> Logits {
        let net = self.layout.assemble(&self.leaves);
        let features = self.features(&net, sample);
        let HeadOutputs { outcomes, queries } = net.heads.forward(self.first_layer(&net, &features));

        let look_up = |table: Table, row: fn(MoveRows) -> usize| {
            let rows = features.moves.iter().map(|listed| row(listed.rows));
            self.select(&net.tables[table], rows)
        };
        let paths = look_up(Table::Origins, |rows| rows.from) + look_up(Table::Destinations, |rows| rows.to);
        let products = (look_up(Table::Movers, |rows| rows.mover) * paths * queries).sum_dim(1);

        // A row for each move, with a 1 for each entry of `features.tactics` that is its own.
        let mut ownership = vec![vec![0.0; features.tactics.len()]; features.moves.len()];
        let mut start = 0;
        for (index, row) in ownership.iter_mut().enumerate() {
            let count = features.tactics_of(index).len();
            row[start..][..count].fill(1.0);
            start += count;
        }
        let all_tactics = net.tables[Table::Tactics].clone().reshape([-1, 1]);
        let used = self.select(&all_tactics, features.tactics.iter().map(|&index| index as usize));
        let tactical = Matrix::from_rows(&ownership).tensor(&self.device).matmul(used);

        let moves = (products + tactical).transpose();
        Logits { outcomes, moves }
    }

    /// For the targets of [`sample`].
    fn loss(&self, sample: &Sample, policy_weight: f32) -> Tensor<1> {
        let Logits { outcomes, moves } = self.forward(sample);
        let targets = Matrix::new([1, 3], sample.value.chances().into()).tensor(&self.device);
        let value = (log_softmax(outcomes, 1) * targets).sum();

        let [_, count] = moves.dims();
        let chances = softmax(moves, 1);
        let log_chance = |start: usize, length: usize| chances.clone().narrow(1, start, length).sum().log();
        let policy = log_chance(0, 1) * 0.5 + log_chance(count - 1, 1) * 0.3 + log_chance(1, count - 2) * 0.2;
        -(value + policy * policy_weight)
    }
}

#[test]
fn the_simd_pass_equals_burns_within_rounding() {
    for (name, width) in [("chu", 64), ("tenjiku", 16), ("tai", 48)] {
        let agent = noisy_agent(name, width);
        let reference = Reference::new(&agent);
        let mut evaluator = agent.evaluator();
        for episode in episodes(agent.game(), 6, 37) {
            let (value, logits) = outputs(&mut evaluator, &episode);
            let expected = reference.forward(&sample(&episode));
            assert_close(&value.chances(), &floats(softmax(expected.outcomes, 1)), 2e-3);
            assert_close(&logits, &floats(expected.moves), 2e-3);
        }
    }
}

#[test]
fn hand_written_gradients_equal_burns() {
    let agent = noisy_agent("chu", 32);
    let samples: Vec<Sample> = episodes(agent.game(), 3, 61).iter().map(sample).collect();
    // Over two shards, so that their sum is tested too.
    let batch: Vec<&Sample> = samples.iter().cycle().take(300).collect();
    let ours = Learner::new(&agent).unwrap().gradients(&batch, 0.5).unwrap();

    let reference = Reference::new(&agent);
    let each_loss = samples.iter().map(|sample| reference.loss(sample, 0.5));
    let loss = each_loss.reduce(|sum, loss| sum + loss).unwrap() / 3.0;
    let our_loss = ours.losses.value + 0.5 * ours.losses.policy;
    assert_close(&[our_loss], &floats(loss.clone()), 1e-4);

    let gradients = loss.backward();
    assert_eq!(ours.tensors.len(), reference.leaves.len());
    for (ours, parameter) in ours.tensors.into_iter().zip(&reference.leaves) {
        let theirs = floats(parameter.grad(&gradients).unwrap());
        let largest = largest_magnitude(&theirs);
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
        let agent = noisy_agent(name, 64);
        let Reference { layout, leaves, .. } = Reference::new(&agent);
        let frozen = Arc::new(FrozenSparse::new(&layout, &leaves));
        let new_evaluator = || SparseEvaluator::new(frozen.clone(), agent.game());

        let mut best = agent.evaluator();
        let mut avx2 = new_evaluator();
        for episode in episodes(agent.game(), 300, 1) {
            let from_scratch = outputs(&mut Baseline(new_evaluator()), &episode);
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
    let agent = noisy_agent(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/sho.toml"), 16);
    let samples: Vec<Sample> = episodes(agent.game(), 2, 80).iter().map(sample).collect();
    let settings = StepSettings::default();
    let mut learner = Learner::new(&agent).unwrap();
    // The second sample's own rows are touched once, and their moments then decay.
    learner.step(&[&samples[1]], &settings).unwrap();
    for _ in 0..800 {
        learner.step(&[&samples[0]], &settings).unwrap();
    }

    let moments = learner.state().moments;
    let matrices = moments.iter().flat_map(|moment| moment.0.values());
    let values: Vec<f32> = matrices.flat_map(|matrix| matrix.values.clone()).collect();
    assert!(values.len() > 1000);
    assert!(!values.iter().any(|value| value.is_subnormal()));
}
