//! Walking back through a game.

use super::judge::{Judge, Settings};
use super::verdict::ReviewedMove;
use crate::analysis::Analyst;
use crate::player::Player;
use funjin_env::{Action, Episode};
use funjin_records::{Record, Result};
use rayon::prelude::*;
use std::collections::VecDeque;
use std::time::Duration;

const CHUNK_PLIES: usize = 16;

/// Reviews games with one analyst.
///
/// ```
/// use funjin_arena::review::{Mark, Reviewer};
/// use funjin_arena::{Player, Record};
/// use funjin_env::{Game, Position};
///
/// let game = Game::load("chu")?;
/// let mut record = Record::new(Position::parse(&game, "k10g/r11/12/12/12/12/12/12/12/12/12/1K7GGR b")?);
/// record.push(record.first_episode().parse_move("11l12l")?, None);
/// let player = Player::parse("material,depth=2", &game, 0)?;
/// let moves = Reviewer::new(&player, 1, 0)?.review(&record)?;
/// assert_eq!(moves[0].mark, Some(Mark::Blunder));
/// # Ok::<(), funjin_arena::Error>(())
/// ```
#[derive(Clone)]
pub struct Reviewer {
    player: Player,
    settings: Settings,
}

impl Reviewer {
    /// Each move's analysis gets up to `lines` variations. An outside engine cannot be the analyst.
    pub fn new(player: &Player, lines: usize, seed: u64) -> Result<Reviewer> {
        Analyst::new(player, lines, seed)?;
        Ok(Reviewer {
            player: player.clone(),
            settings: Settings {
                lines: lines.max(1),
                seed,
                time_per_search: Duration::MAX,
            },
        })
    }

    /// The same reviewer, which cuts any one search short after this long.
    pub fn hurried(mut self, time_per_search: Duration) -> Reviewer {
        self.settings.time_per_search = time_per_search;
        self
    }

    /// Reviews every move, and gives them in the order played.
    pub fn review(&self, record: &Record) -> Result<Vec<ReviewedMove>> {
        let mut review = self.begin(record)?;
        while !review.is_done() {
            review.advance(&|| true)?;
        }
        Ok(review.reviewed.into())
    }

    /// A review that has yet to look at any move.
    pub fn begin(&self, record: &Record) -> Result<Review> {
        let mut episode = record.first_episode();
        let mut chunk_starts = Vec::new();
        for (index, &action) in record.moves.iter().enumerate() {
            if index % CHUNK_PLIES == 0 {
                chunk_starts.push(episode.clone());
            }
            episode.play(action)?;
        }
        Ok(Review {
            reviewer: self.clone(),
            moves: record.moves.clone(),
            chunk_starts,
            reviewed: VecDeque::new(),
        })
    }
}

/// A review in progress.
pub struct Review {
    reviewer: Reviewer,
    moves: Vec<Action>,
    /// The position at every [`CHUNK_PLIES`]th ply, from which the others are played out again.
    chunk_starts: Vec<Episode>,
    reviewed: VecDeque<ReviewedMove>,
}

impl Review {
    /// The moves reviewed so far, which are the game's last, in the order played.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = &ReviewedMove> {
        self.reviewed.iter()
    }

    /// Whether it has come back to the first move.
    pub fn is_done(&self) -> bool {
        self.reviewed.len() == self.moves.len()
    }

    /// Reviews a few more moves, on the current rayon pool. If `is_wanted` says no, it soon returns, and keeps
    /// nothing of a search that was cut short.
    pub fn advance(&mut self, is_wanted: &(dyn Fn() -> bool + Sync)) -> Result<()> {
        let judge = Judge::new(&self.reviewer.player, self.reviewer.settings, is_wanted);
        let end = self.moves.len() - self.reviewed.len();
        let first = end.saturating_sub(rayon::current_num_threads());
        let episodes: Vec<Episode> = (first..end)
            .map(|index| self.episode_at(index))
            .collect::<Result<_>>()?;
        let analyses: Vec<_> = episodes.par_iter().map(|episode| judge.candidates(episode)).collect();

        for (offset, analysis) in analyses.into_iter().enumerate().rev() {
            let episode = &episodes[offset];
            let action = self.moves[first + offset];
            let played = match self.reviewed.front() {
                Some(next) => next.analysis.lines[0].preceded_by(action),
                None => judge.look_after(episode, action)?,
            };
            let judged = judge.judge(first + offset, episode, played, analysis?)?;
            if judge.is_spoiled() {
                break;
            }
            self.reviewed.push_front(judged);
        }
        Ok(())
    }

    fn episode_at(&self, index: usize) -> Result<Episode> {
        let mut episode = self.chunk_starts[index / CHUNK_PLIES].clone();
        for &action in &self.moves[index - index % CHUNK_PLIES..index] {
            episode.play(action)?;
        }
        Ok(episode)
    }
}
