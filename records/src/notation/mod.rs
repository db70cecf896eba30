//! Moves and positions as other programs and people spell them.

mod abbreviation;
mod any;
mod partial;
mod path;
mod san;
mod usi;
mod western;
mod xboard;

pub(crate) use any::{Spelling, read_move, read_position};
pub(crate) use path::at_ply;
pub use path::{path, path_text};
pub use usi::{uses_sfen, usi_move, usi_position};
pub use xboard::{XboardView, read_xboard_position, xboard_alphabet};
