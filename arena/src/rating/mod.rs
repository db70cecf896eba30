//! From results to scores, ratings and decisions.

mod fit;
mod matrix;
#[cfg(test)]
mod simulations;
mod sprt;
mod tally;

pub(crate) use fit::{Meeting, fit};
pub use sprt::{Sprt, SprtState, Verdict};
pub use tally::{Estimate, Tally};

/// The normal quantile of a two-sided 95% interval.
const Z: f64 = 1.959_963_984_540_054;
const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

fn logistic(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}

fn elo_of_score(score: f64) -> f64 {
    ELO_PER_LOGIT * (score / (1.0 - score)).ln()
}
