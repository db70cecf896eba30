//! Reviewing a whole game, a part with each request, so that the page can show it as it comes.

use crate::cache::Cache;
use crate::describe::{SHOWN_MOVES, rounded};
use crate::error::Result;
use crate::opinion::{Opinion, without_temperature};
use crate::searches::{MAX_SEARCH_TIME, Permit};
use funjin_arena::review::{Review, Reviewer};
use funjin_arena::{Player, Record};
use funjin_env::{Action, Position, Timeline};
use serde_json::{Value, json};
use std::collections::BTreeMap;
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
        let begin = || {
            let reviewer = Reviewer::new(&without_temperature(player)?, SHOWN_MOVES, self.seed)?;
            Ok(Arc::new(Mutex::new(reviewer.hurried(MAX_SEARCH_TIME).begin(record)?)))
        };
        let shared = self.cache.get(key, begin)?;
        let mut review = shared.lock().unwrap_or_else(PoisonError::into_inner);

        let deadline = Instant::now() + TIME_PER_REQUEST;
        while !review.is_done() && Instant::now() < deadline && permit.holds() {
            review.advance(&|| permit.holds())?;
        }
        Ok(describe(player, record, &review))
    }
}

fn describe(player: &Player, record: &Record, review: &Review) -> Value {
    let first = record.moves.len() - review.moves().len();
    let mut timeline = Timeline::new(record.start.clone());
    for &action in &record.moves[..first] {
        timeline.push(action);
    }

    let mut opinions = BTreeMap::new();
    let mut moves = vec![Value::Null; first];
    for reviewed in review.moves() {
        let position = timeline.position();
        opinions.insert(reviewed.index, Opinion::of_review(player, position, reviewed));
        moves.push(json!({
            "chance": rounded(reviewed.chance),
            "cost": rounded(reviewed.cost),
            "mark": reviewed.mark,
            "better": reviewed.better().map(|line| position.move_text(line.moves[0])),
        }));
        timeline.push(reviewed.played);
    }
    json!({"opinions": opinions, "moves": moves, "remaining": first})
}
