//! The agents that come with funjin. `docs/strength.md` says how each was made.

use crate::agent::Agent;
use crate::transfer::counterparts;
use funjin_env::Game;
use funjin_search::Calibration;
use funjin_support::{Error, Result};

struct Shipped {
    game: &'static str,
    checkpoint: &'static [u8],
    /// Their files are of version 1, which holds none.
    calibration: Calibration,
}

macro_rules! shipped {
    ($game:literal, $calibration:expr) => {
        Shipped {
            game: $game,
            checkpoint: include_bytes!(concat!("../agents/", $game, ".safetensors")),
            calibration: $calibration,
        }
    };
}

const AGENTS: [Shipped; 5] = [
    shipped!("chu", Calibration::new([7.15, 1.15, 0.08, 0.03])),
    shipped!("dai", Calibration::new([9.87, 0.97, 0.12, 0.0])),
    shipped!("tenjiku", Calibration::new([4.2, 1.65, 0.0, 0.0])),
    shipped!("daidai", Calibration::new([5.99, 1.15, 0.12, 0.0])),
    // Too few of its games end for a curve of its own.
    shipped!("tai", Calibration::TYPICAL),
];

impl Shipped {
    fn load(&self) -> Result<Agent> {
        Ok(Agent::from_bytes(self.checkpoint)?.with_calibration(self.calibration))
    }
}

impl Agent {
    /// The agent shipped for `chu`, `dai`, `tenjiku`, `daidai` or `tai`, as it was trained. It is an error for
    /// any other game.
    pub fn pretrained(game: &Game) -> Result<Agent> {
        if let Some(shipped) = AGENTS.iter().find(|shipped| shipped.game == game.name()) {
            let agent = shipped.load()?;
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
            .filter_map(|shipped| Some((Game::load(shipped.game).ok()?, shipped)))
            .filter(|(known, _)| knows_half_the_pieces(known, game))
            .min_by_key(|(known, _)| known.squares().abs_diff(game.squares()));
        match nearest {
            Some((_, shipped)) => shipped.load(),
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
