//! The mate solver: proof-number search over checks and evasions.

mod dfpn;
mod graph;
mod problem;
mod retrograde;
pub(crate) mod schedule;
mod solver;
mod survey;

pub use problem::solve;
pub use solver::{Solution, Verdict};
