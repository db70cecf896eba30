//! The sparse network.
//!
//! Its first layer sums, for each piece, rows for the threats to it, its nearness to the royals and its freedom,
//! and the product of a piece vector and a square vector. A small head turns that sum into
//! win, draw and loss. A move's logit is the product of a query from the same sum with vectors for
//! the mover, origin and destination, plus single weights for what it takes and what it risks.
//!
//! [`net`] lists the parameters, and burn combines them into [`tables`] and [`heads`]. Search reads those through the
//! [`evaluator`]. In training, each [`shard`] of a batch goes forward and back by hand, and [`backprop`] carries the
//! sum on to the parameters. Both are tested against a pass that is burn throughout.

mod backprop;
mod evaluator;
mod features;
mod frozen;
mod heads;
mod lanes;
mod net;
mod policy_cache;
mod policy_loss;
mod scatter;
mod shard;
mod tables;
#[cfg(test)]
mod tests;

pub(crate) use backprop::{Backprop, SHARD_SIZE};
pub(crate) use evaluator::SparseEvaluator;
pub(crate) use frozen::FrozenSparse;
