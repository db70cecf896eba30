//! Who plays: a baseline, a network with a search, or an outside engine.

mod compute;
mod definition;
mod parse;
mod run;
mod spelling;

pub use compute::Compute;
pub(crate) use definition::Kind;
pub use definition::Player;
