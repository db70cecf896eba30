//! The position at a node of the tree.

use funjin_env::{Action, Timeline};

/// A timeline that stays where it was last needed. One descent mostly begins as the last did, so few moves have to be
/// taken back and made.
pub(crate) struct Cursor {
    timeline: Timeline,
    /// The moves from the root to where it stands.
    made: Vec<Action>,
}

impl Cursor {
    pub fn new(root: &Timeline) -> Cursor {
        Cursor {
            timeline: root.clone(),
            made: Vec::new(),
        }
    }

    /// Takes another root, and keeps its memory.
    pub fn restart(&mut self, root: &Timeline) {
        self.timeline.copy_from(root);
        self.made.clear();
    }

    /// The position after some moves from the root. Whatever is done with it must be taken back.
    #[inline]
    pub fn after(&mut self, moves: &[Action]) -> &mut Timeline {
        let shared = self
            .made
            .iter()
            .zip(moves)
            .take_while(|(made, wanted)| made == wanted)
            .count();
        for _ in self.made.drain(shared..) {
            self.timeline.pop();
        }
        for &action in &moves[shared..] {
            self.timeline.push(action);
            self.made.push(action);
        }
        &mut self.timeline
    }
}
