//! Writing and pruning a run's files.

use crate::config::{KeepConfig, Setup};
use crate::error::{Error, Result};
use crate::layout::{
    CHECKPOINTS, CONFIG_FILE, GAME_FILE, GAMES, METRICS_FILE, ORIGIN_FILE, SAMPLES, STARTS_FILE, STATES, Series,
    UNFINISHED_GAME_FILE,
};
use crate::metrics::Metrics;
use crate::origin::Origin;
use crate::replay::Segment;
use crate::resume::{State, encode_samples};
use crate::supply::Supply;
use funjin_models::Agent;
use funjin_support::Error as FileError;
use funjin_support::files::{FolderLock, LOCK_FILE, lock_folder, open_for_update, write_atomically};
use funjin_support::text::decode_lossy;
use std::fs;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

const CONFIG_HEADING: &str = "# Every setting in force. Edit it, and resume.\n";

pub(crate) struct Folder {
    pub(super) path: PathBuf,
    lock: FolderLock,
}

impl Folder {
    /// Locks a folder that is new, empty or a run's.
    pub fn lock(path: &Path) -> Result<Folder> {
        if let Some(cause) = obstacle(path) {
            let path = path.to_owned();
            return Err(Error::Occupied { path, cause });
        }
        Ok(Folder {
            lock: lock_folder(path)?,
            path: path.to_owned(),
        })
    }

    pub fn lock_warning(&self) -> Option<&str> {
        self.lock.warning()
    }

    pub(super) fn file(&self, series: Series, generation: u32) -> PathBuf {
        let name = format!("{generation:06}{}", series.suffix);
        self.path.join(series.folder).join(name)
    }

    /// The generations that have a file in a series, oldest first.
    pub(super) fn generations(&self, series: Series) -> Vec<u32> {
        let Ok(entries) = fs::read_dir(self.path.join(series.folder)) else {
            return Vec::new();
        };
        let generation_of = |entry: fs::DirEntry| entry.file_name().to_str()?.strip_suffix(series.suffix)?.parse().ok();
        let mut found: Vec<u32> = entries.flatten().filter_map(generation_of).collect();
        found.sort_unstable();
        found
    }

    fn remove_where(&self, series: Series, is_unwanted: impl Fn(u32) -> bool) {
        for generation in self.generations(series) {
            if is_unwanted(generation) {
                // A file that cannot be removed only takes up room.
                let _ = fs::remove_file(self.file(series, generation));
            }
        }
    }

    /// Makes the folder match a run that stands at `generation`, dropping what a crash left of later ones.
    pub fn roll_back(&self, generation: u32) -> Result<()> {
        for series in [STATES, CHECKPOINTS, GAMES] {
            let folder = self.path.join(series.folder);
            fs::create_dir_all(&folder).map_err(FileError::writing(&folder))?;
        }
        self.write_if_changed(METRICS_FILE, &self.metrics_up_to(generation))?;
        for series in [STATES, SAMPLES, GAMES, CHECKPOINTS] {
            self.remove_where(series, |other| other > generation);
        }
        Ok(())
    }

    /// The whole lines of `metrics.jsonl` that are of a generation or an earlier one.
    pub(super) fn metrics_up_to(&self, generation: u32) -> String {
        let bytes = fs::read(self.path.join(METRICS_FILE)).unwrap_or_default();
        let mut kept = String::new();
        for line in decode_lossy(&bytes).lines() {
            let json: serde_json::Value = line.parse().unwrap_or_default();
            if let Some(number) = json["generation"].as_u64()
                && number <= generation.into()
            {
                kept.push_str(line);
                kept.push('\n');
            }
        }
        kept
    }

    /// The same as JSON.
    pub fn metrics(&self, generation: u32) -> Vec<serde_json::Value> {
        self.metrics_up_to(generation).lines().flat_map(str::parse).collect()
    }

    fn write_if_changed(&self, name: &str, text: &str) -> Result<()> {
        let path = self.path.join(name);
        if !fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
            write_atomically(&path, text.as_bytes())?;
        }
        Ok(())
    }

    pub fn save_origin(&self, origin: &Origin) -> Result<()> {
        self.write_if_changed(ORIGIN_FILE, &format!("{:#}\n", serde_json::json!(origin)))
    }

    pub fn save_settings(&self, setup: &Setup, supply: &Supply) -> Result<()> {
        if let Some(text) = &supply.unsaved_starts {
            self.write_if_changed(STARTS_FILE, text)?;
        }
        self.write_if_changed(CONFIG_FILE, &format!("{CONFIG_HEADING}{}", setup.config.to_toml()))?;
        self.write_if_changed(GAME_FILE, &setup.game.definition())
    }

    pub fn save_checkpoint(&self, agent: &Agent) -> Result<()> {
        Ok(agent.save(&self.file(CHECKPOINTS, agent.generation()))?)
    }

    pub fn save_samples(&self, segment: &Segment) -> Result<()> {
        let path = self.file(SAMPLES, segment.generation);
        Ok(write_atomically(&path, &encode_samples(&segment.samples))?)
    }

    /// Whether any sample game has finished.
    pub fn has_games(&self) -> bool {
        !self.generations(GAMES).is_empty()
    }

    pub fn save_games(&self, generation: u32, records: &str) -> Result<()> {
        write_atomically(&self.file(GAMES, generation), records.as_bytes())?;
        let _ = fs::remove_file(self.path.join(UNFINISHED_GAME_FILE));
        Ok(())
    }

    /// Saves a game in progress, which stands in until one has finished.
    pub fn save_unfinished_game(&self, record: &str) -> Result<()> {
        let path = self.path.join(UNFINISHED_GAME_FILE);
        Ok(write_atomically(&path, record.as_bytes())?)
    }

    pub fn append_metrics(&self, metrics: &Metrics) -> Result<()> {
        let path = self.path.join(METRICS_FILE);
        let line = serde_json::to_string(metrics).expect("it is plain data") + "\n";
        Ok(append_whole(&path, &line).map_err(FileError::writing(&path))?)
    }

    /// Makes a generation count, and then removes what neither it nor the one before needs. `oldest_samples` is
    /// the oldest generation that was in the replay buffer before this one.
    pub fn commit(&self, state: &State, oldest_samples: u32, keep: &KeepConfig) -> Result<()> {
        let newest = state.generation;
        write_atomically(&self.file(STATES, newest), &state.encode())?;

        self.remove_where(STATES, |generation| generation + 1 < newest);
        self.remove_where(SAMPLES, |generation| generation < oldest_samples);
        self.remove_where(CHECKPOINTS, |generation| {
            !keeps_checkpoint(generation, newest, keep.checkpoints)
        });
        let games = self.generations(GAMES);
        let surplus = &games[..games.len().saturating_sub(keep.game_files as usize)];
        self.remove_where(GAMES, |generation| surplus.contains(&generation));
        Ok(())
    }
}

/// Why a run cannot be kept at a path, if it cannot.
fn obstacle(path: &Path) -> Option<String> {
    if path.exists() && !path.is_dir() {
        return Some("it is a file, not a folder".into());
    }
    let was_opened = path.join(LOCK_FILE).exists() && path.join(STATES.folder).is_dir();
    if was_opened || path.join(CHECKPOINTS.folder).is_dir() {
        return None;
    }
    let names = [
        CONFIG_FILE,
        GAME_FILE,
        METRICS_FILE,
        ORIGIN_FILE,
        STARTS_FILE,
        GAMES.folder,
    ];
    let name = names.into_iter().find(|name| path.join(name).exists())?;
    Some(format!(
        "it is not a training run, and its `{name}` would be overwritten"
    ))
}

/// Adds all of a line to a file, or none of it.
fn append_whole(path: &Path, line: &str) -> io::Result<()> {
    let mut file = open_for_update(path)?;
    let length = file.seek(SeekFrom::End(0))?;
    if let Err(error) = file.write_all(line.as_bytes()) {
        let _ = file.set_len(length);
        return Err(error);
    }
    file.sync_data()
}

/// The newest `count`, and the multiples of the least power of two that leaves no more than `count`.
fn keeps_checkpoint(generation: u32, newest: u32, count: u32) -> bool {
    count == 0
        || newest.saturating_sub(generation) < count
        || generation.is_multiple_of(newest.div_ceil(count).next_power_of_two())
}

#[cfg(test)]
mod tests {
    use super::keeps_checkpoint;

    #[test]
    fn kept_checkpoints_are_bounded_and_span_the_run() {
        let mut kept = Vec::new();
        for newest in 1..=1000 {
            kept.push(newest);
            kept.retain(|&generation| keeps_checkpoint(generation, newest, 4));
            assert!(kept.len() <= 8);
        }
        assert_eq!(kept, [256, 512, 768, 997, 998, 999, 1000]);
    }
}
