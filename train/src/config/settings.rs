//! The settings of a run, and their ranges.
//!
//! A new field needs `#[serde(default)]`, with a default that does what was done before it: that is what runs
//! from earlier releases get. Its value for new runs goes in `configs/chu.toml`.

use super::layer::flatten;
use crate::error::{Error, Result};
use funjin_models::ModelConfig;
use funjin_search::SearchConfig;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;
use toml::Table;

const MAX_GENERATION_PLIES: u32 = 50_000_000;
/// TOML has no larger number.
const MAX_SEED: u64 = i64::MAX as u64;
const NOT_IN_RECIPE: [&str; 7] = [
    "game",
    "generations",
    "records",
    "selfplay.starts",
    "selfplay.group",
    "evaluation.",
    "keep.",
];

/// Every setting of a run. [`Setup::resolve`](crate::Setup::resolve) makes one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Config {
    format: u32,
    /// The game as `config.toml` names it; [`Setup`](crate::Setup) holds the game itself.
    game: String,
    pub(super) rules: Vec<String>,
    /// Fixes every random choice.
    pub seed: u64,
    /// The length at which self-play games are truncated.
    pub max_plies: u32,
    /// The length of the run when no other is asked for.
    pub generations: u32,
    /// Files or folders of stored games to learn from, in place of self-play.
    #[serde(default)]
    pub records: Vec<String>,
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
    /// A file of openings, whose last positions replace the usual start; empty for none.
    #[serde(default)]
    pub starts: String,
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
    /// The change in search value over a ply beyond which the rest is a blunder, and fades quickly; 0 is off.
    #[serde(default)]
    pub blunder_margin: f64,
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
    /// Whether half of each batch is seen in a mirror, if the game allows it.
    #[serde(default)]
    pub mirror: bool,
}

/// The `[evaluation]` section.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EvaluationConfig {
    /// Generations between matches; 0 is none.
    pub every: u32,
    /// Players, each perhaps ending in `,games=N` to limit its games. `previous` is the network of the evaluation before.
    #[serde(default = "first_opponents")]
    pub opponents: Vec<String>,
    /// Games against each opponent.
    pub games: u32,
    /// The evaluations after which their interval doubles, as it does again whenever the run has; 0 is never.
    #[serde(default)]
    pub doubling: u32,
    /// Simulations a move.
    pub simulations: u32,
    /// The length at which a game is adjudicated.
    pub max_plies: u32,
}

fn first_opponents() -> Vec<String> {
    vec!["untrained".into(), "material,depth=1,name=material".into()]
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

/// A setting that differs from an earlier config's.
pub(crate) struct Change {
    pub key: String,
    pub old: toml::Value,
    pub new: toml::Value,
}

fn check<T: Into<f64> + Copy>(key: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    let [value, least, most] = [value, *range.start(), *range.end()].map(T::into);
    if value.is_finite() && (least..=most).contains(&value) {
        return Ok(());
    }
    Err(Error::Config(format!("`{key}` must be {least} to {most}, not {value}")))
}

impl SelfPlayConfig {
    fn validate(&self) -> Result<()> {
        check("selfplay.games", self.games, 1..=65536)?;
        check("selfplay.plies", self.plies, 1..=MAX_GENERATION_PLIES / self.games)?;
        check("selfplay.group", self.group, 1..=4096)?;
        check("selfplay.endgame_share", self.endgame_share, 0.0..=1.0)?;
        check("selfplay.endgame_pieces", self.endgame_pieces, 2..=u32::MAX)
    }
}

impl ValueTargetConfig {
    fn validate(&self) -> Result<()> {
        check("value_target.lambda", self.lambda, 0.0..=1.0)?;
        check("value_target.discount", self.discount, 0.0..=1.0)?;
        check("value_target.material", self.material, 0.0..=1.0)?;
        check("value_target.material_half_life", self.material_half_life, 1..=u32::MAX)?;
        check("value_target.blunder_margin", self.blunder_margin, 0.0..=2.0)?;
        check("value_target.material_floor", self.material_floor, 0.0..=1.0)
    }
}

impl ReplayConfig {
    fn validate(&self) -> Result<()> {
        check("replay.samples", self.samples, 1..=u32::MAX)?;
        check("replay.memory_mb", self.memory_mb, 1..=u32::MAX)
    }
}

impl LearnerConfig {
    fn validate(&self) -> Result<()> {
        check("learner.batch", self.batch, 1..=65536)?;
        check("learner.reuse", self.reuse, 0.0..=1000.0)?;
        check("learner.learning_rate", self.learning_rate, 0.0..=f64::INFINITY)?;
        check("learner.row_rate", self.row_rate, 0.0..=100.0)?;
        check("learner.tactic_rate", self.tactic_rate, 0.0..=100.0)?;
        check("learner.weight_decay", self.weight_decay, 0.0..=100.0)?;
        check("learner.policy_weight", self.policy_weight, 0.0..=100.0)
    }
}

impl EvaluationConfig {
    /// Whether matches follow a generation.
    pub(crate) fn is_due(&self, generation: u32) -> bool {
        let first_span = u64::from(self.every) * u64::from(self.doubling);
        let stretch = match first_span {
            0 => 1,
            span => u64::from(generation).div_ceil(span).next_power_of_two(),
        };
        u64::from(generation).is_multiple_of(stretch * u64::from(self.every))
    }

    fn validate(&self) -> Result<()> {
        let simulations = 1..=SearchConfig::MAX_SIMULATIONS;
        if self.opponents.is_empty() && self.every > 0 {
            let cause = "`evaluation.opponents` is empty; name a player, or set `evaluation.every` to 0";
            return Err(Error::Config(cause.into()));
        }
        check("evaluation.games", self.games, 2..=100_000)?;
        check("evaluation.simulations", self.simulations, simulations)?;
        check("evaluation.max_plies", self.max_plies, 1..=u32::MAX)
    }
}

impl Config {
    /// Names the first setting that is out of range.
    pub fn validate(&self) -> Result<()> {
        if let Err(error) = self.model.validate() {
            return Err(Error::Config(error.to_string()));
        }
        if let Err(cause) = self.search.validate() {
            // The search names its key without the section.
            return Err(Error::Config(cause.replacen('`', "`search.", 1)));
        }
        check("max_plies", self.max_plies, 1..=u32::MAX)?;
        self.selfplay.validate()?;
        self.value_target.validate()?;
        self.replay.validate()?;
        self.learner.validate()?;
        self.evaluation.validate()?;
        if self.seed > MAX_SEED {
            return Err(Error::Config(format!("`seed` must be at most {MAX_SEED}")));
        }
        Ok(())
    }

    /// The settings as a config file.
    pub(crate) fn to_toml(&self) -> String {
        toml::to_string(self).expect("a valid config is plain data")
    }

    /// The settings that decide the weights, without any path.
    pub(crate) fn recipe(&self) -> String {
        let mut settings = flatten(&self.to_table());
        let is_beside = |key: &str| NOT_IN_RECIPE.iter().any(|prefix| key.starts_with(prefix));
        settings.retain(|key, _| !is_beside(key));
        serde_json::json!(settings).to_string()
    }

    fn to_table(&self) -> Table {
        Table::try_from(self).expect("a valid config is plain data")
    }

    /// The settings that differ from those in an earlier config's text.
    pub(crate) fn changes_since(&self, earlier: &str) -> Vec<Change> {
        // Reading it as a config gives it the keys that have come since, at their defaults.
        let earlier = match toml::from_str::<Config>(earlier) {
            Ok(config) => config.to_table(),
            _ => earlier.parse().unwrap_or_default(),
        };
        let mut earlier = flatten(&earlier);
        let mut changes = Vec::new();
        for (key, new) in flatten(&self.to_table()) {
            if let Some(old) = earlier.remove(&key)
                && old != new
            {
                changes.push(Change { key, old, new });
            }
        }
        changes
    }

    /// The learning rate for a network that has had `age` generations. It never depends on the run's length.
    pub(crate) fn learning_rate(&self, age: u32) -> f64 {
        match self.learner.decay_generations {
            0 => self.learner.learning_rate,
            span => self.learner.learning_rate / (1.0 + f64::from(age) / f64::from(span)),
        }
    }
}
