//! Why a tournament cannot be played. It stands here because records and tournaments share one error type.

use std::path::PathBuf;

/// A refusal that another setting or another folder would lift.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TournamentError {
    /// The path given for the folder is a file.
    #[error("{}: it is a file", .0.display())]
    NotAFolder(PathBuf),
    /// The folder has games, but does not say under which conditions they were played.
    #[error("{}: {cause}", file.display())]
    UnreadableConditions {
        /// The file that should say.
        file: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The folder's games were played under other conditions.
    #[error("{}: it holds a tournament {mismatch}", folder.display())]
    OtherConditions {
        /// The folder.
        folder: PathBuf,
        /// The first difference.
        mismatch: Mismatch,
    },
    /// An opening leaves the players no move before the ply cap.
    #[error("an opening of {plies} plies fills the ply cap")]
    OpeningTooLong {
        /// Its length.
        plies: usize,
    },
    /// No random opening of this length leaves the game open.
    #[error("every random opening of this game is already decided")]
    NoLevelOpening,
}

/// How a saved tournament differs from the one that was asked for.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Mismatch {
    /// In its game or that game's rules. Where the names are equal, a game file was edited.
    #[error("of {}{saved}, not of {given}", if saved == given { "another definition of " } else { "" })]
    Game {
        /// The folder's game.
        saved: String,
        /// The game asked for.
        given: String,
    },
    /// In its seed.
    #[error("with a seed of {saved}")]
    Seed {
        /// The folder's seed.
        saved: u64,
        /// The seed asked for.
        given: u64,
    },
    /// In its ply cap.
    #[error("with a cap of {saved} plies")]
    MaxPlies {
        /// The folder's cap.
        saved: u32,
        /// The cap asked for.
        given: u32,
    },
    /// In whether games at the ply cap are adjudicated.
    #[error("whose games are {}adjudicated", if *saved { "" } else { "not " })]
    Adjudication {
        /// Whether the folder's are.
        saved: bool,
    },
    /// In its openings.
    #[error("with other openings")]
    Openings,
}
