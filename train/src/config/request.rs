//! A run as a front end asks for it.

use super::settings::Config;
use super::setup::{Setup, Target};
use super::sources::Overrides;
use crate::error::Result;
use funjin_env::Game;
use funjin_models::Agent;
use std::path::PathBuf;

/// The network that a new run begins from.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Init {
    /// A checkpoint, a run folder, or `pretrained` for the shipped agent that is nearest to the game.
    Named(PathBuf),
    /// One in memory.
    Agent(Agent),
}

impl Init {
    fn load(&self, game: &Game) -> Result<Agent> {
        Ok(match self {
            Init::Named(path) if path.as_os_str() == "pretrained" => Agent::nearest_pretrained(game)?,
            Init::Named(path) => Agent::load(path)?,
            Init::Agent(agent) => agent.clone(),
        })
    }
}

/// What `funjin train` and Python's `Run` are given.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Request {
    /// The game, or a config.
    pub target: Target,
    /// The run folder, if not the usual one.
    pub folder: Option<PathBuf>,
    /// The settings that are laid over all others.
    pub overrides: Overrides,
    /// What to begin from, if not random weights.
    pub init: Option<Init>,
}

impl Request {
    /// For a run in the usual folder, with nothing changed.
    pub fn new(target: Target) -> Request {
        Request {
            target,
            folder: None,
            overrides: Overrides::default(),
            init: None,
        }
    }

    /// What [`Run::open`](crate::Run::open) takes. A run that has begun needs no network to begin from, and a new one
    /// takes that network's shape unless its settings give another.
    pub fn resolve(&self) -> Result<(Setup, Option<Agent>)> {
        let folder = self.folder.as_deref();
        let setup = Setup::of_target(&self.target, folder, &self.overrides)?;
        let Some(init) = self.init.as_ref().filter(|_| !setup.has_begun()) else {
            return Ok((setup, None));
        };

        let agent = init.load(&setup.game)?;
        let overrides = Overrides {
            model: Some(agent.config().clone()),
            ..self.overrides.clone()
        };
        let mut setup = Setup::of_target(&self.target, folder, &overrides)?;
        if let Init::Named(path) = init {
            setup.init_name = Some(path.to_string_lossy().into_owned());
        }
        Ok((setup, Some(agent)))
    }

    /// The game and the settings, whatever runs there are.
    pub fn preset(&self) -> Result<(Game, Config)> {
        Setup::preset_of(&self.target, &self.overrides)
    }
}
