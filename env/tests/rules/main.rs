//! The rules, tested through the crate's public face.

mod agreement;
mod batch;
mod betza;
mod cases;
mod equality;
mod game_files;
mod hints;
mod limits;
mod mirror;
mod options;
mod packed;
mod problems;
mod refusals;
mod repetition;
mod simple;
mod starts;
mod support;
mod traits;
