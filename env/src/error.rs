//! What can be wrong with a game file, a position, a move or a batch of actions.

use std::fmt;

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

/// Something in a game file that loads, but may not mean what its author thinks.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// Betza in a format 1 file that XBoard or Fairy-Stockfish would read as other moves.
    #[non_exhaustive]
    NonstandardBetza {
        /// The file's path.
        file: String,
        /// The line, from 1.
        line: usize,
        /// The id of the piece.
        piece: String,
        /// The Betza in the file.
        written: String,
        /// The same moves in standard Betza, which format 2 reads.
        standard: String,
    },
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Warning::NonstandardBetza {
            file,
            line,
            piece,
            written,
            standard,
        } = self;
        write!(
            f,
            "{file}, line {line}: piece {piece}: format 1 reads `{written}` as standard Betza's `{standard}`; \
             write that to keep these moves, or set `format = 2` to read Betza as XBoard and Fairy-Stockfish do"
        )
    }
}
