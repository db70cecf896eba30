//! Pieces, compiled from their entries in a game file.

mod kind;
mod kinds;
mod lines;
mod movement;
mod multi_step;
mod worth;
mod xboard;

pub use kind::PieceKind;
pub(crate) use kinds::compile_kinds;
pub(crate) use lines::{SKI_LANDINGS, Ski, VAULT_HURDLES};
pub(crate) use movement::{Movement, STRIKING_RANGE};
pub(crate) use multi_step::Pattern;
pub(crate) use xboard::xboard_betza;
