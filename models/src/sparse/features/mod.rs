//! What the network is told about a position and its moves: which table rows to use.

mod aims;
mod arrivals;
mod control;
mod extractor;
mod moves;
mod piece;
mod royals;
mod summary;
#[cfg(test)]
mod tests;
mod threat;

pub(super) use extractor::{Extractor, global_count};
#[cfg(test)]
pub(super) use moves::ListedMove;
pub(super) use moves::{MoveFeatures, TACTICS};
pub(super) use piece::{FREEDOMS, NEARNESSES, PieceFeatures};
pub(super) use threat::THREATS;
