//! Where a run folder keeps its checkpoints.

use funjin_support::{Error, Result};
use std::fs;
use std::path::{Path, PathBuf};

const FOLDER: &str = "checkpoints";
const SUFFIX: &str = ".safetensors";

/// Where a run folder keeps the checkpoint of a generation.
pub fn checkpoint_path(run: &Path, generation: u32) -> PathBuf {
    run.join(FOLDER).join(format!("{generation:06}{SUFFIX}"))
}

/// The checkpoints in a run folder, oldest first, each with its generation.
pub fn checkpoints(run: &Path) -> Result<Vec<(u32, PathBuf)>> {
    let entries = fs::read_dir(run.join(FOLDER)).map_err(|error| Error::Checkpoint {
        path: run.to_owned(),
        cause: format!("it is not a run folder, as its `{FOLDER}` cannot be read ({error})"),
    })?;
    let mut found = Vec::new();
    for entry in entries.flatten() {
        if let Some(generation) = generation_of(&entry) {
            found.push((generation, entry.path()));
        }
    }
    found.sort();
    Ok(found)
}

fn generation_of(entry: &fs::DirEntry) -> Option<u32> {
    entry.file_name().to_str()?.strip_suffix(SUFFIX)?.parse().ok()
}

/// A checkpoint file itself, or a run folder's newest.
pub(crate) fn resolve(path: &Path) -> Result<PathBuf> {
    if !path.is_dir() {
        return Ok(path.to_owned());
    }
    match checkpoints(path)?.pop() {
        Some((_, newest)) => Ok(newest),
        None => Err(Error::Checkpoint {
            path: path.to_owned(),
            cause: "this run has no checkpoint yet".into(),
        }),
    }
}
