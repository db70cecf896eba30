//! The last few policies. A search's root, and the nodes below it, were mostly in the search before.

use funjin_env::Action;

/// More than a search of self-play works out.
const POLICIES: usize = 32;

#[derive(Clone, Default)]
struct Policy {
    actions: Vec<Action>,
    logits: Vec<f32>,
}

pub(super) struct PolicyCache {
    keys: [u64; POLICIES],
    policies: [Policy; POLICIES],
    oldest: usize,
}

impl PolicyCache {
    /// It keeps the policies of up to `most_moves` moves, and so never allocates again.
    pub fn new(most_moves: usize) -> PolicyCache {
        let room = |_| Policy {
            actions: Vec::with_capacity(most_moves),
            logits: Vec::with_capacity(most_moves),
        };
        PolicyCache {
            keys: [0; POLICIES],
            policies: std::array::from_fn(room),
            oldest: 0,
        }
    }

    pub fn get(&self, key: u64, actions: &[Action]) -> Option<&[f32]> {
        let policy = &self.policies[self.keys.iter().position(|&known| known == key)?];
        (policy.actions == actions).then_some(&policy.logits)
    }

    pub fn insert(&mut self, key: u64, actions: &[Action], logits: &[f32]) {
        let policy = &mut self.policies[self.oldest];
        if actions.len() <= policy.actions.capacity() {
            actions.clone_into(&mut policy.actions);
            logits.clone_into(&mut policy.logits);
            self.keys[self.oldest] = key;
            self.oldest = (self.oldest + 1) % POLICIES;
        }
    }
}
