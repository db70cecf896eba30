//! From results to scores, ratings and decisions.

mod estimate;
mod fit;
mod matrix;
mod model;
mod scale;
#[cfg(test)]
mod simulations;
mod sprt;
mod tally;

pub use estimate::Estimate;
pub(crate) use fit::fit;
pub(crate) use model::Meeting;
pub use sprt::{Sprt, SprtState, Verdict};
pub use tally::Tally;
