//! One way to ask for a move: a position, a budget and a way to stop go in, and ranked lines come out.

mod analysis;
mod control;
mod interface;
mod material;
mod random;
mod tree;

pub use analysis::{Analysis, Variation};
pub use control::{Budget, Control, Listener, Purpose};
pub use interface::{Resources, Searcher};
pub use material::MaterialSearcher;
pub use random::RandomSearcher;
pub use tree::TreeSearcher;
