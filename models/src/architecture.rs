//! All that defines a network but its weights.

use crate::config::ModelConfig;
use crate::inputs::InputVersions;
use funjin_env::Game;

#[derive(Clone)]
pub(crate) struct Architecture {
    /// The game that it is trained on.
    pub game: Game,
    pub config: ModelConfig,
    pub inputs: InputVersions,
}

impl Architecture {
    /// That of a new network, which gets the newest inputs.
    pub fn new(game: &Game, config: &ModelConfig) -> Architecture {
        Architecture {
            game: game.clone(),
            config: config.clone(),
            inputs: InputVersions::NEWEST,
        }
    }
}
