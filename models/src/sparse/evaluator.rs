//! The forward pass that search uses: SIMD, with an incremental first layer.

use super::features::{Extractor, MoveRows, MoveSink, Need, PieceFeatures};
use super::heads::{HIDDEN, Head, Heads, OUTCOMES};
use super::lanes::{Block, LANES, Rows, for_each_cpu};
use super::net::{Layout, SparseNet};
use super::tables::{Query, Table, Tables};
use crate::architecture::Architecture;
use burn::tensor::Tensor;
use funjin_env::inspect::differences;
use funjin_env::{Action, Game, Timeline};
use funjin_search::{Evaluator, Value};
use std::sync::Arc;

/// Pieces are compared with the last position's this many at a time.
const CHUNK: usize = 32;
/// Keeps the odds of a win or a loss against a draw finite.
const MAX_LOG_ODDS: f32 = 40.0;

/// A network's weights, laid out for inference.
pub(crate) struct FrozenSparse {
    architecture: Architecture,
    tables: Tables<Rows>,
    /// The two matrices that give the value's logits are transposed: a row for each logit.
    heads: Heads<Rows>,
}

impl FrozenSparse {
    pub fn new(layout: &Layout, parameters: &[Tensor<2>]) -> FrozenSparse {
        let SparseNet { tables, mut heads } = layout.assemble(parameters);
        for head in [Head::Value, Head::Shortcut] {
            heads[head] = heads[head].clone().transpose();
        }
        FrozenSparse {
            architecture: layout.architecture.clone(),
            tables: tables.map(Rows::of),
            heads: heads.map(Rows::of),
        }
    }
}

/// The first layer's sum over the pieces last seen from one seat.
#[derive(Clone)]
struct Accumulator {
    pieces: Vec<PieceFeatures>,
    sum: Vec<Block>,
}

impl Accumulator {
    /// Takes off the rows of the pieces that differ from `current`, and adds the new ones.
    #[inline(always)]
    fn update_sum(&mut self, current: &[PieceFeatures], tables: &Tables<Rows>) {
        let (old_chunks, _) = self.pieces.as_chunks::<CHUNK>();
        let (new_chunks, _) = current.as_chunks::<CHUNK>();
        for (chunk, (old, new)) in old_chunks.iter().zip(new_chunks).enumerate() {
            let mut changed = differences(old, new);
            while changed != 0 {
                let index = changed.trailing_zeros() as usize;
                changed &= changed - 1;

                let cell = chunk * CHUNK + index;
                if old[index] != PieceFeatures::NONE {
                    tables.apply_piece(&mut self.sum, cell, old[index], |sum, term| sum - term.on_grid());
                }
                if new[index] != PieceFeatures::NONE {
                    tables.apply_piece(&mut self.sum, cell, new[index], |sum, term| sum + term.on_grid());
                }
            }
        }
    }
}

/// It redoes only the pieces that differ from the last position with the same side to move.
pub(crate) struct SparseEvaluator {
    frozen: Arc<FrozenSparse>,
    extractor: Extractor,
    /// By side to move.
    accumulators: [Accumulator; 2],
    /// Room for the pieces of the position in hand.
    current: Vec<PieceFeatures>,
    /// The first layer's sum for that position.
    sum: Vec<Block>,
}

impl SparseEvaluator {
    pub fn new(frozen: Arc<FrozenSparse>, game: &Game) -> SparseEvaluator {
        let mut architecture = frozen.architecture.clone();
        architecture.game = game.clone();
        let empty = Accumulator {
            pieces: vec![PieceFeatures::NONE; game.squares().next_multiple_of(CHUNK)],
            sum: vec![Block::default(); frozen.tables.width() / LANES],
        };
        SparseEvaluator {
            frozen,
            extractor: Extractor::new(&architecture),
            accumulators: [empty.clone(), empty.clone()],
            current: empty.pieces,
            sum: empty.sum,
        }
    }

    /// Leaves the first layer's sum in `self.sum`.
    #[inline(always)]
    fn first_layer(&mut self, timeline: &Timeline, need: Need) {
        let position = timeline.position();
        self.extractor.prepare(position, need);
        let current = &mut self.current[..];
        current.fill(PieceFeatures::NONE);
        let place = |cell: usize, piece| current[cell] = piece;
        let globals = self.extractor.pieces(position, timeline.occurrences(), place);

        let tables = &self.frozen.tables;
        let accumulator = &mut self.accumulators[position.side_to_move().index()];
        accumulator.update_sum(current, tables);
        std::mem::swap(&mut accumulator.pieces, &mut self.current);

        self.sum.copy_from_slice(&accumulator.sum);
        tables.add_globals(&mut self.sum, &globals);
    }

    /// A layer of 32 units over the rectified sum.
    #[inline(always)]
    fn dense(&self, weights: Head, bias: Head) -> [Block; 2] {
        let weights = &self.frozen.heads[weights];
        let bias = self.frozen.heads[bias].row(0, 2);
        // Two running sums, so that one add need not wait for the last.
        let mut even = [bias[0], bias[1]];
        let mut odd = [Block::default(); 2];
        for (index, block) in self.sum.iter().enumerate() {
            let inputs = block.relu().0;
            let (input_pairs, _) = inputs.as_chunks::<2>();
            let (row_pairs, _) = weights.row(index, 2 * LANES).as_chunks::<4>();
            for (inputs, rows) in input_pairs.iter().zip(row_pairs) {
                let first = Block::splat(inputs[0]);
                let second = Block::splat(inputs[1]);
                even = [even[0] + first * rows[0], even[1] + first * rows[1]];
                odd = [odd[0] + second * rows[2], odd[1] + second * rows[3]];
            }
        }
        // Storing the result whole keeps the loop above in the widest registers.
        std::hint::black_box([even[0] + odd[0], even[1] + odd[1]])
    }

    #[inline(always)]
    pub(super) fn value_on_any_cpu(&mut self, timeline: &Timeline) -> Value {
        self.first_layer(timeline, Need::Pieces);
        let hidden = self.dense(Head::Hidden, Head::HiddenBias);

        let heads = &self.frozen.heads;
        let mut logits = [0.0; OUTCOMES];
        for (outcome, logit) in logits.iter_mut().enumerate() {
            let row = heads[Head::Value].row(outcome, HIDDEN / LANES);
            let mut total = hidden[0].relu() * row[0] + hidden[1].relu() * row[1];
            let shortcut = heads[Head::Shortcut].row(outcome, self.sum.len());
            for (&sum, &weight) in self.sum.iter().zip(shortcut) {
                total += sum * weight;
            }
            *logit = total.sum() + heads[Head::ValueBias].values()[outcome];
        }
        softmax(logits)
    }

    #[inline(always)]
    pub(super) fn policy_on_any_cpu(&mut self, timeline: &Timeline, actions: &[Action], logits: &mut [f32]) {
        self.first_layer(timeline, Need::Moves);
        let query = self.dense(Head::Query, Head::QueryBias);

        let tables = &self.frozen.tables;
        let mut scorer = Scorer {
            tables,
            tactics: tables[Table::Tactics].values(),
            query,
            tactical: 0.0,
            logits: logits.iter_mut(),
        };
        self.extractor.moves(timeline.position(), actions, &mut scorer);
    }
}

#[inline(always)]
fn softmax([win, draw, loss]: [f32; OUTCOMES]) -> Value {
    let win_odds = (win - draw).clamp(-MAX_LOG_ODDS, MAX_LOG_ODDS).exp();
    let loss_odds = (loss - draw).clamp(-MAX_LOG_ODDS, MAX_LOG_ODDS).exp();
    let draw = 1.0 / (win_odds + 1.0 + loss_odds);
    Value {
        score: (win_odds - loss_odds) * draw,
        draw,
    }
}

/// Writes each move's logit as its features come.
struct Scorer<'a> {
    tables: &'a Tables<Rows>,
    tactics: &'a [f32],
    query: Query,
    /// The current move's single weights so far.
    tactical: f32,
    logits: std::slice::IterMut<'a, f32>,
}

impl MoveSink for Scorer<'_> {
    #[inline(always)]
    fn tactic(&mut self, index: usize) {
        self.tactical += self.tactics[index];
    }

    #[inline(always)]
    fn finish(&mut self, rows: MoveRows) {
        if let Some(logit) = self.logits.next() {
            *logit = self.tactical + self.tables.move_product(&self.query, rows);
            self.tactical = 0.0;
        }
    }
}

for_each_cpu! {
    fn value(evaluator: &mut SparseEvaluator, timeline: &Timeline) -> Value {
        evaluator.value_on_any_cpu(timeline)
    }
}

for_each_cpu! {
    fn policy(evaluator: &mut SparseEvaluator, timeline: &Timeline, actions: &[Action], logits: &mut [f32]) {
        evaluator.policy_on_any_cpu(timeline, actions, logits);
    }
}

impl Evaluator for SparseEvaluator {
    fn value(&mut self, timeline: &Timeline) -> Value {
        value(self, timeline)
    }

    fn policy(&mut self, timeline: &Timeline, actions: &[Action], logits: &mut [f32]) {
        policy(self, timeline, actions, logits);
    }
}
