//! What can be wrong with a game file, a position, a move or a batch of actions.

/// A result whose error is this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Bad input. Each message names the cause.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No rule set has this name, or its file cannot be read.
    #[error("{0}")]
    UnknownGame(String),
    /// A game file is faulty.
    #[error("{file}, line {line}: {cause}")]
    GameFile {
        /// The file's path, or a built-in game's name.
        file: String,
        /// The line of the fault, from 1.
        line: usize,
        /// What is wrong there.
        cause: String,
    },
    /// The game has no such named option, or its value is wrong.
    #[error("{0}")]
    Rule(String),
    /// Position text is malformed, or shows something that cannot arise.
    #[error("bad position: {0}")]
    Position(String),
    /// A move is malformed or illegal.
    #[error("{text}: {reason}")]
    Move {
        /// The move as it was given.
        text: String,
        /// Why it is refused.
        reason: String,
    },
    /// One action of a batch is illegal. No game in the batch has changed.
    #[error("environment {env}: {reason}")]
    IllegalAction {
        /// The index of the environment.
        env: usize,
        /// Why its action is refused.
        reason: String,
    },
    /// A batch was asked for something that it cannot do.
    #[error("{0}")]
    Batch(String),
}
