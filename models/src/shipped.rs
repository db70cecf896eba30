//! The agents that come with funjin. `docs/strength.md` says how each was made.

use crate::agent::Agent;
use crate::transfer::counterparts;
use funjin_env::Game;
use funjin_support::{Error, Result};

const AGENTS: [(&str, &[u8]); 5] = [
    ("chu", include_bytes!("../agents/chu.safetensors")),
    ("dai", include_bytes!("../agents/dai.safetensors")),
    ("tenjiku", include_bytes!("../agents/tenjiku.safetensors")),
    ("daidai", include_bytes!("../agents/daidai.safetensors")),
    ("tai", include_bytes!("../agents/tai.safetensors")),
];

impl Agent {
    /// The agent shipped for `chu`, `dai`, `tenjiku`, `daidai` or `tai`, as it was trained. It is an error for
    /// any other game.
    pub fn pretrained(game: &Game) -> Result<Agent> {
        if let Some((_, bytes)) = AGENTS.iter().find(|(name, _)| *name == game.name()) {
            let agent = Agent::from_bytes(bytes)?;
            if agent.game().same_encoding(game) {
                return Ok(agent);
            }
        }
        Err(Error::NotShipped {
            game: game.to_string(),
            name: game.name().to_owned(),
            rules: game.rules_in_force().to_vec(),
            is_built_in: game.is_built_in(),
        })
    }

    /// The shipped agent to start learning `game` from: the one whose board is nearest in size, among
    /// those that know at least half of its pieces.
    pub fn nearest_pretrained(game: &Game) -> Result<Agent> {
        let nearest = AGENTS
            .iter()
            .filter_map(|(name, bytes)| Some((Game::load(name).ok()?, bytes)))
            .filter(|(known, _)| knows_half_the_pieces(known, game))
            .min_by_key(|(known, _)| known.squares().abs_diff(game.squares()));
        match nearest {
            Some((_, bytes)) => Agent::from_bytes(bytes),
            None => Err(Error::NoRelatedAgent {
                game: game.name().to_owned(),
            }),
        }
    }
}

fn knows_half_the_pieces(known: &Game, game: &Game) -> bool {
    let matched = counterparts(known, game).iter().flatten().count();
    2 * matched >= game.kinds().len()
}
