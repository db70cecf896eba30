//! `funjin bench network`

use super::env::spread_over_games;
use super::measure::{BenchArgs, timed_rounds};
use super::report::Report;
use crate::args::{Global, warn_about};
use crate::exit::BadInput;
use funjin_env::{Episode, Game};
use funjin_models::{Agent, Batch, Device, Learner, Sample, StepSettings};
use funjin_search::Value;
use funjin_train::Setup;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use std::convert::Infallible;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// The CPU is slow to give its own outputs, so only so many positions are compared.
const MOST_COMPARED: usize = 64;
/// So many batches take turns on a GPU, as the groups of self-play do.
const BATCHES_IN_TURN: usize = 4;

#[derive(clap::Args)]
pub struct Network {
    #[command(flatten)]
    pub common: BenchArgs,
    /// Positions in a batch, and samples in a step [default: the preset's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=8192))]
    batch: Option<u32>,
    /// A resnet's checkpoint or run folder, in place of the preset's network with random weights
    #[arg(long, value_name = "PATH")]
    checkpoint: Option<PathBuf>,
    /// Leave out the learner
    #[arg(long)]
    no_learning: bool,
}

impl Network {
    pub(super) fn run(&self, device: &Device, global: &Global) -> anyhow::Result<Report> {
        let duration = self.common.duration()? / if self.no_learning { 1 } else { 2 };
        let mut overrides = self.common.overrides(device, &[]);
        overrides.sets.push("model.kind=resnet".into());
        let (game, config) = Setup::preset(&self.common.game.game, &overrides)?;
        warn_about(&game);
        let on_cpu = match &self.checkpoint {
            Some(path) => Agent::load(path)?.for_game(&game)?.0,
            None => Agent::untrained(&game, &config.model, global.seed())?,
        };
        if on_cpu.batch().is_none() {
            return Err(
                BadInput("--checkpoint needs a resnet; `bench selfplay` times the sparse network".into()).into(),
            );
        }
        let agent = on_cpu.on(device)?;

        let group = self.batch.unwrap_or(config.selfplay.group) as usize;
        let step = self.batch.unwrap_or(config.learner.batch) as usize;
        let episodes = sample_episodes(&game, group.max(step), self.common.cap.for_game(&game), global.seed())?;
        let began = Instant::now();
        let answered = evaluated(&agent, &episodes[..group]);
        let first_batch_seconds = began.elapsed().as_secs_f64();

        let mut figures = vec![
            ("blocks", agent.config().blocks as f64),
            ("width", agent.config().width as f64),
            ("batch", group as f64),
            ("first_batch_seconds", first_batch_seconds),
            (
                "evaluations_per_second",
                evaluations_per_second(&agent, &episodes[..group], duration),
            ),
        ];
        if !device.is_cpu() {
            let expected = evaluated(&on_cpu, &episodes[..group.min(MOST_COMPARED)]);
            figures.extend(largest_errors(&expected, &answered));
        }
        if !self.no_learning {
            figures.push(("learner_batch", step as f64));
            figures.push((
                "samples_per_second",
                samples_per_second(&agent, &episodes[..step], duration)?,
            ));
        }
        Ok(Report {
            game: game.to_string(),
            device: device.clone(),
            figures,
            stages: Vec::new(),
        })
    }
}

/// Positions from all stages of random games.
pub(super) fn sample_episodes(game: &Game, count: usize, cap: u32, seed: u64) -> funjin_env::Result<Vec<Episode>> {
    let positions = spread_over_games(game, count, cap, &mut Xoshiro256PlusPlus::seed_from_u64(seed))?;
    Ok(positions.into_iter().map(Episode::new).collect())
}

fn send(batch: &mut Batch, episodes: &[Episode]) {
    let positions: Vec<_> = episodes
        .iter()
        .map(|episode| (episode.timeline(), episode.legal_actions()))
        .collect();
    batch.push_all(&positions);
    batch.send();
}

fn evaluated(agent: &Agent, episodes: &[Episode]) -> Batch {
    let mut batch = agent.batch().expect("it is a resnet");
    send(&mut batch, episodes);
    batch.wait();
    batch
}

/// Of batches of these positions, with every core or the GPU kept busy.
pub(super) fn evaluations_per_second(agent: &Agent, episodes: &[Episode], duration: Duration) -> f64 {
    let pace_of = |count: usize| {
        let mut batches: Vec<Batch> = (0..count).map(|_| evaluated(agent, episodes)).collect();
        // Each feeder of a GPU sets itself up at its first batch.
        batches.iter_mut().for_each(|batch| send(batch, episodes));
        let Ok(rounds) = timed_rounds(duration, || {
            for batch in &mut batches {
                batch.wait();
                send(batch, episodes);
            }
            Ok::<(), Infallible>(())
        });
        batches.iter_mut().for_each(Batch::wait);
        rounds.value * (count * episodes.len()) as f64 / rounds.wall_seconds
    };
    match agent.device().is_cpu() {
        true => rayon::broadcast(|_| pace_of(1)).into_iter().sum(),
        false => pace_of(BATCHES_IN_TURN),
    }
}

fn samples_per_second(agent: &Agent, episodes: &[Episode], duration: Duration) -> anyhow::Result<f64> {
    let sample = |episode: &Episode| {
        let policy = Vec::from_iter(episode.legal_actions().first().map(|&action| (action, 1.0)));
        Sample::new(episode.timeline(), Value::DRAW, &policy)
    };
    let samples: Vec<Sample> = episodes.iter().map(sample).collect();
    let batch: Vec<&Sample> = samples.iter().collect();
    let mut learner = Learner::new(agent)?;
    let mut settings = StepSettings::default();
    settings.learning_rate = 1e-5;
    // The first step has no moments to update, and so other kernels than the rest.
    learner.step(&batch, &settings)?;
    let steps = timed_rounds(duration, || learner.step(&batch, &settings).map(drop))?;
    Ok(steps.value * batch.len() as f64 / steps.wall_seconds)
}

/// A NaN counts as the largest of all.
fn largest_errors(expected: &Batch, found: &Batch) -> [(&'static str, f64); 2] {
    let mut values = Vec::new();
    let mut logits = Vec::new();
    for ((value, own_logits), (found_value, found_logits)) in expected.answers().zip(found.answers()) {
        values.extend([value.score - found_value.score, value.draw - found_value.draw]);
        logits.extend(own_logits.iter().zip(found_logits).map(|(own, found)| own - found));
    }
    let largest = |errors: Vec<f32>| {
        errors
            .into_iter()
            .map(f32::abs)
            .max_by(f32::total_cmp)
            .unwrap_or(0.0)
            .into()
    };
    [("value_error", largest(values)), ("logit_error", largest(logits))]
}
