//! Weighing the move that was played against the analyst's own.

use super::verdict::{Mark, ReviewedMove};
use crate::analysis::Analyst;
use crate::player::Player;
use funjin_env::{Action, Ending, Episode};
use funjin_records::Result;
use funjin_search::{Analysis, Proof, Variation};
use std::cmp::Ordering;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// The analyst's moves that are weighed against the one played.
const CANDIDATES: usize = 4;
/// A candidate that looks this much better than the rest must stand an analysis of the position after it.
const MARGIN: f32 = 0.02;
/// A line that is carried back is cut at this length, unless it is proven.
const LONGEST_LINE: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Settings {
    pub lines: usize,
    pub seed: u64,
    pub time_per_search: Duration,
}

pub(super) struct Judge<'a> {
    player: &'a Player,
    settings: Settings,
    is_wanted: &'a (dyn Fn() -> bool + Sync),
    is_spoiled: AtomicBool,
}

impl<'a> Judge<'a> {
    pub fn new(player: &'a Player, settings: Settings, is_wanted: &'a (dyn Fn() -> bool + Sync)) -> Judge<'a> {
        Judge {
            player,
            settings,
            is_wanted,
            is_spoiled: AtomicBool::new(false),
        }
    }

    /// Whether a search has been abandoned, so that what was judged by it cannot be trusted.
    pub fn is_spoiled(&self) -> bool {
        self.is_spoiled.load(Relaxed)
    }

    /// The analyst's favourite moves.
    pub fn candidates(&self, episode: &Episode) -> Result<Analysis> {
        let analysis = self.analyze(episode, self.settings.lines.max(CANDIDATES))?;
        Ok(analysis.expect("a move was played here"))
    }

    fn analyze(&self, episode: &Episode, lines: usize) -> Result<Option<Analysis>> {
        let started = Instant::now();
        let go_on = || {
            let is_wanted = (self.is_wanted)();
            self.is_spoiled.fetch_or(!is_wanted, Relaxed);
            is_wanted && started.elapsed() < self.settings.time_per_search
        };
        let mut analyst = Analyst::new(self.player, lines, self.settings.seed)?;
        Ok(analyst.analyze_while(episode, go_on))
    }

    /// A move's line, by an analysis of the position after it.
    pub fn look_after(&self, episode: &Episode, action: Action) -> Result<Variation> {
        // A ply cap is no result, so the position at the cap is analyzed like any other.
        let mut after = episode.clone();
        after.play(action)?;
        if after.ending() == Some(Ending::Truncated) {
            after = Episode::new(after.position().clone());
        }
        let line = match (after.ending(), self.analyze(&after, 1)?) {
            (_, Some(analysis)) => analysis.lines[0].preceded_by(action),
            (Some(ending), None) => {
                let mut line = Variation::ending_with(action, ending, episode.side_to_move());
                line.value = line.value.filter(|_| self.player.network().is_some());
                line
            }
            (None, None) => Variation::of_move(action),
        };
        Ok(line)
    }

    /// `later` is the line of the move played, as the rest of the game shows it.
    pub fn judge(
        &self,
        index: usize,
        episode: &Episode,
        later: Variation,
        mut analysis: Analysis,
    ) -> Result<ReviewedMove> {
        let position = episode.position();
        let played = played_line(later, &analysis);
        let mut lines = self.weigh(episode, &played, &analysis)?;
        lines.sort_by(|one, other| compare(episode, other, one));
        lines.truncate(self.settings.lines);

        let chance = lines[0].chance(position);
        let cost = (chance - played.chance(position)).max(0.0);
        let mark = match loses(&played) && !loses(&lines[0]) {
            true => Some(Mark::Blunder),
            false => Mark::of_cost(cost),
        };
        analysis.lines = lines;
        analysis.policy.clear();
        Ok(ReviewedMove {
            index,
            played: played.moves[0],
            analysis,
            chance,
            cost,
            mark,
        })
    }

    /// The played move and its rivals. Hindsight would make any rival look good, so one that does gets a look of
    /// its own.
    fn weigh(&self, episode: &Episode, played: &Variation, analysis: &Analysis) -> Result<Vec<Variation>> {
        let position = episode.position();
        let mut lines = vec![played.clone()];
        let mut surest = played.clone();
        for rival in analysis.lines.iter().filter(|line| line.moves[0] != played.moves[0]) {
            let stands_out = loses(&surest) || rival.chance(position) > surest.chance(position) + MARGIN;
            let mut line = rival.clone();
            if stands_out && line.proof.is_none() {
                line = self.look_after(episode, rival.moves[0])?;
                line.visits = rival.visits;
            }
            if stands_out && compare(episode, &line, &surest).is_gt() {
                surest = line.clone();
            }
            lines.push(line);
        }

        // The position is lost by force only if every move is.
        let is_known_lost = loses(&analysis.lines[0]);
        for &action in episode.legal_actions() {
            if is_known_lost || !lines.iter().all(loses) {
                break;
            }
            if lines.iter().all(|line| line.moves[0] != action) {
                lines.push(self.look_after(episode, action)?);
            }
        }
        Ok(lines)
    }
}

/// What came later, unless the analysis of this position proves more.
fn played_line(mut later: Variation, analysis: &Analysis) -> Variation {
    if let Some(own) = analysis.lines.iter().find(|line| line.moves[0] == later.moves[0]) {
        if own.proof.is_some() && later.proof.is_none() {
            return own.clone();
        }
        later.visits = own.visits;
    }
    if later.proof.is_none() {
        later.moves.truncate(LONGEST_LINE);
    }
    later
}

fn loses(line: &Variation) -> bool {
    matches!(line.proof, Some(Proof::Loss(_)))
}

/// Orders lines from worst to best: a quick win is best of all, and a quick loss worst.
fn compare(episode: &Episode, one: &Variation, other: &Variation) -> Ordering {
    let merit = |line: &Variation| line.plies_to_mate().map_or(0.0, |plies| 1.0 / plies as f32);
    let chance = |line: &Variation| line.chance(episode.position());
    merit(one)
        .total_cmp(&merit(other))
        .then(chance(one).total_cmp(&chance(other)))
}
