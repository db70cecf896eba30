//! A training run's checkpoints as players.

use super::compute::{Compute, Metrics};
use super::definition::Player;
use super::parse::{Refusal, build};
use super::spelling::{Keys, Spelling};
use funjin_env::Game;
use funjin_records::Error;
use std::cmp::Reverse;
use std::path::{Path, PathBuf};

const DEFAULT_COUNT: usize = 5;
const MAX_COUNT: u64 = 500;

impl Player {
    /// Evenly spaced checkpoints of a run, from its newest to its oldest. The spelling is
    /// `RUN[,count=5][,KEY=VALUE...]`, and the other keys apply to each of them. The run may still be training.
    pub fn from_run(spec: &str, game: &Game) -> Result<Vec<(Player, Compute)>, Error> {
        let refuse = |refusal: Refusal| refusal.into_error(spec);
        let ladder = Ladder::parse(spec.trim()).map_err(|cause| refuse(cause.into()))?;
        let checkpoints = funjin_models::checkpoints(&ladder.run)?;
        let players = ladder.load(checkpoints, game).map_err(refuse)?;

        let metrics = Metrics::read(&ladder.run);
        let with_compute = |(generation, mut player): (u32, Player)| {
            let compute = metrics.compute_at(generation);
            player.compute = Some(compute);
            (player, compute)
        };
        Ok(players.into_iter().map(with_compute).collect())
    }
}

/// Which checkpoints to enter, and how they play.
struct Ladder {
    run: PathBuf,
    count: usize,
    label: String,
    keys: Keys,
}

impl Ladder {
    fn parse(spec: &str) -> Result<Ladder, String> {
        let Spelling { kind, mut keys } = Spelling::parse(spec)?;
        let run = PathBuf::from(kind);
        let folder_name = run.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Ladder {
            count: keys.take_count("count", MAX_COUNT)?.unwrap_or(DEFAULT_COUNT),
            label: keys.take("name").unwrap_or(folder_name),
            run,
            keys,
        })
    }

    /// Each chosen player with its generation. A live run prunes its checkpoints, so when one has gone since it was
    /// listed, the choice is made again from the rest.
    fn load(&self, mut checkpoints: Vec<(u32, PathBuf)>, game: &Game) -> Result<Vec<(u32, Player)>, Refusal> {
        'choose: while !checkpoints.is_empty() {
            let generations: Vec<u32> = checkpoints.iter().map(|&(generation, _)| generation).collect();
            let mut players = Vec::new();
            for index in evenly_spaced(&generations, self.count) {
                let (generation, path) = &checkpoints[index];
                match self.load_one(*generation, path, game) {
                    Ok(player) => players.push((*generation, player)),
                    Err(refusal) if path.exists() => return Err(refusal),
                    Err(_) => {
                        checkpoints.remove(index);
                        continue 'choose;
                    }
                }
            }
            return Ok(players);
        }
        Err(Refusal::Spelling("it is not a run folder with checkpoints".into()))
    }

    fn load_one(&self, generation: u32, path: &Path, game: &Game) -> Result<Player, Refusal> {
        let spelling = Spelling {
            kind: path.to_string_lossy().into_owned(),
            keys: self.keys.clone(),
        };
        build(&format!("{}@{generation}", self.label), spelling, game, 0)
    }
}

/// The indices of `count` of the ascending generations, newest first. A run thins its old
/// checkpoints, so the spacing goes by generation and not by index.
fn evenly_spaced(generations: &[u32], count: usize) -> Vec<usize> {
    let oldest = f64::from(generations[0]);
    let newest = f64::from(generations[generations.len() - 1]);

    let mut chosen: Vec<usize> = Vec::new();
    for step in 0..count {
        let ideal = newest - (newest - oldest) * step as f64 / (count - 1).max(1) as f64;
        let distance = |index: usize| (f64::from(generations[index]) - ideal).abs();
        let free = (0..generations.len()).filter(|index| !chosen.contains(index));
        if let Some(nearest) = free.min_by(|&a, &b| distance(a).total_cmp(&distance(b))) {
            chosen.push(nearest);
        }
    }
    chosen.sort_by_key(|&index| Reverse(index));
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
