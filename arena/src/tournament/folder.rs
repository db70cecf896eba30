//! A tournament on disk: its conditions, and its games.

use crate::error::{Error, Result};
use crate::record::{GameLabel, read_versioned};
use crate::{RecordReader, RecordWriter};
use funjin_models::Error as FileError;
use funjin_models::files::{lock_folder, write_atomically};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

pub(super) const GAMES_FILE: &str = "games.jsonl";
const CONDITIONS_FILE: &str = "tournament.json";
const FORMAT: u32 = 1;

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
        Conditions { format: FORMAT, game, seed, max_plies, adjudicate }
    }

    /// How the `saved` conditions differ from these, if they do.
    fn difference(&self, saved: &Conditions) -> Result<Option<String>> {
        let (game, saved_game) = (self.game.load()?, saved.game.load()?);
        Ok(Some(if game != saved_game {
            let edited = game.to_string() == saved_game.to_string();
            format!("of {}{saved_game}, not of {game}", if edited { "another definition of " } else { "" })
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
    _lock: File,
}

impl Folder {
    /// Opens or creates a folder, and shows `resume` the games that it already holds.
    pub fn open(
        path: &Path,
        conditions: &Conditions,
        resume: impl FnOnce(RecordReader) -> Result<()>,
    ) -> Result<Folder> {
        if path.exists() && !path.is_dir() {
            return Err(Error::in_file(path, "it is a file; --out takes a folder"));
        }
        let lock = lock_folder(path)?;
        let (conditions_path, games_path) = (path.join(CONDITIONS_FILE), path.join(GAMES_FILE));
        if fs::metadata(&games_path).is_ok_and(|games| games.len() > 0) {
            let unreadable = |cause| Error::in_file(&conditions_path, format!("{cause}; choose another --out"));
            let text = fs::read_to_string(&conditions_path).map_err(|error| unreadable(error.to_string()))?;
            let saved = read_versioned(text.trim_start_matches('\u{feff}'), FORMAT).map_err(unreadable)?;
            if let Some(difference) = conditions.difference(&saved)? {
                let cause = format!("it holds a tournament {difference}; use the same, or choose another --out");
                return Err(Error::in_file(path, cause));
            }
            let (games, length) = read_games(&games_path)?;
            resume(games)?;
            mend_last_line(&games_path, length).map_err(FileError::writing(&games_path))?;
        } else {
            let text = serde_json::to_string_pretty(conditions).expect("conditions are plain data") + "\n";
            write_atomically(&conditions_path, text.as_bytes())?;
        }
        Ok(Folder { writer: RecordWriter::append(&games_path)?, _lock: lock })
    }
}

/// The games in a file and their length in bytes, leaving out a last one whose writing was cut short.
pub(super) fn read_games(path: &Path) -> Result<(RecordReader, u64)> {
    let open = || {
        let mut file = File::open(path)?;
        let length = length_of_whole_lines(&mut file)?;
        file.rewind()?;
        io::Result::Ok((RecordReader::over(path, BufReader::new(file.take(length))), length))
    };
    open().map_err(|error| Error::in_file(path, error))
}

fn length_of_whole_lines(file: &mut File) -> io::Result<u64> {
    let length = file.metadata()?.len();
    let (mut reach, mut tail) = (1 << 12, Vec::new());
    let last_line = loop {
        tail.clear();
        file.seek(SeekFrom::Start(length.saturating_sub(reach)))?;
        file.take(reach.min(length)).read_to_end(&mut tail)?;
        match tail.iter().rposition(|&byte| byte == b'\n') {
            Some(end) => break &tail[end + 1..],
            None if reach >= length.min(1 << 28) => break &tail[..],
            None => reach *= 4,
        }
    };
    let cut_short = serde_json::from_slice::<serde::de::IgnoredAny>(last_line).is_err();
    Ok(length - if cut_short { last_line.len() as u64 } else { 0 })
}

/// Cuts the file to `length`, and ends its last line if an editor left it open.
fn mend_last_line(path: &Path, length: u64) -> io::Result<()> {
    let mut file = File::options().read(true).append(true).open(path)?;
    file.set_len(length)?;
    let mut last = [b'\n'];
    if length > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    if last == *b"\n" { Ok(()) } else { io::Write::write_all(&mut file, b"\n") }
}
