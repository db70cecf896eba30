//! A game gone over from its last move to its first, so that what is found later informs the moves before.

use crate::analysis::Analyst;
use crate::player::Player;
use funjin_env::{Action, Episode};
use funjin_records::{Record, Result};
use funjin_search::{Analysis, Proof, Variation};
use rayon::prelude::*;
use std::cmp::Ordering;

/// The positions that are analyzed together, and held in memory at once.
const CHUNK_PLIES: usize = 16;
/// The analyst's moves that are weighed against the one played.
const CANDIDATES: usize = 4;
/// A candidate that looks this much better than the rest must stand an analysis of the position after it.
const MARGIN: f32 = 0.02;
/// A line that is carried back is cut at this length, unless it is proven.
const LONGEST_LINE: usize = 16;

/// How bad a move was.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[non_exhaustive]
pub enum Mark {
    /// It cost 0.05 or more.
    #[serde(rename = "?!")]
    Inaccuracy,
    /// It cost 0.10 or more.
    #[serde(rename = "?")]
    Mistake,
    /// It cost 0.15 or more, or allowed a proven loss when another move did not.
    #[serde(rename = "??")]
    Blunder,
}

impl Mark {
    fn of_cost(cost: f32) -> Option<Mark> {
        match cost {
            0.15.. => Some(Mark::Blunder),
            0.10.. => Some(Mark::Mistake),
            0.05.. => Some(Mark::Inaccuracy),
            _ => None,
        }
    }

    /// `?!`, `?` or `??`.
    pub fn symbol(self) -> &'static str {
        match self {
            Mark::Inaccuracy => "?!",
            Mark::Mistake => "?",
            Mark::Blunder => "??",
        }
    }
}

/// One move of a game, in the light of the rest.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// Its index in the record's moves.
    pub index: usize,
    /// The move.
    pub played: Action,
    /// The position before it. The lines are revised by what came later, so the first is worth `chance`.
    pub analysis: Analysis,
    /// The mover's expected score before the move, from 0 to 1.
    pub chance: f32,
    /// How much of that the move gave away.
    pub cost: f32,
    /// How bad that is.
    pub mark: Option<Mark>,
}

impl ReviewedMove {
    /// What should have been played instead of a marked move.
    pub fn better(&self) -> Option<&Variation> {
        self.mark.and(self.analysis.lines.first())
    }

    /// Whether the game turned here: the move is a mistake or a blunder.
    pub fn is_turning_point(&self) -> bool {
        self.mark >= Some(Mark::Mistake)
    }
}

/// Reviews games with one analyst.
///
/// ```
/// use funjin_arena::review::{Mark, Reviewer};
/// use funjin_arena::{Player, Record};
/// use funjin_env::{Game, Position};
///
/// let game = Game::load("chu")?;
/// let mut record = Record::new(Position::parse(&game, "k10p/r11/12/12/12/12/12/12/12/12/11P/1K10 b")?);
/// record.push(record.first_episode().parse_move("11l12l")?, None);
/// let player = Player::parse("material,depth=2", &game, 0)?;
/// let moves = Reviewer::new(&player, 1, 0)?.review(&record, |_| true)?.unwrap();
/// assert_eq!(moves[0].mark, Some(Mark::Blunder));
/// # Ok::<(), funjin_arena::Error>(())
/// ```
pub struct Reviewer {
    player: Player,
    lines: usize,
    seed: u64,
}

impl Reviewer {
    /// Each move's analysis gets up to `lines` variations. An outside engine cannot be the analyst.
    pub fn new(player: &Player, lines: usize, seed: u64) -> Result<Reviewer> {
        Analyst::new(player, lines, seed)?;
        Ok(Reviewer {
            player: player.clone(),
            lines: lines.max(1),
            seed,
        })
    }

    /// Reviews every move, and gives them in the order played. `go_on` is shown each as it is done, from the last
    /// to the first; if it says no, the result is `None`.
    pub fn review(
        &self,
        record: &Record,
        mut go_on: impl FnMut(&ReviewedMove) -> bool,
    ) -> Result<Option<Vec<ReviewedMove>>> {
        let mut episode = record.first_episode();
        let mut chunk_starts = Vec::new();
        for (index, &action) in record.moves.iter().enumerate() {
            if index % CHUNK_PLIES == 0 {
                chunk_starts.push((index, Episode::clone(&episode)));
            }
            episode.play(action)?;
        }

        let mut reviewed: Vec<ReviewedMove> = Vec::new();
        for (first, start) in chunk_starts.into_iter().rev() {
            let actions = &record.moves[first..record.moves.len().min(first + CHUNK_PLIES)];
            let episodes = episodes_before(start, actions)?;
            let wanted = self.lines.max(CANDIDATES);
            let analyses: Vec<_> = episodes
                .par_iter()
                .map(|episode| self.analyze(episode, wanted))
                .collect();
            for (offset, analysis) in analyses.into_iter().enumerate().rev() {
                let episode = &episodes[offset];
                let played = match reviewed.last() {
                    Some(next) => next.analysis.lines[0].preceded_by(actions[offset]),
                    None => self.look_after(episode, actions[offset])?,
                };
                let analysis = analysis?.expect("a move was played here");
                let judged = self.judge(first + offset, episode, played, analysis)?;
                if !go_on(&judged) {
                    return Ok(None);
                }
                reviewed.push(judged);
            }
        }
        reviewed.reverse();
        Ok(Some(reviewed))
    }

    fn analyze(&self, episode: &Episode, lines: usize) -> Result<Option<Analysis>> {
        Ok(Analyst::new(&self.player, lines, self.seed)?.analyze(episode))
    }

    /// A move's line, by an analysis of the position after it.
    fn look_after(&self, episode: &Episode, action: Action) -> Result<Variation> {
        // A ply cap is no result, so the position at the cap is analyzed like any other.
        let mut after = episode.clone();
        after.play(action)?;
        if after.ending() == Some(funjin_env::Ending::Truncated) {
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

    fn judge(&self, index: usize, episode: &Episode, later: Variation, mut analysis: Analysis) -> Result<ReviewedMove> {
        let position = episode.position();
        let played = played_line(later, &analysis);
        let mut lines = self.weigh(episode, &played, &analysis)?;
        lines.sort_by(|one, other| compare(episode, other, one));
        lines.truncate(self.lines);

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

/// The position before each of some moves.
fn episodes_before(mut episode: Episode, actions: &[Action]) -> Result<Vec<Episode>> {
    let mut episodes = Vec::new();
    for &action in actions {
        episodes.push(episode.clone());
        episode.play(action)?;
    }
    Ok(episodes)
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
