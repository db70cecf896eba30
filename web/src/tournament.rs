//! What a tournament has found so far.

use crate::error::{Error, Result};
use crate::files::{FileVersion, Files};
use crate::index::Index;
use funjin_arena::Snapshot;
use funjin_arena::layout::{CONDITIONS_FILE, GAMES_FILE, STANDINGS_FILE, VERSIONED_FILES, check_format};
use serde_json::{Value, json};

/// The files on which the standings depend.
const FILES: [&str; 3] = [CONDITIONS_FILE, GAMES_FILE, STANDINGS_FILE];

/// Refuses a tournament that a newer version wrote.
pub(crate) fn check_formats(files: &Files, folder: &str) -> Result<()> {
    for file in VERSIONED_FILES {
        let name = format!("{folder}/{file}");
        let text = files.text(&name).unwrap_or_default();
        check_format(&text).map_err(|cause| Error::in_file(&name, cause))?;
    }
    Ok(())
}

/// What tells whether the standings have changed.
pub(crate) fn file_versions(files: &Files, folder: &str) -> Vec<FileVersion> {
    let names = FILES.map(|file| format!("{folder}/{file}"));
    names.iter().flat_map(|name| files.file(name)).collect()
}

pub(crate) fn saved_standings(files: &Files, folder: &str) -> Result<Value> {
    let name = format!("{folder}/{STANDINGS_FILE}");
    let standings: Value = serde_json::from_str(&files.text(&name)?).map_err(|cause| Error::in_file(&name, cause))?;
    if !standings["players"].is_array() || !standings["pairings"].is_array() {
        return Err(Error::in_file(name, "it has no `players` or no `pairings`"));
    }
    Ok(standings)
}

/// The standings as they are now, with how far the tournament has come.
pub(crate) fn standings(files: &Files, folder: &str, index: &Index) -> Result<Value> {
    let saved = saved_standings(files, folder).ok();
    let snapshot = match snapshot(files, folder) {
        Ok(snapshot) => snapshot,
        // Without a schedule, nothing is known before the first game.
        Err(_) if index.count() == 0 => return Ok(saved.unwrap_or(json!({"players": [], "pairings": []}))),
        Err(error) => return Err(error),
    };

    let mut standings = snapshot.to_json();
    match saved {
        // A folder of 0.1.0 has no schedule, so only its saved standings say which games count.
        Some(saved) if snapshot.total_games.is_none() && is_current(&saved, files, folder, index)? => return Ok(saved),
        Some(saved) => copy_compute(&saved, &mut standings),
        None => {}
    }
    Ok(standings)
}

pub(crate) fn snapshot(files: &Files, folder: &str) -> Result<Snapshot> {
    // The arena opens these by path, so each must be a plain file that is on show.
    let path = files.resolve(folder)?;
    for file in FILES {
        if path.join(file).exists() {
            files.file(&format!("{folder}/{file}"))?;
        }
    }
    Ok(Snapshot::read(&path)?)
}

/// Times alone would mislead in a copy of the folder, and counts alone after an SPRT.
fn is_current(saved: &Value, files: &Files, folder: &str, index: &Index) -> Result<bool> {
    let standings_file = files.file(&format!("{folder}/{STANDINGS_FILE}"))?;
    let games_file = files.file(&format!("{folder}/{GAMES_FILE}"))?;
    let seats: u64 = players(saved).filter_map(|player| player["games"].as_u64()).sum();
    Ok(standings_file.modified >= games_file.modified || seats / 2 >= index.count() as u64)
}

/// Only saved standings know what a run's checkpoints cost.
fn copy_compute(saved: &Value, standings: &mut Value) {
    for player in standings["players"].as_array_mut().into_iter().flatten() {
        if let Some(earlier) = players(saved).find(|earlier| earlier["id"] == player["id"]) {
            player["total_cpu_seconds"] = earlier["total_cpu_seconds"].clone();
        }
    }
}

fn players(standings: &Value) -> impl Iterator<Item = &Value> {
    standings["players"].as_array().into_iter().flatten()
}
