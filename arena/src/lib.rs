//! Players, tournaments, ratings, game records and engine protocols for the large shogi games.
//!
//! A [`Player`] is read from its spelling or made from a network. A [`Referee`] plays one game into a
//! [`Record`]; [`play_match`] and [`Tournament`] play many, and give scores and ratings.
//!
//! ```
//! use funjin_arena::{MatchConfig, Player, play_match};
//! use std::sync::atomic::AtomicBool;
//!
//! let game = funjin_env::Game::load("chu")?;
//! let material = Player::parse("material,depth=1", &game, 0)?;
//! let random = Player::parse("random", &game, 0)?;
//! let mut config = MatchConfig::default();
//! config.games = 4;
//! let tally = play_match(&material, &random, &config, &AtomicBool::new(false), |_| ())?;
//! assert_eq!((tally.wins, tally.score().value), (4, 1.0));
//! # Ok::<(), funjin_arena::Error>(())
//! ```

mod analysis;
mod crowd;
mod mover;
mod openings;
mod player;
mod rating;
mod referee;
pub mod review;
mod tournament;

pub use analysis::{Analyst, serve_usi, serve_xboard};
pub use crowd::in_crowd;
pub use funjin_records::{
    Error, Forfeit, Mismatch, Opening, Outcome, Participant, Record, RecordReader, RecordWriter, Result, Target,
    TournamentError, read_openings, read_records, read_records_from, read_records_of,
};
pub use funjin_search::{Analysis, Variation};
pub use mover::{Choice, Mover};
pub use openings::Openings;
pub use player::{Compute, Fingerprint, Player};
pub use rating::{Estimate, Sprt, SprtState, Tally, Verdict};
pub use referee::Referee;
pub use tournament::{
    MatchConfig, Pairing, Progress, Snapshot, Standing, Standings, Tournament, layout, play_match, rate,
};
