//! A game gone over from its last move to its first, so that what is found later informs the moves before.

mod judge;
mod reviewer;
mod verdict;

pub use reviewer::{Review, Reviewer};
pub use verdict::{Mark, ReviewedMove};
