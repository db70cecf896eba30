//! Batched search: each game of a group gives one leaf, and they go to the network together.
//!
//! A group's members are fixed by the config. Its batches are then the same on any number of threads or
//! machines, and so are the last bits of their results.

use super::{Job, Sitting, Slot, Stretch};
use crate::Result;
use funjin_models::Batch;
use std::sync::mpsc::channel;
use std::time::Instant;

pub(super) struct Group<'a> {
    sittings: Vec<Sitting<'a>>,
    /// Those that have a leaf in the batch.
    asking: Vec<usize>,
    batch: Batch,
    counts: Stretch,
}

impl<'a> Group<'a> {
    /// `None` if the network answers at once.
    pub fn new(job: Job<'a>, slots: &'a mut [Slot]) -> Option<Group<'a>> {
        let batch = job.agent.batch()?;
        let sittings = slots.iter_mut().map(|slot| Sitting::new(job, slot)).collect();
        Some(Group {
            sittings,
            asking: Vec::new(),
            batch,
            counts: Stretch::default(),
        })
    }

    /// Hands out the last batch's answers, and fills the next. False once every game has finished.
    fn work_on_trees(&mut self) -> Result<bool> {
        for (index, (value, logits)) in self.asking.drain(..).zip(self.batch.answers()) {
            self.sittings[index].hear(value, logits);
        }
        for (index, sitting) in self.sittings.iter_mut().enumerate() {
            self.asking.extend(sitting.ask(&mut self.batch)?.then_some(index));
        }
        self.counts.batches += u64::from(!self.asking.is_empty());
        self.counts.batched += self.asking.len() as u64;
        Ok(!self.asking.is_empty())
    }

    fn finish(self) -> Stretch {
        self.sittings
            .into_iter()
            .map(Sitting::finish)
            .chain([self.counts])
            .collect()
    }

    /// Plays with the network on this very thread.
    pub fn play_alone(mut self) -> Result<Stretch> {
        while self.work_on_trees()? {
            let began = Instant::now();
            self.batch.evaluate();
            self.counts.waiting_seconds += began.elapsed().as_secs_f64();
        }
        Ok(self.finish())
    }
}

/// Plays with a thread that only feeds the device. While it has one group's batch, this thread works on the
/// others' trees.
pub(super) fn play_in_turns(groups: Vec<Group>) -> Result<Vec<Stretch>> {
    let mut finished: Vec<Option<Stretch>> = groups.iter().map(|_| None).collect();
    std::thread::scope(|scope| {
        let ((to_device, requests), (to_trees, answers)) = (channel::<(usize, Group)>(), channel());
        groups
            .into_iter()
            .enumerate()
            .for_each(|group| drop(to_trees.send(group)));
        scope.spawn(move || {
            for (index, mut group) in requests {
                group.batch.evaluate();
                drop(to_trees.send((index, group)));
            }
        });
        while finished.iter().any(Option::is_none) {
            let began = Instant::now();
            // The device's thread can only have gone by a panic, which the scope passes on.
            let Ok((index, mut group)) = answers.recv() else { break };
            group.counts.waiting_seconds += began.elapsed().as_secs_f64();
            match group.work_on_trees()? {
                true => drop(to_device.send((index, group))),
                false => finished[index] = Some(group.finish()),
            }
        }
        Result::Ok(())
    })?;
    Ok(finished.into_iter().flatten().collect())
}
