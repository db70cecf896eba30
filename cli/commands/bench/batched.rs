//! `funjin bench selfplay` on a GPU.

use super::measure::{STAGE_SHARE, timed};
use super::network::{evaluations_per_second, sample_episodes};
use super::report::Report;
use funjin_models::Agent;
use funjin_train::{Config, Rehearsal};
use std::time::Duration;

/// The device counts as idle by as much as self-play falls short of the pace at which it takes full batches nonstop.
pub fn time_selfplay(agent: &Agent, config: &Config, duration: Duration) -> anyhow::Result<Report> {
    let group = config.selfplay.group.min(config.selfplay.games);
    let episodes = sample_episodes(agent.game(), group as usize, config.max_plies, config.seed)?;
    let full_pace = evaluations_per_second(agent, &episodes, duration.mul_f64(STAGE_SHARE));
    // The last batches of a generation are smaller, and their kernels must be ready too.
    evaluations_per_second(agent, &episodes[..1], Duration::ZERO);
    Rehearsal::play(agent, config, Duration::ZERO)?;

    let run = timed(|| Rehearsal::play(agent, config, duration))?;
    let Rehearsal {
        plies,
        simulations,
        batches,
        batched,
        ..
    } = run.value;
    let pace = batched as f64 / run.wall_seconds;
    Ok(Report {
        game: agent.game().to_string(),
        device: agent.device().clone(),
        figures: vec![
            ("simulations_per_cpu_second", simulations as f64 / run.cpu_seconds),
            ("evaluations_per_cpu_second", batched as f64 / run.cpu_seconds),
            ("simulations_per_second", simulations as f64 / run.wall_seconds),
            ("evaluations_per_second", pace),
            ("plies", plies as f64),
            ("width", config.model.width as f64),
            ("batch", group.into()),
            ("batch_fill", batched as f64 / (batches * u64::from(group)) as f64),
            ("device_idle_share", (1.0 - pace / full_pace).max(0.0)),
        ],
        stages: Vec::new(),
    })
}
