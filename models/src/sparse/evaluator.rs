//! The forward pass that search uses: SIMD, with an incremental first layer.

use super::HIDDEN;
use super::features::{Extractor, MoveRows, MoveSink, PieceFeatures};
use super::lanes::{Block, LANES, Rows, for_each_cpu};
use super::net::{Heads, SparseNet, Traits};
use super::tables::{Query, Tables, rows_of};
use crate::ModelConfig;
use funjin_env::inspect::differences;
use funjin_env::{Action, Game, Timeline};
use funjin_search::{Evaluator, Value};
use std::sync::Arc;

/// A network's weights, laid out for inference.
#[derive(Debug)]
pub(crate) struct Frozen {
    tables: Tables<Rows>,
    /// The two matrices that give the value's logits are transposed: a row for each logit.
    heads: Heads<Rows>,
}

impl Frozen {
    pub(super) fn new(net: &SparseNet, traits: &Traits) -> Frozen {
        let heads = net.heads();
        let heads = Heads {
            value: heads.value.transpose(),
            shortcut: heads.shortcut.transpose(),
            ..heads
        };
        Frozen {
            tables: net.tables(traits).map(rows_of),
            heads: heads.map(rows_of),
        }
    }
}

/// The first layer's sum over the pieces last seen from one seat.
struct Accumulator {
    pieces: Vec<PieceFeatures>,
    sum: Vec<Block>,
}

/// It redoes only the pieces that differ from the last position with the same side to move.
pub(crate) struct SparseEvaluator {
    frozen: Arc<Frozen>,
    extractor: Extractor,
    accumulators: [Accumulator; 2],
    current: Vec<PieceFeatures>,
    sum: Vec<Block>,
}

/// Pieces are compared with the last position's this many at a time.
const CHUNK: usize = 32;

impl SparseEvaluator {
    pub(crate) fn new(frozen: Arc<Frozen>, game: &Game, config: &ModelConfig) -> SparseEvaluator {
        let sum = vec![Block::default(); frozen.tables.globals.shape()[1] / LANES];
        let current = vec![PieceFeatures::NONE; game.squares().next_multiple_of(CHUNK)];
        let accumulators = [(); 2].map(|()| Accumulator {
            pieces: current.clone(),
            sum: sum.clone(),
        });
        SparseEvaluator {
            frozen,
            extractor: Extractor::new(game, config),
            accumulators,
            current,
            sum,
        }
    }

    /// Leaves the first layer's sum in `self.sum`.
    #[inline(always)]
    fn first_layer(&mut self, timeline: &Timeline, for_moves: bool) {
        let (position, tables) = (timeline.position(), &self.frozen.tables);
        self.extractor.survey(position, for_moves);
        let current = &mut self.current[..];
        current.fill(PieceFeatures::NONE);
        let inputs = self
            .extractor
            .pieces(position, timeline.occurrences(), |cell, piece| current[cell] = piece);
        let Accumulator { pieces, sum } = &mut self.accumulators[position.side_to_move().index()];
        for (chunk, (old, new)) in pieces
            .as_chunks::<CHUNK>()
            .0
            .iter()
            .zip(current.as_chunks::<CHUNK>().0)
            .enumerate()
        {
            let mut changed = differences(old, new);
            while changed != 0 {
                let index = changed.trailing_zeros() as usize;
                changed &= changed - 1;
                if old[index] != PieceFeatures::NONE {
                    tables.apply_piece(sum, chunk * CHUNK + index, old[index], |sum, term| sum - term.on_grid());
                }
                if new[index] != PieceFeatures::NONE {
                    tables.apply_piece(sum, chunk * CHUNK + index, new[index], |sum, term| sum + term.on_grid());
                }
            }
        }
        std::mem::swap(pieces, &mut self.current);
        self.sum.copy_from_slice(sum);
        tables.add_globals(&mut self.sum, &inputs);
    }

    /// A layer of 32 units over the rectified sum.
    #[inline(always)]
    fn dense(&self, weights: &Rows, bias: &Rows) -> [Block; 2] {
        let bias = bias.row(0, 2);
        // Two running sums, so that one add need not wait for the last.
        let (mut even, mut odd) = ([bias[0], bias[1]], [Block::default(); 2]);
        for (index, block) in self.sum.iter().enumerate() {
            let (inputs, rows) = (block.relu().0, weights.row(index, 2 * LANES));
            for (inputs, rows) in inputs.as_chunks::<2>().0.iter().zip(rows.as_chunks::<4>().0) {
                let (first, second) = (Block::splat(inputs[0]), Block::splat(inputs[1]));
                even = [even[0] + first * rows[0], even[1] + first * rows[1]];
                odd = [odd[0] + second * rows[2], odd[1] + second * rows[3]];
            }
        }
        // Storing the result whole keeps the loop above in the widest registers.
        std::hint::black_box([even[0] + odd[0], even[1] + odd[1]])
    }

    #[inline(always)]
    pub(super) fn value_on_any_cpu(&mut self, timeline: &Timeline) -> Value {
        self.first_layer(timeline, false);
        let heads = &self.frozen.heads;
        let hidden = self.dense(&heads.hidden, &heads.hidden_bias);
        let mut logits = [0.0; 3];
        for (outcome, logit) in logits.iter_mut().enumerate() {
            let row = heads.value.row(outcome, HIDDEN / LANES);
            let mut total = hidden[0].relu() * row[0] + hidden[1].relu() * row[1];
            for (&sum, &weight) in self.sum.iter().zip(heads.shortcut.row(outcome, self.sum.len())) {
                total += sum * weight;
            }
            *logit = total.sum() + heads.value_bias.values()[outcome];
        }
        let [win, loss] = [0, 2].map(|outcome| (logits[outcome] - logits[1]).clamp(-40.0, 40.0).exp());
        let draw = 1.0 / (win + 1.0 + loss);
        Value {
            score: (win - loss) * draw,
            draw,
        }
    }

    #[inline(always)]
    pub(super) fn policy_on_any_cpu(&mut self, timeline: &Timeline, actions: &[Action], logits: &mut [f32]) {
        self.first_layer(timeline, true);
        let query = self.dense(&self.frozen.heads.query, &self.frozen.heads.query_bias);
        let tables = &self.frozen.tables;
        let mut scorer = Scorer {
            tables,
            tactics: tables.tactics.values(),
            query,
            tactical: 0.0,
            logits: logits.iter_mut(),
        };
        self.extractor.moves(timeline.position(), actions, &mut scorer);
    }
}

struct Scorer<'a> {
    tables: &'a Tables<Rows>,
    tactics: &'a [f32],
    query: Query,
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
            *logit = std::mem::take(&mut self.tactical) + self.tables.move_product(&self.query, rows);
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
