//! Networks, fast inference and checkpoints for the large shogi games.

mod error;
pub mod files;

pub use error::{Error, Result};
