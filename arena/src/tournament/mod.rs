//! Matches and tournaments: who plays whom from which opening, on the current rayon pool.

mod config;
mod engine_files;
mod entrant;
mod folder;
mod json;
pub mod layout;
mod manifest;
mod rate;
mod results;
mod runner;
mod schedule;
mod scoreboard;
mod snapshot;
mod standings;

pub use config::MatchConfig;
pub use rate::rate;
pub use runner::{Tournament, play_match};
pub use scoreboard::Progress;
pub use snapshot::Snapshot;
pub use standings::{Pairing, Standing, Standings};
