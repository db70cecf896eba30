//! Whether a generation fits in memory. All its samples are held before the replay buffer thins them, so the
//! buffer's limits do not bound it.

use crate::config::Config;
use crate::error::{Error, Result};
use crate::starts;
use funjin_env::{Action, Episode, Game};
use funjin_models::Sample;
use funjin_search::{SearchKind, Value};
use funjin_support::memory;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

/// The starts whose samples stand for all.
const STARTS_TRIED: u64 = 16;
/// What a game in progress takes for each square of its board, with its history and its list of moves.
const GAME_BYTES_PER_SQUARE: u64 = 64;

/// `more_bytes` are held for each ply besides its sample.
pub(crate) fn check_generation_fits(game: &Game, config: &Config, more_bytes: u64) -> Result<()> {
    let in_progress = GAME_BYTES_PER_SQUARE * game.squares() as u64;
    let samples = u64::from(config.selfplay.plies) * (mean_sample_bytes(game, config)? + more_bytes);
    let needed = u64::from(config.selfplay.games) * (in_progress + samples);
    if memory::fits(needed) {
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
