//! Evaluating many positions together.

use super::inputs::Inputs;
use super::layout::OUTCOMES;
use super::net::{FrozenResnet, Logits};
use crate::weights::floats;
use burn::tensor::activation::softmax;
use burn::tensor::{StreamId, Tensor};
use funjin_env::{Action, Timeline};
use funjin_search::Value;
use std::sync::Arc;

/// Left alone, burn gives each thread a stream, whose pool of GPU memory outlives the thread.
const STREAM: StreamId = StreamId { value: 0 };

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
    inputs: Inputs,
    /// A row for each answered position: its outcomes' chances, then its logits, padded.
    outputs: Vec<f32>,
    /// The number of logits in each row.
    counts: Vec<usize>,
}

impl Batch {
    pub(crate) fn new(frozen: Arc<FrozenResnet>) -> Batch {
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
        let inputs = std::mem::take(&mut self.inputs);
        self.counts.clone_from(&inputs.counts);
        if self.counts.is_empty() {
            return;
        }
        let FrozenResnet { net, layout } = &*self.frozen;
        self.outputs = STREAM.executes(|| {
            let Logits { outcomes, moves } = net.forward(layout, inputs.upload(&layout.game, &layout.device.burn));
            floats(Tensor::cat(vec![softmax(outcomes, 1), moves], 1))
        });
    }

    /// Each evaluated position's value, and a logit for each of its actions, in the order pushed.
    pub fn answers(&self) -> impl Iterator<Item = (Value, &[f32])> {
        self.counts.iter().enumerate().map(|(index, &count)| {
            let row_length = self.outputs.len() / self.counts.len();
            let (chances, logits) = self.outputs[index * row_length..].split_at(OUTCOMES);
            let value = Value {
                score: chances[0] - chances[2],
                draw: chances[1],
            };
            (value, &logits[..count])
        })
    }
}
