//! What can stop a run.

use funjin_models::{Device, ModelConfig};
use serde_json::json;
use std::path::PathBuf;

/// A result whose error is this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// A failure to start or continue a run. Each message names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is unknown, malformed or out of range.
    #[error("{0}")]
    Config(String),
    /// An override names another game.
    #[error("an override cannot change `game`")]
    GameOverridden,
    /// The network to begin from cannot be widened to the shape that the settings ask for.
    #[error("the network to begin from is {}, and cannot be widened to {}", json!(.found), json!(.configured))]
    OtherShape {
        /// That network's.
        found: ModelConfig,
        /// The settings'.
        configured: ModelConfig,
    },
    /// One generation would not fit in memory.
    #[error(
        "a generation of {games} games and {plies} plies each needs about {needed_mb} MB of memory, which is more \
         than this process can have; lower `selfplay.games` or `selfplay.plies`"
    )]
    GenerationTooLarge {
        /// `selfplay.games`.
        games: u32,
        /// `selfplay.plies`.
        plies: u32,
        /// An estimate for the games in progress and their samples.
        needed_mb: u64,
    },
    /// The run in a folder cannot be read. Nothing in the folder has been changed.
    #[error("{}: {cause}", path.display())]
    Folder {
        /// The folder, or the file in it.
        path: PathBuf,
        /// What is wrong.
        cause: String,
    },
    /// The folder holds another run, or other files that would be lost. Nothing in it has been changed.
    #[error("{}: {cause}", path.display())]
    Occupied {
        /// The folder.
        path: PathBuf,
        /// What is there.
        cause: String,
    },
    /// The loss or the weights are no longer finite. The generation has been discarded.
    #[error(
        "the loss is not finite in generation {0}, which was discarded; \
         resume with a lower `learner.learning_rate`"
    )]
    Diverged(u32),
    /// A cluster or a GPU failed. The run stands at its last whole generation.
    #[error("{0}")]
    Machine(String),
    /// The game, or a position, is faulty.
    #[error(transparent)]
    Game(#[from] funjin_env::Error),
    /// A network or a file could not be read or written.
    #[error(transparent)]
    Model(#[from] funjin_models::Error),
    /// A match or a game record failed.
    #[error(transparent)]
    Arena(#[from] funjin_arena::Error),
}

impl Error {
    /// Whether the fault lies in what the user gave, not in the machine.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Error::Diverged(_) | Error::Machine(_) => false,
            Error::Model(error) => error.is_bad_input(),
            Error::Arena(error) => error.is_bad_input(),
            _ => true,
        }
    }
}

pub(crate) fn catch_gpu_panic<T>(device: &Device, work: impl FnOnce() -> Result<T>) -> Result<T> {
    device.guard(work).unwrap_or_else(|error| {
        Err(Error::Machine(format!(
            "{error}; if its memory ran out, resume with a lower `learner.batch` and `selfplay.group`"
        )))
    })
}
