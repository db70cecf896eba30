//! `funjin bench env`

use super::measure::{BenchArgs, STAGE_SHARE, timed};
use super::report::Report;
use crate::args::Global;
use funjin_env::{Action, BatchConfig, BatchEnv, Episode, Game, Position};
use funjin_models::Device;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};
use std::time::{Duration, Instant};

/// The whole games from which the batch's first positions are drawn.
const SAMPLED_GAMES: usize = 16;
const MOST_SAMPLED_PLIES: u32 = 10_000;
/// The first steps fault the arrays' pages in, so this share of `--seconds` goes untimed before the rest.
const WARM_UP_SHARE: f64 = 0.05;

#[derive(clap::Args)]
pub struct Env {
    #[command(flatten)]
    pub common: BenchArgs,
    /// Games in the batch
    #[arg(long, value_name = "N", default_value_t = 256)]
    envs: usize,
}

impl Env {
    pub(super) fn run(&self, global: &Global) -> anyhow::Result<Report> {
        let game = self.common.game.load()?;
        let duration = self.common.duration()?;
        let cap = self.common.cap.for_game(&game);
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(global.seed());

        let mut config = BatchConfig::new(self.envs);
        config.seed = global.seed();
        config.threads = global.threads();
        config.max_plies = Some(cap);
        let mut batch = BatchEnv::new(&game, config)?;
        let positions = spread_over_games(&game, self.envs, cap, &mut rng)?;
        let starts: Vec<Option<Position>> = positions.iter().cloned().map(Some).collect();
        batch.reset_to(&starts)?;

        step_for(&mut batch, duration.mul_f64(WARM_UP_SHARE))?;
        let batched = timed(|| step_for(&mut batch, duration))?;
        let steps = batched.value;
        let legal_moves: usize = (0..self.envs).map(|env| batch.legal_actions(env).len()).sum();

        let plain = timed(|| play_for(positions, cap, duration.mul_f64(STAGE_SHARE), &mut rng))?;
        let generating = plain.cpu_seconds / plain.value;
        let encoding = batched.cpu_seconds / steps - generating;
        Ok(Report {
            game: game.to_string(),
            device: Device::default(),
            figures: vec![
                ("steps_per_cpu_second", steps / batched.cpu_seconds),
                ("steps_per_second", steps / batched.wall_seconds),
                ("steps", steps),
                ("mean_legal_moves", legal_moves as f64 / self.envs as f64),
            ],
            stages: vec![("move_generation", generating), ("encoding", encoding)],
        })
    }
}

/// Positions drawn evenly from whole random games. Starting from them, even a short run measures
/// every stage of a game in its true proportion, and not the opening alone.
pub(super) fn spread_over_games(
    game: &Game,
    count: usize,
    cap: u32,
    rng: &mut impl Rng,
) -> funjin_env::Result<Vec<Position>> {
    let mut positions = vec![game.start(); count];
    let mut seen = 0.0;
    for _ in 0..SAMPLED_GAMES {
        let mut episode = Episode::with_max_plies(game.start(), cap.min(MOST_SAMPLED_PLIES));
        while let Some(&action) = episode.legal_actions().choose(rng) {
            // Each place holds a reservoir sample of one, which the nth position replaces with a chance of 1 in n.
            seen += 1.0;
            let mut place = failures_before_success(1.0 / seen, rng);
            while let Some(position) = positions.get_mut(place as usize) {
                *position = episode.position().clone();
                place += 1.0 + failures_before_success(1.0 / seen, rng);
            }
            episode.play(action)?;
        }
    }
    Ok(positions)
}

/// A draw from the geometric distribution.
fn failures_before_success(chance: f64, rng: &mut impl Rng) -> f64 {
    (rng.random::<f64>().ln() / (-chance).ln_1p()).floor()
}

/// Returns the number of steps.
fn step_for(batch: &mut BatchEnv, duration: Duration) -> funjin_env::Result<f64> {
    batch.run(|batch| {
        let began = Instant::now();
        let mut actions = vec![Action::PASS; batch.envs()];
        let mut steps = 0.0;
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

    let began = Instant::now();
    let mut steps = 0.0;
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
