//! The policy's loss, and its gradient for the tables of moves.

use super::features::MoveFeatures;
use super::lanes::{LANES, Rows, Vector, exp, total, zero};
use super::tables::{QUERY_BLOCKS, Query, Table, Tables};
use crate::losses::Losses;
use fearless_simd::prelude::*;
use fearless_simd::u32x16;
use funjin_env::Action;

/// Keeps the logarithm of a chance of zero finite.
const TINY: f32 = 1e-12;
/// A logit counts as no further than this below the greatest.
const LOGIT_RANGE: f32 = 30.0;

/// A move that has a target of its own.
struct Listed {
    index: usize,
    chance: f32,
    target: f32,
}

/// The cross-entropy over the listed moves and one class for all the others. It keeps its memory.
#[derive(Default)]
pub(super) struct CrossEntropy {
    /// Padded to whole vectors. They are replaced by the gradient.
    logits: Vec<f32>,
    listed: Vec<Listed>,
}

impl CrossEntropy {
    /// Where to write the logits of some moves.
    #[inline(always)]
    pub fn logits(&mut self, moves: usize) -> &mut [f32] {
        self.logits.clear();
        self.logits.resize(moves.next_multiple_of(LANES), f32::MIN);
        &mut self.logits[..moves]
    }

    /// Adds up the losses, and gives the gradient with respect to the logits.
    #[inline(always)]
    pub fn errors<S: Simd>(
        &mut self,
        simd: S,
        actions: &[Action],
        targets: &[(Action, f32)],
        losses: &mut Losses,
    ) -> &[f32] {
        let whole = self.exponentiate(simd, losses);
        let weights = &mut self.logits;
        weights[actions.len()..].fill(0.0);

        // The listed moves are taken out, which leaves the others.
        self.listed.clear();
        for &(action, target) in targets {
            if let Some(index) = find(simd, actions, action) {
                let chance = std::mem::take(&mut weights[index]) / whole;
                losses.policy -= target * chance.max(TINY).ln();
                self.listed.push(Listed { index, chance, target });
            }
        }
        let mut others = zero(simd);
        for chunk in weights.as_chunks().0 {
            others += Vector::load_array_ref(simd, chunk);
        }
        let others_chance = total(others) / whole;
        let others_target = if others_chance > 0.0 {
            (1.0 - self.listed.iter().map(|entry| entry.target).sum::<f32>()).max(0.0)
        } else {
            0.0
        };
        losses.policy -= others_target * others_chance.max(TINY).ln();

        let others_scale = (1.0 - others_target / others_chance.max(f32::MIN_POSITIVE)) / whole;
        for weight in weights.iter_mut() {
            *weight *= others_scale;
        }
        for entry in &self.listed {
            weights[entry.index] = entry.chance - entry.target;
        }
        &weights[..actions.len()]
    }

    /// The softmax, but for its division by the total, which it returns.
    #[inline(always)]
    fn exponentiate<S: Simd>(&mut self, simd: S, losses: &mut Losses) -> f32 {
        let (chunks, _) = self.logits.as_chunks_mut();
        let mut greatest = Vector::splat(simd, f32::MIN);
        for chunk in &*chunks {
            greatest = greatest.max(Vector::load_array_ref(simd, chunk));
        }
        let greatest = greatest.reduce_max();

        let mut sum = zero(simd);
        let mut weighted_logits = zero(simd);
        for chunk in chunks {
            let shifted = (Vector::load_array_ref(simd, chunk) - greatest).max(-LOGIT_RANGE);
            let weights = exp(shifted);
            weights.store_array(chunk);
            sum += weights;
            weighted_logits += weights * shifted;
        }
        let sum = total(sum);
        losses.entropy += sum.ln() - total(weighted_logits) / sum;
        sum
    }
}

#[inline(always)]
fn find<S: Simd>(simd: S, actions: &[Action], wanted: Action) -> Option<usize> {
    let (chunks, rest) = bytemuck::cast_slice(actions).as_chunks();
    for (index, chunk) in chunks.iter().enumerate() {
        let found = u32x16::load_array_ref(simd, chunk).simd_eq(wanted.0).to_bitmask();
        if found != 0 {
            return Some(index * LANES + found.trailing_zeros() as usize);
        }
    }
    let index = rest.iter().position(|&action| action == wanted.0)?;
    Some(chunks.len() * LANES + index)
}

/// One sample's way back from its logits.
pub(super) struct MovesBackward<'a> {
    pub tables: &'a Tables<Rows>,
    pub features: &'a MoveFeatures,
    /// The gradient of each logit, before the policy's weight.
    pub errors: &'a [f32],
    pub weight: f32,
}

impl MovesBackward<'_> {
    /// Adds to the gradients of the tables, and returns that of the query.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, query: Query<S>, gradients: &mut Tables<Rows>) -> Query<S> {
        let [movers, origins, destinations, tactics] =
            gradients.several_mut([Table::Movers, Table::Origins, Table::Destinations, Table::Tactics]);
        self.add_tactics(tactics.values_mut());

        let mut query_gradient = [zero(simd); QUERY_BLOCKS];
        let mut errors = self.errors.iter();
        // A piece's moves come one after another, and share most of their factors.
        for moves in self.features.moves.chunk_by(|one, next| one.from == next.from) {
            let mover = self.tables.vector(simd, Table::Movers, moves[0].mover);
            let asked = [mover[0] * query[0], mover[1] * query[1]];
            let mut error_sum = 0.0;
            let mut paths = [zero(simd); QUERY_BLOCKS];
            for (listed, error) in moves.iter().zip(&mut errors) {
                let error = error * self.weight;
                let to = self.tables.vector(simd, Table::Destinations, listed.to);
                let gradient = destinations.row_mut(listed.to.into(), QUERY_BLOCKS);
                error_sum += error;
                for block in 0..QUERY_BLOCKS {
                    paths[block] += to[block] * error;
                    gradient[block].add(asked[block] * error);
                }
            }

            let from = self.tables.vector(simd, Table::Origins, moves[0].from);
            let origin_gradient = origins.row_mut(moves[0].from.into(), QUERY_BLOCKS);
            let mover_gradient = movers.row_mut(moves[0].mover.into(), QUERY_BLOCKS);
            for block in 0..QUERY_BLOCKS {
                let path = paths[block] + from[block] * error_sum;
                origin_gradient[block].add(asked[block] * error_sum);
                mover_gradient[block].add(path * query[block]);
                query_gradient[block] += path * mover[block];
            }
        }
        query_gradient
    }

    #[inline(always)]
    fn add_tactics(&self, gradients: &mut [f32]) {
        for (listed, error) in self.features.moves.iter().zip(self.errors) {
            if let Some(tactics) = listed.tactics() {
                for tactic in tactics {
                    gradients[tactic] += error * self.weight;
                }
            }
        }
        for victim in &self.features.victims {
            gradients[victim.tactic as usize] += self.errors[victim.move_index as usize] * self.weight;
        }
    }
}
