//! Self-play on this machine.

use super::actor::Actor;
use super::experience::Experience;
use super::group::{self, Group};
use super::job::Job;
use super::slot::Slot;
use crate::error::Result;
use funjin_models::Agent;
use rayon::prelude::*;

/// Plays a generation on the current rayon pool. `None` if the job was stopped, and the slots are then of no
/// further use.
pub(crate) fn play(job: Job, agent: &Agent, slots: &mut [Slot]) -> Result<Option<Experience>> {
    let experience = play_until_stopped(job, agent, slots)?;
    Ok(if job.is_stopped() { None } else { Some(experience) })
}

pub(super) fn play_until_stopped(job: Job, agent: &Agent, slots: &mut [Slot]) -> Result<Experience> {
    let parts: Result<Vec<Experience>> = match Group::split(job, agent, slots)? {
        Some(groups) if agent.device().is_cpu() => groups.into_par_iter().with_max_len(1).map(Group::play).collect(),
        Some(groups) => group::play_in_turns(groups),
        None => {
            let play_one = |slot| {
                let mut actor = Actor::new(job, slot)?;
                actor.play(&mut agent.evaluator())?;
                Ok(actor.finish().0)
            };
            slots.par_iter_mut().with_max_len(1).map(play_one).collect()
        }
    };
    Ok(parts?.into_iter().collect())
}
