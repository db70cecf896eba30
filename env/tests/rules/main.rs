//! The rules, tested through the crate's public face.

mod agreement;
mod batch;
mod cases;
mod game_files;
mod hints;
mod limits;
mod options;
mod problems;
mod refusals;
mod repetition;
mod simple;
mod support;
mod traits;
