//! The gradient of the loss over a part of a batch. Each sample goes forward and back by hand while its rows are in
//! the cache, which is several times quicker than burn's `select`.

use super::features::{Extractor, MoveFeatures, PieceFeatures};
use super::frozen::FrozenSparse;
use super::heads::{Heads, HeadsBackward, OUTCOMES};
use super::lanes::{Block, LANES, Rows, add_scaled, zero};
use super::policy_loss::{CrossEntropy, MovesBackward};
use super::scatter::{FirstLayerGradients, PIECE_TABLES};
use super::tables::{QUERY_BLOCKS, Query, Table, Tables, Term};
use crate::losses::Losses;
use crate::sample::Sample;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16};
use funjin_env::{MoveList, Timeline};
use funjin_search::Value;

/// The working memory for one part of a batch, and what comes of it.
pub(super) struct Shard {
    timeline: Timeline,
    legal: MoveList,
    extractor: Extractor,
    moves: MoveFeatures,
    cross_entropy: CrossEntropy,
    sum: Vec<Block>,
    /// Every sample's pieces, end to end.
    terms: Vec<Term>,
    term_counts: Vec<usize>,
    /// The gradient of each sample's first-layer sum, end to end.
    sum_gradients: Vec<Block>,
    /// Empty for the [`PIECE_TABLES`].
    pub table_gradients: Tables<Rows>,
    pub head_gradients: Heads<Rows>,
    pub losses: Losses,
}

impl Shard {
    pub fn new(net: &FrozenSparse) -> Shard {
        let gradient_of = |table: Table| match PIECE_TABLES.contains(&table) {
            true => Rows::zeros([0, 0]),
            false => Rows::zeros(net.tables[table].shape()),
        };
        Shard {
            timeline: Timeline::new(net.architecture.game.start()),
            legal: MoveList::new(),
            extractor: Extractor::new(&net.architecture),
            moves: MoveFeatures::default(),
            cross_entropy: CrossEntropy::default(),
            sum: vec![Block::default(); net.tables.width() / LANES],
            terms: Vec::new(),
            term_counts: Vec::new(),
            sum_gradients: Vec::new(),
            table_gradients: Tables(Table::ALL.map(gradient_of)),
            head_gradients: net.heads.map(|head| Rows::zeros(head.shape())),
            losses: Losses::default(),
        }
    }

    /// Works out the gradient of the samples' summed loss, with the policy's part weighted.
    pub fn run(&mut self, samples: &[&Sample], net: &FrozenSparse, policy_weight: f32) -> funjin_env::Result<()> {
        for rows in self.table_gradients.0.iter_mut().chain(&mut self.head_gradients.0) {
            rows.values_mut().fill(0.0);
        }
        self.terms.clear();
        self.term_counts.clear();
        self.sum_gradients.clear();
        self.losses = Losses::default();

        for sample in samples {
            self.timeline.unpack(&sample.position)?;
            dispatch!(Level::new(), simd => self.add_sample(simd, sample, net, policy_weight));
        }
        Ok(())
    }

    #[inline(always)]
    fn add_sample<S: Simd>(&mut self, simd: S, sample: &Sample, net: &FrozenSparse, policy_weight: f32) {
        self.extractor.clear();
        self.extractor.update(simd, self.timeline.position());
        let globals = self
            .extractor
            .globals(self.timeline.position(), sample.occurrences.into());
        let first_term = self.list_terms(simd);
        self.sum.fill(Block::default());
        net.tables.add_globals(simd, &mut self.sum, &globals);
        net.tables
            .add_pieces::<S, false>(simd, &mut self.sum, &self.terms[first_term..]);

        let value = net.heads.value(simd, &self.sum);
        let value_errors = value_errors(value.logits, sample.value, &mut self.losses);
        let query_gradient = self.through_policy(simd, sample, net, policy_weight);

        let blocks = self.sum.len();
        let first_block = self.sum_gradients.len();
        self.sum_gradients.resize(first_block + blocks, Block::default());
        let sum_gradient = &mut self.sum_gradients[first_block..];
        let backward = HeadsBackward {
            heads: &net.heads,
            sum: &self.sum,
            gradients: &mut self.head_gradients,
            sum_gradient,
        };
        backward.run(simd, &value, value_errors, query_gradient);
        let rows = self.table_gradients[Table::Globals].blocks_mut().chunks_mut(blocks);
        for (row, input) in rows.zip(globals) {
            add_scaled(simd, row, sum_gradient, input);
        }
    }

    /// Adds the position's pieces to the terms, and returns the index of the first.
    #[inline(always)]
    fn list_terms<S: Simd>(&mut self, simd: S) -> usize {
        let first = self.terms.len();
        let seat = self.extractor.seat();
        let pieces = self.extractor.pieces();
        for (index, chunk) in bytemuck::cast_slice(pieces).as_chunks().0.iter().enumerate() {
            let none: u32 = bytemuck::cast(PieceFeatures::NONE);
            let mut occupied = u32x16::load_array_ref(simd, chunk).simd_ne(none).to_bitmask();
            while occupied != 0 {
                let square = index * LANES + occupied.trailing_zeros() as usize;
                occupied &= occupied - 1;
                self.terms.push(Term {
                    piece: seat.piece(pieces[square]),
                    cell: seat.turn(square) as u32,
                    sign: 1.0,
                });
            }
        }
        self.term_counts.push(self.terms.len() - first);
        first
    }

    /// Goes forward to the policy's loss and back, and returns the gradient of the query.
    #[inline(always)]
    fn through_policy<S: Simd>(&mut self, simd: S, sample: &Sample, net: &FrozenSparse, weight: f32) -> Query<S> {
        if sample.policy.is_empty() {
            return [zero(simd); QUERY_BLOCKS];
        }
        self.timeline.legal_actions(&mut self.legal);
        if self.legal.is_empty() {
            return [zero(simd); QUERY_BLOCKS];
        }
        self.extractor
            .moves(simd, self.timeline.position(), &self.legal, &mut self.moves);
        let query = net.heads.query(simd, &self.sum);
        net.tables
            .score_moves(simd, query, &self.moves, self.cross_entropy.logits(self.legal.len()));

        let backward = MovesBackward {
            tables: &net.tables,
            features: &self.moves,
            errors: self
                .cross_entropy
                .errors(simd, &self.legal, &sample.policy, &mut self.losses),
            weight,
        };
        backward.run(simd, query, &mut self.table_gradients)
    }

    pub fn first_layer(&self) -> FirstLayerGradients<'_> {
        FirstLayerGradients {
            terms: &self.terms,
            term_counts: &self.term_counts,
            sums: &self.sum_gradients,
        }
    }
}

/// Adds up the value's cross-entropy, and gives its gradient with respect to the logits.
fn value_errors(logits: [f32; OUTCOMES], target: Value, losses: &mut Losses) -> [f32; OUTCOMES] {
    let greatest = logits.into_iter().fold(f32::MIN, f32::max);
    let weights = logits.map(|logit| (logit - greatest).exp());
    let whole: f32 = weights.iter().sum();
    let targets = target.chances();
    let all_targets: f32 = targets.iter().sum();

    losses.value += all_targets * whole.ln();
    std::array::from_fn(|outcome| {
        losses.value -= targets[outcome] * (logits[outcome] - greatest);
        all_targets * weights[outcome] / whole - targets[outcome]
    })
}
