//! A run's self-play with no learner and no folder, for timing.

use super::job::Job;
use super::local::play_until_stopped;
use super::slot::Slot;
use crate::config::Config;
use crate::error::Result;
use funjin_models::Agent;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// How much self-play was done in some time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rehearsal {
    /// The moves made.
    pub plies: u64,
    /// The simulations that chose them.
    pub simulations: u64,
    /// The batches that went to a resnet.
    pub batches: u64,
    /// The positions in them.
    pub batched: u64,
}

impl Rehearsal {
    /// Plays generation after generation on the current rayon pool, as a run would, until the first move after `duration`.
    pub fn play(agent: &Agent, config: &Config, duration: Duration) -> Result<Rehearsal> {
        let began = Instant::now();
        let stop = AtomicBool::new(false);
        let job = Job {
            stop: &stop,
            on_plies: &|_| {
                stop.fetch_or(began.elapsed() >= duration, Ordering::Relaxed);
            },
            ..Job::unattended(agent, config)
        };
        let seeds = (0..config.selfplay.games).map(|game| config.seed.wrapping_add(game.into()));
        let mut slots: Vec<Slot> = seeds.map(Slot::new).collect();

        let mut rehearsal = Rehearsal::default();
        while !job.is_stopped() {
            let experience = play_until_stopped(job, agent, &mut slots)?;
            rehearsal.plies += experience.samples.len() as u64;
            rehearsal.simulations += experience.simulations;
            rehearsal.batches += experience.batches;
            rehearsal.batched += experience.batched;
        }
        Ok(rehearsal)
    }
}
