//! A tournament's folder, while this process writes to it.

use super::layout::{CONDITIONS_FILE, GAMES_FILE};
use super::manifest::{Conditions, Manifest, check_formats};
use funjin_records::{Record, RecordWriter, Result, TournamentError};
use funjin_support::files::{FolderLock, lock_folder, write_atomically};
use std::fs;
use std::path::{Path, PathBuf};

/// A folder that this process has locked.
pub(super) struct LockedFolder {
    path: PathBuf,
    lock: FolderLock,
}

impl LockedFolder {
    /// Creates the folder if need be.
    pub fn lock(path: &Path) -> Result<LockedFolder> {
        if path.exists() && !path.is_dir() {
            return Err(TournamentError::NotAFolder(path.to_owned()).into());
        }
        let lock = lock_folder(path)?;
        check_formats(path)?;
        Ok(LockedFolder {
            path: path.to_owned(),
            lock,
        })
    }

    /// Set if the file system has no locks.
    pub fn warning(&self) -> Option<&str> {
        self.lock.warning()
    }

    /// The folder's manifest, or `None` if it has no games yet. It is an error if they had other conditions.
    pub fn resumable_manifest(&self, conditions: &Conditions) -> Result<Option<Manifest>> {
        let has_games = fs::metadata(self.path.join(GAMES_FILE)).is_ok_and(|games| games.len() > 0);
        if !has_games {
            return Ok(None);
        }
        let saved = Manifest::read(&self.path)?;
        if let Some(mismatch) = conditions.mismatch(&saved.conditions)? {
            let folder = self.path.clone();
            return Err(TournamentError::OtherConditions { folder, mismatch }.into());
        }
        Ok(Some(saved))
    }

    /// Shows `visit` the games that the folder holds, and opens it for more.
    pub fn resume(self, visit: impl FnMut(Record) -> Result<()>) -> Result<Folder> {
        Ok(Folder {
            games: RecordWriter::resume(&self.path.join(GAMES_FILE), visit)?,
            locked: self,
        })
    }
}

/// A folder that takes games.
pub(super) struct Folder {
    games: RecordWriter,
    locked: LockedFolder,
}

impl Folder {
    /// Leaves the file alone if it says the same already.
    pub fn write_manifest(&self, manifest: &Manifest) -> Result<()> {
        let path = self.locked.path.join(CONDITIONS_FILE);
        let text = serde_json::to_string_pretty(manifest).expect("it is plain data") + "\n";
        if !fs::read(&path).is_ok_and(|saved| saved == text.as_bytes()) {
            write_atomically(&path, text.as_bytes())?;
        }
        Ok(())
    }

    pub fn save(&mut self, record: &Record) -> Result<()> {
        self.games.write(record)
    }
}
