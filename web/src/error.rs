//! What can go wrong in starting the viewer, answering a request or writing a report.

use std::fmt::Display;
use std::net::SocketAddr;

/// A result whose error is this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// A failure. Each message names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A request or a file is faulty.
    #[error("{0}")]
    Input(String),
    /// There is no such page, or no such file among those on show.
    #[error("{0}")]
    NotFound(String),
    /// The address is taken, or is not this machine's.
    #[error("cannot listen on {address}: {cause}")]
    Listen {
        /// The address.
        address: SocketAddr,
        /// What the system said.
        cause: std::io::Error,
    },
    /// A record, a player or a tournament is faulty.
    #[error(transparent)]
    Arena(#[from] funjin_arena::Error),
}

impl Error {
    /// Whether the fault lies in what the user gave, not in the machine.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Error::Arena(error) => error.is_bad_input(),
            _ => true,
        }
    }

    pub(crate) fn in_file(name: impl Display, cause: impl Display) -> Error {
        Error::Input(format!("{name}: {cause}"))
    }
}

impl From<funjin_env::Error> for Error {
    fn from(error: funjin_env::Error) -> Error {
        Error::Arena(error.into())
    }
}

impl From<funjin_models::Error> for Error {
    fn from(error: funjin_models::Error) -> Error {
        Error::Arena(error.into())
    }
}
