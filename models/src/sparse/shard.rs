//! The gradient of the loss over a part of a batch. Table rows are gathered and scattered by hand,
//! which is several times quicker than burn's `select`; the heads go through burn's autodiff.

use super::features::{Extractor, FeatureList, Need};
use super::heads::{HeadOutputs, Heads, OUTCOMES};
use super::lanes::{Block, LANES, Rows, add_scaled, end_of_block, for_each_cpu};
use super::tables::{MoveVectors, QUERY_BLOCKS, Query, Table, Tables};
use crate::architecture::Architecture;
use crate::losses::Losses;
use crate::sample::Sample;
use crate::weights::Matrix;
use burn::tensor::activation::log_softmax;
use burn::tensor::{Device, Tensor};
use funjin_env::{Action, MoveList, Timeline};

/// Keeps the logarithm of a chance of zero finite.
const TINY: f32 = 1e-12;
/// A logit counts as no further than this below the greatest.
const LOGIT_RANGE: f32 = 30.0;

/// The working memory for one part of a batch, and what comes of it.
pub(super) struct Shard {
    timeline: Timeline,
    legal: MoveList,
    extractor: Extractor,
    logits: Vec<f32>,
    pub features: FeatureList,
    pub gradients: Tables<Rows>,
    pub losses: Losses,
}

impl Shard {
    pub fn new(architecture: &Architecture, tables: &Tables<Rows>) -> Shard {
        Shard {
            timeline: Timeline::new(architecture.game.start()),
            legal: MoveList::new(),
            extractor: Extractor::new(architecture),
            logits: Vec::new(),
            features: FeatureList::default(),
            gradients: tables.map(|table| Rows::zeros(table.shape())),
            losses: Losses::default(),
        }
    }

    /// Works out the gradient of the samples' summed loss, with the policy's part weighted. It keeps the tables'
    /// gradients, and returns the heads'.
    pub fn run(
        &mut self,
        samples: &[&Sample],
        tables: &Tables<Rows>,
        heads: &Heads<Matrix>,
        policy_weight: f32,
    ) -> funjin_env::Result<Heads<Tensor<2>>> {
        for table in &mut self.gradients.0 {
            table.values_mut().fill(0.0);
        }
        self.losses = Losses::default();

        let device = Device::flex().autodiff();
        let leaf = |matrix: Matrix| matrix.tensor(&device).require_grad();
        let sums = leaf(gather(self, samples, tables)?.to_matrix());
        let heads = heads.map(|matrix| leaf(matrix.clone()));
        let HeadOutputs { outcomes, queries } = heads.forward(sums.clone());

        let mut query_gradients = Rows::of(&queries);
        policy_backward(self, samples, tables, &mut query_gradients, policy_weight);

        let chances = samples.iter().flat_map(|sample| sample.value.chances()).collect();
        let targets = Matrix::new([samples.len(), OUTCOMES], chances).tensor(&device);
        let value_loss = -(log_softmax(outcomes, 1) * targets).sum();
        self.losses.value = value_loss.clone().into_scalar();

        // This has the policy loss's gradient, though not its value.
        let policy_surrogate = (queries * query_gradients.to_matrix().tensor(&device)).sum();
        let gradients = (value_loss + policy_surrogate).backward();
        let gradient = |leaf: &Tensor<2>| leaf.grad(&gradients).expect("every leaf leads to the loss");
        scatter(self, tables, &Rows::of(&gradient(&sums)));
        Ok(heads.map(gradient))
    }
}

for_each_cpu! {
    /// Finds every sample's features, and returns its first-layer sum.
    fn gather(shard: &mut Shard, samples: &[&Sample], tables: &Tables<Rows>) -> funjin_env::Result<Rows> {
        let Shard { timeline, legal, extractor, features, .. } = shard;
        features.clear();
        let mut sums = Rows::zeros([samples.len(), tables.width()]);
        for (index, sample) in samples.iter().enumerate() {
            timeline.unpack(&sample.position)?;
            let has_policy = !sample.policy.is_empty();
            extractor.prepare(timeline.position(), if has_policy { Need::Moves } else { Need::Pieces });

            let keep = |cell, piece| features.pieces.push((cell, piece));
            let globals = extractor.pieces(timeline.position(), sample.occurrences.into(), keep);
            if has_policy {
                timeline.legal_actions(legal);
                features.actions.extend_from_slice(legal);
                extractor.moves(timeline.position(), legal, features);
            }
            features.end_sample(globals);

            let sum = sums.row_mut(index, tables.width() / LANES);
            tables.add_globals(sum, &globals);
            for &(cell, piece) in features.pieces_of(index) {
                tables.apply_piece(sum, cell, piece, |sum, term| sum + term);
            }
        }
        Ok(sums)
    }
}

/// A move that has a target of its own.
struct Listed {
    index: usize,
    chance: f32,
    target: f32,
}

/// Turns logits into the loss's gradient with respect to them, and adds up the losses.
///
/// The loss is the cross-entropy over the listed moves and one class for all the others.
#[inline(always)]
fn cross_entropy(logits: &mut [f32], actions: &[Action], targets: &[(Action, f32)], losses: &mut Losses) {
    // The softmax, but for its division by the total.
    let greatest = logits.iter().copied().fold(f32::MIN, f32::max);
    let mut total = 0.0;
    let mut weighted_logits = 0.0;
    for logit in logits.iter_mut() {
        let shifted = (*logit - greatest).max(-LOGIT_RANGE);
        *logit = shifted.exp();
        total += *logit;
        weighted_logits += *logit * shifted;
    }
    losses.entropy += total.ln() - weighted_logits / total;

    // The listed moves are taken out, which leaves the others.
    let mut listed = Vec::with_capacity(targets.len());
    for &(action, target) in targets {
        if let Some(index) = actions.iter().position(|&legal| legal == action) {
            let chance = std::mem::take(&mut logits[index]) / total;
            losses.policy -= target * chance.max(TINY).ln();
            listed.push(Listed { index, chance, target });
        }
    }
    let others_chance = logits.iter().sum::<f32>() / total;
    let others_target = if others_chance > 0.0 {
        (1.0 - listed.iter().map(|entry| entry.target).sum::<f32>()).max(0.0)
    } else {
        0.0
    };
    losses.policy -= others_target * others_chance.max(TINY).ln();

    let others_scale = (1.0 - others_target / others_chance.max(f32::MIN_POSITIVE)) / total;
    for weight in logits.iter_mut() {
        *weight *= others_scale;
    }
    for Listed { index, chance, target } in listed {
        logits[index] = chance - target;
    }
}

for_each_cpu! {
    /// Adds the policy loss's gradient to the move tables, and replaces each query by its gradient.
    fn policy_backward(shard: &mut Shard, samples: &[&Sample], tables: &Tables<Rows>, queries: &mut Rows, weight: f32) {
        let Shard { features, logits, gradients, losses, .. } = shard;
        let tactics = tables[Table::Tactics].values();
        for (sample_index, sample) in samples.iter().enumerate() {
            let moves = features.moves_of(sample_index);
            let query_row = queries.row_mut(sample_index, QUERY_BLOCKS);
            let query: Query = [query_row[0], query_row[1]];

            logits.clear();
            for index in moves.clone() {
                let tactical: f32 = features.tactics_of(index).iter().map(|&tactic| tactics[tactic as usize]).sum();
                logits.push(tactical + tables.move_product(&query, features.moves[index].rows));
            }
            if !moves.is_empty() {
                cross_entropy(logits, &features.actions[moves.clone()], &sample.policy, losses);
            }

            let mut query_gradient = Query::default();
            for (index, logit_gradient) in moves.zip(logits.iter()) {
                let error = logit_gradient * weight;
                let tactic_gradients = gradients[Table::Tactics].values_mut();
                for &tactic in features.tactics_of(index) {
                    tactic_gradients[tactic as usize] += error;
                }

                let rows = features.moves[index].rows;
                let MoveVectors { mover, path } = tables.move_vectors(rows);
                for block in 0..QUERY_BLOCKS {
                    let error_by_path = Block::splat(error) * path[block];
                    let path_gradient = Block::splat(error) * mover[block] * query[block];
                    query_gradient[block] += error_by_path * mover[block];
                    gradients[Table::Movers].row_mut(rows.mover, QUERY_BLOCKS)[block] += error_by_path * query[block];
                    gradients[Table::Origins].row_mut(rows.from, QUERY_BLOCKS)[block] += path_gradient;
                    gradients[Table::Destinations].row_mut(rows.to, QUERY_BLOCKS)[block] += path_gradient;
                }
            }
            query_row.copy_from_slice(&query_gradient);
        }
    }
}

for_each_cpu! {
    /// Adds the gradient of each first-layer sum to the rows that made it.
    fn scatter(shard: &mut Shard, tables: &Tables<Rows>, sum_gradients: &Rows) {
        let [samples, width] = sum_gradients.shape();
        let blocks = width / LANES;
        let [globals, threats, nearnesses, freedoms, pieces, squares] = shard.gradients.several_mut([
            Table::Globals,
            Table::Threats,
            Table::Nearness,
            Table::Freedom,
            Table::Pieces,
            Table::Squares,
        ]);
        for index in 0..samples {
            let gradient = sum_gradients.row(index, blocks);
            for (row, &input) in shard.features.globals[index].iter().enumerate() {
                add_scaled(globals.row_mut(row, blocks), gradient, input);
            }
            for &(cell, piece) in shard.features.pieces_of(index) {
                let piece_vector = tables[Table::Pieces].row(piece.code(), blocks);
                let square_vector = tables[Table::Squares].row(piece.square_row(cell), blocks);
                let threat = threats.row_mut(piece.threat_row(), blocks);
                let nearness = nearnesses.row_mut(piece.nearness_row(), blocks);
                let freedom = freedoms.row_mut(piece.freedom_row(), blocks);
                let piece_gradient = pieces.row_mut(piece.code(), blocks);
                let square_gradient = squares.row_mut(piece.square_row(cell), blocks);
                for block in 0..blocks {
                    threat[block] += gradient[block];
                    nearness[block] += gradient[block];
                    freedom[block] += gradient[block];
                    piece_gradient[block] += gradient[block] * square_vector[block];
                    square_gradient[block] += gradient[block] * piece_vector[block];
                    end_of_block();
                }
            }
        }
    }
}
