//! What tournaments and training runs have found.

use crate::files::{Files, Stamp};
use crate::index::Index;
use crate::{Error, Result};
use funjin_arena::layout::{GAMES_FILE, STANDINGS_FILE, VERSIONED_FILES, check_format};
use serde_json::{Value, json};

/// Refuses a tournament that a newer version wrote.
pub(crate) fn check_formats(files: &Files, folder: &str) -> Result<()> {
    VERSIONED_FILES
        .map(|file| format!("{folder}/{file}"))
        .iter()
        .try_for_each(|name| {
            check_format(&files.text(name).unwrap_or_default()).map_err(|cause| Error::in_file(name, cause))
        })
}

/// The files on which a tournament's standings depend.
pub(crate) fn tournament_stamps(files: &Files, folder: &str) -> Result<Vec<Stamp>> {
    let games = files.file(&format!("{folder}/{GAMES_FILE}"))?;
    Ok([games]
        .into_iter()
        .chain(files.file(&format!("{folder}/{STANDINGS_FILE}")))
        .collect())
}

pub(crate) fn saved_standings(files: &Files, folder: &str) -> Result<Value> {
    let name = format!("{folder}/{STANDINGS_FILE}");
    let standings: Value = serde_json::from_str(&files.text(&name)?).map_err(|cause| Error::in_file(&name, cause))?;
    match standings["players"].is_array() && standings["pairings"].is_array() {
        true => Ok(standings),
        false => Err(Error::in_file(name, "it has no `players` or no `pairings`")),
    }
}

/// The saved standings. A tournament saves them when it stops, so while it runs its games are rated afresh.
pub(crate) fn tournament(files: &Files, folder: &str, games: &Index) -> Result<Value> {
    let stamps = tournament_stamps(files, folder)?;
    // Times alone would mislead in a copy of the folder, and counts alone after an SPRT.
    let is_current = |saved: &Value| {
        let seats = saved["players"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|player| player["games"].as_f64());
        stamps.get(1).is_some_and(|saved| saved.modified >= stamps[0].modified)
            || seats.sum::<f64>() >= 2.0 * games.count() as f64
    };
    match saved_standings(files, folder) {
        Ok(saved) if is_current(&saved) => Ok(saved),
        _ => Ok(funjin_arena::rate(&[&stamps[0].path], None)?.to_json(&[])),
    }
}

/// A run's checkpoints, its files of self-play games, and its regular matches.
pub(crate) fn run(files: &Files, folder: &str) -> Result<Value> {
    files.resolve(folder)?;
    let metrics = files.text(&format!("{folder}/metrics.jsonl")).unwrap_or_default();
    let lines: Vec<Value> = metrics
        .lines()
        .filter_map(|line| serde_json::from_str(line).ok())
        .collect();
    let mut games = files.children(&format!("{folder}/games"));
    games.retain(|name| name.ends_with(".jsonl"));
    Ok(json!({
        "latest": lines.last(),
        "evaluated": lines.iter().filter(|line| line["evaluation"].is_object()).collect::<Vec<_>>(),
        "checkpoints": files.checkpoints(folder),
        "games": games,
    }))
}
