//! Recorded games as NumPy files, for other people's learners.

mod labels;
mod npz;
mod shard;

use crate::{Error, Result};
use funjin_arena::Record;
use funjin_env::{ENCODING_VERSION, Game};
use funjin_models::Error as FileError;
use funjin_support::files::{FolderLock, LOCK_FILE, lock_folder, write_atomically};
use serde::Serialize;
use shard::Shard;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

const FORMAT: u32 = 1;
const SHARD_PREFIX: &str = "shard-";
const MANIFEST_FILE: &str = "manifest.json";

/// How to cut and label a dataset.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct DatasetConfig {
    /// The megabytes of planes in one shard before compression. It bounds the memory of writer and reader.
    pub shard_mb: u32,
    /// The lambda of TD(lambda): 0 is each move's search value, and 1 the outcome.
    pub lambda: f64,
}

impl Default for DatasetConfig {
    fn default() -> DatasetConfig {
        DatasetConfig {
            shard_mb: 64,
            lambda: 0.9,
        }
    }
}

/// The size of a dataset.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DatasetSize {
    /// The games that gave at least one position.
    pub games: usize,
    /// The positions.
    pub positions: usize,
    /// The files that hold them.
    pub shards: usize,
}

#[derive(Serialize)]
struct ShardEntry {
    file: String,
    positions: usize,
}

/// Writes games as compressed `.npz` shards and a `manifest.json`, holding one shard in memory.
///
/// The manifest comes last. A writer that is dropped before [`finish`](DatasetWriter::finish)
/// removes its shards.
pub struct DatasetWriter {
    folder: PathBuf,
    config: DatasetConfig,
    game: Option<Game>,
    games: usize,
    shard: Shard,
    written: Vec<ShardEntry>,
    _lock: FolderLock,
}

impl DatasetWriter {
    /// Starts a dataset in a folder that is new or empty, or holds only what a killed export left.
    pub fn create(folder: &Path, config: DatasetConfig) -> Result<DatasetWriter> {
        if !(0.0..=1.0).contains(&config.lambda) {
            return Err(Error::Config(format!("`lambda` must be 0 to 1, not {}", config.lambda)));
        }
        let names: Vec<String> = (fs::read_dir(folder).into_iter().flatten().flatten())
            .map(|entry| entry.file_name().to_string_lossy().into_owned())
            .collect();
        // Only an export that was killed leaves its lock file behind.
        let is_leftover = |name: &String| {
            let is_part = name.starts_with(SHARD_PREFIX) || name.starts_with('.') && name.ends_with(".tmp");
            name == LOCK_FILE || is_part && names.iter().any(|name| name == LOCK_FILE)
        };
        if folder.is_file() || !names.iter().all(is_leftover) {
            let cause = "it exists, and is not an empty folder; remove it, or choose another --out".into();
            return Err(Error::Folder {
                path: folder.to_owned(),
                cause,
            });
        }
        let (_lock, folder) = (lock_folder(folder)?, folder.to_owned());
        for path in names
            .iter()
            .filter(|name| *name != LOCK_FILE)
            .map(|name| folder.join(name))
        {
            fs::remove_file(&path).map_err(FileError::writing(&path))?;
        }
        Ok(DatasetWriter {
            folder,
            config,
            game: None,
            games: 0,
            shard: Shard::default(),
            written: Vec::new(),
            _lock,
        })
    }

    /// Adds each position in which a player chose a move. All the records must be of one game.
    pub fn add(&mut self, record: &Record) -> Result<()> {
        let refuse = |cause| Error::Arena(funjin_arena::Error::Request(cause));
        let game = self.game.get_or_insert_with(|| record.game().clone());
        if game != record.game() {
            return Err(refuse(format!(
                "it is of {}, but the first is of {game}; export them apart",
                record.game()
            )));
        }
        let per_shard = ((self.config.shard_mb as usize) << 20) / game.plane_shape().iter().product::<usize>();
        let mut episode = record.first_episode();
        for (&action, value) in record
            .moves
            .iter()
            .zip(labels::value_targets(record, self.config.lambda as f32))
        {
            episode.check(action)?;
            if episode.plies() >= record.opening_plies {
                self.shard.push(self.games, record, &episode, value);
                if self.shard.positions() >= per_shard {
                    self.write_shard()?;
                }
            }
            episode.play(action)?;
        }
        self.games += usize::from(episode.plies() > record.opening_plies);
        Ok(())
    }

    fn write_shard(&mut self) -> Result<()> {
        let shard = std::mem::take(&mut self.shard);
        let Some(game) = self.game.as_ref().filter(|_| shard.positions() > 0) else {
            return Ok(());
        };
        let file = format!("{SHARD_PREFIX}{:05}.npz", self.written.len());
        let path = self.folder.join(&file);
        write_atomically(
            &path,
            &shard.to_npz(game.plane_shape()).map_err(FileError::writing(&path))?,
        )?;
        self.written.push(ShardEntry {
            file,
            positions: shard.positions(),
        });
        Ok(())
    }

    /// Writes the last shard and the manifest. It is an error if there are no positions.
    pub fn finish(mut self) -> Result<DatasetSize> {
        self.write_shard()?;
        let positions = self.written.iter().map(|shard| shard.positions).sum();
        let Some(game) = self.game.as_ref().filter(|_| positions > 0) else {
            return Err(funjin_arena::Error::Request("the records hold no moves to export".into()).into());
        };
        let manifest = serde_json::json!({
            "format": FORMAT,
            "encoding_version": ENCODING_VERSION,
            "game": game.name(),
            "games": self.games,
            "positions": positions,
            "shards": self.written,
            "arrays": BTreeMap::from(shard::ARRAYS),
            "endings": labels::ENDINGS,
            "lambda": self.config.lambda,
            "spec": game.spec(),
            "definition": game.definition(),
        });
        write_atomically(&self.folder.join(MANIFEST_FILE), format!("{manifest:#}\n").as_bytes())?;
        Ok(DatasetSize {
            games: self.games,
            positions,
            shards: std::mem::take(&mut self.written).len(),
        })
    }
}

impl Drop for DatasetWriter {
    fn drop(&mut self) {
        for name in self.written.iter().map(|shard| shard.file.as_str()).chain([LOCK_FILE]) {
            drop(fs::remove_file(self.folder.join(name)));
        }
    }
}
