//! What can stop a run.

use funjin_models::Device;
use std::panic::{AssertUnwindSafe, catch_unwind};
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
    /// The run folder cannot be used for this run. Nothing in it has been changed.
    #[error("{}: {cause}", path.display())]
    Folder {
        /// The folder, or the file in it.
        path: PathBuf,
        /// What is wrong.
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
            Error::Config(_) | Error::Folder { .. } | Error::Game(_) => true,
            Error::Diverged(_) | Error::Machine(_) => false,
            Error::Model(error) => error.is_bad_input(),
            Error::Arena(error) => error.is_bad_input(),
        }
    }
}

/// burn reports a GPU's failures, such as running out of memory, by panicking.
pub(crate) fn fenced<T>(device: &Device, work: impl FnOnce() -> Result<T>) -> Result<T> {
    if device.is_cpu() {
        return work();
    }
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(Error::Machine(format!(
            "{device} failed; if its memory ran out, resume with a lower `learner.batch` and `selfplay.group`"
        )))
    })
}
