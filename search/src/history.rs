//! How each move has fared wherever it was tried, as in the history heuristic of alpha-beta programs.
//!
//! On a large board most moves leave most threats standing. So what refutes one move, or blunders in one position,
//! mostly does so in the next, though the policy may not see it in either.

use crate::config::SearchConfig;
use crate::tree::Node;
use funjin_env::Action;

/// Moves share entries by a hash of so many bits.
const HASH_BITS: u32 = 12;
/// The share of an entry that each new result replaces.
const RATE: f32 = 0.25;
/// A move must beat the network's estimate by this share of the margin to count as good.
const PAR: f32 = 0.16;

#[derive(Default)]
pub(crate) struct History {
    /// From -1 to 1, by move and then by the parity of its ply. Empty until it is first used.
    merits: Vec<[f32; 2]>,
}

#[inline(always)]
fn entry_of(action: Action) -> usize {
    (action.0.wrapping_mul(0x9e37_79b1) >> (u32::BITS - HASH_BITS)) as usize
}

impl History {
    pub fn clear(&mut self) {
        self.merits.clear();
    }

    /// Notes what has come of a move from `parent` to `child`.
    #[inline]
    pub fn record(&mut self, action: Action, ply: u32, parent: &Node, child: &Node, config: &SearchConfig) {
        // A long line would otherwise outweigh all that is found elsewhere.
        if !child.visits.is_power_of_two() {
            return;
        }
        let margin = config.history_margin as f32 * config.spread(parent.value.score);
        let merit = ((child.q() - parent.estimate.score) / margin - PAR).clamp(-1.0, 1.0);
        self.merits.resize(1 << HASH_BITS, [0.0; 2]);
        let entry = &mut self.merits[entry_of(action)][ply as usize % 2];
        *entry += RATE * (merit - *entry);
    }

    /// Adds each move's merit, times `weight`, to its logit.
    #[inline]
    pub fn adjust(&self, actions: &[Action], ply: u32, weight: f32, logits: &mut [f32]) {
        let Some(merits) = self.merits.first_chunk::<{ 1 << HASH_BITS }>() else {
            return;
        };
        for (&action, logit) in actions.iter().zip(logits) {
            *logit += weight * merits[entry_of(action)][ply as usize % 2];
        }
    }
}
