//! Checks and evasions, for a mate solver. A check is a threat to win by taking every royal in one move.
//!
//! A quick test rules out most moves, and the rest are made and judged exactly.

mod checker;
mod finder;
mod surroundings;
mod target;

pub use finder::Checks;
