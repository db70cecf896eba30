//! Evaluating many positions together.

use super::feeders::{Company, Reply};
use super::frozen::FrozenResnet;
use super::inputs::Inputs;
use funjin_env::{Action, Timeline};
use funjin_search::{LeafBatch, Value};
use rayon::prelude::*;
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};

/// A thread encodes this many positions at a time.
const CHUNK: usize = 32;

/// Positions that go to a network together: [`push`](Batch::push) them, [`evaluate`](Batch::evaluate), and
/// read the [`answers`](Batch::answers).
///
/// ```
/// use funjin_env::{Episode, Game};
/// use funjin_models::{Agent, ModelConfig};
///
/// let game = Game::load("chu")?;
/// let mut batch = Agent::untrained(&game, &ModelConfig::resnet(1, 16), 0)?.batch().expect("it is a resnet");
/// let episode = Episode::new(game.start());
/// batch.push(episode.timeline(), episode.legal_actions());
/// batch.evaluate();
/// assert_eq!(batch.answers().map(|(_value, logits)| logits.len()).collect::<Vec<_>>(), [36]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Batch {
    frozen: Arc<FrozenResnet>,
    company: Company,
    inputs: Inputs,
    /// The mutex only makes a batch `Sync`.
    in_flight: Option<Mutex<Receiver<Reply>>>,
    reply: Reply,
    /// The number of logits of each position that was sent.
    counts: Vec<usize>,
}

impl Batch {
    pub(crate) fn new(frozen: Arc<FrozenResnet>) -> Batch {
        Batch {
            frozen,
            company: Company::Alone,
            inputs: Inputs::default(),
            in_flight: None,
            reply: Reply::default(),
            counts: Vec::new(),
        }
    }

    /// One that goes to a GPU together with those of other threads.
    pub(crate) fn shared(frozen: Arc<FrozenResnet>) -> Batch {
        Batch {
            company: Company::Shared,
            ..Batch::new(frozen)
        }
    }

    /// Adds a position of the agent's game, with the legal actions whose logits are wanted.
    pub fn push(&mut self, timeline: &Timeline, actions: &[Action]) {
        let layout = &self.frozen.layout;
        self.inputs
            .push(layout, timeline.position(), timeline.occurrences(), actions);
    }

    /// Adds many positions, which are encoded on the current rayon pool.
    pub fn push_all(&mut self, positions: &[(&Timeline, &[Action])]) {
        let encode = |chunk: &[(&Timeline, &[Action])]| {
            let mut inputs = Inputs::default();
            for (timeline, actions) in chunk {
                inputs.push(
                    &self.frozen.layout,
                    timeline.position(),
                    timeline.occurrences(),
                    actions,
                );
            }
            inputs
        };
        let parts: Vec<Inputs> = positions.par_chunks(CHUNK).map(encode).collect();
        for part in &parts {
            self.inputs.append(part);
        }
    }

    /// Runs the network on all that was pushed since the last time, and waits for it.
    pub fn evaluate(&mut self) {
        self.send();
        self.wait();
    }

    /// The first half of [`evaluate`](Batch::evaluate). On a GPU it returns at once, so that another batch can be
    /// filled meanwhile.
    pub fn send(&mut self) {
        let inputs = std::mem::take(&mut self.inputs);
        self.counts.clone_from(&inputs.counts);
        if self.counts.is_empty() {
            return;
        }
        match self.frozen.layout.device.feeders() {
            Some(feeders) => self.in_flight = Some(feeders.send(self.frozen.clone(), inputs, self.company).into()),
            None => self.reply.outputs = Arc::new(self.frozen.run_on_cpu(inputs)),
        }
    }

    /// The second half.
    ///
    /// # Panics
    ///
    /// If the GPU has failed, as burn does.
    pub fn wait(&mut self) {
        if let Some(receiver) = self.in_flight.take() {
            let reply = receiver.into_inner().expect("it is never locked").recv();
            // The feeder's own panic has named the cause already.
            self.reply = reply.unwrap_or_else(|error| std::panic::resume_unwind(Box::new(error)));
        }
    }

    /// Each evaluated position's value, and a logit for each of its actions, in the order pushed.
    pub fn answers(&self) -> impl Iterator<Item = (Value, &[f32])> {
        let count = if self.in_flight.is_some() { 0 } else { self.counts.len() };
        (0..count).map(|index| self.answer(index))
    }
}

impl LeafBatch for Batch {
    fn push(&mut self, timeline: &Timeline, actions: &[Action]) {
        Batch::push(self, timeline, actions);
    }

    fn evaluate(&mut self) {
        Batch::evaluate(self);
    }

    fn answer(&self, index: usize) -> (Value, &[f32]) {
        let (value, logits) = self.reply.outputs.row(self.reply.first_row + index);
        (value, &logits[..self.counts[index]])
    }
}
