//! A network that plays.

use crate::checkpoint::{self, Contents};
use crate::sparse::evaluator::{Frozen, SparseEvaluator};
use crate::sparse::net::{SparseNet, Traits, initial_weights};
use crate::weights::Weights;
use crate::{Error, ModelConfig, Result, files};
use burn::tensor::Device;
use funjin_env::Game;
use std::path::Path;
use std::sync::Arc;

/// A frozen network, with the game that it plays. Cloning is cheap.
#[derive(Clone)]
pub struct Agent {
    game: Game,
    /// What a checkpoint holds, the game that it was trained on included.
    contents: Arc<Contents>,
    frozen: Arc<Frozen>,
}

impl Agent {
    pub(crate) fn new(contents: Contents) -> Result<Agent> {
        let Contents { game, config, weights, .. } = &contents;
        config.validate()?;
        let traits = Traits::new(game, &Device::flex());
        let frozen = Frozen::new(&SparseNet::new(&traits, config, weights).map_err(Error::Mismatch)?, &traits);
        Ok(Agent { game: game.clone(), contents: Arc::new(contents), frozen: Arc::new(frozen) })
    }

    /// A network with random weights.
    pub fn untrained(game: &Game, config: &ModelConfig, seed: u64) -> Result<Agent> {
        config.validate()?;
        let weights = initial_weights(&Traits::new(game, &Device::flex()), config, seed);
        Agent::new(Contents { game: game.clone(), config: config.clone(), weights, generation: 0, inherited: 0 })
    }

    /// Loads a checkpoint file, or a run folder's newest checkpoint.
    pub fn load(path: &Path) -> Result<Agent> {
        let path = &checkpoint::resolve(path)?;
        let fail = |cause: String| Error::Checkpoint { path: path.clone(), cause };
        Agent::new(checkpoint::read(path).map_err(fail)?).map_err(|error| fail(error.to_string()))
    }

    /// Writes a checkpoint: one safetensors file that also holds the game and the network's shape.
    pub fn save(&self, path: &Path) -> Result<()> {
        files::write_atomically(path, &checkpoint::encode(&self.contents))
    }

    /// The same network playing `game`, with a warning if it learned under other rules. It is an
    /// error if the planes or actions differ.
    pub fn for_game(&self, game: &Game) -> Result<(Agent, Option<String>)> {
        let own = &self.contents.game;
        if own != game && !own.same_encoding(game) {
            let cause = format!("the network was trained on {own}, whose pieces or moves differ from those of {game}");
            return Err(Error::Mismatch(cause));
        }
        let other = if own.to_string() == game.to_string() { "another definition of " } else { "" };
        let warning = (own != game).then(|| format!("the network was trained on {other}{own}, but is playing {game}"));
        Ok((Agent { game: game.clone(), ..self.clone() }, warning))
    }

    /// The game that it plays.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The network's shape.
    pub fn config(&self) -> &ModelConfig {
        &self.contents.config
    }

    /// The generation of training that made it; 0 if untrained.
    pub fn generation(&self) -> u32 {
        self.contents.generation
    }

    /// The generations of training in all, with those of the network that its run began from.
    pub fn age(&self) -> u32 {
        self.contents.inherited.saturating_add(self.contents.generation)
    }

    /// SHA-256 of the weights, in hex.
    pub fn fingerprint(&self) -> String {
        self.contents.weights.digest()
    }

    /// Whether every weight is a finite number.
    pub fn is_finite(&self) -> bool {
        self.contents.weights.is_finite()
    }

    /// An evaluator for positions of [`game`](Agent::game). Make one for each thread or game.
    pub fn evaluator(&self) -> SparseEvaluator {
        SparseEvaluator::new(self.frozen.clone(), &self.game, self.config())
    }

    pub(crate) fn trained_on(&self) -> &Game {
        &self.contents.game
    }

    pub(crate) fn weights(&self) -> &Weights {
        &self.contents.weights
    }
}

impl std::fmt::Debug for Agent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Agent({}, generation {})", self.game, self.generation())
    }
}
