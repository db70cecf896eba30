//! A network that plays.

use crate::checkpoint::{self, Contents};
use crate::evaluator::Frozen;
use crate::network::network;
use crate::parameters::{initial_weights, upload};
use crate::weights::Weights;
use crate::{AgentEvaluator, Batch, Device, Error, ModelConfig, Result};
use funjin_env::Game;
use funjin_support::files;
use std::path::Path;
use std::sync::Arc;

/// A frozen network, with the game that it plays. Cloning is cheap.
#[derive(Clone)]
pub struct Agent {
    game: Game,
    /// What a checkpoint holds, the game that it was trained on included.
    contents: Arc<Contents>,
    frozen: Frozen,
    device: Device,
}

fn freeze(contents: &Contents, device: &Device) -> Result<(Frozen, Device)> {
    let network = network(&contents.game, &contents.config, device)?;
    let device = network.device();
    Ok((
        network.freeze(&upload(&network.specs(), &contents.weights, &device.burn)?),
        device,
    ))
}

impl Agent {
    pub(crate) fn new(contents: Contents, device: &Device) -> Result<Agent> {
        let (frozen, device) = freeze(&contents, device)?;
        Ok(Agent {
            game: contents.game.clone(),
            contents: Arc::new(contents),
            frozen,
            device,
        })
    }

    /// A network with random weights.
    pub fn untrained(game: &Game, config: &ModelConfig, seed: u64) -> Result<Agent> {
        let cpu = Device::default();
        let weights = initial_weights(&network(game, config, &cpu)?.specs(), seed);
        Agent::new(
            Contents {
                game: game.clone(),
                config: config.clone(),
                weights,
                generation: 0,
                inherited: 0,
            },
            &cpu,
        )
    }

    /// Loads a checkpoint file, or a run folder's newest checkpoint, onto the CPU.
    pub fn load(path: &Path) -> Result<Agent> {
        let path = checkpoint::resolve(path)?;
        let agent = checkpoint::read(&path).and_then(|bytes| Agent::decode(&bytes));
        agent.map_err(|cause| Error::Checkpoint { path, cause })
    }

    /// Reads what a checkpoint file holds.
    pub fn from_bytes(bytes: &[u8]) -> Result<Agent> {
        Agent::decode(bytes).map_err(|cause| Error::Checkpoint {
            path: "in memory".into(),
            cause,
        })
    }

    fn decode(bytes: &[u8]) -> std::result::Result<Agent, String> {
        Agent::new(checkpoint::decode(bytes)?, &Device::default()).map_err(|error| error.to_string())
    }

    /// Writes a checkpoint: one safetensors file that also holds the game and the network's shape.
    pub fn save(&self, path: &Path) -> Result<()> {
        files::write_atomically(path, &self.to_bytes())
    }

    /// What [`save`](Agent::save) writes.
    pub fn to_bytes(&self) -> Vec<u8> {
        checkpoint::encode(&self.contents)
    }

    /// Writes a resnet as an ONNX model; `docs/formats.md` names its inputs and outputs. It is an error for
    /// the sparse network, whose inputs only funjin's engine can work out.
    pub fn save_onnx(&self, path: &Path) -> Result<()> {
        match &self.frozen {
            Frozen::Resnet(frozen) => files::write_atomically(path, &frozen.to_onnx(self.generation())),
            Frozen::Sparse(_) => Err(Error::NotResnet),
        }
    }

    /// The same network on another device. A sparse one stays on the CPU, for which it is made.
    pub fn on(&self, device: &Device) -> Result<Agent> {
        let (frozen, device) = freeze(&self.contents, device)?;
        Ok(Agent {
            frozen,
            device,
            ..self.clone()
        })
    }

    /// Where it runs.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// The same network playing `game`, with a warning if it learned under other rules. It is an
    /// error if the planes or actions differ.
    pub fn for_game(&self, game: &Game) -> Result<(Agent, Option<String>)> {
        let own = &self.contents.game;
        if own != game && !own.same_encoding(game) {
            let cause = format!("the network was trained on {own}, whose pieces or moves differ from those of {game}");
            return Err(Error::Mismatch(cause));
        }
        let other = if own.to_string() == game.to_string() {
            "another definition of "
        } else {
            ""
        };
        let warning = (own != game).then(|| format!("the network was trained on {other}{own}, but is playing {game}"));
        Ok((
            Agent {
                game: game.clone(),
                ..self.clone()
            },
            warning,
        ))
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
    #[doc(hidden)]
    pub fn is_finite(&self) -> bool {
        self.contents.weights.is_finite()
    }

    /// An evaluator for positions of [`game`](Agent::game). Make one for each thread or game.
    pub fn evaluator(&self) -> AgentEvaluator {
        AgentEvaluator::new(self.frozen.clone(), &self.game, self.config())
    }

    /// An empty batch, if the network gains by evaluating many positions together, as a resnet does.
    pub fn batch(&self) -> Option<Batch> {
        match &self.frozen {
            Frozen::Resnet(frozen) => Some(Batch::new(frozen.clone())),
            Frozen::Sparse(_) => None,
        }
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
