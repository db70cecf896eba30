//! The hand-written passes against a forward pass that is burn throughout.

use super::evaluator::SparseEvaluator;
use super::features::{Extractor, ListedMove, MoveFeatures, PieceFeatures, global_count};
use super::frozen::FrozenSparse;
use super::heads::Head;
use super::net::{Layout, Part};
use super::tables::{Table, Term};
use crate::parameters::{tracked, upload};
use crate::testing::{self, assert_close, episodes, largest_magnitude, outputs, sample};
use crate::weights::{Matrix, floats};
use crate::{Agent, Learner, ModelConfig, Sample, StepSettings};
use burn::tensor::activation::{log_softmax, relu, softmax};
use burn::tensor::{Device, Int, Tensor, TensorData};
use fearless_simd::{Level, dispatch};
use funjin_env::{Episode, Game, MoveList, Timeline};
use funjin_search::Evaluator;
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

    fn table(&self, table: Table) -> Tensor<2> {
        self.layout.assemble(Part::Table(table), &self.leaves)
    }

    fn head(&self, head: Head) -> Tensor<2> {
        self.layout.assemble(Part::Head(head), &self.leaves)
    }

    fn select(&self, table: Tensor<2>, rows: impl Iterator<Item = usize>) -> Tensor<2> {
        let rows: Vec<i32> = rows.map(|row| row as i32).collect();
        let shape = [rows.len()];
        let rows = Tensor::<1, Int>::from_data(TensorData::new(rows, shape), &self.device);
        table.select(0, rows)
    }

    fn first_layer(&self, extractor: &Extractor, timeline: &Timeline) -> Tensor<2> {
        let seat = extractor.seat();
        let mut terms = Vec::new();
        for (square, &piece) in extractor.pieces().iter().enumerate() {
            if piece != PieceFeatures::NONE {
                let cell = seat.turn(square) as u32;
                terms.push(Term {
                    piece: seat.piece(piece),
                    cell,
                    sign: 1.0,
                });
            }
        }
        let look_up = |table| self.select(self.table(table), terms.iter().map(|term| term.row(table)));
        let classes = look_up(Table::Threats) + look_up(Table::Nearness) + look_up(Table::Freedom);
        let pieces = classes + look_up(Table::Pieces) * look_up(Table::Squares);

        let globals = extractor.globals(timeline.position(), timeline.occurrences());
        let count = global_count(&self.layout.architecture.config);
        let globals = Matrix::from_rows(&[globals[..count].to_vec()]).tensor(&self.device);
        pieces.sum_dim(0) + globals.matmul(self.table(Table::Globals))
    }

    /// The sum of each move's single weights.
    fn tactical(&self, features: &MoveFeatures) -> Tensor<2> {
        let mut uses = Vec::new();
        for (index, listed) in features.moves.iter().enumerate() {
            uses.extend(listed.tactics().into_iter().flatten().map(|tactic| (index, tactic)));
        }
        for victim in &features.victims {
            uses.push((victim.move_index as usize, victim.tactic as usize));
        }
        let mut ownership = vec![vec![0.0; uses.len()]; features.moves.len()];
        for (column, &(row, _)) in uses.iter().enumerate() {
            ownership[row][column] = 1.0;
        }
        let all_tactics = self.table(Table::Tactics).reshape([-1, 1]);
        let used = self.select(all_tactics, uses.iter().map(|&(_, tactic)| tactic));
        Matrix::from_rows(&ownership).tensor(&self.device).matmul(used)
    }

    fn forward(&self, sample: &Sample) -> Logits {
        let mut timeline = Timeline::new(self.layout.architecture.game.start());
        timeline.unpack(&sample.position).unwrap();
        let mut legal = MoveList::new();
        timeline.legal_actions(&mut legal);
        let mut extractor = Extractor::new(&self.layout.architecture);
        dispatch!(Level::new(), simd => extractor.update(simd, timeline.position()));
        let mut features = MoveFeatures::default();
        dispatch!(Level::new(), simd => extractor.moves(simd, timeline.position(), &legal, &mut features));

        let sum = self.first_layer(&extractor, &timeline);
        let active = relu(sum.clone());
        let hidden = relu(active.clone().matmul(self.head(Head::Hidden)) + self.head(Head::HiddenBias));
        let shortcut = sum.matmul(self.head(Head::Shortcut));
        let outcomes = hidden.matmul(self.head(Head::Value)) + shortcut + self.head(Head::ValueBias);
        let query = active.matmul(self.head(Head::Query)) + self.head(Head::QueryBias);

        let look_up = |table: Table, row: fn(&ListedMove) -> u16| {
            self.select(
                self.table(table),
                features.moves.iter().map(|listed| row(listed).into()),
            )
        };
        let paths = look_up(Table::Origins, |listed| listed.from) + look_up(Table::Destinations, |listed| listed.to);
        let products = (look_up(Table::Movers, |listed| listed.mover) * paths * query).sum_dim(1);
        let moves = (products + self.tactical(&features)).transpose();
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
    let agent = noisy_agent("chu", 80);
    let samples: Vec<Sample> = episodes(agent.game(), 3, 61).iter().map(sample).collect();
    // Over several shards, so that their sum is tested too.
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

#[test]
fn every_instruction_set_and_every_history_gives_the_same_bits() {
    for name in ["chu", "tenjiku", "tai-standard"] {
        let agent = noisy_agent(name, 64);
        let Reference { layout, leaves, .. } = Reference::new(&agent);
        let frozen = Arc::new(FrozenSparse::new(&layout, &leaves));
        let evaluator_on = |level| {
            let mut evaluator = SparseEvaluator::new(frozen.clone(), agent.game());
            evaluator.level = level;
            evaluator
        };

        let mut evaluators = vec![evaluator_on(Level::new())];
        #[cfg(target_arch = "x86_64")]
        evaluators.extend(Level::new().as_avx2().map(Level::Avx2).map(evaluator_on));
        for episode in episodes(agent.game(), 300, 1) {
            let from_scratch = outputs(&mut evaluator_on(Level::baseline()), &episode);
            for evaluator in &mut evaluators {
                assert_eq!(outputs(evaluator, &episode), from_scratch);
            }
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
