//! What a player makes of one position.

use crate::describe::{black_chance, rounded};
use crate::error::{Error, Result};
use crate::searches::{MAX_SEARCH_TIME, Permit};
use funjin_arena::review::ReviewedMove;
use funjin_arena::{Analysis, Analyst, Player, Variation};
use funjin_env::{Episode, Position};
use serde::Serialize;
use std::time::Instant;

/// A player's preferred moves, best first.
#[derive(Clone, Serialize)]
pub(crate) struct Opinion {
    /// Black's expected score, if the player has a view of it or a proof.
    chance: Option<f64>,
    moves: Vec<Preference>,
}

#[derive(Clone, Serialize)]
struct Preference {
    #[serde(rename = "move")]
    text: String,
    /// A network's share of the visits to all moves.
    share: Option<f64>,
    /// In a review by a network, the mover's expected score after it.
    chance: Option<f64>,
    /// `material`'s lead.
    lead: Option<i32>,
    /// The plies to a proven win, or negated to a proven loss.
    mate: Option<i32>,
}

impl Opinion {
    /// The first `count` lines of an analysis by [`analyze`].
    fn new(player: &Player, position: &Position, analysis: &Analysis, count: usize) -> Opinion {
        // Visits kept from an earlier search count too, so the search's own nodes are no measure.
        let all_visits: u32 = analysis.lines.iter().map(|line| line.visits).sum();
        let mut moves = Vec::new();
        for line in analysis.lines.iter().take(count) {
            let mut preference = Preference::of(player, position, line);
            preference.share = line
                .value
                .map(|_| rounded(line.visits as f32 / all_visits.max(1) as f32));
            moves.push(preference);
        }
        let score = expected_score(&analysis.lines[0]);
        let chance = score.map(|score| black_chance(score, position.side_to_move()));
        Opinion { chance, moves }
    }

    /// A review ranks moves by what came of them, which their visits would contradict.
    pub fn of_review(player: &Player, position: &Position, reviewed: &ReviewedMove) -> Opinion {
        let mut moves = Vec::new();
        for line in &reviewed.analysis.lines {
            let mut preference = Preference::of(player, position, line);
            preference.chance = line.value.map(|_| rounded(line.chance(position)));
            moves.push(preference);
        }
        let chance = Some(black_chance(2.0 * reviewed.chance - 1.0, position.side_to_move()));
        Opinion { chance, moves }
    }
}

impl Preference {
    fn of(player: &Player, position: &Position, line: &Variation) -> Preference {
        Preference {
            text: position.move_text(line.moves[0]),
            share: None,
            chance: None,
            lead: (player.name() == "material").then_some(line.lead),
            mate: line.plies_to_mate(),
        }
    }
}

/// The mover's, from -1 to 1.
fn expected_score(line: &Variation) -> Option<f32> {
    match line.plies_to_mate() {
        Some(plies) => Some(plies.signum() as f32),
        None => line.value.map(|value| value.score),
    }
}

/// The move that a player makes. It varies with the position, as in a game.
pub(crate) fn choose(player: &Player, episode: &Episode, seed: u64, permit: &Permit) -> Result<Opinion> {
    let seed = seed ^ episode.position().key().wrapping_add(episode.plies().into());
    let analysis = analyze(player, episode, 1, seed, permit)?;
    Ok(Opinion::new(player, episode.position(), &analysis, 1))
}

/// A player's best moves.
pub(crate) fn advise(player: &Player, episode: &Episode, count: usize, seed: u64, permit: &Permit) -> Result<Opinion> {
    let analysis = analyze(&without_temperature(player)?, episode, count, seed, permit)?;
    Ok(Opinion::new(player, episode.position(), &analysis, count))
}

/// At least the best `count` lines. A network gives all that it has, which costs it no more.
fn analyze(player: &Player, episode: &Episode, count: usize, seed: u64, permit: &Permit) -> Result<Analysis> {
    let lines = match player.network() {
        Some(_) => episode.legal_actions().len(),
        None => count,
    };
    let deadline = Instant::now() + MAX_SEARCH_TIME;
    let mut analyst = Analyst::new(player, lines, seed)?;
    let analysis = analyst.analyze_while(episode, || permit.holds() && Instant::now() < deadline);
    analysis.ok_or_else(|| Error::Input("the game is over, so there is no move to choose".into()))
}

/// A network varies its play, but its advice should put the best move first.
pub(crate) fn without_temperature(player: &Player) -> Result<Player> {
    let Some((agent, search)) = player.network() else {
        return Ok(player.clone());
    };
    let mut search = search.clone();
    search.temperature = 0.0;
    Ok(Player::from_agent(player.name(), agent.clone(), search)?)
}
