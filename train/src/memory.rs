//! Whether a generation fits in memory. All its samples are held before the replay buffer thins them, so the
//! buffer's limits do not bound it.

use crate::config::Config;
use crate::error::{Error, Result};
use crate::starts;
use funjin_env::{Action, Episode, Game};
use funjin_models::Sample;
use funjin_search::{SearchKind, Value};
use funjin_support::text::read_text;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use std::path::Path;

/// The starts whose samples stand for all.
const STARTS_TRIED: u64 = 16;
/// What a game in progress takes for each square of its board, with its history and its list of moves.
const GAME_BYTES_PER_SQUARE: u64 = 64;
const MAX_SYSTEM_FILE_BYTES: u64 = 1 << 16;

/// `more_bytes` are held for each ply besides its sample.
pub(crate) fn check_generation_fits(game: &Game, config: &Config, more_bytes: u64) -> Result<()> {
    let in_progress = GAME_BYTES_PER_SQUARE * game.squares() as u64;
    let samples = u64::from(config.selfplay.plies) * (mean_sample_bytes(game, config)? + more_bytes);
    let needed = u64::from(config.selfplay.games) * (in_progress + samples);
    if system_limit().is_none_or(|limit| needed <= limit) && can_reserve(needed) {
        return Ok(());
    }
    Err(Error::GenerationTooLarge {
        games: config.selfplay.games,
        plies: config.selfplay.plies,
        needed_mb: needed >> 20,
    })
}

fn mean_sample_bytes(game: &Game, config: &Config) -> Result<u64> {
    let search = &config.search;
    let moves_tried = match search.kind {
        SearchKind::Gumbel => search.simulations.min(search.considered),
        _ => search.simulations,
    };
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut total = 0;
    for _ in 0..STARTS_TRIED {
        let episode = Episode::new(starts::choose(game, &[], &config.selfplay, &mut rng)?);
        let policy = vec![(Action(0), 0.0); episode.legal_actions().len().min(moves_tried as usize)];
        total += Sample::new(episode.timeline(), Value::DRAW, &policy).bytes() as u64;
    }
    Ok(total / STARTS_TRIED)
}

/// Whether the system would give that much, as `ulimit -v` may not. The pages are never touched.
fn can_reserve(bytes: u64) -> bool {
    let mut block = Vec::<u8>::new();
    let is_granted = usize::try_from(bytes).is_ok_and(|bytes| block.try_reserve_exact(bytes).is_ok());
    // An allocation that nothing sees may be compiled away.
    std::hint::black_box(&block);
    is_granted
}

/// Linux promises more than it has, and then kills. This is the least of its memory and its control groups' limits.
fn system_limit() -> Option<u64> {
    let mut limits = Vec::from_iter(installed_memory());
    let groups = read_system_file(Path::new("/proc/self/cgroup")).unwrap_or_default();
    for line in groups.lines() {
        let fields: Vec<&str> = line.splitn(3, ':').collect();
        match fields[..] {
            [_, "", group] => limits.extend(group_limit("/sys/fs/cgroup", group, "memory.max")),
            [_, "memory", group] => limits.extend(group_limit("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes")),
            _ => {}
        }
    }
    limits.into_iter().min()
}

/// With swap.
fn installed_memory() -> Option<u64> {
    let report = read_system_file(Path::new("/proc/meminfo"))?;
    let kilobytes = |key: &str| {
        let value = report.lines().find_map(|line| line.strip_prefix(key))?;
        value.split_whitespace().next()?.parse::<u64>().ok()
    };
    Some((kilobytes("MemTotal:")? + kilobytes("SwapTotal:").unwrap_or(0)) << 10)
}

/// The least limit of a control group and those above it.
fn group_limit(mount: &str, group: &str, file: &str) -> Option<u64> {
    let limit_of = |group: &Path| {
        let path = Path::new(mount).join(group).join(file);
        read_system_file(&path)?.trim().parse().ok()
    };
    let group = Path::new(group.trim_start_matches('/'));
    group.ancestors().filter_map(limit_of).min()
}

fn read_system_file(path: &Path) -> Option<String> {
    read_text(path, MAX_SYSTEM_FILE_BYTES).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn a_control_group_is_bound_by_those_above_it() {
        let mount = tempfile::tempdir().unwrap();
        fs::create_dir_all(mount.path().join("jobs/ours")).unwrap();
        fs::write(mount.path().join("memory.max"), "9000\n").unwrap();
        fs::write(mount.path().join("jobs/memory.max"), "5000\n").unwrap();
        fs::write(mount.path().join("jobs/ours/memory.max"), "max\n").unwrap();

        let limit = |group| group_limit(mount.path().to_str().unwrap(), group, "memory.max");
        assert_eq!(limit("/jobs/ours"), Some(5000));
        // In a container, the mount is the group itself.
        assert_eq!(limit("/docker/1234"), Some(9000));
    }
}
