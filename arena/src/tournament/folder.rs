//! A tournament on disk: its conditions, and its games.

use super::layout::{CONDITIONS_FILE, FORMAT, GAMES_FILE, VERSIONED_FILES, check_format};
use crate::{Record, RecordWriter};
use funjin_records::GameLabel;
use funjin_records::{Error, Result};
use funjin_support::files::{FolderLock, lock_folder, write_atomically};
use funjin_support::text::read_text;
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::Path;

/// The standings of a round robin of the most players are smaller.
const MAX_JSON_BYTES: u64 = 256 << 20;

/// What all the games in one folder must share.
#[derive(Serialize, Deserialize)]
pub(super) struct Conditions {
    format: u32,
    #[serde(flatten)]
    game: GameLabel,
    seed: u64,
    max_plies: u32,
    adjudicate: bool,
}

impl Conditions {
    pub fn new(game: GameLabel, seed: u64, max_plies: u32, adjudicate: bool) -> Conditions {
        Conditions {
            format: FORMAT.newest,
            game,
            seed,
            max_plies,
            adjudicate,
        }
    }

    /// How the `saved` conditions differ from these, if they do.
    fn difference(&self, saved: &Conditions) -> Result<Option<String>> {
        let (game, saved_game) = (self.game.load()?, saved.game.load()?);
        Ok(Some(if game != saved_game {
            let edited = game.to_string() == saved_game.to_string();
            format!(
                "of {}{saved_game}, not of {game}",
                if edited { "another definition of " } else { "" }
            )
        } else if self.seed != saved.seed {
            format!("with --seed {}, not {}", saved.seed, self.seed)
        } else if self.max_plies != saved.max_plies {
            format!("with --max-plies {}, not {}", saved.max_plies, self.max_plies)
        } else if self.adjudicate != saved.adjudicate {
            format!("{} --adjudicate", if saved.adjudicate { "with" } else { "without" })
        } else {
            return Ok(None);
        }))
    }
}

/// A folder that this process has locked.
pub(super) struct Folder {
    pub writer: RecordWriter,
    _lock: FolderLock,
}

impl Folder {
    /// Opens or creates a folder, and shows `visit` the games that it already holds.
    pub fn open(path: &Path, conditions: &Conditions, visit: impl FnMut(Record) -> Result<()>) -> Result<Folder> {
        if path.exists() && !path.is_dir() {
            return Err(Error::in_file(path, "it is a file; --out takes a folder"));
        }
        let lock = lock_folder(path)?;
        check_formats(path)?;
        let (conditions_path, games_path) = (path.join(CONDITIONS_FILE), path.join(GAMES_FILE));
        if fs::metadata(&games_path).is_ok_and(|games| games.len() > 0) {
            let unreadable = |cause| Error::in_file(&conditions_path, format!("{cause}; choose another --out"));
            let text = read_text(&conditions_path, MAX_JSON_BYTES).map_err(|error| unreadable(error.to_string()))?;
            if let Some(difference) =
                conditions.difference(&FORMAT.read_json(&text).map_err(|error| unreadable(error.to_string()))?)?
            {
                let cause = format!("it holds a tournament {difference}; use the same, or choose another --out");
                return Err(Error::in_file(path, cause));
            }
        } else {
            let text = serde_json::to_string_pretty(conditions).expect("conditions are plain data") + "\n";
            write_atomically(&conditions_path, text.as_bytes())?;
        }
        Ok(Folder {
            writer: RecordWriter::resume(&games_path, visit)?,
            _lock: lock,
        })
    }
}

/// Refuses a folder that a newer version wrote.
pub(super) fn check_formats(folder: &Path) -> Result<()> {
    VERSIONED_FILES
        .map(|name| folder.join(name))
        .iter()
        .try_for_each(|path| {
            check_format(&read_text(path, MAX_JSON_BYTES).unwrap_or_default())
                .map_err(|cause| Error::in_file(path, cause))
        })
}
