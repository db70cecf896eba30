//! The matches of one evaluation.

use super::ladder::Ladder;
use super::opponents::{Opponents, PREVIOUS};
use crate::config::Config;
use crate::error::Result;
use funjin_arena::{Estimate, MatchConfig, Player, Tally, play_match};
use funjin_models::Agent;
use funjin_search::SearchConfig;
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};

const MOST_GAMES: u64 = 100_000;

/// How the network fared against one opponent.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// Its wins, draws and losses.
    #[serde(flatten)]
    pub tally: Tally,
    /// Its share of the points, with a 95% interval.
    pub score: Estimate,
    /// Its Elo over the opponent, with a 95% interval.
    pub elo: Option<Estimate>,
}

/// By opponent.
pub(crate) type Standings = BTreeMap<String, Standing>;

/// Plays each opponent, from the same openings each time. `None` if `stop` was set.
pub(crate) fn play(
    agent: &Agent,
    opponents: &Opponents,
    ladder: &Ladder,
    config: &Config,
    stop: &AtomicBool,
) -> Result<Option<Standings>> {
    let evaluation = &config.evaluation;
    let mut search = SearchConfig::for_matches(agent.game());
    search.simulations = evaluation.simulations;
    search.mate_nodes = config.search.mate_nodes;
    let player = Player::from_agent("trained", agent.clone(), search.clone())?.on(agent.device())?;

    let mut conditions = MatchConfig::default();
    conditions.seed = config.seed;
    conditions.referee.max_plies = Some(evaluation.max_plies);
    conditions.referee.adjudicate = true;

    let mut standings = Standings::new();
    for opponent in &opponents.0 {
        let (rival, games) = match (&opponent.player, ladder.previous()) {
            (Some(fixed), _) => (fixed.clone(), evaluation.games),
            (None, Some(checkpoint)) => {
                let previous = Agent::from_bytes(checkpoint)?;
                let generations = agent.generation().saturating_sub(previous.generation());
                // So the matches keep their share of the run's time, however long the interval was.
                let games = u64::from(evaluation.games) * u64::from(generations) / u64::from(evaluation.every.max(1));
                let games = games.clamp(2, MOST_GAMES) as u32;
                (Player::from_agent(PREVIOUS, previous, search.clone())?, games)
            }
            (None, None) => continue,
        };
        let rival = rival.on(agent.device())?;
        conditions.games = games.min(opponent.most_games).next_multiple_of(2);

        let tally = play_match(&player, &rival, &conditions, stop, |_| ())?;
        if stop.load(Ordering::Relaxed) {
            return Ok(None);
        }
        let standing = Standing {
            score: tally.score(),
            elo: tally.elo(),
            tally,
        };
        standings.insert(opponent.name().to_owned(), standing);
    }
    Ok(Some(standings))
}
