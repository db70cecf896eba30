//! Training a network: AdamW in burn, with the gradient worked out on every core or on a GPU.

use crate::checkpoint::Contents;
use crate::network::{Network, network};
use crate::optimiser::Optimiser;
use crate::parameters::{Pace, Spec, download, upload};
use crate::weights::Weights;
use crate::{Agent, Device, Error, ModelConfig, Result, Sample};
use burn::tensor::Tensor;
use funjin_env::Game;
use serde::{Deserialize, Serialize};

/// The running average is brought up to date this often.
const STEPS_PER_AVERAGE: u64 = 4;

/// Mean losses, in nats.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Losses {
    /// Cross-entropy of win, draw and loss.
    pub value: f32,
    /// Cross-entropy of the policy.
    pub policy: f32,
    /// The entropy of the network's own policy.
    pub entropy: f32,
}

impl Losses {
    pub(crate) fn sum(parts: impl Iterator<Item = Losses>) -> Losses {
        parts.fold(Losses::default(), |sum, part| Losses {
            value: sum.value + part.value,
            policy: sum.policy + part.policy,
            entropy: sum.entropy + part.entropy,
        })
    }
}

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
        }
    }
}

/// Everything that a [`Learner`] needs to go on exactly where it left off.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LearnerState {
    weights: Weights,
    average: Weights,
    pub(crate) moments: [Weights; 2],
    steps: u64,
    inherited: u32,
}

/// A network in training. On the CPU its steps run on the current rayon pool, whose size changes no result.
pub struct Learner {
    game: Game,
    config: ModelConfig,
    network: Box<dyn Network>,
    specs: Vec<Spec>,
    parameters: Vec<Tensor<2>>,
    average: Weights,
    optimiser: Optimiser,
    steps: u64,
    inherited: u32,
}

impl Learner {
    /// Starts from an agent's weights, on its device.
    pub fn new(agent: &Agent) -> Result<Learner> {
        let (weights, average) = (agent.weights().clone(), agent.weights().clone());
        let inherited = agent.age() - agent.generation();
        let state = LearnerState {
            weights,
            average,
            moments: Default::default(),
            steps: 0,
            inherited,
        };
        Learner::resume(agent.game(), agent.config(), agent.device(), state)
    }

    /// Goes on from a saved state, which may come from another device.
    #[doc(hidden)]
    pub fn resume(game: &Game, config: &ModelConfig, device: &Device, state: LearnerState) -> Result<Learner> {
        let network = network(game, config, device)?;
        let (specs, device) = (network.specs(), network.device().burn);
        let LearnerState {
            weights,
            average,
            moments,
            steps,
            inherited,
        } = state;
        Ok(Learner {
            game: game.clone(),
            config: config.clone(),
            network,
            parameters: upload(&specs, &weights, &device)?,
            optimiser: Optimiser::resume(&specs, &moments, steps, &device)?,
            specs,
            average,
            steps,
            inherited,
        })
    }

    /// What [`Learner::resume`] takes.
    #[doc(hidden)]
    pub fn state(&self) -> LearnerState {
        LearnerState {
            weights: download(&self.specs, &self.parameters),
            average: self.average.clone(),
            moments: self.optimiser.moments(&self.specs),
            steps: self.steps,
            inherited: self.inherited,
        }
    }

    /// The steps taken so far.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The network as it should play, labelled with a generation.
    pub fn agent(&self, generation: u32) -> Result<Agent> {
        let (game, config, weights) = (self.game.clone(), self.config.clone(), self.average.clone());
        Agent::new(
            Contents {
                game,
                config,
                weights,
                generation,
                inherited: self.inherited,
            },
            &self.network.device(),
        )
    }

    /// Takes one step on a batch. If the loss is not finite, the weights are left as they were.
    pub fn step(&mut self, batch: &[&Sample], settings: &StepSettings) -> Result<Losses> {
        let (gradients, losses) = self.gradients(batch, settings.policy_weight as f32)?;
        if !(losses.value + losses.policy).is_finite() {
            return Ok(losses);
        }
        let rate = |spec: &Spec| match spec.pace {
            Pace::Usual => settings.learning_rate,
            Pace::Row => settings.row_rate * settings.learning_rate,
            Pace::Tactic => settings.tactic_rate * settings.learning_rate,
        };
        let updates = gradients.into_iter().zip(self.specs.iter().map(rate));
        self.optimiser
            .step(&mut self.parameters, updates, settings.weight_decay);
        self.steps += 1;
        // Early on the average is short, so that it does not hold on to the random start.
        let span = u64::from(settings.average_steps).min(self.steps / 8);
        if span <= STEPS_PER_AVERAGE || self.steps.is_multiple_of(STEPS_PER_AVERAGE) {
            let share = (STEPS_PER_AVERAGE as f32 / span as f32).min(1.0);
            self.average.blend(&download(&self.specs, &self.parameters), share);
        }
        Ok(losses)
    }

    /// The gradient of the mean loss for each parameter, in order.
    pub(crate) fn gradients(&mut self, batch: &[&Sample], policy_weight: f32) -> Result<(Vec<Tensor<2>>, Losses)> {
        if batch.is_empty() {
            return Err(Error::Mismatch("a batch needs at least one sample".into()));
        }
        let (gradients, sums) = (self.network.gradients(&self.parameters, batch, policy_weight))
            .map_err(|error| Error::Mismatch(format!("a sample is not of {}: {error}", self.game)))?;
        let with_policy = batch.iter().filter(|sample| !sample.policy.is_empty()).count().max(1) as f32;
        let (policy, entropy) = (sums.policy / with_policy, sums.entropy / with_policy);
        Ok((
            gradients,
            Losses {
                value: sums.value / batch.len() as f32,
                policy,
                entropy,
            },
        ))
    }
}
