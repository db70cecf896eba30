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
use std::collections::BTreeMap;
use std::sync::mpsc::channel;
use std::time::Instant;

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
        batch::answer(searches(&mut self.actors), self.batch.answers());
        for actor in &mut self.actors {
            actor.play_to_leaf()?;
        }

        let mut size = 0;
        for (_, leaf) in batch::leaves(searches(&mut self.actors)) {
            self.batch.push(leaf.timeline, leaf.actions);
            size += 1;
        }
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

/// Plays with a thread that only feeds the device. While it has one group's batch, this thread works on the
/// others' trees.
pub(super) fn play_in_turns(groups: Vec<Group>) -> Result<Vec<Experience>> {
    std::thread::scope(|scope| {
        let count = groups.len();
        let (to_device, requests) = channel::<(usize, Group)>();
        let (to_trees, answered) = channel();
        for numbered in groups.into_iter().enumerate() {
            let _ = to_trees.send(numbered);
        }
        scope.spawn(move || {
            for (index, mut group) in requests {
                group.batch.evaluate();
                let _ = to_trees.send((index, group));
            }
        });

        let mut finished = BTreeMap::new();
        while finished.len() < count {
            let began = Instant::now();
            // The device's thread can only have gone by a panic, which the scope passes on.
            let Ok((index, mut group)) = answered.recv() else { break };
            group.counts.waiting_seconds += began.elapsed().as_secs_f64();
            if group.refill_batch()? > 0 {
                let _ = to_device.send((index, group));
            } else {
                finished.insert(index, group.finish());
            }
        }
        Ok(finished.into_values().collect())
    })
}
