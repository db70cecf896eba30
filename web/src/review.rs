//! Reviewing a whole game, a part with each request, so that the page can show it as it comes.

use crate::cache::Cache;
use crate::describe::SHOWN_MOVES;
use crate::error::Result;
use crate::opinion::{Opinion, analyze, without_temperature};
use crate::searches::Permit;
use funjin_arena::{Player, Record};
use funjin_env::{Action, Episode, Position};
use serde_json::{Value, json};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

const CACHED_REVIEWS: usize = 8;
/// No further position is begun after this long, so that the page can show some progress.
const TIME_PER_REQUEST: Duration = Duration::from_secs(1);

/// All that a review depends on.
#[derive(PartialEq)]
struct ReviewKey {
    player: String,
    start: Position,
    moves: Vec<Action>,
}

/// The latest reviews, finished or not.
pub(crate) struct Reviews {
    seed: u64,
    cache: Cache<ReviewKey, Arc<Mutex<Review>>>,
}

impl Reviews {
    pub fn new(seed: u64) -> Reviews {
        Reviews {
            seed,
            cache: Cache::new(CACHED_REVIEWS),
        }
    }

    /// Takes a review further, and gives all that it has found.
    pub fn advance(&self, player: &Player, record: &Record, permit: &Permit) -> Result<Value> {
        let key = ReviewKey {
            player: player.id(),
            start: record.start.clone(),
            moves: record.moves.clone(),
        };
        let shared = self.cache.get(key, || Ok(Arc::new(Mutex::new(Review::new(record)))))?;
        let mut review = shared.lock().unwrap_or_else(PoisonError::into_inner);

        let player = without_temperature(player)?;
        let deadline = Instant::now() + TIME_PER_REQUEST;
        while !review.is_done && Instant::now() < deadline && permit.holds() {
            review.step(&player, record, self.seed, permit)?;
        }
        Ok(review.to_json())
    }
}

struct Review {
    /// The position to analyze next.
    episode: Episode,
    /// Of each position before that one.
    opinions: Vec<Opinion>,
    is_done: bool,
}

impl Review {
    fn new(record: &Record) -> Review {
        let episode = Episode::new(record.start.clone());
        Review {
            is_done: episode.ending().is_some(),
            episode,
            opinions: Vec::new(),
        }
    }

    fn step(&mut self, player: &Player, record: &Record, seed: u64, permit: &Permit) -> Result<()> {
        let analysis = analyze(player, &self.episode, SHOWN_MOVES, seed, permit)?;
        // A search that made way for newer ones is too shallow to keep.
        if !permit.holds() {
            return Ok(());
        }

        let played = record.moves.get(self.opinions.len());
        self.opinions
            .push(Opinion::new(player, &self.episode, &analysis, SHOWN_MOVES));
        if let Some(&action) = played {
            self.episode.play(action)?;
        }
        self.is_done = played.is_none() || self.episode.ending().is_some();
        Ok(())
    }

    fn to_json(&self) -> Value {
        json!({"opinions": self.opinions, "moves": [], "is_done": self.is_done})
    }
}
