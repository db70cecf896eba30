//! What a player makes of one position.

use crate::describe::{black_chance, rounded};
use crate::error::{Error, Result};
use crate::searches::{MAX_SEARCH_TIME, Permit};
use funjin_arena::{Analysis, Analyst, Player, Variation};
use funjin_env::Episode;
use serde::Serialize;
use std::time::Instant;

/// A player's preferred moves, best first.
#[derive(Clone, Serialize)]
pub(crate) struct Opinion {
    /// Black's expected score, if the player has a view of it or a proof.
    pub chance: Option<f64>,
    moves: Vec<Preference>,
}

#[derive(Clone, Serialize)]
struct Preference {
    #[serde(rename = "move")]
    text: String,
    /// A network's share of the visits to all moves.
    share: Option<f64>,
    /// `material`'s lead.
    lead: Option<i32>,
    /// The plies to a proven win, or negated to a proven loss.
    mate: Option<i32>,
}

impl Opinion {
    /// The first `count` lines of an analysis by [`analyze`].
    pub fn new(player: &Player, episode: &Episode, analysis: &Analysis, count: usize) -> Opinion {
        // Visits kept from an earlier search count too, so the search's own nodes are no measure.
        let all_visits: u32 = analysis.lines.iter().map(|line| line.visits).sum();
        let mut moves = Vec::new();
        for line in analysis.lines.iter().take(count) {
            let share = line.visits as f32 / all_visits.max(1) as f32;
            moves.push(Preference {
                text: episode.position().move_text(line.moves[0]),
                share: player.network().map(|_| rounded(share)),
                lead: (player.name() == "material").then_some(line.lead),
                mate: line.plies_to_mate(),
            });
        }
        let score = expected_score(&analysis.lines[0]);
        let chance = score.map(|score| black_chance(score, episode.side_to_move()));
        Opinion { chance, moves }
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
    Ok(Opinion::new(player, episode, &analysis, 1))
}

/// A player's best moves.
pub(crate) fn advise(player: &Player, episode: &Episode, count: usize, seed: u64, permit: &Permit) -> Result<Opinion> {
    let analysis = analyze(&without_temperature(player)?, episode, count, seed, permit)?;
    Ok(Opinion::new(player, episode, &analysis, count))
}

/// At least the best `count` lines. A network gives all that it has, which costs it no more.
pub(crate) fn analyze(
    player: &Player,
    episode: &Episode,
    count: usize,
    seed: u64,
    permit: &Permit,
) -> Result<Analysis> {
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
