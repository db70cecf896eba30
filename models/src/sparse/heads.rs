//! The layers after the first.

use burn::tensor::Tensor;
use burn::tensor::activation::relu;
use std::ops::{Index, IndexMut};

/// The units in the value head's hidden layer.
pub(super) const HIDDEN: usize = 32;
/// Win, draw and loss.
pub(super) const OUTCOMES: usize = 3;

#[derive(Debug, Clone, Copy)]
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

/// What the heads make of first-layer sums, with a row for each.
pub(super) struct HeadOutputs {
    /// The logits of win, draw and loss.
    pub outcomes: Tensor<2>,
    pub queries: Tensor<2>,
}

impl Heads<Tensor<2>> {
    pub fn forward(&self, sums: Tensor<2>) -> HeadOutputs {
        let weights = |head: Head| self[head].clone();
        let active = relu(sums.clone());
        let hidden = relu(active.clone().matmul(weights(Head::Hidden)) + weights(Head::HiddenBias));
        let outcomes = hidden.matmul(weights(Head::Value)) + sums.matmul(weights(Head::Shortcut));
        HeadOutputs {
            outcomes: outcomes + weights(Head::ValueBias),
            queries: active.matmul(weights(Head::Query)) + weights(Head::QueryBias),
        }
    }
}
