//! Networks, fast inference and checkpoints for the large shogi games.
//!
//! An [`Agent`] is a frozen network: load one, and search with its [`evaluator`](Agent::evaluator).
//! A [`Learner`] trains one with burn.
//!
//! ```
//! use funjin_env::{Episode, Game};
//! use funjin_models::{Agent, ModelConfig};
//! use funjin_search::Evaluator;
//!
//! let game = Game::load("chu")?;
//! let agent = Agent::untrained(&game, &ModelConfig::default(), 0)?;
//! let value = agent.evaluator().value(Episode::new(game.start()).timeline());
//! assert!(value.score.abs() < 0.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agent;
mod architecture;
mod checkpoint;
mod config;
mod device;
mod evaluator;
mod inputs;
mod learner;
mod losses;
mod network;
mod optimiser;
mod parameters;
mod resnet;
mod sample;
mod shipped;
mod sparse;
#[cfg(test)]
mod testing;
mod traits;
mod transfer;
mod weights;
mod widen;

pub use agent::Agent;
pub use checkpoint::{checkpoint_path, checkpoints};
pub use config::{ModelConfig, ModelKind};
pub use device::{Device, DeviceName};
pub use evaluator::AgentEvaluator;
pub use funjin_support::{Error, GpuFault, Result};
pub use learner::{Learner, LearnerState, StepSettings};
pub use losses::Losses;
pub use resnet::Batch;
pub use sample::Sample;
