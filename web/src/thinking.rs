//! Searching on behalf of the page, within bounds.

use crate::describe::{chance, rounded};
use crate::{Error, Result};
use funjin_arena::{Analyst, Player, Record, Variation};
use funjin_env::Episode;
use serde_json::{Value, json};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const MOST_TIME: Duration = Duration::from_secs(5);
/// With more searches than this the oldest settle for what they have. Mostly nobody is waiting for those.
const MOST_AT_ONCE: usize = 3;
const MOST_GRAPH_POINTS: usize = 400;

pub(crate) struct Thinker {
    seed: u64,
    issued: AtomicU64,
    /// The numbers of the permits in use, oldest first.
    running: Mutex<Vec<u64>>,
}

/// Leave to search.
struct Permit<'a> {
    thinker: &'a Thinker,
    number: u64,
    expires: Instant,
}

impl Permit<'_> {
    fn holds(&self) -> bool {
        let is_recent = self
            .thinker
            .running()
            .iter()
            .rev()
            .take(MOST_AT_ONCE)
            .any(|&number| number == self.number);
        is_recent && Instant::now() < self.expires
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        self.thinker.running().retain(|&number| number != self.number);
    }
}

impl Thinker {
    pub fn new(seed: u64) -> Thinker {
        Thinker {
            seed,
            issued: AtomicU64::new(0),
            running: Mutex::new(Vec::new()),
        }
    }

    fn running(&self) -> MutexGuard<'_, Vec<u64>> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn permit(&self) -> Permit<'_> {
        let number = self.issued.fetch_add(1, Ordering::Relaxed);
        self.running().push(number);
        Permit {
            thinker: self,
            number,
            expires: Instant::now() + MOST_TIME,
        }
    }

    /// With one line, the move that the player makes after a record's last; with more, its best moves.
    pub fn opinion(&self, player: &Player, record: &Record, lines: usize) -> Result<Value> {
        let (episode, permit) = (record.replay()?, self.permit());
        let seed = self.seed ^ episode.position().key().wrapping_add(episode.plies().into());
        let player = &if lines > 1 {
            without_temperature(player)?
        } else {
            player.clone()
        };
        let analysis = Analyst::new(player, lines, seed)?.analyze_while(&episode, || permit.holds());
        let analysis =
            analysis.ok_or_else(|| Error::Input("the game is over, so there is no move to choose".into()))?;
        let entry = |line: &Variation| {
            json!({
                "move": episode.position().move_text(line.moves[0]),
                "share": line.value.map(|_| rounded(line.visits as f32 / analysis.nodes.max(1) as f32)),
                "lead": (player.name() == "material").then_some(line.lead),
                "mate": line.plies_to_mate(),
            })
        };
        let moves: Value = analysis.lines.iter().map(entry).collect();
        Ok(json!({"chance": chance_after(&analysis.lines[0], &episode), "moves": moves}))
    }

    /// A network's view of Black's chances at evenly spaced plies, as far as the time allows.
    pub fn chances(&self, player: &Player, record: &Record) -> Result<Value> {
        if player.network().is_none() {
            return Err(Error::Input(format!(
                "`{}` is no network, so it gives no chances",
                player.name()
            )));
        }
        // An even stride keeps the same side to move, so that the graph does not zigzag.
        let stride = Some(record.moves.len().div_ceil(MOST_GRAPH_POINTS)).filter(|&stride| stride > 1);
        let stride = stride.map_or(1, |stride| stride.next_multiple_of(2));
        let slice = MOST_TIME / (record.moves.len() / stride + 1) as u32;
        let (mut analyst, permit) = (
            Analyst::new(&without_temperature(player)?, 1, self.seed)?,
            self.permit(),
        );
        let (mut episode, mut points) = (record.first_episode(), Vec::new());
        for ply in (0..=record.moves.len()).take_while(|_| permit.holds()) {
            if ply.is_multiple_of(stride) || ply == record.moves.len() {
                let started = Instant::now();
                let analysis = analyst.analyze_while(&episode, || started.elapsed() < slice);
                points.extend(analysis.map(|found| json!([ply, chance_after(&found.lines[0], &episode)])));
            }
            record.moves.get(ply).map(|&action| episode.play(action)).transpose()?;
        }
        Ok(points.into())
    }
}

/// A network varies its play, but its advice should put the best move first.
fn without_temperature(player: &Player) -> Result<Player> {
    let Some((agent, search)) = player.network() else {
        return Ok(player.clone());
    };
    let mut search = search.clone();
    search.temperature = 0.0;
    Ok(Player::from_agent(player.name(), agent.clone(), search)?)
}

fn chance_after(line: &Variation, episode: &Episode) -> Option<f64> {
    line.value.map(|value| chance(value.score, episode.side_to_move()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_newest_searches_go_on_and_none_for_ever() {
        let thinker = Thinker::new(0);
        let expires = Instant::now() + Duration::from_secs(3600);
        let mut permits: Vec<Permit> = (0..=MOST_AT_ONCE).map(|_| thinker.permit()).collect();
        permits.iter_mut().for_each(|permit| permit.expires = expires);
        assert_eq!(
            permits.iter().map(Permit::holds).collect::<Vec<_>>(),
            [false, true, true, true]
        );
        permits.pop();
        assert!(permits[0].holds());
        permits[0].expires = Instant::now();
        assert!(!permits[0].holds());
    }
}
