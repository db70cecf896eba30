//! The sparse network.
//!
//! Its first layer sums, for each piece, a row for the threats to it, a row for its nearness to the
//! royals, and the product of a piece vector and a square vector. A small head turns that sum into
//! win, draw and loss. A move's logit is the product of a query from the same sum with vectors for
//! the mover, origin and destination, plus single weights for what it takes and what it risks.
//!
//! [`net`] defines the parameters in burn and combines them into [`tables`]. Search reads those
//! through the SIMD [`evaluator`]; training looks rows up by hand in [`gradient`] and leaves the
//! rest to burn. Both are tested against a forward pass that is burn throughout.

pub(crate) mod evaluator;
mod features;
pub(crate) mod gradient;
pub(crate) mod lanes;
pub(crate) mod net;
pub(crate) mod tables;
#[cfg(test)]
mod tests;
mod traits;

/// The units in the value head's hidden layer.
const HIDDEN: usize = 32;
/// The length of the policy's vectors.
const QUERY: usize = 32;
