//! The regular matches against fixed opponents.

use crate::config::Config;
use crate::error::Result;
use funjin_arena::{Estimate, MatchConfig, Player, Tally, play_match};
use funjin_models::{Agent, ModelConfig};
use funjin_search::SearchConfig;
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};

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

/// Plays `untrained` at equal simulations and `material,depth=1`, from the same openings each time.
/// `None` if `stop` was set.
pub(crate) fn play(agent: &Agent, config: &Config, stop: &AtomicBool) -> Result<Option<BTreeMap<String, Standing>>> {
    let game = agent.game();
    let mut search = SearchConfig::for_matches(game);
    search.simulations = config.evaluation.simulations;
    search.mate_nodes = config.search.mate_nodes;
    let untrained = Agent::untrained(game, &ModelConfig::default(), config.seed)?;
    let untrained = Player::from_agent("untrained", untrained, search.clone())?;
    let material = Player::parse("material,depth=1", game, config.seed)?;
    let player = Player::from_agent("trained", agent.clone(), search)?;

    let mut conditions = MatchConfig::default();
    conditions.games = config.evaluation.games.next_multiple_of(2);
    conditions.seed = config.seed;
    conditions.referee.max_plies = Some(config.evaluation.max_plies);
    conditions.referee.adjudicate = true;

    let mut standings = BTreeMap::new();
    for (name, opponent) in [("untrained", untrained), ("material", material)] {
        let tally = play_match(&player, &opponent, &conditions, stop, |_| ())?;
        if stop.load(Ordering::Relaxed) {
            return Ok(None);
        }
        let standing = Standing {
            score: tally.score(),
            elo: tally.elo(),
            tally,
        };
        standings.insert(name.to_owned(), standing);
    }
    Ok(Some(standings))
}
