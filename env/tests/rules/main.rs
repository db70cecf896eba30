//! The rules, tested through the crate's public face.

mod agreement;
mod batch;
mod cases;
mod game_files;
mod hints;
mod options;
mod refusals;
mod repetition;
mod simple;
mod support;
