//! One evaluator for either network.

use crate::resnet::batch::Batch;
use crate::sparse::evaluator::SparseEvaluator;
use crate::{ModelConfig, resnet, sparse};
use funjin_env::{Action, Game, Timeline};
use funjin_search::{Evaluator, Expansion, Value};
use std::sync::Arc;

/// A network's weights, laid out for inference.
#[derive(Clone)]
pub(crate) enum Frozen {
    Sparse(Arc<sparse::evaluator::Frozen>),
    Resnet(Arc<resnet::batch::Frozen>),
}

/// Evaluates one position at a time with an [`Agent`](crate::Agent)'s network.
///
/// It is quickest when kept for one game. What it has seen before never changes a result.
pub struct AgentEvaluator(Inner);

enum Inner {
    Sparse(Box<SparseEvaluator>),
    Resnet(Box<Batch>),
}

impl AgentEvaluator {
    pub(crate) fn new(frozen: Frozen, game: &Game, config: &ModelConfig) -> AgentEvaluator {
        AgentEvaluator(match frozen {
            Frozen::Sparse(frozen) => Inner::Sparse(Box::new(SparseEvaluator::new(frozen, game, config))),
            Frozen::Resnet(frozen) => Inner::Resnet(Box::new(Batch::new(frozen))),
        })
    }
}

impl Evaluator for AgentEvaluator {
    #[inline]
    fn value(&mut self, timeline: &Timeline) -> Value {
        match &mut self.0 {
            Inner::Sparse(sparse) => sparse.value(timeline),
            Inner::Resnet(_) => self.value_and_policy(timeline, &[], &mut []),
        }
    }

    #[inline]
    fn policy(&mut self, timeline: &Timeline, actions: &[Action], logits: &mut [f32]) {
        match &mut self.0 {
            Inner::Sparse(sparse) => sparse.policy(timeline, actions, logits),
            Inner::Resnet(_) => _ = self.value_and_policy(timeline, actions, logits),
        }
    }

    fn value_and_policy(&mut self, timeline: &Timeline, actions: &[Action], logits: &mut [f32]) -> Value {
        match &mut self.0 {
            Inner::Sparse(sparse) => sparse.value_and_policy(timeline, actions, logits),
            Inner::Resnet(batch) => {
                batch.push(timeline, actions);
                batch.evaluate();
                let (value, found) = batch.answers().next().expect("one position was pushed");
                logits.iter_mut().zip(found).for_each(|(logit, found)| *logit = *found);
                value
            }
        }
    }

    fn expansion(&self) -> Expansion {
        match self.0 {
            Inner::Sparse(_) => Expansion::Lazy,
            Inner::Resnet(_) => Expansion::Eager,
        }
    }
}
