//! Batched search: each game of a group gives one leaf, and they go to the network together.
//!
//! A group's members are fixed by the config. Its batches are then the same on any number of threads or
//! machines, and so are the last bits of their results.

use super::actor::Actor;
use super::experience::Experience;
use super::job::Job;
use super::slot::Slot;
use crate::error::Result;
use funjin_models::{Agent, Batch};
use funjin_search::{Search, batch};
use rayon::prelude::*;
use std::collections::VecDeque;
use std::time::Instant;

/// A thread works on at least this many trees at a time.
const LEAST_TREES: usize = 16;

pub(super) struct Group<'a> {
    actors: Vec<Actor<'a>>,
    batch: Batch,
    /// Its batches, and the time that it waited for them.
    counts: Experience,
}

impl<'a> Group<'a> {
    /// `None` if the network answers at once, and so needs no groups.
    pub fn split(job: Job<'a>, agent: &Agent, slots: &'a mut [Slot]) -> Result<Option<Vec<Group<'a>>>> {
        let mut groups = Vec::new();
        for members in slots.chunks_mut(job.config.selfplay.group as usize) {
            let Some(batch) = agent.batch() else { return Ok(None) };
            let actors = members.iter_mut().map(|slot| Actor::new(job, slot));
            groups.push(Group {
                batch,
                actors: actors.collect::<Result<_>>()?,
                counts: Experience::default(),
            });
        }
        Ok(Some(groups))
    }

    /// Plays with the network on this very thread.
    pub fn play(mut self) -> Result<Experience> {
        while self.refill_batch()? > 0 {
            let began = Instant::now();
            self.batch.evaluate();
            self.counts.waiting_seconds += began.elapsed().as_secs_f64();
        }
        Ok(self.finish())
    }

    /// Hands out the last batch's answers and fills the next. Its size is 0 once every game has finished.
    fn refill_batch(&mut self) -> Result<u64> {
        let mut answers = self.batch.answers();
        let mut answered = Vec::with_capacity(self.actors.len());
        for actor in &mut self.actors {
            let answer = actor.search_in_progress().and_then(|_| answers.next());
            answered.push((actor, answer));
        }
        drop(answers);
        let answered = answered.into_par_iter().with_min_len(LEAST_TREES);
        answered.try_for_each(|(actor, answer)| {
            batch::answer(searches(std::slice::from_mut(actor)), answer);
            actor.play_to_leaf()
        })?;

        let leaves = batch::leaves(searches(&mut self.actors));
        let positions: Vec<_> = leaves.map(|(_, leaf)| (leaf.timeline, leaf.actions)).collect();
        self.batch.push_all(&positions);
        let size = positions.len() as u64;
        self.counts.batches += u64::from(size > 0);
        self.counts.batched += size;
        Ok(size)
    }

    fn finish(self) -> Experience {
        let games = self.actors.into_iter().map(|actor| actor.finish().0);
        games.chain([self.counts]).collect()
    }
}

fn searches<'a>(actors: &'a mut [Actor]) -> impl Iterator<Item = &'a mut Search> {
    actors
        .iter_mut()
        .filter_map(|actor| Some(actor.search_in_progress()?.0))
}

/// Plays on a GPU. While it has the other groups' batches, all the threads work on one group's trees.
pub(super) fn play_in_turns(groups: Vec<Group>) -> Result<Vec<Experience>> {
    let mut finished = Vec::new();
    let mut playing: VecDeque<_> = groups.into_iter().enumerate().collect();
    while let Some((index, mut group)) = playing.pop_front() {
        let began = Instant::now();
        group.batch.wait();
        group.counts.waiting_seconds += began.elapsed().as_secs_f64();
        if group.refill_batch()? > 0 {
            group.batch.send();
            playing.push_back((index, group));
        } else {
            finished.push((index, group.finish()));
        }
    }
    finished.sort_by_key(|&(index, _)| index);
    Ok(finished.into_iter().map(|(_, experience)| experience).collect())
}
