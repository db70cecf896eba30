//! What can go wrong with a player, a record or a tournament.

use crate::tournament_error::TournamentError;
use std::fmt::Display;
use std::path::Path;

/// A result whose error is this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// A failure. Each message names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A player's spelling is wrong, or its engine cannot be started.
    #[error("player `{spec}`: {cause}")]
    Player {
        /// The player as it was given.
        spec: String,
        /// What is wrong with it.
        cause: String,
    },
    /// A file of games, openings or settings is missing or faulty.
    #[error("{file}{}: {cause}", line.map(|line| format!(", line {line}")).unwrap_or_default())]
    File {
        /// Its path.
        file: String,
        /// The line of the fault, from 1.
        line: Option<usize>,
        /// What is wrong there.
        cause: String,
    },
    /// What was asked for cannot be done.
    #[error("{0}")]
    Request(String),
    /// A tournament cannot be played under its conditions, or in its folder.
    #[error(transparent)]
    Tournament(#[from] TournamentError),
    /// An outside engine gave no usable move. In a refereed game this is a forfeit instead.
    #[error("{0}")]
    Engine(String),
    /// A game, position or move is faulty.
    #[error(transparent)]
    Rules(#[from] funjin_env::Error),
    /// A checkpoint is faulty, or a file cannot be written.
    #[error(transparent)]
    Models(#[from] funjin_support::Error),
}

impl Error {
    /// Whether the fault lies in what the user gave, not in the machine or another program.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Error::Models(error) => error.is_bad_input(),
            Error::Engine(_) => false,
            _ => true,
        }
    }

    /// A fault in a file as a whole.
    pub fn in_file(path: &Path, cause: impl Display) -> Error {
        Error::File {
            file: path.display().to_string(),
            line: None,
            cause: cause.to_string(),
        }
    }

    /// A fault at one line of a file.
    pub fn at_line(path: &Path, line: usize, cause: impl Display) -> Error {
        Error::File {
            file: path.display().to_string(),
            line: Some(line),
            cause: cause.to_string(),
        }
    }
}
