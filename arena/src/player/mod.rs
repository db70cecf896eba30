//! Who plays: a baseline, a network with a search, or an outside engine.

mod compute;
mod custom;
mod definition;
mod parse;
mod run;
mod spelling;

pub use compute::Compute;
pub use custom::Fingerprint;
pub(crate) use definition::Kind;
pub use definition::Player;
