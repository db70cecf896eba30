//! The files of games that a path stands for.

use crate::error::{Error, Result};
use crate::layout::{CHECKPOINTS, GAMES};
use funjin_arena::layout::GAMES_FILE;
use std::path::{Path, PathBuf};

/// The extensions by which a folder's files are known to be records.
pub const RECORD_EXTENSIONS: [&str; 4] = ["jsonl", "kif", "kifu", "pgn"];

/// A file itself; a tournament's games; a run's sample games; or a folder's files with one of these extensions, by name.
pub fn record_files(source: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let fault = |cause: &str| Error::Folder {
        path: source.to_owned(),
        cause: cause.to_owned(),
    };
    let metadata = source.metadata().map_err(|error| fault(&error.to_string()))?;
    if !metadata.is_dir() {
        return Ok(vec![source.to_owned()]);
    }
    if source.join(GAMES_FILE).is_file() {
        return Ok(vec![source.join(GAMES_FILE)]);
    }

    let is_run = source.join(GAMES.folder).is_dir() || source.join(CHECKPOINTS.folder).is_dir();
    let folder = if is_run { &source.join(GAMES.folder) } else { source };
    let mut files = Vec::new();
    if let Ok(entries) = folder.read_dir() {
        files.extend(entries.flatten().map(|entry| entry.path()));
    }
    let has_extension =
        |file: &Path, wanted: &str| file.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted));
    files.retain(|file| extensions.iter().any(|wanted| has_extension(file, wanted)));
    files.sort();
    if files.is_empty() {
        return Err(fault(
            "it holds no finished games; train for longer, or make some with `funjin selfplay`",
        ));
    }
    Ok(files)
}
