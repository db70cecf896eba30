//! A training run's checkpoints as players.

use super::Player;
use super::spec::{build, split};
use funjin_env::Game;
use funjin_records::{Error, Result};
use serde::{Deserialize, Serialize};
use std::path::Path;

const DEFAULT_COUNT: u64 = 5;

/// What a run had spent when it saved a checkpoint. A total is `None` if its metrics do not say.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Compute {
    /// The checkpoint's generation.
    pub generation: u32,
    /// CPU seconds, over all threads and resumes.
    pub total_cpu_seconds: Option<f64>,
    /// Simulations of self-play.
    pub total_simulations: Option<u64>,
    /// Samples that the learner saw.
    pub total_samples: Option<u64>,
}

impl Player {
    /// Evenly spaced checkpoints of a run, from its newest to its oldest. The spelling is
    /// `RUN[,count=5][,KEY=VALUE...]`, and the other keys apply to each of them.
    pub fn from_run(spec: &str, game: &Game) -> Result<Vec<(Player, Compute)>> {
        let refuse = |cause| Error::Player {
            spec: spec.to_owned(),
            cause,
        };
        let (folder, mut keys) = split(spec.trim()).map_err(refuse)?;
        let count = keys.count("count", 500).map_err(refuse)?.unwrap_or(DEFAULT_COUNT);
        let folder = Path::new(&folder);
        let label = keys
            .take("name")
            .unwrap_or_else(|| folder.file_name().unwrap_or_default().to_string_lossy().into());
        let checkpoints = funjin_models::checkpoints(folder)?;
        if checkpoints.is_empty() {
            return Err(refuse("it is not a run folder with checkpoints".into()));
        }
        let metrics = std::fs::read_to_string(folder.join("metrics.jsonl")).unwrap_or_default();
        let spent: Vec<Compute> = metrics
            .lines()
            .filter_map(|line| serde_json::from_str(line).ok())
            .collect();
        let generations: Vec<u32> = checkpoints.iter().map(|checkpoint| checkpoint.0).collect();
        let enter = |index: usize| {
            let (generation, path) = &checkpoints[index];
            let player = build(
                &format!("{label}@{generation}"),
                &path.to_string_lossy(),
                keys.clone(),
                game,
                0,
            );
            Ok((player.map_err(refuse)?, compute_at(*generation, &spent)))
        };
        evenly_spaced(&generations, count as usize)
            .into_iter()
            .map(enter)
            .collect()
    }
}

fn compute_at(generation: u32, spent: &[Compute]) -> Compute {
    let nothing_yet = (generation == 0).then_some(0);
    spent
        .iter()
        .copied()
        .rfind(|line| line.generation == generation)
        .unwrap_or(Compute {
            generation,
            total_cpu_seconds: nothing_yet.map(|_| 0.0),
            total_simulations: nothing_yet,
            total_samples: nothing_yet,
        })
}

/// The indices of `count` of the ascending generations, newest first. A run thins its old
/// checkpoints, so the spacing goes by generation and not by index.
fn evenly_spaced(generations: &[u32], count: usize) -> Vec<usize> {
    let (oldest, newest) = (f64::from(generations[0]), f64::from(generations[generations.len() - 1]));
    let mut chosen: Vec<usize> = Vec::new();
    for step in 0..count {
        let ideal = newest - (newest - oldest) * step as f64 / (count - 1).max(1) as f64;
        let distance = |index: &usize| (f64::from(generations[*index]) - ideal).abs();
        let free = (0..generations.len()).filter(|index| !chosen.contains(index));
        chosen.extend(free.min_by(|a, b| distance(a).total_cmp(&distance(b))));
    }
    chosen.sort_by(|a, b| b.cmp(a));
    chosen
}

#[cfg(test)]
mod tests {
    use super::evenly_spaced;

    #[test]
    fn spacing_goes_by_generation() {
        assert_eq!(evenly_spaced(&[0, 50, 97, 98, 99, 100], 3), [5, 1, 0]);
        assert_eq!(evenly_spaced(&[1, 2], 5), [1, 0]);
        assert_eq!(evenly_spaced(&[1, 2, 3], 1), [2]);
    }
}
