//! The agents that come with funjin. `docs/strength.md` says how each was made.

use crate::agent::Agent;
use crate::transfer::counterparts;
use funjin_env::Game;
use funjin_search::Calibration;
use funjin_support::{Error, Result};

struct Shipped {
    game: &'static str,
    /// Its number of squares, which rules most games out without building its own.
    squares: usize,
    checkpoint: &'static [u8],
    /// For a file that holds none.
    calibration: Option<Calibration>,
}

macro_rules! shipped {
    ($game:literal, $side:literal, $calibration:expr $(, $folder:literal)?) => {
        Shipped {
            game: $game,
            squares: $side * $side,
            checkpoint: include_bytes!(concat!("../agents/", $($folder,)? $game, ".safetensors")),
            calibration: $calibration,
        }
    };
}

/// Where two would serve a game file alike, the earlier is taken.
const AGENTS: [Shipped; 10] = [
    shipped!("chu", 12, None),
    shipped!("dai", 15, None),
    shipped!("tenjiku", 16, None),
    shipped!("daidai", 17, None),
    shipped!("tai", 25, None),
    shipped!("maka", 19, None),
    shipped!("taikyoku", 36, None),
    shipped!("tenjiku-standard", 16, None),
    shipped!("daidai-standard", 17, None),
    shipped!("tai-standard", 25, None),
];

/// Those of 0.1.0 that have been replaced.
const REPLACED: [Shipped; 5] = [
    shipped!("chu", 12, Some(Calibration::new([7.15, 1.15, 0.08, 0.03])), "0.1/"),
    shipped!("dai", 15, Some(Calibration::new([9.87, 0.97, 0.12, 0.0])), "0.1/"),
    shipped!("tenjiku", 16, Some(Calibration::new([4.2, 1.65, 0.0, 0.0])), "0.1/"),
    shipped!("daidai", 17, Some(Calibration::new([5.99, 1.15, 0.12, 0.0])), "0.1/"),
    // Too few of its games end for a curve of its own.
    shipped!("tai", 25, Some(Calibration::TYPICAL), "0.1/"),
];

impl Shipped {
    fn load(&self) -> Result<Agent> {
        let agent = Agent::from_bytes(self.checkpoint)?;
        Ok(match self.calibration {
            Some(calibration) => agent.with_calibration(calibration),
            None => agent,
        })
    }

    /// A game file may be a built-in game under another name, or with another start.
    fn can_play(&self, game: &Game) -> bool {
        let may_be_own = self.squares == game.squares() && (self.game == game.name() || !game.is_built_in());
        may_be_own && Game::load(self.game).is_ok_and(|own| own.same_encoding(game))
    }
}

impl Agent {
    /// The agent shipped for a built-in game, as it was trained; for a game file, the one that has its planes and
    /// actions. It is an error if there is none.
    pub fn pretrained(game: &Game) -> Result<Agent> {
        match AGENTS.iter().find(|shipped| shipped.can_play(game)) {
            Some(shipped) => shipped.load(),
            None => Err(Error::NotShipped {
                game: game.to_string(),
                name: game.name().to_owned(),
                rules: game.rules_in_force().to_vec(),
                is_built_in: game.is_built_in(),
            }),
        }
    }

    /// What [`pretrained`](Agent::pretrained) was in 0.1.0, so that a match that was begun with it can be finished.
    pub fn first_pretrained(game: &Game) -> Result<Agent> {
        match REPLACED.iter().find(|shipped| shipped.can_play(game)) {
            Some(shipped) => shipped.load(),
            None => Agent::pretrained(game),
        }
    }

    /// The shipped agent to start learning `game` from: its own, or else the one whose board is nearest in size,
    /// among those that know at least half of its pieces.
    pub fn nearest_pretrained(game: &Game) -> Result<Agent> {
        let mut by_distance: Vec<&Shipped> = AGENTS.iter().collect();
        by_distance.sort_by_cached_key(|shipped| (!shipped.can_play(game), shipped.squares.abs_diff(game.squares())));
        let is_related =
            |shipped: &&Shipped| Game::load(shipped.game).is_ok_and(|known| knows_half_the_pieces(&known, game));
        match by_distance.into_iter().find(is_related) {
            Some(shipped) => shipped.load(),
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
