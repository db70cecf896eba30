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
    /// A GPU was asked for, and none can be used.
    #[error("cannot use {device}: {cause}")]
    NoGpu {
        /// The device as it was spelled, such as `gpu:1`.
        device: String,
        /// What is missing.
        cause: GpuFault,
    },
    /// A GPU failed at its work.
    #[error("{0} failed")]
    GpuFailed(String),
    /// No agent comes with funjin for this game.
    #[error("no agent is shipped for {game}")]
    NotShipped {
        /// The game with its options, as it is shown.
        game: String,
        /// Its name alone.
        name: String,
        /// Its options, each as `KEY` or `KEY=VALUE`.
        rules: Vec<String>,
        /// Whether its name finds it. If not, it came from a game file.
        is_built_in: bool,
    },
    /// No shipped agent knows enough of a game's pieces to start learning from.
    #[error("no shipped agent knows the pieces of {game}")]
    NoRelatedAgent {
        /// The game's name.
        game: String,
    },
    /// A sparse network was to be written as ONNX.
    #[error(
        "only a resnet can be written as ONNX: this is a sparse network, which needs attack maps from funjin's engine"
    )]
    NotResnet,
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

/// Why no GPU can be used.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GpuFault {
    /// Neither of the cargo features `vulkan` and `cuda` is on.
    #[error("this funjin was built without GPU support")]
    NotBuilt,
    /// No driver reports one.
    #[error("no GPU was found")]
    NotFound {
        /// Whether there is a software driver, which `gpu:software` would use.
        has_software_driver: bool,
    },
    /// There are fewer GPUs than the number asked for.
    #[error("the last GPU here is gpu:{last}")]
    TooFew {
        /// The highest number, from 0.
        last: usize,
    },
    /// `gpu:software` was asked for.
    #[error("no software Vulkan driver was found")]
    NoSoftwareDriver,
    /// The library through which programs reach Vulkan drivers is not installed.
    #[error("the Vulkan loader, libvulkan.so.1, is missing")]
    NoVulkanLoader,
    /// The loader is there, and finds no driver at all.
    #[error("the Vulkan loader found no driver: its ICD file is missing, or the library that the file names")]
    NoVulkanDriver,
}

impl Error {
    /// Whether the fault lies in what the user gave, not in the machine.
    pub fn is_bad_input(&self) -> bool {
        !matches!(self, Error::Write { .. } | Error::GpuFailed(_))
    }

    /// For `map_err`: names the path that could not be written.
    pub fn writing(path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |cause| Error::Write {
            path: path.to_owned(),
            cause,
        }
    }
}
