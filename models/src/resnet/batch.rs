//! Evaluating many positions together.

use super::inputs::Inputs;
use super::net::{Layout, ResNet};
use crate::weights::floats;
use burn::tensor::activation::softmax;
use burn::tensor::{StreamId, Tensor};
use funjin_env::{Action, Timeline};
use funjin_search::Value;
use std::sync::Arc;

/// Win, draw and loss.
const OUTCOMES: usize = 3;
/// Left alone, burn gives each thread a stream, whose pool of GPU memory outlives the thread.
const STREAM: StreamId = StreamId { value: 0 };

pub(crate) struct Frozen {
    pub(super) net: ResNet,
    pub(super) layout: Layout,
}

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
    frozen: Arc<Frozen>,
    inputs: Inputs,
    /// A row for each answered position: its outcomes' chances, then its logits, padded.
    outputs: Vec<f32>,
    counts: Vec<usize>,
}

impl Batch {
    pub(crate) fn new(frozen: Arc<Frozen>) -> Batch {
        Batch {
            frozen,
            inputs: Inputs::default(),
            outputs: Vec::new(),
            counts: Vec::new(),
        }
    }

    /// Adds a position of the agent's game, with the legal actions whose logits are wanted.
    pub fn push(&mut self, timeline: &Timeline, actions: &[Action]) {
        self.inputs.push(timeline.position(), timeline.occurrences(), actions);
    }

    /// Runs the network on all that was pushed since the last time, and waits for it.
    pub fn evaluate(&mut self) {
        let (Frozen { net, layout }, inputs) = (&*self.frozen, std::mem::take(&mut self.inputs));
        self.counts.clone_from(&inputs.counts);
        if !self.counts.is_empty() {
            self.outputs = STREAM.executes(|| {
                let (outcomes, logits) = net.forward(layout, inputs.upload(&layout.game, &layout.device.burn));
                floats(Tensor::cat(vec![softmax(outcomes, 1), logits], 1))
            });
        }
    }

    /// Each evaluated position's value, and a logit for each of its actions, in the order pushed.
    pub fn answers(&self) -> impl Iterator<Item = (Value, &[f32])> {
        let rows = self
            .outputs
            .chunks((self.outputs.len() / self.counts.len().max(1)).max(1));
        rows.zip(&self.counts).map(|(row, &count)| {
            (
                Value {
                    score: row[0] - row[2],
                    draw: row[1],
                },
                &row[OUTCOMES..][..count],
            )
        })
    }
}
