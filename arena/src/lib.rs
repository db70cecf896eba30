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
//! let (a, b) = (Player::parse("material,depth=1", &game, 0)?, Player::parse("random", &game, 0)?);
//! let mut config = MatchConfig::default();
//! config.games = 4;
//! let tally = play_match(&a, &b, &config, &AtomicBool::new(false), |_| ())?;
//! assert_eq!((tally.wins, tally.score().value), (4, 1.0));
//! # Ok::<(), funjin_arena::Error>(())
//! ```

mod analysis;
mod clock;
mod digest;
mod engine;
mod error;
mod lines;
mod notation;
mod openings;
mod outcome;
mod player;
mod rating;
mod record;
mod referee;
mod serve;
mod tournament;
mod versioned;

use clock::Clock;

pub use analysis::{Analysis, Analyst, Variation};
pub use error::{Error, Result};
pub use openings::{Opening, Openings};
pub use outcome::{Forfeit, Outcome};
pub use player::{Choice, Compute, Mover, Player};
pub use rating::{Estimate, Sprt, SprtState, Tally, Verdict};
pub use record::{
    Participant, Record, RecordReader, RecordWriter, Target, read_openings, read_records, read_records_from,
};
pub use referee::Referee;
pub use serve::{serve_usi, serve_xboard};
pub use tournament::{MatchConfig, Pairing, Progress, Standing, Standings, Tournament, play_match, rate};

// What is hidden, here and on methods, serves funjin's other crates and may change in any release.
#[doc(hidden)]
pub use {lines::command_lines, tournament::layout};
