//! The agents that come with funjin. `docs/strength.md` says how each was made.

use crate::{Agent, Error, Result};
use funjin_env::Game;

const AGENTS: [(&str, &[u8]); 5] = [
    ("chu", include_bytes!("../agents/chu.safetensors")),
    ("dai", include_bytes!("../agents/dai.safetensors")),
    ("tenjiku", include_bytes!("../agents/tenjiku.safetensors")),
    ("daidai", include_bytes!("../agents/daidai.safetensors")),
    ("tai", include_bytes!("../agents/tai.safetensors")),
];

fn load(name: &str) -> Option<Result<Agent>> {
    AGENTS
        .iter()
        .find(|agent| agent.0 == name)
        .map(|agent| Agent::from_bytes(agent.1))
}

fn none_for(game: &Game) -> Error {
    Error::NotShipped {
        game: game.to_string(),
        name: game.name().to_owned(),
        rules: game.rules_in_force().to_vec(),
        is_built_in: game.is_built_in(),
    }
}

impl Agent {
    /// The agent shipped for `chu`, `dai`, `tenjiku`, `daidai` or `tai`, as it was trained. For any
    /// other game the error says how to train one.
    ///
    /// ```
    /// let agent = funjin_models::Agent::pretrained(&funjin_env::Game::load("tai")?)?;
    /// assert!(agent.generation() > 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn pretrained(game: &Game) -> Result<Agent> {
        let agent = load(game.name()).transpose()?;
        agent
            .filter(|agent| agent.game().same_encoding(game))
            .ok_or_else(|| none_for(game))
    }

    /// The shipped agent to start learning `game` from: the one whose board is nearest in size, among
    /// those that know at least half of its pieces.
    pub fn nearest_pretrained(game: &Game) -> Result<Agent> {
        let mut games = AGENTS
            .iter()
            .filter_map(|agent| Game::load(agent.0).ok())
            .collect::<Vec<_>>();
        games.sort_by_key(|known| known.squares().abs_diff(game.squares()));
        let is_related = |known: &Game| {
            2 * crate::transfer::counterparts(known, game).iter().flatten().count() >= game.kinds().len()
        };
        games
            .into_iter()
            .find(is_related)
            .and_then(|known| load(known.name()))
            .unwrap_or_else(|| {
                Err(Error::NoRelatedAgent {
                    game: game.name().to_owned(),
                })
            })
    }
}
