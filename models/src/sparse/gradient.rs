//! The gradient of the loss over a part of a batch. Table rows are gathered and scattered by hand,
//! which is several times quicker than burn's `select`; the heads go through burn's autodiff.

use super::QUERY;
use super::features::{Extractor, GLOBALS, MoveRows, MoveSink, PieceFeatures};
use super::lanes::{Block, LANES, Rows, for_each_cpu};
use super::net::Heads;
use super::tables::{QUERY_BLOCKS, Query, Tables, add_scaled, rows_of};
use crate::weights::Matrix;
use crate::{Losses, ModelConfig, Sample};
use burn::tensor::activation::log_softmax;
use burn::tensor::{Device, Tensor};
use funjin_env::{Action, Game, MoveList, Timeline};

/// The features of every sample of a shard, end to end.
#[derive(Default)]
pub(super) struct Features {
    pub globals: Vec<[f32; GLOBALS]>,
    pub pieces: Vec<(usize, PieceFeatures)>,
    pub actions: Vec<Action>,
    /// Each move, with the end of its run in `tactics`.
    pub moves: Vec<(MoveRows, usize)>,
    pub tactics: Vec<u32>,
    /// Where each sample's pieces and moves start; and one entry more.
    pub starts: Vec<[usize; 2]>,
}

impl MoveSink for Features {
    #[inline(always)]
    fn tactic(&mut self, index: usize) {
        self.tactics.push(index as u32);
    }

    #[inline(always)]
    fn finish(&mut self, rows: MoveRows) {
        self.moves.push((rows, self.tactics.len()));
    }
}

impl Features {
    #[inline(always)]
    pub fn ranges(&self, sample: usize) -> [std::ops::Range<usize>; 2] {
        [0, 1].map(|part| self.starts[sample][part]..self.starts[sample + 1][part])
    }

    #[inline(always)]
    pub fn tactics_of(&self, index: usize) -> &[u32] {
        &self.tactics[index.checked_sub(1).map_or(0, |before| self.moves[before].1)..self.moves[index].1]
    }
}

/// The working memory for one part of a batch, and the gradients that come of it.
pub(crate) struct Shard {
    timeline: Timeline,
    legal: MoveList,
    extractor: Extractor,
    pub(super) features: Features,
    logits: Vec<f32>,
    pub tables: Tables<Rows>,
    pub heads: Vec<Tensor<2>>,
    pub losses: Losses,
}

impl Shard {
    pub fn new(game: &Game, config: &ModelConfig, like: &Tables<Rows>) -> Shard {
        Shard {
            timeline: Timeline::new(game.start()),
            legal: MoveList::new(),
            extractor: Extractor::new(game, config),
            features: Features::default(),
            logits: Vec::new(),
            tables: like.clone(),
            heads: Vec::new(),
            losses: Losses::default(),
        }
    }

    /// Works out the gradient of the samples' summed loss, with the policy's part weighted.
    pub fn run(
        &mut self,
        samples: &[&Sample],
        tables: &Tables<Rows>,
        heads: &Heads<Matrix>,
        policy_weight: f32,
    ) -> funjin_env::Result<()> {
        let device = Device::flex().autodiff();
        let leaf = |matrix: Matrix| matrix.tensor(&device).require_grad();
        let matrix = |rows: &Rows| Matrix {
            shape: rows.shape(),
            values: rows.values().to_vec(),
        };
        self.tables
            .each_mut()
            .into_iter()
            .for_each(|table| table.values_mut().fill(0.0));
        self.losses = Losses::default();

        let sums = leaf(matrix(&gather(self, samples, tables)?));
        let heads = heads.map(|matrix| leaf(matrix.clone()));
        let (outcomes, queries) = heads.forward(sums.clone());
        let mut query_gradient = rows_of(&queries);
        policy_backward(self, samples, tables, &mut query_gradient, policy_weight);

        let targets = samples.iter().flat_map(|sample| sample.value.chances()).collect();
        let targets = Matrix {
            shape: [samples.len(), 3],
            values: targets,
        }
        .tensor(&device);
        let value_loss = -(log_softmax(outcomes, 1) * targets).sum();
        self.losses.value = value_loss.clone().into_scalar();
        // The second term has the policy loss's gradient, though not its value.
        let gradients = (value_loss + (queries * matrix(&query_gradient).tensor(&device)).sum()).backward();
        let gradient = |tensor: &Tensor<2>| tensor.grad(&gradients).expect("every leaf leads to the loss");
        self.heads = heads.each().map(gradient).into();
        scatter(self, tables, &rows_of(&gradient(&sums)));
        Ok(())
    }
}

for_each_cpu! {
    /// Finds every sample's features, and returns its first-layer sum.
    fn gather(shard: &mut Shard, samples: &[&Sample], tables: &Tables<Rows>) -> funjin_env::Result<Rows> {
        let Shard { timeline, legal, extractor, features, .. } = shard;
        features.globals.clear();
        features.pieces.clear();
        features.actions.clear();
        features.moves.clear();
        features.tactics.clear();
        features.starts.clear();
        features.starts.push([0; 2]);
        let width = tables.globals.shape()[1];
        let mut sums = Rows::new([samples.len(), width], &vec![0.0; samples.len() * width]);
        for (index, sample) in samples.iter().enumerate() {
            let (sum, has_policy) = (sums.row_mut(index, width / LANES), !sample.policy.is_empty());
            timeline.unpack(&sample.position)?;
            extractor.survey(timeline.position(), has_policy);
            let keep = |cell, piece| features.pieces.push((cell, piece));
            let inputs = extractor.pieces(timeline.position(), sample.occurrences.into(), keep);
            features.globals.push(inputs);
            tables.add_globals(sum, &inputs);
            for &(cell, piece) in &features.pieces[features.starts[index][0]..] {
                tables.apply_piece(sum, cell, piece, |sum, term| sum + term);
            }
            if has_policy {
                timeline.legal_actions(legal);
                features.actions.extend_from_slice(legal);
                extractor.moves(timeline.position(), legal, features);
            }
            features.starts.push([features.pieces.len(), features.moves.len()]);
        }
        Ok(sums)
    }
}

/// Turns logits into the loss's gradient with respect to them, and adds up the losses.
///
/// The loss is the cross-entropy over the listed moves and one class for all the others.
#[inline(always)]
fn cross_entropy(logits: &mut [f32], actions: &[Action], targets: &[(Action, f32)], losses: &mut Losses) {
    const TINY: f32 = 1e-12;
    let most = logits.iter().fold(f32::MIN, |most, &logit| most.max(logit));
    let (mut total, mut weighted) = (0.0, 0.0);
    for logit in logits.iter_mut() {
        let below = (*logit - most).max(-30.0);
        *logit = below.exp();
        (total, weighted) = (total + *logit, weighted + *logit * below);
    }
    losses.entropy += total.ln() - weighted / total;
    let mut listed = Vec::with_capacity(targets.len());
    for &(action, target) in targets {
        if let Some(index) = actions.iter().position(|&legal| legal == action) {
            let chance = std::mem::take(&mut logits[index]) / total;
            losses.policy -= target * chance.max(TINY).ln();
            listed.push((index, chance, target));
        }
    }
    let rest = logits.iter().sum::<f32>() / total;
    let rest_target = if rest > 0.0 {
        (1.0 - listed.iter().map(|entry| entry.2).sum::<f32>()).max(0.0)
    } else {
        0.0
    };
    losses.policy -= rest_target * rest.max(TINY).ln();
    let scale = (1.0 - rest_target / rest.max(f32::MIN_POSITIVE)) / total;
    logits.iter_mut().for_each(|weight| *weight *= scale);
    listed
        .into_iter()
        .for_each(|(index, chance, target)| logits[index] = chance - target);
}

for_each_cpu! {
    /// Adds the policy loss's gradient to the move tables, and replaces each query by its gradient.
    fn policy_backward(shard: &mut Shard, samples: &[&Sample], tables: &Tables<Rows>, queries: &mut Rows, weight: f32) {
        let Shard { features, logits, tables: gradients, losses, .. } = shard;
        let tactics = tables.tactics.values();
        for (index, sample) in samples.iter().enumerate() {
            let [_, moves] = features.ranges(index);
            let slot = queries.row_mut(index, QUERY / LANES);
            let (query, mut query_gradient): (Query, Query) = ([slot[0], slot[1]], Default::default());
            logits.clear();
            for index in moves.clone() {
                let tactical: f32 = features.tactics_of(index).iter().map(|&tactic| tactics[tactic as usize]).sum();
                logits.push(tactical + tables.move_product(&query, features.moves[index].0));
            }
            if !moves.is_empty() {
                cross_entropy(logits, &features.actions[moves.clone()], &sample.policy, losses);
            }
            for (index, error) in moves.zip(logits.iter().map(|error| error * weight)) {
                let tactics = gradients.tactics.values_mut();
                features.tactics_of(index).iter().for_each(|&tactic| tactics[tactic as usize] += error);
                let (rows, error) = (features.moves[index].0, Block::splat(error));
                let (mover, path) = tables.move_vectors(rows);
                for block in 0..QUERY_BLOCKS {
                    let (by_path, by_mover) = (error * path[block], error * mover[block] * query[block]);
                    query_gradient[block] += by_path * mover[block];
                    gradients.movers.row_mut(rows.mover, QUERY_BLOCKS)[block] += by_path * query[block];
                    gradients.origins.row_mut(rows.from, QUERY_BLOCKS)[block] += by_mover;
                    gradients.destinations.row_mut(rows.to, QUERY_BLOCKS)[block] += by_mover;
                }
            }
            slot.copy_from_slice(&query_gradient);
        }
    }
}

for_each_cpu! {
    /// Adds the gradient of each first-layer sum to the rows that made it.
    fn scatter(shard: &mut Shard, tables: &Tables<Rows>, sums: &Rows) {
        let (features, gradients, blocks) = (&shard.features, &mut shard.tables, sums.shape()[1] / LANES);
        for index in 0..sums.shape()[0] {
            let ([pieces, _], sum) = (features.ranges(index), sums.row(index, blocks));
            for (row, &input) in features.globals[index].iter().enumerate() {
                add_scaled(gradients.globals.row_mut(row, blocks), sum, input);
            }
            for &(cell, piece) in &features.pieces[pieces] {
                let (code, square) = (piece.code(), piece.square_row(cell));
                let (vector, place) = (tables.pieces.row(code, blocks), tables.squares.row(square, blocks));
                let threat = gradients.threats.row_mut(piece.threat_row(), blocks);
                let nearness = gradients.nearness.row_mut(piece.nearness_row(), blocks);
                let freedom = gradients.freedom.row_mut(piece.freedom_row(), blocks);
                let by_vector = gradients.pieces.row_mut(code, blocks);
                let by_place = gradients.squares.row_mut(square, blocks);
                for block in 0..blocks {
                    threat[block] += sum[block];
                    nearness[block] += sum[block];
                    freedom[block] += sum[block];
                    by_vector[block] += sum[block] * place[block];
                    by_place[block] += sum[block] * vector[block];
                    std::hint::black_box(());
                }
            }
        }
    }
}
