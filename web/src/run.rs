//! What a training run has done so far.

use crate::error::Result;
use crate::files::Files;
use serde_json::{Value, json};

/// A run's checkpoints, its files of self-play games, and its regular matches.
pub(crate) fn describe(files: &Files, folder: &str) -> Result<Value> {
    files.resolve(folder)?;
    let metrics = read_metrics(files, folder);
    let evaluated: Vec<&Value> = metrics.iter().filter(|line| line["evaluation"].is_object()).collect();

    let mut games = files.children(&format!("{folder}/games"));
    games.retain(|name| name.ends_with(".jsonl"));

    let mut checkpoints = Vec::new();
    for checkpoint in files.checkpoints(folder) {
        checkpoints.push(json!([checkpoint.generation, checkpoint.name]));
    }
    Ok(json!({
        "latest": metrics.last(),
        "evaluated": evaluated,
        "evaluation_every": evaluation_every(files, folder),
        "checkpoints": checkpoints,
        "games": games,
    }))
}

/// The lines that are whole. The run may be writing the last.
fn read_metrics(files: &Files, folder: &str) -> Vec<Value> {
    let text = files.text(&format!("{folder}/metrics.jsonl")).unwrap_or_default();
    text.lines().flat_map(serde_json::from_str).collect()
}

/// The generations between its matches, if the folder has its config.
fn evaluation_every(files: &Files, folder: &str) -> Option<i64> {
    let text = files.text(&format!("{folder}/config.toml")).ok()?;
    funjin_support::check_toml_nesting(&text).ok()?;
    let config: toml::Table = text.parse().ok()?;
    config.get("evaluation")?.get("every")?.as_integer()
}
