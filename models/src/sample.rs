//! One position with what a network should say about it.

use funjin_env::inspect::Mirror;
use funjin_env::{Action, PackedPosition, Timeline};
use funjin_search::Value;
use serde::{Deserialize, Serialize};

/// What the allocator adds to a sample's two allocations.
const ALLOCATOR_BYTES: usize = 32;

/// A training example: a compact position and sparse targets.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sample {
    /// The position.
    pub position: PackedPosition,
    /// How often it had occurred in its game.
    pub occurrences: u8,
    /// The value to learn, for the side to move.
    pub value: Value,
    /// Target shares for some of the legal moves. What is short of 1 is the target for all the
    /// others together, so an empty list teaches nothing about the policy.
    pub policy: Box<[(Action, f32)]>,
}

impl Sample {
    /// A sample of a timeline's current position.
    pub fn new(timeline: &Timeline, value: Value, policy: &[(Action, f32)]) -> Sample {
        let occurrences = timeline.occurrences().min(u8::MAX.into()) as u8;
        Sample {
            position: timeline.position().pack(),
            occurrences,
            value,
            policy: policy.into(),
        }
    }

    /// `None` if it is not of the mirror's game.
    pub(crate) fn mirrored(&self, mirror: &Mirror) -> Option<Sample> {
        let policy = self
            .policy
            .iter()
            .map(|&(action, share)| (mirror.action(action), share));
        Some(Sample {
            position: mirror.position(&self.position)?,
            policy: policy.collect(),
            ..*self
        })
    }

    /// The memory that it takes, with the allocator's share.
    pub fn bytes(&self) -> usize {
        size_of::<Sample>() + self.position.heap_bytes() + size_of_val(&*self.policy) + ALLOCATOR_BYTES
    }
}
