//! One search filling a batch by itself.

use super::{Request, Search};
use crate::evaluator::LeafBatch;
use crate::tree::{NodeId, ROOT};
use funjin_env::{Action, MoveList};

/// A batch has at most a leaf for each so many visits of the root, since a small tree would be searched blind.
const VISITS_PER_LEAF: u32 = 4;

/// A descent that waits for the network.
struct Flight {
    path: Vec<NodeId>,
    line: Vec<Action>,
    moves: MoveList,
    request: Option<Request>,
}

impl Search {
    pub(super) fn run_in_batches(&mut self, batch: &mut dyn LeafBatch, go_on: &mut impl FnMut(&Search) -> bool) {
        let mut flights = Vec::new();
        loop {
            let room = (self.tree[ROOT].visits / VISITS_PER_LEAF).clamp(1, self.running.leaves);
            while flights.len() < room.min(u8::MAX.into()) as usize
                && let Some(leaf) = self.next_leaf_while(go_on)
            {
                batch.push(leaf.timeline, leaf.actions);
                flights.push(self.put_aside());
            }
            if flights.is_empty() {
                return;
            }

            batch.evaluate();
            for (index, flight) in flights.drain(..).enumerate() {
                self.take_up(flight);
                let (value, logits) = batch.answer(index);
                self.logits[..logits.len()].copy_from_slice(logits);
                self.resume(value);
            }
            if self.simulations > 0 {
                self.poll(go_on);
            }
        }
    }

    fn put_aside(&mut self) -> Flight {
        self.tree.count_in_flight(&self.path, 1);
        Flight {
            path: std::mem::take(&mut self.path),
            line: std::mem::take(&mut self.line),
            moves: std::mem::take(&mut self.moves),
            request: self.pending.take(),
        }
    }

    fn take_up(&mut self, flight: Flight) {
        self.tree.count_in_flight(&flight.path, -1);
        self.path = flight.path;
        self.line = flight.line;
        self.moves = flight.moves;
        self.pending = flight.request;
    }
}
