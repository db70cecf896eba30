//! The run folder: its files, and the order in which they are safe to write.
//!
//! A generation counts once its resume state has its final name. Whatever was written for a later
//! one is simply made again, byte for byte, so a crash at any point loses that generation alone.

mod recovery;

use crate::replay::Segment;
use crate::state::{self, State};
use crate::{Error, KeepConfig, Metrics, Result, Setup};
use funjin_models::{Agent, Error as ModelError, checkpoint_path};
use funjin_support::files::{FolderLock, LOCK_FILE, lock_folder, write_atomically};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

pub(crate) const CONFIG_FILE: &str = "config.toml";
pub(crate) const GAME_FILE: &str = "game.toml";
const METRICS_FILE: &str = "metrics.jsonl";
const FIRST_GAME_FILE: &str = "games/unfinished.jsonl";

/// Files named by generation: their folder and extension.
type Series = (&'static str, &'static str);
const CHECKPOINTS: Series = ("checkpoints", "safetensors");
const GAMES: Series = ("games", "jsonl");
const STATES: Series = ("resume", "state");
const SEGMENTS: Series = ("resume", "samples");

pub(crate) struct Folder {
    path: PathBuf,
    _lock: FolderLock,
}

impl Folder {
    /// Locks a folder that is new, empty or a run's.
    pub fn lock(path: &Path) -> Result<Folder> {
        let refuse = |cause: &str| {
            Err(Error::Folder {
                path: path.to_owned(),
                cause: format!("{cause}; choose another --out"),
            })
        };
        if path.exists() && !path.is_dir() {
            return refuse("it is a file, not a folder");
        }
        let is_ours =
            path.join(LOCK_FILE).exists() && path.join(STATES.0).is_dir() || path.join(CHECKPOINTS.0).is_dir();
        let clashes = [CONFIG_FILE, GAME_FILE, METRICS_FILE, GAMES.0]
            .into_iter()
            .find(|name| path.join(name).exists());
        if let Some(name) = clashes.filter(|_| !is_ours) {
            return refuse(&format!(
                "it is not a training run, and its `{name}` would be overwritten"
            ));
        }
        Ok(Folder {
            _lock: lock_folder(path)?,
            path: path.to_owned(),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn file(&self, (folder, extension): Series, generation: u32) -> PathBuf {
        self.path.join(folder).join(format!("{generation:06}.{extension}"))
    }

    /// The generations that have a file in a series, oldest first.
    fn generations(&self, (folder, extension): Series) -> Vec<u32> {
        let entries = fs::read_dir(self.path.join(folder)).into_iter().flatten().flatten();
        let number = |entry: fs::DirEntry| {
            entry
                .file_name()
                .to_str()?
                .strip_suffix(extension)?
                .strip_suffix('.')?
                .parse()
                .ok()
        };
        let mut found: Vec<u32> = entries.filter_map(number).collect();
        found.sort_unstable();
        found
    }

    fn remove_where(&self, series: Series, unwanted: impl Fn(u32) -> bool) {
        // A file that cannot be removed only takes up room.
        self.generations(series)
            .into_iter()
            .filter(|&g| unwanted(g))
            .for_each(|g| drop(fs::remove_file(self.file(series, g))));
    }

    /// Makes the folder match a run that stands at `generation`, dropping what a crash left of later ones.
    pub fn prepare(&self, setup: &Setup, generation: u32) -> Result<()> {
        for name in [STATES.0, CHECKPOINTS.0, GAMES.0] {
            fs::create_dir_all(self.path.join(name)).map_err(ModelError::writing(&self.path.join(name)))?;
        }
        let header = "# Every setting in force. Edit it, or use --set, and resume.\n";
        self.write_if_changed(CONFIG_FILE, &format!("{header}{}", setup.config.to_toml()))?;
        self.write_if_changed(GAME_FILE, &setup.game.definition())?;
        self.write_if_changed(METRICS_FILE, &self.metrics_up_to(generation))?;
        for series in [STATES, SEGMENTS, GAMES, CHECKPOINTS] {
            self.remove_where(series, |later| later > generation);
        }
        Ok(())
    }

    /// The whole lines of `metrics.jsonl` that are of a generation or an earlier one.
    fn metrics_up_to(&self, generation: u32) -> String {
        let bytes = fs::read(self.path.join(METRICS_FILE)).unwrap_or_default();
        let counts = |line: &&str| {
            let json = serde_json::from_str::<serde_json::Value>(line).unwrap_or_default();
            json["generation"]
                .as_u64()
                .is_some_and(|number| number <= generation.into())
        };
        String::from_utf8_lossy(&bytes)
            .lines()
            .filter(counts)
            .flat_map(|line| [line, "\n"])
            .collect()
    }

    fn write_if_changed(&self, name: &str, text: &str) -> Result<()> {
        let path = self.path.join(name);
        if !fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
            write_atomically(&path, text.as_bytes())?;
        }
        Ok(())
    }

    pub fn save_checkpoint(&self, agent: &Agent) -> Result<()> {
        Ok(agent.save(&checkpoint_path(&self.path, agent.generation()))?)
    }

    pub fn save_segment(&self, segment: &Segment) -> Result<()> {
        Ok(write_atomically(
            &self.file(SEGMENTS, segment.generation),
            &state::seal(&segment.samples),
        )?)
    }

    /// Saves a generation's finished sample games. Until there are any, one in progress stands in.
    pub fn save_games(
        &self,
        generation: u32,
        finished: &str,
        in_progress: impl FnOnce() -> Result<String>,
    ) -> Result<()> {
        let stand_in = self.path.join(FIRST_GAME_FILE);
        if !finished.is_empty() {
            write_atomically(&self.file(GAMES, generation), finished.as_bytes())?;
            drop(fs::remove_file(stand_in));
        } else if self.generations(GAMES).is_empty() {
            Some(in_progress()?)
                .filter(|game| !game.is_empty())
                .map_or(Ok(()), |game| write_atomically(&stand_in, game.as_bytes()))?;
        }
        Ok(())
    }

    pub fn append_metrics(&self, metrics: &Metrics) -> Result<()> {
        let path = self.path.join(METRICS_FILE);
        let line = serde_json::to_string(metrics).expect("it is plain data") + "\n";
        let append = || {
            let mut file = File::options().create(true).append(true).open(&path)?;
            let whole = file.metadata()?.len();
            file.write_all(line.as_bytes())
                .inspect_err(|_| drop(file.set_len(whole)))?;
            file.sync_data()
        };
        Ok(append().map_err(ModelError::writing(&path))?)
    }

    /// Makes a generation count, and then removes what neither it nor the one before needs.
    pub fn commit(&self, state: &State, oldest_segment_before: u32, keep: &KeepConfig) -> Result<()> {
        let newest = state.generation;
        write_atomically(&self.file(STATES, newest), &state::seal(state))?;
        self.remove_where(STATES, |generation| generation + 1 < newest);
        self.remove_where(SEGMENTS, |generation| generation < oldest_segment_before);
        self.remove_where(CHECKPOINTS, |generation| {
            !keeps_checkpoint(generation, newest, keep.checkpoints)
        });
        let games = self.generations(GAMES);
        let surplus = &games[..games.len().saturating_sub(keep.game_files as usize)];
        self.remove_where(GAMES, |generation| surplus.contains(&generation));
        Ok(())
    }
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
