//! The settings of a run, and where they come from. `configs/chu.toml` explains each key.

mod layer;
mod presets;
mod request;
mod settings;
mod setup;
mod sources;
#[cfg(test)]
mod tests;

pub(crate) use layer::read_table;
pub use request::{Init, Request};
pub(crate) use settings::Change;
pub use settings::{
    Config, EvaluationConfig, KeepConfig, LearnerConfig, ReplayConfig, SelfPlayConfig, ValueTargetConfig,
};
pub use setup::{Setup, Target};
pub use sources::Overrides;
