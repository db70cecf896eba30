//! Training a network: AdamW in burn, with the gradient worked out on every core or on a GPU.

use crate::agent::Agent;
use crate::architecture::Architecture;
use crate::checkpoint::{Checkpoint, Metadata};
use crate::config::ModelConfig;
use crate::device::Device;
use crate::inputs::InputVersions;
use crate::losses::{Gradients, Losses};
use crate::network::Network;
use crate::optimiser::Optimiser;
use crate::parameters::{RateGroup, Spec, download, upload};
use crate::sample::Sample;
use crate::weights::Weights;
use burn::tensor::Tensor;
use funjin_env::Game;
use funjin_env::inspect::Mirror;
use funjin_search::Calibration;
use funjin_support::{Error, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

/// The running average is brought up to date this often.
const STEPS_PER_AVERAGE: u64 = 4;

/// The settings of one step.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct StepSettings {
    /// AdamW's learning rate.
    pub learning_rate: f64,
    /// The share of that rate for the first layer's rows of single pieces and squares.
    pub row_rate: f64,
    /// The multiple of that rate for the policy's single weights.
    pub tactic_rate: f64,
    /// AdamW's weight decay.
    pub weight_decay: f64,
    /// The weight of the policy loss, the value loss having 1.
    pub policy_weight: f64,
    /// The weights that play are an average over about this many steps; 0 is the newest alone.
    pub average_steps: u32,
    /// Whether every other sample is seen in a mirror, with left and right changed over, if the game allows it.
    pub mirror: bool,
}

impl Default for StepSettings {
    fn default() -> StepSettings {
        StepSettings {
            learning_rate: 0.002,
            row_rate: 1.0,
            tactic_rate: 1.0,
            weight_decay: 0.0,
            policy_weight: 1.0,
            average_steps: 0,
            mirror: false,
        }
    }
}

impl StepSettings {
    fn rate_of(&self, group: RateGroup) -> f64 {
        match group {
            RateGroup::Usual => self.learning_rate,
            RateGroup::Row => self.row_rate * self.learning_rate,
            RateGroup::Tactic => self.tactic_rate * self.learning_rate,
        }
    }
}

/// Everything that a [`Learner`] needs to go on exactly where it left off. Store it in a format that names
/// its fields, since later releases may add some.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LearnerState {
    weights: Weights,
    average: Weights,
    /// Adam's first and second.
    pub(crate) moments: [Weights; 2],
    steps: u64,
    inherited: u32,
    #[serde(default = "InputVersions::first")]
    inputs: InputVersions,
    #[serde(default)]
    heritage: Heritage,
}

/// What a learner's networks take over from the one that it started from.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Heritage {
    run: Option<String>,
    calibration: Option<Calibration>,
}

/// A network in training. On the CPU its steps run on the current rayon pool, whose size changes no result.
///
/// ```
/// use funjin_env::{Game, Timeline};
/// use funjin_models::{Agent, Learner, ModelConfig, Sample, StepSettings};
/// use funjin_search::Value;
///
/// let game = Game::load("chu")?;
/// let mut learner = Learner::new(&Agent::untrained(&game, &ModelConfig::default(), 0)?)?;
/// let won = Sample::new(&Timeline::new(game.start()), Value::WIN, &[]);
/// let before = learner.step(&[&won], &StepSettings::default())?;
/// let after = learner.step(&[&won], &StepSettings::default())?;
/// assert!(after.value < before.value);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Learner {
    architecture: Architecture,
    network: Network,
    specs: Vec<Spec>,
    parameters: Vec<Tensor<2>>,
    average: Weights,
    optimiser: Optimiser,
    steps: u64,
    inherited: u32,
    heritage: Heritage,
    /// Made when it is first wanted.
    mirror: OnceLock<Option<Mirror>>,
}

impl Learner {
    /// Starts from an agent's weights, on its device.
    pub fn new(agent: &Agent) -> Result<Learner> {
        let state = LearnerState {
            weights: agent.weights().clone(),
            average: agent.weights().clone(),
            moments: Default::default(),
            steps: 0,
            inherited: agent.age() - agent.generation(),
            inputs: agent.architecture().inputs,
            heritage: Heritage {
                run: agent.run().map(str::to_owned),
                calibration: agent.calibration(),
            },
        };
        Learner::resume(agent.game(), agent.config(), agent.device(), state)
    }

    /// Goes on from a saved state, which may come from another device.
    pub fn resume(game: &Game, config: &ModelConfig, device: &Device, state: LearnerState) -> Result<Learner> {
        let architecture = Architecture {
            game: game.clone(),
            config: config.clone(),
            inputs: state.inputs,
        };
        let network = Network::new(&architecture, device)?;
        let specs = network.specs();
        let device = network.device().burn;
        Ok(Learner {
            architecture,
            network,
            parameters: upload(&specs, &state.weights, &device)?,
            optimiser: Optimiser::resume(&specs, &state.moments, state.steps, &device)?,
            specs,
            average: state.average,
            steps: state.steps,
            inherited: state.inherited,
            heritage: state.heritage,
            mirror: OnceLock::new(),
        })
    }

    /// What [`Learner::resume`] takes.
    pub fn state(&self) -> LearnerState {
        LearnerState {
            weights: download(&self.specs, &self.parameters),
            average: self.average.clone(),
            moments: self.optimiser.moments(&self.specs),
            steps: self.steps,
            inherited: self.inherited,
            inputs: self.architecture.inputs,
            heritage: self.heritage.clone(),
        }
    }

    /// The steps taken so far.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The network as it should play, labelled with a generation. Its run and calibration are the first network's.
    pub fn agent(&self, generation: u32) -> Result<Agent> {
        let checkpoint = Checkpoint {
            architecture: self.architecture.clone(),
            weights: self.average.clone(),
            metadata: Metadata {
                run: self.heritage.run.clone(),
                calibration: self.heritage.calibration,
                ..Metadata::new(generation, self.inherited)
            },
        };
        Agent::new(checkpoint, &self.network.device())
    }

    /// Takes one step on a batch. If the loss is not finite, the weights are left as they were.
    pub fn step(&mut self, batch: &[&Sample], settings: &StepSettings) -> Result<Losses> {
        let images = if settings.mirror {
            self.images(batch)
        } else {
            Vec::new()
        };
        let mut batch = batch.to_vec();
        for (sample, image) in batch.iter_mut().step_by(2).zip(&images) {
            *sample = image.as_ref().unwrap_or(sample);
        }

        let Gradients { tensors, losses } = self.gradients(&batch, settings.policy_weight as f32)?;
        if !(losses.value + losses.policy).is_finite() {
            return Ok(losses);
        }

        let rates = self.specs.iter().map(|spec| settings.rate_of(spec.rate_group));
        let updates = tensors.into_iter().zip(rates);
        let is_on_cpu = self.network.device().is_cpu();
        self.optimiser
            .step(&mut self.parameters, updates, settings.weight_decay, is_on_cpu);
        self.steps += 1;

        self.update_average(settings.average_steps);
        Ok(losses)
    }

    /// The losses on a batch, without a step.
    pub fn losses(&mut self, batch: &[&Sample]) -> Result<Losses> {
        Ok(self.gradients(batch, 1.0)?.losses)
    }

    /// The mirror image of every other sample; none if the game has no mirror.
    fn images(&self, batch: &[&Sample]) -> Vec<Option<Sample>> {
        let Some(mirror) = self.mirror.get_or_init(|| Mirror::of(&self.architecture.game)) else {
            return Vec::new();
        };
        let chosen = batch.par_iter().step_by(2);
        chosen.map(|sample| sample.mirrored(mirror)).collect()
    }

    fn update_average(&mut self, average_steps: u32) {
        // Early on the average is short, so that it does not hold on to the random start.
        let span = u64::from(average_steps).min(self.steps / 8);
        if span <= STEPS_PER_AVERAGE || self.steps.is_multiple_of(STEPS_PER_AVERAGE) {
            let share = (STEPS_PER_AVERAGE as f32 / span as f32).min(1.0);
            self.average.blend(&download(&self.specs, &self.parameters), share);
        }
    }

    /// The gradient of the mean loss, and the mean losses.
    pub(crate) fn gradients(&mut self, batch: &[&Sample], policy_weight: f32) -> Result<Gradients> {
        if batch.is_empty() {
            return Err(Error::Mismatch("a batch needs at least one sample".into()));
        }
        let game = &self.architecture.game;
        let mut gradients = self
            .network
            .gradients(&self.parameters, batch, policy_weight)
            .map_err(|error| Error::Mismatch(format!("a sample is not of {game}: {error}")))?;

        let with_policy = batch.iter().filter(|sample| !sample.policy.is_empty()).count().max(1);
        gradients.losses.value /= batch.len() as f32;
        gradients.losses.policy /= with_policy as f32;
        gradients.losses.entropy /= with_policy as f32;
        Ok(gradients)
    }
}
