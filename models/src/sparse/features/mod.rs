//! What the network is told about a position and its moves: which table rows to use.

mod aims;
mod extractor;
mod list;
mod moves;
mod piece;
mod summary;
#[cfg(test)]
mod tests;
mod threat;

pub(super) use extractor::{Extractor, Need};
pub(super) use list::FeatureList;
pub(super) use moves::{MoveRows, MoveSink, TACTICS};
pub(super) use piece::{FREEDOMS, NEARNESSES, PieceFeatures};
pub(super) use summary::GLOBALS;
pub(super) use threat::THREATS;
