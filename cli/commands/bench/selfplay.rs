//! `funjin bench selfplay`

use super::batched;
use super::measure::{BenchArgs, STAGE_SHARE, timed, timed_rounds};
use super::report::Report;
use super::stopwatch::{StageTimes, Stopwatch};
use crate::args::{Global, warn_about};
use funjin_env::Episode;
use funjin_models::{Agent, Device, Learner, Sample, StepSettings};
use funjin_search::{Evaluator, Search};
use funjin_train::{Config, Setup};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use std::time::{Duration, Instant};

#[derive(clap::Args)]
pub struct SelfPlay {
    #[command(flatten)]
    pub common: BenchArgs,
    /// The width of the network [default: the preset's]
    #[arg(long, value_name = "N")]
    width: Option<u32>,
    /// Simulations a move [default: the preset's]
    #[arg(long, value_name = "N")]
    sims: Option<u32>,
    /// On a GPU, the games whose leaves make a batch [default: the preset's]
    #[arg(long, value_name = "N")]
    batch: Option<u32>,
    /// In place of a GPU, feed a stand-in that takes this many milliseconds over any batch
    #[arg(long, value_name = "MS", conflicts_with = "device", value_parser = clap::value_parser!(u64).range(1..=1000))]
    stand_in: Option<u64>,
}

/// What one thread's self-play did.
#[derive(Default)]
struct Played {
    simulations: f64,
    evaluations: f64,
    plies: f64,
    /// The latest, up to a batch of them.
    samples: Vec<Sample>,
}

impl SelfPlay {
    pub(super) fn run(&self, device: &Device, global: &Global) -> anyhow::Result<Report> {
        let duration = self.common.duration()?;
        let device = match self.stand_in {
            Some(milliseconds) => &Device::stand_in(Duration::from_millis(milliseconds)),
            None => device,
        };
        let sets = [
            ("model.width", self.width),
            ("search.simulations", self.sims),
            ("selfplay.group", self.batch),
        ];
        let (game, mut config) = Setup::preset(&self.common.game.game, &self.common.overrides(device, &sets))?;
        warn_about(&game);
        config.max_plies = self.common.cap.for_game(&game);
        config.seed = global.seed();
        let agent = Agent::untrained(&game, &config.model, global.seed())?;
        if !device.is_cpu() {
            return batched::time_selfplay(&agent.on(device)?, &config, duration);
        }

        let run = timed(|| play_on_every_thread(&agent, &config, global.seed(), duration))?;
        let threads = &run.value;
        let simulations: f64 = threads.iter().map(|played| played.simulations).sum();
        let evaluations: f64 = threads.iter().map(|played| played.evaluations).sum();
        let plies: f64 = threads.iter().map(|played| played.plies).sum();
        let sample_seconds = time_learner(&agent, &threads[0].samples, duration.mul_f64(STAGE_SHARE / 2.0))?;

        // A shorter run on one thread gives the split, which is scaled up to the first run.
        let mut stopwatch = Stopwatch::new(&agent);
        let split = timed(|| {
            play(
                &agent,
                &config,
                &mut stopwatch,
                global.seed(),
                duration.mul_f64(STAGE_SHARE),
            )
        })?;
        let StageTimes {
            generating,
            encoding,
            evaluating,
            overhead,
        } = stopwatch.times;
        let searching = split.wall_seconds - overhead;
        let scale = run.cpu_seconds / searching;
        Ok(Report {
            game: game.to_string(),
            device: device.clone(),
            figures: vec![
                ("simulations_per_cpu_second", simulations / run.cpu_seconds),
                ("evaluations_per_cpu_second", evaluations / run.cpu_seconds),
                ("simulations_per_second", simulations / run.wall_seconds),
                ("plies", plies),
                ("width", config.model.width as f64),
                ("learner_samples_per_cpu_second", 1.0 / sample_seconds),
            ],
            stages: vec![
                ("move_generation", scale * generating),
                ("encoding", scale * encoding),
                ("network", scale * (evaluating - encoding)),
                ("tree", scale * (searching - evaluating - generating)),
                ("learner", plies * config.learner.reuse * sample_seconds),
            ],
        })
    }
}

fn play_on_every_thread(
    agent: &Agent,
    config: &Config,
    seed: u64,
    duration: Duration,
) -> funjin_env::Result<Vec<Played>> {
    let results = rayon::broadcast(|thread| {
        let seed = seed.wrapping_add(thread.index() as u64);
        play(agent, config, &mut agent.evaluator(), seed, duration)
    });
    results.into_iter().collect()
}

/// Plays whole games from the usual set-up, one after another, making samples as training does.
fn play(
    agent: &Agent,
    config: &Config,
    evaluator: &mut impl Evaluator,
    seed: u64,
    duration: Duration,
) -> funjin_env::Result<Played> {
    let began = Instant::now();
    let start = agent.game().start();
    let mut search = Search::new(config.search.clone());
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut episode = Episode::with_max_plies(start.clone(), config.max_plies);
    let mut played = Played::default();
    while let Some(found) = search.run_while(&episode, evaluator, &mut rng, |_| began.elapsed() < duration) {
        let sample = Sample::new(episode.timeline(), found.value, &found.policy);
        let place = played.plies as usize % config.learner.batch as usize;
        match played.samples.get_mut(place) {
            Some(oldest) => *oldest = sample,
            None => played.samples.push(sample),
        }
        played.simulations += f64::from(found.simulations);
        played.evaluations += f64::from(found.evaluations);
        played.plies += 1.0;

        episode.play(found.action)?;
        if began.elapsed() >= duration {
            break;
        }
        if episode.ending().is_some() {
            episode.restart(&start);
        }
    }
    Ok(played)
}

/// The CPU seconds that training on one sample takes.
fn time_learner(agent: &Agent, samples: &[Sample], duration: Duration) -> anyhow::Result<f64> {
    let mut learner = Learner::new(agent)?;
    let batch: Vec<&Sample> = samples.iter().collect();
    let steps = timed_rounds(duration, || learner.step(&batch, &StepSettings::default()).map(drop))?;
    Ok(steps.cpu_seconds / (steps.value * batch.len() as f64))
}
