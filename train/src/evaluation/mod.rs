//! A run's regular matches, and the one Elo that is chained through them.

mod ladder;
mod matches;
mod opponents;

pub(crate) use ladder::Ladder;
pub use matches::Standing;
pub(crate) use matches::play;
pub(crate) use opponents::Opponents;
