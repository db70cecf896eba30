//! The layers after the first.

use super::lanes::{Block, LANES, Rows, Vector, add_scaled, relu, total, zero};
use super::tables::Query;
use fearless_simd::prelude::*;
use std::ops::{Index, IndexMut};

/// The units in the value head's hidden layer.
pub(super) const HIDDEN: usize = 32;
/// Win, draw and loss.
pub(super) const OUTCOMES: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Head {
    Hidden,
    HiddenBias,
    Value,
    ValueBias,
    /// Lets the first layer reach the value directly, as material does.
    Shortcut,
    Query,
    QueryBias,
}

pub(super) const HEADS: usize = Head::QueryBias as usize + 1;

impl Head {
    pub const ALL: [Head; HEADS] = [
        Head::Hidden,
        Head::HiddenBias,
        Head::Value,
        Head::ValueBias,
        Head::Shortcut,
        Head::Query,
        Head::QueryBias,
    ];

    /// Whether its [`Rows`] are those of the parameter transposed: one for each logit of the value.
    pub fn is_transposed(self) -> bool {
        matches!(self, Head::Value | Head::Shortcut)
    }
}

/// One `T` for each [`Head`]: a tensor, its rows in memory, or its gradient.
#[derive(Debug, Clone)]
pub(super) struct Heads<T>(pub [T; HEADS]);

impl<T> Heads<T> {
    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Heads<U> {
        Heads(self.0.each_ref().map(convert))
    }
}

impl<T> Index<Head> for Heads<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, head: Head) -> &T {
        &self.0[head as usize]
    }
}

impl<T> IndexMut<Head> for Heads<T> {
    fn index_mut(&mut self, head: Head) -> &mut T {
        &mut self.0[head as usize]
    }
}

/// The outputs of a layer of 32 units, or their gradients.
type Units<S> = [Vector<S>; 2];

/// What the value head makes of a first-layer sum.
pub(super) struct ValuePass<S: Simd> {
    /// Rectified.
    hidden: Units<S>,
    /// Of win, draw and loss.
    pub logits: [f32; OUTCOMES],
}

impl Heads<Rows> {
    /// A layer over the rectified sum.
    #[inline(always)]
    fn dense<S: Simd>(&self, simd: S, weights: Head, bias: Head, sum: &[Block]) -> Units<S> {
        let bias = self[bias].row(0, 2);
        // Even and odd inputs are summed apart, so that one add need not wait for the last.
        const EVEN: u64 = 0x5555_5555_5555_5555;
        let mut even = [bias[0].load(simd), bias[1].load(simd)];
        let mut odd = [zero(simd); 2];
        let (rows, _) = self[weights].blocks().as_chunks::<2>();
        for (blocks, rows) in sum.chunks(64 / LANES).zip(rows.chunks(64)) {
            let inputs: &[f32] = bytemuck::cast_slice(blocks);
            // The other rows would add nothing, and are not in the nearest cache.
            let mut positive = 0;
            for (index, block) in blocks.iter().enumerate() {
                positive |= block.load(simd).simd_gt(0.0).to_bitmask() << (LANES * index);
            }
            for (units, mut active) in [(&mut even, positive & EVEN), (&mut odd, positive & !EVEN)] {
                while active != 0 {
                    let index = active.trailing_zeros() as usize;
                    active &= active - 1;
                    for half in 0..2 {
                        units[half] += rows[index][half].load(simd) * inputs[index];
                    }
                }
            }
        }
        [even[0] + odd[0], even[1] + odd[1]]
    }

    #[inline(always)]
    pub fn value<S: Simd>(&self, simd: S, sum: &[Block]) -> ValuePass<S> {
        let [first, second] = self.dense(simd, Head::Hidden, Head::HiddenBias, sum);
        let hidden = [relu(first), relu(second)];
        let mut logits = [0.0; OUTCOMES];
        for (outcome, logit) in logits.iter_mut().enumerate() {
            let row = self[Head::Value].row(outcome, HIDDEN / LANES);
            let mut products = hidden[0] * row[0].load(simd) + hidden[1] * row[1].load(simd);
            for (sum, weight) in sum.iter().zip(self[Head::Shortcut].row(outcome, sum.len())) {
                products += sum.load(simd) * weight.load(simd);
            }
            *logit = total(products) + self[Head::ValueBias].values()[outcome];
        }
        ValuePass { hidden, logits }
    }

    #[inline(always)]
    pub fn query<S: Simd>(&self, simd: S, sum: &[Block]) -> Query<S> {
        self.dense(simd, Head::Query, Head::QueryBias, sum)
    }
}

/// One sample's way back through the heads.
pub(super) struct HeadsBackward<'a> {
    pub heads: &'a Heads<Rows>,
    pub sum: &'a [Block],
    /// These two are added to.
    pub gradients: &'a mut Heads<Rows>,
    pub sum_gradient: &'a mut [Block],
}

impl HeadsBackward<'_> {
    /// Takes the gradients of the value's logits and of the query.
    #[inline(always)]
    pub fn run<S: Simd>(mut self, simd: S, value: &ValuePass<S>, errors: [f32; OUTCOMES], query: Query<S>) {
        let hidden = self.through_value(simd, value, errors);
        for (bias, gradient) in [(Head::HiddenBias, hidden), (Head::QueryBias, query)] {
            let bias = self.gradients[bias].row_mut(0, 2);
            bias[0].add(gradient[0]);
            bias[1].add(gradient[1]);
        }

        for (index, block) in self.sum.iter().enumerate() {
            let mut active = block.load(simd).simd_gt(0.0).to_bitmask();
            while active != 0 {
                let lane = active.trailing_zeros() as usize;
                active &= active - 1;

                let unit = index * LANES + lane;
                let mut products = zero(simd);
                for (head, gradient) in [(Head::Hidden, hidden), (Head::Query, query)] {
                    let weights = self.heads[head].row(unit, 2);
                    let weight_gradients = self.gradients[head].row_mut(unit, 2);
                    for half in 0..2 {
                        products += weights[half].load(simd) * gradient[half];
                        weight_gradients[half].add(gradient[half] * block.0[lane]);
                    }
                }
                self.sum_gradient[index].0[lane] += total(products);
            }
        }
    }

    /// Returns the gradient of the hidden layer, before its rectifier.
    #[inline(always)]
    fn through_value<S: Simd>(&mut self, simd: S, value: &ValuePass<S>, errors: [f32; OUTCOMES]) -> Units<S> {
        let blocks = self.sum.len();
        let mut hidden = [zero(simd); 2];
        for (outcome, error) in errors.into_iter().enumerate() {
            self.gradients[Head::ValueBias].values_mut()[outcome] += error;
            add_scaled(
                simd,
                self.gradients[Head::Shortcut].row_mut(outcome, blocks),
                self.sum,
                error,
            );
            add_scaled(
                simd,
                self.sum_gradient,
                self.heads[Head::Shortcut].row(outcome, blocks),
                error,
            );

            let weights = self.heads[Head::Value].row(outcome, 2);
            let weight_gradients = self.gradients[Head::Value].row_mut(outcome, 2);
            for half in 0..2 {
                weight_gradients[half].add(value.hidden[half] * error);
                hidden[half] += weights[half].load(simd) * error;
            }
        }
        for (gradient, output) in hidden.iter_mut().zip(value.hidden) {
            *gradient = output.simd_gt(0.0).select(*gradient, zero(simd));
        }
        hidden
    }
}
