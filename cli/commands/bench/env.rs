//! `funjin bench env`

use super::{Common, Report, STAGE_SHARE, timed};
use crate::args::Global;
use funjin_env::{Action, BatchConfig, BatchEnv, Episode, Game, Position};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};
use std::time::{Duration, Instant};

/// The whole games from which the batch's first positions are drawn.
const SAMPLED_GAMES: usize = 16;
const MOST_SAMPLED_PLIES: u32 = 10_000;

#[derive(clap::Args)]
pub struct Env {
    #[command(flatten)]
    common: Common,
    /// Games in the batch
    #[arg(long, value_name = "N", default_value_t = 256)]
    envs: usize,
}

impl Env {
    pub(super) fn run(self, global: &Global) -> anyhow::Result<Report> {
        let (game, duration) = (self.common.game.load()?, self.common.duration()?);
        let (cap, mut rng) = (
            self.common.cap.for_game(&game),
            Xoshiro256PlusPlus::seed_from_u64(global.seed()),
        );
        let mut config = BatchConfig::new(self.envs);
        (config.seed, config.threads, config.max_plies) = (global.seed(), global.threads(), Some(cap));
        let mut batch = BatchEnv::new(&game, config)?;
        let positions = spread_over_games(&game, self.envs, cap, &mut rng)?;
        batch.reset_to(&positions.iter().cloned().map(Some).collect::<Vec<_>>())?;
        // The first steps fault the arrays' pages in.
        step_for(&mut batch, duration.mul_f64(0.05))?;
        let (steps, cpu, wall) = timed(|| step_for(&mut batch, duration));
        let steps = steps?;
        let legal = (0..self.envs)
            .map(|env| batch.episode(env).legal_actions().len())
            .sum::<usize>();

        let (plain_steps, plain_cpu, _) = timed(|| play_for(positions, cap, duration.mul_f64(STAGE_SHARE), &mut rng));
        let generating = plain_cpu / plain_steps?;
        Ok(Report {
            game: game.to_string(),
            figures: vec![
                ("steps_per_cpu_second", steps / cpu),
                ("steps_per_second", steps / wall),
                ("steps", steps),
                ("mean_legal_moves", legal as f64 / self.envs as f64),
            ],
            stages: vec![("move_generation", generating), ("encoding", cpu / steps - generating)],
        })
    }
}

/// Positions drawn evenly from whole random games. Starting from them, even a short run measures
/// every stage of a game in its true proportion, and not the opening alone.
fn spread_over_games(game: &Game, count: usize, cap: u32, rng: &mut impl Rng) -> funjin_env::Result<Vec<Position>> {
    let (mut positions, mut seen) = (vec![game.start(); count], 0.0);
    for _ in 0..SAMPLED_GAMES {
        let mut episode = Episode::with_max_plies(game.start(), cap.min(MOST_SAMPLED_PLIES));
        while let Some(&action) = episode.legal_actions().choose(rng) {
            // Each place holds a reservoir sample of one; the gaps between replacements are geometric.
            seen += 1.0;
            let mut place = 0.0;
            while let Some(slot) = {
                place += (rng.random::<f64>().ln() / (-1.0f64 / seen).ln_1p()).floor();
                positions.get_mut(place as usize)
            } {
                *slot = episode.position().clone();
                place += 1.0;
            }
            episode.play(action)?;
        }
    }
    Ok(positions)
}

fn step_for(batch: &mut BatchEnv, duration: Duration) -> funjin_env::Result<f64> {
    batch.run(|batch| {
        let (began, mut actions, mut steps) = (Instant::now(), vec![Action::PASS; batch.envs()], 0.0);
        while steps == 0.0 || began.elapsed() < duration {
            batch.sample_legal(&mut actions);
            batch.step(&actions)?;
            steps += actions.len() as f64;
        }
        Ok(steps)
    })
}

/// The same play with no planes or masks, which leaves making moves and listing them.
fn play_for(positions: Vec<Position>, cap: u32, duration: Duration, rng: &mut impl Rng) -> funjin_env::Result<f64> {
    let start = positions[0].game().start();
    let mut episodes: Vec<Episode> = positions
        .into_iter()
        .map(|position| Episode::with_max_plies(position, cap))
        .collect();
    let (began, mut steps) = (Instant::now(), 0.0);
    while steps == 0.0 || began.elapsed() < duration {
        for episode in &mut episodes {
            match episode.legal_actions().choose(rng) {
                Some(&action) => episode.play(action)?,
                None => episode.restart(&start),
            }
        }
        steps += episodes.len() as f64;
    }
    Ok(steps)
}
