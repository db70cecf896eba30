//! A network that plays.

use crate::architecture::Architecture;
use crate::checkpoint::{self, Checkpoint, Fault, Metadata, Precision};
use crate::config::ModelConfig;
use crate::device::Device;
use crate::evaluator::AgentEvaluator;
use crate::network::{Frozen, Network};
use crate::parameters::initial_weights;
use crate::resnet::Batch;
use crate::weights::Weights;
use funjin_env::Game;
use funjin_search::{Calibration, SearchConfig};
use funjin_support::files::write_atomically;
use funjin_support::{Error, Result};
use std::fmt;
use std::path::Path;
use std::sync::Arc;

/// A frozen network, with the game that it plays. Cloning is cheap.
///
/// ```
/// use funjin_models::Agent;
///
/// let agent = Agent::pretrained(&funjin_env::Game::load("chu")?)?;
/// let copy = Agent::from_bytes(&agent.to_bytes())?;
/// assert_eq!(copy.fingerprint(), agent.fingerprint());
/// assert!(copy.generation() > 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Agent {
    /// It may differ in its rules from the one in the checkpoint.
    game: Game,
    checkpoint: Arc<Checkpoint>,
    frozen: Frozen,
    device: Device,
}

impl Agent {
    pub(crate) fn new(checkpoint: impl Into<Arc<Checkpoint>>, device: &Device) -> Result<Agent> {
        let checkpoint = checkpoint.into();
        let network = Network::new(&checkpoint.architecture, device)?;
        Ok(Agent {
            game: checkpoint.architecture.game.clone(),
            frozen: network.freeze(&checkpoint.weights)?,
            device: network.device(),
            checkpoint,
        })
    }

    /// A network with random weights.
    pub fn untrained(game: &Game, config: &ModelConfig, seed: u64) -> Result<Agent> {
        let cpu = Device::default();
        let architecture = Architecture::new(game, config);
        let specs = Network::new(&architecture, &cpu)?.specs();
        let checkpoint = Checkpoint {
            architecture,
            weights: initial_weights(&specs, seed),
            metadata: Metadata::new(0, 0),
        };
        Agent::new(checkpoint, &cpu)
    }

    /// Loads a checkpoint file, or a run folder's newest checkpoint, onto the CPU.
    pub fn load(path: &Path) -> Result<Agent> {
        let path = checkpoint::resolve(path)?;
        let agent = checkpoint::read(&path).and_then(|bytes| Agent::decode(&bytes));
        agent.map_err(|fault| Error::Checkpoint {
            path,
            cause: fault.to_string(),
        })
    }

    /// Reads what a checkpoint file holds.
    pub fn from_bytes(bytes: &[u8]) -> Result<Agent> {
        Agent::decode(bytes).map_err(|fault| Error::Checkpoint {
            path: "in memory".into(),
            cause: fault.to_string(),
        })
    }

    fn decode(bytes: &[u8]) -> std::result::Result<Agent, Fault> {
        Ok(Agent::new(checkpoint::decode(bytes)?, &Device::default())?)
    }

    /// Writes a checkpoint: one safetensors file that also holds the game and the network's shape.
    pub fn save(&self, path: &Path) -> Result<()> {
        write_atomically(path, &self.to_bytes())
    }

    /// What [`save`](Agent::save) writes.
    pub fn to_bytes(&self) -> Vec<u8> {
        checkpoint::encode(&self.checkpoint, Precision::Full)
    }

    /// Writes a checkpoint of half the size. Its weights are rounded to 16 bits, so it has another fingerprint.
    pub fn save_half(&self, path: &Path) -> Result<()> {
        let mut rounded = Checkpoint::clone(&self.checkpoint);
        rounded.weights.round_to_half();
        if !rounded.weights.is_finite() {
            return Err(Error::Mismatch("a weight is beyond the range of half precision".into()));
        }
        write_atomically(path, &checkpoint::encode(&rounded, Precision::Half))
    }

    /// Writes a resnet as an ONNX model; `docs/formats.md` names its inputs and outputs. It is an error for
    /// the sparse network, whose inputs only funjin's engine can work out.
    pub fn save_onnx(&self, path: &Path) -> Result<()> {
        match &self.frozen {
            Frozen::Resnet(resnet) => write_atomically(path, &resnet.to_onnx(self.generation(), self.calibration())),
            Frozen::Sparse(_) => Err(Error::NotResnet),
        }
    }

    /// The same network on another device. A sparse one stays on the CPU, for which it is made.
    pub fn on(&self, device: &Device) -> Result<Agent> {
        let is_sparse = matches!(self.frozen, Frozen::Sparse(_));
        if is_sparse || (self.device.is_cpu() && device.is_cpu()) {
            return Ok(self.clone());
        }
        let mut moved = Agent::new(self.checkpoint.clone(), device)?;
        moved.game = self.game.clone();
        Ok(moved)
    }

    /// Where it runs.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// The [leaves](SearchConfig::leaves) that one search should send it together.
    pub fn leaves(&self) -> u32 {
        if self.device.is_cpu() {
            1
        } else {
            SearchConfig::MAX_LEAVES
        }
    }

    /// The same network playing `game`, with a warning if it learned under other rules. It is an
    /// error if the planes or actions differ.
    pub fn for_game(&self, game: &Game) -> Result<(Agent, Option<String>)> {
        let mut agent = self.clone();
        agent.game = game.clone();

        let own = &self.architecture().game;
        if own == game {
            return Ok((agent, None));
        }
        if !own.same_encoding(game) {
            let cause = format!("the network was trained on {own}, whose pieces or moves differ from those of {game}");
            return Err(Error::Mismatch(cause));
        }
        let warning = if own.to_string() == game.to_string() {
            format!("the network was trained on another definition of {own}, but is playing {game}")
        } else {
            format!("the network was trained on {own}, but is playing {game}")
        };
        Ok((agent, Some(warning)))
    }

    /// The game that it plays.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The network's shape.
    pub fn config(&self) -> &ModelConfig {
        &self.architecture().config
    }

    /// The generation of training that made it; 0 if untrained.
    pub fn generation(&self) -> u32 {
        self.checkpoint.metadata.generation
    }

    /// The generations of training in all, with those of the network that its run began from.
    pub fn age(&self) -> u32 {
        self.generation().saturating_add(self.checkpoint.metadata.inherited)
    }

    /// What turns its values into real chances, as fitted to its games. `None` if none of those were counted, as
    /// in 0.1.0; its [`evaluator`](Agent::evaluator) then has a typical curve, unless it is untrained.
    pub fn calibration(&self) -> Option<Calibration> {
        self.checkpoint.metadata.calibration
    }

    /// The same network with another calibration, which changes neither its play nor its fingerprint.
    #[must_use]
    pub fn with_calibration(mut self, calibration: Calibration) -> Agent {
        Arc::make_mut(&mut self.checkpoint).metadata.calibration = Some(calibration);
        self
    }

    /// The name of the run that made it. Runs from 0.1.0 have none.
    pub fn run(&self) -> Option<&str> {
        self.checkpoint.metadata.run.as_deref()
    }

    /// The same network as one of a run. A [`Learner`](crate::Learner) that starts from it passes the name on.
    #[must_use]
    pub fn of_run(mut self, name: &str) -> Agent {
        Arc::make_mut(&mut self.checkpoint).metadata.run = Some(name.to_owned());
        self
    }

    /// SHA-256 of the weights, in hex.
    pub fn fingerprint(&self) -> String {
        self.weights().digest()
    }

    /// Whether every weight is a finite number.
    pub fn is_finite(&self) -> bool {
        self.weights().is_finite()
    }

    /// An evaluator for positions of [`game`](Agent::game). Make one for each thread or game.
    pub fn evaluator(&self) -> AgentEvaluator {
        let typical = (self.age() > 0).then_some(Calibration::TYPICAL);
        AgentEvaluator::new(self.frozen.clone(), &self.game, self.calibration().or(typical))
    }

    /// An empty batch, if the network gains by evaluating many positions together, as a resnet does.
    pub fn batch(&self) -> Option<Batch> {
        match &self.frozen {
            Frozen::Resnet(resnet) => Some(Batch::new(resnet.clone())),
            Frozen::Sparse(_) => None,
        }
    }

    pub(crate) fn architecture(&self) -> &Architecture {
        &self.checkpoint.architecture
    }

    pub(crate) fn metadata(&self) -> &Metadata {
        &self.checkpoint.metadata
    }

    pub(crate) fn weights(&self) -> &Weights {
        &self.checkpoint.weights
    }
}

impl fmt::Debug for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Agent({}, generation {})", self.game, self.generation())
    }
}
