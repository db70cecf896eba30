//! The settings of a run. `configs/chu.toml` explains each key.

mod layers;
mod presets;
pub(crate) mod resolve;

use crate::{Error, Result};
use funjin_models::ModelConfig;
use funjin_search::SearchConfig;
use serde::{Deserialize, Serialize};

/// The newest config format that this version reads.
pub(crate) const FORMAT: u32 = 1;
/// Keeps one generation's samples within memory.
const MAX_GENERATION_PLIES: f64 = 5e7;

/// Every setting of a run. [`Setup::resolve`](crate::Setup::resolve) makes one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Config {
    format: u32,
    /// The game as `config.toml` names it; [`Setup`](crate::Setup) holds the game itself.
    game: String,
    rules: Vec<String>,
    /// Fixes every random choice.
    pub seed: u64,
    /// The length at which self-play games are truncated.
    pub max_plies: u32,
    /// The length of the run when no other is asked for.
    pub generations: u32,
    /// The network's shape.
    pub model: ModelConfig,
    /// The games of a generation.
    pub selfplay: SelfPlayConfig,
    /// The search that plays them.
    pub search: SearchConfig,
    /// What the value head learns.
    pub value_target: ValueTargetConfig,
    /// The samples kept.
    pub replay: ReplayConfig,
    /// The optimiser.
    pub learner: LearnerConfig,
    /// The regular matches.
    pub evaluation: EvaluationConfig,
    /// The files kept.
    pub keep: KeepConfig,
}

/// The `[selfplay]` section.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SelfPlayConfig {
    /// Games in progress at once.
    pub games: u32,
    /// Plies that each advances in a generation.
    pub plies: u32,
    /// Games that share a resnet's batches, and a cluster's task.
    pub group: u32,
    /// Whether a generation is played by the network before the newest, so that a cluster need not wait.
    pub ahead: bool,
    /// The share of games that start from a sparse random position.
    pub endgame_share: f64,
    /// The most pieces a side in such a position.
    pub endgame_pieces: u32,
}

/// The `[value_target]` section.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ValueTargetConfig {
    /// The lambda of TD(lambda): 0 is each move's search value, and 1 the outcome.
    pub lambda: f64,
    /// The factor by which each ply shrinks a value.
    pub discount: f64,
    /// The share of each ply's target that comes from the material balance, at the start.
    pub material: f64,
    /// The generations in which that share halves.
    pub material_half_life: u32,
    /// The share below which it does not fade.
    pub material_floor: f64,
}

/// The `[replay]` section.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ReplayConfig {
    /// The most samples kept.
    pub samples: u32,
    /// The most megabytes that they may take.
    pub memory_mb: u32,
}

/// The `[learner]` section.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LearnerConfig {
    /// Samples in a step.
    pub batch: u32,
    /// How often a sample is trained on, on average.
    pub reuse: f64,
    /// The learning rate at the start.
    pub learning_rate: f64,
    /// The generations after which it has halved; 0 keeps it constant.
    pub decay_generations: u32,
    /// The share of the rate for the first layer's rows of single pieces and squares.
    pub row_rate: f64,
    /// The multiple of the rate for the policy's single weights.
    pub tactic_rate: f64,
    /// AdamW's weight decay.
    pub weight_decay: f64,
    /// The weight of the policy loss.
    pub policy_weight: f64,
    /// The steps that the playing network is averaged over.
    pub average_steps: u32,
}

/// The `[evaluation]` section.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EvaluationConfig {
    /// Generations between matches; 0 is none.
    pub every: u32,
    /// Games against each opponent.
    pub games: u32,
    /// Simulations a move.
    pub simulations: u32,
    /// The length at which a game is adjudicated.
    pub max_plies: u32,
}

/// The `[keep]` section.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct KeepConfig {
    /// The newest checkpoints kept, and the most older ones; 0 keeps all.
    pub checkpoints: u32,
    /// Files of sample games.
    pub game_files: u32,
}

impl Config {
    /// Names the first setting that is out of range.
    pub fn validate(&self) -> Result<()> {
        self.model
            .validate()
            .map_err(|error| Error::Config(error.to_string()))?;
        self.search
            .validate()
            .map_err(|cause| Error::Config(cause.replacen('`', "`search.", 1)))?;
        let Config {
            selfplay,
            value_target,
            replay,
            learner,
            evaluation,
            ..
        } = self;
        let most = f64::from(u32::MAX);
        let ranges = [
            ("max_plies", self.max_plies.into(), 1.0, most),
            ("selfplay.games", selfplay.games.into(), 1.0, 65536.0),
            (
                "selfplay.plies",
                selfplay.plies.into(),
                1.0,
                (MAX_GENERATION_PLIES / f64::from(selfplay.games)).floor(),
            ),
            ("selfplay.group", selfplay.group.into(), 1.0, 4096.0),
            ("selfplay.endgame_share", selfplay.endgame_share, 0.0, 1.0),
            ("selfplay.endgame_pieces", selfplay.endgame_pieces.into(), 2.0, most),
            ("value_target.lambda", value_target.lambda, 0.0, 1.0),
            ("value_target.discount", value_target.discount, 0.0, 1.0),
            ("value_target.material", value_target.material, 0.0, 1.0),
            (
                "value_target.material_half_life",
                value_target.material_half_life.into(),
                1.0,
                most,
            ),
            ("value_target.material_floor", value_target.material_floor, 0.0, 1.0),
            ("replay.samples", replay.samples.into(), 1.0, most),
            ("replay.memory_mb", replay.memory_mb.into(), 1.0, most),
            ("learner.batch", learner.batch.into(), 1.0, 65536.0),
            ("learner.reuse", learner.reuse, 0.0, 1000.0),
            ("learner.learning_rate", learner.learning_rate, 0.0, f64::INFINITY),
            ("learner.row_rate", learner.row_rate, 0.0, 100.0),
            ("learner.tactic_rate", learner.tactic_rate, 0.0, 100.0),
            ("learner.weight_decay", learner.weight_decay, 0.0, 100.0),
            ("learner.policy_weight", learner.policy_weight, 0.0, 100.0),
            ("evaluation.games", evaluation.games.into(), 2.0, 100_000.0),
            (
                "evaluation.simulations",
                evaluation.simulations.into(),
                1.0,
                SearchConfig::MAX_SIMULATIONS.into(),
            ),
            ("evaluation.max_plies", evaluation.max_plies.into(), 1.0, most),
        ];
        match ranges
            .into_iter()
            .find(|(_, value, least, most)| !(value.is_finite() && (least..=most).contains(&value)))
        {
            Some((key, value, least, most)) => {
                Err(Error::Config(format!("`{key}` must be {least} to {most}, not {value}")))
            }
            None if self.seed > i64::MAX as u64 => Err(Error::Config(format!("`seed` must be at most {}", i64::MAX))),
            None => Ok(()),
        }
    }

    /// The settings as a config file.
    pub(crate) fn to_toml(&self) -> String {
        toml::to_string(self).expect("a valid config is plain data")
    }

    /// Each key whose value differs from that in an earlier config's text, with the old and the new.
    pub(crate) fn changes_since(&self, earlier: &str) -> Vec<(String, toml::Value, toml::Value)> {
        let flat = |text: &str| layers::flatten(&text.parse().unwrap_or_default());
        let old = flat(earlier);
        let changed = |(key, new): (String, toml::Value)| {
            let old = old.get(&key).filter(|&old| *old != new)?.clone();
            Some((key, old, new))
        };
        flat(&self.to_toml()).into_iter().filter_map(changed).collect()
    }

    /// The learning rate for a network that has had `age` generations. It never depends on the run's length.
    pub(crate) fn learning_rate(&self, age: u32) -> f64 {
        match self.learner.decay_generations {
            0 => self.learner.learning_rate,
            span => self.learner.learning_rate / (1.0 + f64::from(age) / f64::from(span)),
        }
    }
}
