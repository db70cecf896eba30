//! How to run an engine.

use crate::clock::IncrementTiming;
use funjin_env::WinReason;
use serde::{Serialize, Serializer};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Debian installs engines here, and leaves it off some users' paths.
const GAME_FOLDERS: [&str; 2] = ["/usr/games", "/usr/local/games"];

/// The language that an engine speaks.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub enum Protocol {
    /// The Universal Shogi Interface.
    Usi,
    /// The XBoard protocol, version 2.
    Xboard,
}

impl Protocol {
    /// When its engines count on getting a move's increment.
    pub fn increment_timing(self) -> IncrementTiming {
        match self {
            Protocol::Usi => IncrementTiming::BeforeMove,
            Protocol::Xboard => IncrementTiming::AfterMove,
        }
    }
}

/// How to run an engine. Its JSON is the engine's identity, which saved games hold, so that must not change.
#[derive(Debug, Clone, Serialize)]
pub struct EngineSpec {
    /// What it speaks.
    pub protocol: Protocol,
    /// The program and its arguments.
    pub words: Vec<String>,
    /// The names and values of the options, in the order in which to set them.
    #[serde(serialize_with = "sorted")]
    pub options: Vec<(String, String)>,
    /// Its own name for the game.
    pub variant: Option<String>,
    /// The longest wait for any answer, in place of the defaults.
    #[serde(skip)]
    pub timeout: Option<Duration>,
    /// What the engine calls itself, which often tells its version.
    pub own_name: String,
    /// The user's word for what the rest does not show, such as new weights in the same file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
}

fn sorted<S: Serializer>(options: &[(String, String)], serializer: S) -> Result<S::Ok, S::Error> {
    let mut options = options.to_vec();
    options.sort();
    options.serialize(serializer)
}

impl EngineSpec {
    /// Whether the engine is known to have another rule for this way of losing.
    pub fn disputes(&self, loss: WinReason) -> bool {
        is_hachu(&self.own_name) && matches!(loss, WinReason::PerpetualCheck | WinReason::PerpetualChase)
    }

    /// The file that its first word names: a path, or a program on `PATH` or among the system's games.
    pub fn program(&self) -> Option<PathBuf> {
        let name = Path::new(self.words.first()?);
        if name.components().count() > 1 {
            return Some(name.to_owned());
        }
        let search_path = std::env::var_os("PATH").unwrap_or_default();
        std::env::split_paths(&search_path)
            .chain(GAME_FOLDERS.map(PathBuf::from))
            .map(|folder| folder.join(name))
            .find(|path| path.is_file())
    }
}

pub(super) fn is_hachu(own_name: &str) -> bool {
    own_name.starts_with("HaChu")
}
