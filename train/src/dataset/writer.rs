//! A dataset's folder: its shards and its manifest.

use super::labels;
use super::shard::{self, Shard};
use crate::error::{Error, Result};
use funjin_arena::Record;
use funjin_env::{ENCODING_VERSION, Game};
use funjin_support::Error as FileError;
use funjin_support::files::{FolderLock, LOCK_FILE, lock_folder, write_atomically};
use serde::Serialize;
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
///
/// ```
/// use funjin_arena::Record;
/// use funjin_env::{Episode, Game};
/// use funjin_train::{DatasetConfig, DatasetWriter};
///
/// let game = Game::load("chu")?;
/// let mut record = Record::new(game.start());
/// record.push(Episode::new(game.start()).legal_actions()[0], None);
///
/// let folder = tempfile::tempdir()?;
/// let mut writer = DatasetWriter::create(folder.path(), DatasetConfig::default())?;
/// writer.add(&record)?;
/// assert_eq!(writer.finish()?.positions, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct DatasetWriter {
    folder: PathBuf,
    config: DatasetConfig,
    game: Option<Game>,
    games: usize,
    shard: Shard,
    written: Vec<ShardEntry>,
    lock: FolderLock,
}

impl DatasetWriter {
    /// Starts a dataset in a folder that is new or empty, or holds only what a killed export left.
    pub fn create(folder: &Path, config: DatasetConfig) -> Result<DatasetWriter> {
        if !(0.0..=1.0).contains(&config.lambda) {
            return Err(Error::Config(format!("`lambda` must be 0 to 1, not {}", config.lambda)));
        }
        let Some(leftovers) = leftovers(folder) else {
            return Err(Error::Occupied {
                path: folder.to_owned(),
                cause: "it exists, and is not an empty folder".into(),
            });
        };
        let lock = lock_folder(folder)?;
        for path in leftovers {
            fs::remove_file(&path).map_err(FileError::writing(&path))?;
        }
        Ok(DatasetWriter {
            folder: folder.to_owned(),
            config,
            game: None,
            games: 0,
            shard: Shard::default(),
            written: Vec::new(),
            lock,
        })
    }

    /// A warning if the file system has no locks, so that nothing keeps another process out of the folder.
    pub fn lock_warning(&self) -> Option<&str> {
        self.lock.warning()
    }

    /// Adds each position in which a player chose a move. All the records must be of one game.
    pub fn add(&mut self, record: &Record) -> Result<()> {
        let game = record.game();
        let first = self.game.get_or_insert_with(|| game.clone());
        if first != game {
            return Err(refusal(format!(
                "it is of {game}, but the first is of {first}; export them apart"
            )));
        }
        let position_bytes: usize = game.plane_shape().iter().product();
        let shard_positions = ((self.config.shard_mb as usize) << 20) / position_bytes;

        let values = labels::value_targets(record, self.config.lambda);
        let mut episode = record.first_episode();
        for (&action, value) in record.moves.iter().zip(values) {
            episode.check(action)?;
            if episode.plies() >= record.opening_plies {
                self.shard.push(self.games, record, &episode, value.score);
                if self.shard.positions() >= shard_positions {
                    self.write_shard()?;
                }
            }
            episode.play(action)?;
        }
        if episode.plies() > record.opening_plies {
            self.games += 1;
        }
        Ok(())
    }

    fn write_shard(&mut self) -> Result<()> {
        let shard = std::mem::take(&mut self.shard);
        let positions = shard.positions();
        if let Some(game) = &self.game
            && positions > 0
        {
            let file = format!("{SHARD_PREFIX}{:05}.npz", self.written.len());
            let path = self.folder.join(&file);
            let bytes = shard.to_npz(game.plane_shape()).map_err(FileError::writing(&path))?;
            write_atomically(&path, &bytes)?;
            self.written.push(ShardEntry { file, positions });
        }
        Ok(())
    }

    /// Writes the last shard and the manifest. It is an error if there are no positions.
    pub fn finish(mut self) -> Result<DatasetSize> {
        self.write_shard()?;
        let positions = self.written.iter().map(|shard| shard.positions).sum();
        let game = match &self.game {
            Some(game) if positions > 0 => game,
            _ => return Err(refusal("the records hold no moves to export".into())),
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

        // The shards are no longer the writer's to remove.
        let shards = std::mem::take(&mut self.written).len();
        Ok(DatasetSize {
            games: self.games,
            positions,
            shards,
        })
    }
}

impl Drop for DatasetWriter {
    fn drop(&mut self) {
        for shard in &self.written {
            let _ = fs::remove_file(self.folder.join(&shard.file));
        }
        let _ = fs::remove_file(self.folder.join(LOCK_FILE));
    }
}

fn refusal(cause: String) -> Error {
    funjin_arena::Error::Request(cause).into()
}

/// The files that a killed export left in a folder, but for its lock. `None` if anything else is there.
fn leftovers(folder: &Path) -> Option<Vec<PathBuf>> {
    if folder.is_file() {
        return None;
    }
    let Ok(entries) = fs::read_dir(folder) else {
        return Some(Vec::new());
    };
    // Only an export that was killed leaves its lock file behind.
    let was_killed = folder.join(LOCK_FILE).exists();
    let mut leftovers = Vec::new();
    for entry in entries.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_temporary = name.starts_with('.') && name.ends_with(".tmp");
        if was_killed && (name.starts_with(SHARD_PREFIX) || is_temporary) {
            leftovers.push(entry.path());
        } else if name != LOCK_FILE {
            return None;
        }
    }
    Some(leftovers)
}
