//! The forward pass that search uses: SIMD, with an incremental first layer.

use super::features::{Extractor, MoveFeatures, PieceFeatures};
use super::frozen::FrozenSparse;
use super::heads::OUTCOMES;
use super::lanes::{Block, LANES};
use super::policy_cache::PolicyCache;
use super::tables::Term;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16};
use funjin_env::{Action, Game, Timeline};
use funjin_search::{Evaluator, Value};
use std::sync::Arc;

/// Keeps the odds of a win or a loss against a draw finite.
const MAX_LOG_ODDS: f32 = 40.0;
/// About a tenth of a search's positions come again soon, by another order of moves or in the next search.
const CACHED_VALUES: usize = 512;

/// The first layer's sum over the pieces last seen with one side to move.
#[derive(Clone)]
struct Accumulator {
    /// As the extractor has them.
    pieces: Vec<PieceFeatures>,
    sum: Vec<Block>,
}

/// It redoes only the pieces that differ from the last position with the same side to move.
pub(crate) struct SparseEvaluator {
    frozen: Arc<FrozenSparse>,
    pub(super) level: Level,
    extractor: Extractor,
    /// By side to move.
    accumulators: [Accumulator; 2],
    /// Room for every piece to be taken off and added.
    terms: Vec<Term>,
    /// The first layer's sum for the position in hand.
    sum: Vec<Block>,
    moves: MoveFeatures,
    /// Each with its key, in the place that the key gives.
    values: Vec<(u64, Value)>,
    policies: PolicyCache,
}

impl SparseEvaluator {
    pub fn new(frozen: Arc<FrozenSparse>, game: &Game) -> SparseEvaluator {
        let mut architecture = frozen.architecture.clone();
        architecture.game = game.clone();
        let extractor = Extractor::new(&architecture);
        let empty = Accumulator {
            pieces: vec![PieceFeatures::NONE; extractor.pieces().len()],
            sum: vec![Block::default(); frozen.tables.width() / LANES],
        };
        let unused = Term {
            piece: PieceFeatures::NONE,
            cell: 0,
            sign: 0.0,
        };
        SparseEvaluator {
            frozen,
            level: Level::new(),
            extractor,
            accumulators: [empty.clone(), empty.clone()],
            terms: vec![unused; 2 * empty.pieces.len()],
            sum: empty.sum,
            moves: MoveFeatures::default(),
            values: vec![(0, Value::default()); CACHED_VALUES],
            policies: PolicyCache::new(2 * game.squares()),
        }
    }

    /// Leaves the first layer's sum in `self.sum`.
    #[inline(always)]
    fn first_layer<S: Simd>(&mut self, simd: S, timeline: &Timeline) {
        let position = timeline.position();
        self.extractor.update(simd, position);
        let count = self.list_changed_terms(simd, position.side_to_move().index());

        let tables = &self.frozen.tables;
        let accumulator = &mut self.accumulators[position.side_to_move().index()];
        tables.add_pieces::<S, true>(simd, &mut accumulator.sum, &self.terms[..count]);
        self.sum.copy_from_slice(&accumulator.sum);
        let globals = self.extractor.globals(position, timeline.occurrences());
        tables.add_globals(simd, &mut self.sum, &globals);
    }

    /// Brings an accumulator's pieces up to date, and returns the number of terms that its sum needs.
    #[inline(always)]
    fn list_changed_terms<S: Simd>(&mut self, simd: S, mover: usize) -> usize {
        let seat = self.extractor.seat();
        let mut count = 0;
        let words = self.accumulators[mover].pieces.chunks_mut(64);
        for (word, (old, new)) in words.zip(self.extractor.pieces().chunks(64)).enumerate() {
            let mut changed = differences(simd, old, new);
            while changed != 0 {
                let index = changed.trailing_zeros() as usize;
                changed &= changed - 1;

                let cell = seat.turn(64 * word + index) as u32;
                for (piece, sign) in [(old[index], -1.0), (new[index], 1.0)] {
                    self.terms[count] = Term {
                        piece: seat.piece(piece),
                        cell,
                        sign,
                    };
                    count += usize::from(piece != PieceFeatures::NONE);
                }
                old[index] = new[index];
            }
        }
        count
    }
}

/// A bit for each of up to 64 squares whose piece differs.
#[inline(always)]
fn differences<S: Simd>(simd: S, old: &[PieceFeatures], new: &[PieceFeatures]) -> u64 {
    let (old, _) = bytemuck::cast_slice(old).as_chunks();
    let (new, _) = bytemuck::cast_slice(new).as_chunks();
    let mut changed = 0;
    for (index, (old, new)) in old.iter().zip(new).enumerate() {
        let differs = u32x16::load_array_ref(simd, old).simd_ne(u32x16::load_array_ref(simd, new));
        changed |= differs.to_bitmask() << (LANES * index);
    }
    changed
}

/// Of all that the network sees.
fn key_of(timeline: &Timeline) -> u64 {
    timeline.position().key() ^ u64::from(timeline.occurrences())
}

fn softmax([win, draw, loss]: [f32; OUTCOMES]) -> Value {
    let win_odds = (win - draw).clamp(-MAX_LOG_ODDS, MAX_LOG_ODDS).exp();
    let loss_odds = (loss - draw).clamp(-MAX_LOG_ODDS, MAX_LOG_ODDS).exp();
    let draw = 1.0 / (win_odds + 1.0 + loss_odds);
    Value {
        score: (win_odds - loss_odds) * draw,
        draw,
    }
}

impl Evaluator for SparseEvaluator {
    fn value(&mut self, timeline: &Timeline) -> Value {
        let key = key_of(timeline);
        let place = key as usize % CACHED_VALUES;
        if self.values[place].0 != key {
            let logits = dispatch!(self.level, simd => {
                self.first_layer(simd, timeline);
                self.frozen.heads.value(simd, &self.sum).logits
            });
            self.values[place] = (key, softmax(logits));
        }
        self.values[place].1
    }

    fn policy(&mut self, timeline: &Timeline, actions: &[Action], logits: &mut [f32]) {
        let actions = &actions[..actions.len().min(logits.len())];
        let logits = &mut logits[..actions.len()];
        let key = key_of(timeline);
        if let Some(known) = self.policies.get(key, actions) {
            return logits.copy_from_slice(known);
        }
        dispatch!(self.level, simd => {
            self.first_layer(simd, timeline);
            self.extractor.moves(simd, timeline.position(), actions, &mut self.moves);
            let query = self.frozen.heads.query(simd, &self.sum);
            self.frozen.tables.score_moves(simd, query, &self.moves, logits);
        });
        self.policies.insert(key, actions, logits);
    }
}
