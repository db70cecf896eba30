//! Training a network: AdamW in burn, with the gradient worked out on every core.

use crate::checkpoint::Contents;
use crate::sparse::gradient::Shard;
use crate::sparse::net::{Pace, SparseNet, Traits};
use crate::sparse::tables::rows_of;
use crate::weights::{Matrix, Weights};
use crate::{Agent, Error, ModelConfig, Result, Sample};
use burn::optim::{AdamWConfig, GradientsParams, ModuleOptimizer};
use burn::tensor::{Bytes, Device, Tensor};
use funjin_env::Game;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// A batch is split into parts of this size, whatever the number of threads, and their gradients
/// are added in order: that is why threads change no result.
const SHARD: usize = 256;
/// Added to every gradient. The Adam moments of a rare piece's rows would otherwise decay into
/// subnormal numbers, on which a CPU is many times slower. It is far too small to move a weight.
const GRADIENT_FLOOR: f32 = 1e-15;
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
    /// The weight of the policy loss, the value loss having 1.
    pub policy_weight: f64,
    /// The weights that play are an average over about this many steps; 0 is the newest alone.
    pub average_steps: u32,
}

impl Default for StepSettings {
    fn default() -> StepSettings {
        StepSettings { learning_rate: 0.002, row_rate: 1.0, tactic_rate: 1.0, policy_weight: 1.0, average_steps: 0 }
    }
}

/// Everything that a [`Learner`] needs to go on exactly where it left off.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LearnerState {
    weights: Weights,
    average: Weights,
    pub(crate) optimiser: Vec<u8>,
    steps: u64,
    inherited: u32,
}

/// A network in training. Its steps run on the current rayon pool.
pub struct Learner {
    game: Game,
    config: ModelConfig,
    traits: Traits,
    net: SparseNet,
    average: Weights,
    optimiser: ModuleOptimizer,
    steps: u64,
    inherited: u32,
    shards: Vec<Shard>,
}

impl Learner {
    /// Starts from an agent's weights.
    pub fn new(agent: &Agent, weight_decay: f64) -> Result<Learner> {
        let learner =
            Learner::build(agent.game(), agent.config(), agent.weights(), agent.weights().clone(), weight_decay)?;
        Ok(Learner { inherited: agent.age(), ..learner })
    }

    /// Goes on from a saved state.
    pub fn resume(game: &Game, config: &ModelConfig, state: LearnerState, weight_decay: f64) -> Result<Learner> {
        let mut learner = Learner::build(game, config, &state.weights, state.average, weight_decay)?;
        (learner.steps, learner.inherited) = (state.steps, state.inherited);
        learner.optimiser = (learner.optimiser.from_bytes(Bytes::from_bytes_vec(state.optimiser)))
            .map_err(|error| Error::Mismatch(format!("the optimiser's state is damaged: {error}")))?;
        Ok(learner)
    }

    fn build(
        game: &Game,
        config: &ModelConfig,
        weights: &Weights,
        average: Weights,
        weight_decay: f64,
    ) -> Result<Learner> {
        let traits = Traits::new(game, &Device::flex().autodiff());
        let optimiser = AdamWConfig::new().with_beta_2(0.99).with_epsilon(1e-7).with_weight_decay(weight_decay as f32);
        Ok(Learner {
            net: SparseNet::new(&traits, config, weights).map_err(Error::Mismatch)?,
            game: game.clone(),
            config: config.clone(),
            traits,
            average,
            optimiser: optimiser.init(),
            steps: 0,
            inherited: 0,
            shards: Vec::new(),
        })
    }

    /// What [`Learner::resume`] takes.
    pub fn state(&self) -> LearnerState {
        LearnerState {
            weights: self.net.weights(&self.traits, &self.config),
            average: self.average.clone(),
            optimiser: self.optimiser.into_bytes().expect("its state is plain tensors").to_vec(),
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
        Agent::new(Contents { game, config, weights, generation, inherited: self.inherited })
    }

    /// Takes one step on a batch. If the loss is not finite, the weights are left as they were.
    pub fn step(&mut self, batch: &[&Sample], settings: &StepSettings) -> Result<Losses> {
        let (gradients, losses) = self.gradients(batch, settings.policy_weight as f32)?;
        if !(losses.value + losses.policy).is_finite() {
            return Ok(losses);
        }
        let mut groups = [(Pace::Usual, 1.0), (Pace::Row, settings.row_rate), (Pace::Tactic, settings.tactic_rate)]
            .map(|(pace, share)| (pace, share, GradientsParams::new()));
        for ((parameter, pace), gradient) in self.net.parameters().zip(self.net.paces()).zip(gradients) {
            if let Some((_, _, by_id)) = groups.iter_mut().find(|group| group.0 == pace) {
                by_id.register(parameter.id, gradient + GRADIENT_FLOOR);
            }
        }
        for (_, share, by_id) in groups {
            self.net = self.optimiser.step(share * settings.learning_rate, self.net.clone(), by_id);
        }
        self.steps += 1;
        // Early on the average is short, so that it does not hold on to the random start.
        let span = u64::from(settings.average_steps).min(self.steps / 8);
        if span <= STEPS_PER_AVERAGE || self.steps.is_multiple_of(STEPS_PER_AVERAGE) {
            let share = (STEPS_PER_AVERAGE as f32 / span as f32).min(1.0);
            self.average.blend(&self.net.weights(&self.traits, &self.config), share);
        }
        Ok(losses)
    }

    /// The gradient of the mean loss for each parameter, in order.
    pub(crate) fn gradients(&mut self, batch: &[&Sample], policy_weight: f32) -> Result<(Vec<Tensor<2>>, Losses)> {
        if batch.is_empty() {
            return Err(Error::Mismatch("a batch needs at least one sample".into()));
        }
        let tensors = self.net.tables(&self.traits);
        let (tables, heads) = (tensors.map(rows_of), self.net.heads().map(|head| Matrix::of(head.clone())));
        self.shards.resize_with(batch.len().div_ceil(SHARD), || Shard::new(&self.game, &self.config, &tables));
        let parts = self.shards.par_iter_mut().zip(batch.par_chunks(SHARD));
        parts
            .try_for_each(|(shard, samples)| shard.run(samples, &tables, &heads, policy_weight))
            .map_err(|error| Error::Mismatch(format!("a sample is not of {}: {error}", self.game)))?;

        let (shards, scale) = (&self.shards, 1.0 / batch.len() as f32);
        let mean = |table: usize| {
            let mut values = vec![0.0; tables.each()[table].values().len()];
            for shard in shards {
                values.iter_mut().zip(shard.tables.each()[table].values()).for_each(|(sum, part)| *sum += scale * part);
            }
            Matrix { shape: tables.each()[table].shape(), values }
        };
        let means: Vec<Matrix> = (0..tables.each().len()).into_par_iter().map(mean).collect();
        // This sum has the loss's gradient for each table, which burn carries on to the parameters.
        let device = tensors.globals.device();
        let terms =
            tensors.each().into_iter().zip(means).map(|(table, mean)| (table.clone() * mean.tensor(&device)).sum());
        let mut found = terms.reduce(|sum, term| sum + term).expect("there are tables").backward();
        let mut gradients: Vec<Tensor<2>> =
            self.net.parameters().map_while(|p| p.val().grad_remove(&mut found)).collect();
        for head in 0..heads.each().len() {
            gradients
                .extend(shards.iter().map(|shard| shard.heads[head].clone() * scale).reduce(|sum, part| sum + part));
        }
        let with_policy = batch.iter().filter(|sample| !sample.policy.is_empty()).count().max(1) as f32;
        let total = |part: fn(&Losses) -> f32| shards.iter().map(|shard| part(&shard.losses)).sum::<f32>();
        let losses = Losses {
            value: total(|losses| losses.value) * scale,
            policy: total(|losses| losses.policy) / with_policy,
            entropy: total(|losses| losses.entropy) / with_policy,
        };
        Ok((gradients, losses))
    }
}
