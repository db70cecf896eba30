//! What can go wrong with a network or a file that is written. Users know it as `funjin_models::Error`. It stands
//! here because a record's errors hold it too, and reading a record must not link burn.

use std::io;
use std::path::{Path, PathBuf};

/// A result whose error is this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// A failure to read, write or use a network. Each message names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A checkpoint is missing, damaged, or from a newer version.
    #[error("checkpoint {}: {cause}", path.display())]
    Checkpoint {
        /// The file or run folder.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// A network does not fit the game, or a setting is out of range.
    #[error("{0}")]
    Mismatch(String),
    /// The device that was asked for cannot be used.
    #[error("{0}")]
    Device(String),
    /// Another process holds the folder's lock.
    #[error("{} is in use by another funjin process", .0.display())]
    InUse(PathBuf),
    /// The file system refused.
    #[error("cannot write {}: {cause}", path.display())]
    Write {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
}

impl Error {
    /// Whether the fault lies in what the user gave, not in the machine.
    pub fn is_bad_input(&self) -> bool {
        !matches!(self, Error::Write { .. })
    }

    /// For `map_err`: names the path that could not be written.
    pub fn writing(path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |cause| Error::Write {
            path: path.to_owned(),
            cause,
        }
    }
}
