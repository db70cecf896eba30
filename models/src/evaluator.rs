//! One evaluator for either network.

use crate::network::Frozen;
use crate::resnet::Batch;
use crate::sparse::SparseEvaluator;
use funjin_env::{Action, Game, Timeline};
use funjin_search::{Calibration, Evaluator, Expansion, LeafBatch, Value};

/// Evaluates positions with an [`Agent`](crate::Agent)'s network. On a GPU, those that its evaluators are given
/// on different threads share batches.
///
/// It is quickest when kept for one game. What it has seen before never changes a result.
pub struct AgentEvaluator {
    inner: Inner,
    calibration: Option<Calibration>,
}

enum Inner {
    Sparse(Box<SparseEvaluator>),
    Resnet(Box<Batch>),
}

impl AgentEvaluator {
    pub(crate) fn new(frozen: Frozen, game: &Game, calibration: Option<Calibration>) -> AgentEvaluator {
        let inner = match frozen {
            Frozen::Sparse(frozen) => Inner::Sparse(Box::new(SparseEvaluator::new(frozen, game))),
            Frozen::Resnet(frozen) => Inner::Resnet(Box::new(Batch::shared(frozen))),
        };
        AgentEvaluator { inner, calibration }
    }
}

impl Evaluator for AgentEvaluator {
    #[inline]
    fn value(&mut self, timeline: &Timeline) -> Value {
        match &mut self.inner {
            Inner::Sparse(sparse) => sparse.value(timeline),
            Inner::Resnet(batch) => evaluate_alone(batch, timeline, &[], &mut []),
        }
    }

    #[inline]
    fn policy(&mut self, timeline: &Timeline, actions: &[Action], logits: &mut [f32]) {
        match &mut self.inner {
            Inner::Sparse(sparse) => sparse.policy(timeline, actions, logits),
            Inner::Resnet(batch) => {
                evaluate_alone(batch, timeline, actions, logits);
            }
        }
    }

    fn value_and_policy(&mut self, timeline: &Timeline, actions: &[Action], logits: &mut [f32]) -> Value {
        match &mut self.inner {
            Inner::Sparse(sparse) => sparse.value_and_policy(timeline, actions, logits),
            Inner::Resnet(batch) => evaluate_alone(batch, timeline, actions, logits),
        }
    }

    fn expansion(&self) -> Expansion {
        match self.inner {
            Inner::Sparse(_) => Expansion::Lazy,
            Inner::Resnet(_) => Expansion::Eager,
        }
    }

    fn leaf_batch(&mut self) -> Option<&mut dyn LeafBatch> {
        match &mut self.inner {
            Inner::Sparse(_) => None,
            Inner::Resnet(batch) => Some(&mut **batch),
        }
    }

    fn calibration(&self) -> Option<Calibration> {
        self.calibration
    }
}

fn evaluate_alone(batch: &mut Batch, timeline: &Timeline, actions: &[Action], logits: &mut [f32]) -> Value {
    batch.push(timeline, actions);
    batch.evaluate();
    let (value, answers) = batch.answers().next().expect("one position was pushed");
    for (logit, &answer) in logits.iter_mut().zip(answers) {
        *logit = answer;
    }
    value
}
