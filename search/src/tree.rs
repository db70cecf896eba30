//! The search tree: two flat arrays that keep their memory from one search to the next.

use crate::math::{exponentiate, last_greatest};
use crate::proof::Proof;
use crate::value::Value;
use fearless_simd::{Level, dispatch};
use funjin_env::Action;

pub(crate) type NodeId = u32;
pub(crate) const ROOT: NodeId = 0;

/// The limits on what a visit counts for in its parent's value.
const LEAST_FAVOUR: f32 = 0.1;
const MOST_FAVOUR: f32 = 2.0;
/// One blunder below a position does not make it sharp.
const MOST_SURPRISE: f32 = 0.2;

/// A position. Its values are those of its own side to move.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Node {
    /// What the network said.
    pub estimate: Value,
    /// The mean of the estimate and of the visits below that still stand.
    pub value: Value,
    pub visits: u32,
    /// The sum, over those visits, of how far each one's value lay from the mean before it.
    pub surprise: f32,
    pub proof: Option<Proof>,
    /// It repeats a position, or its mover is glad to, so its value is fixed. That is a guess at what follows, not a proof.
    pub repeats: bool,
    /// What the mate solver has done here.
    pub solver: SolverMarks,
    /// The leaves here and below that wait for the network in one batch.
    pub in_flight: u8,
    first_edge: u32,
    edge_count: u32,
    /// The edges that have a child come first; then the untried one with the best prior.
    tried: u32,
}

/// Levels of the solver's effort; 0 for none.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct SolverMarks {
    /// Its hardest search of this position.
    pub searched: u8,
    /// The search that last found a mate in reply to a move from here.
    pub threat: u8,
}

impl Node {
    pub fn is_expanded(&self) -> bool {
        self.edge_count > 0
    }

    /// Whether it is itself a leaf that waits for the network.
    #[inline]
    pub fn is_waiting(&self) -> bool {
        self.in_flight > 0 && !self.is_expanded()
    }

    /// Whether moving here is proven to lose.
    #[inline]
    pub fn refutes(&self) -> bool {
        matches!(self.proof, Some(Proof::Win(_)))
    }

    /// The score for the side that moved here.
    #[inline]
    pub fn q(&self) -> f32 {
        -self.value.score
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Edge {
    pub action: Action,
    pub prior: f32,
    pub child: NodeId,
}

#[derive(Debug, Default)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

impl std::ops::Index<NodeId> for Tree {
    type Output = Node;

    #[inline]
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }
}

impl Tree {
    /// Leaves nothing but an unvisited root.
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.edges.clear();
        self.nodes.push(Node::default());
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.edges[..])
    }

    #[inline]
    pub fn edges(&self, id: NodeId) -> &[Edge] {
        &self.edges[self[id].first_edge as usize..][..self[id].edge_count as usize]
    }

    /// The node that one of the root's tried edges leads to.
    #[inline]
    pub fn root_child(&self, index: usize) -> &Node {
        &self[self.edges(ROOT)[index].child]
    }

    #[inline]
    pub fn edges_mut(&mut self, id: NodeId) -> &mut [Edge] {
        let node = self[id];
        &mut self.edges[node.first_edge as usize..][..node.edge_count as usize]
    }

    #[inline]
    pub fn tried(&self, id: NodeId) -> &[Edge] {
        &self.edges[self[id].first_edge as usize..][..self[id].tried as usize]
    }

    #[inline]
    pub fn untried(&self, id: NodeId) -> &[Edge] {
        &self.edges(id)[self[id].tried as usize..]
    }

    /// The tried edges that are not proven to lose, each with its index and child.
    #[inline]
    pub fn open(&self, id: NodeId) -> impl Iterator<Item = (usize, &Edge, &Node)> + Clone {
        let tried = self.tried(id).iter().enumerate();
        tried
            .map(|(index, edge)| (index, edge, &self[edge.child]))
            .filter(|(_, _, child)| !child.refutes())
    }

    /// Gives a node its edges. The logits, which count `coldness` times, are used up.
    pub fn expand(&mut self, id: NodeId, actions: &[Action], logits: &mut [f32], coldness: f32) {
        dispatch!(Level::new(), simd => exponentiate(simd, logits, coldness));
        let scale = 1.0 / logits.iter().sum::<f32>();

        let node = &mut self.nodes[id as usize];
        node.first_edge = self.edges.len() as u32;
        node.edge_count = actions.len() as u32;
        let edges = actions.iter().zip(&*logits).map(|(&action, weight)| Edge {
            action,
            prior: weight * scale,
            child: ROOT,
        });
        self.edges.extend(edges);
        self.line_up_next(id);
    }

    /// Brings the untried edge with the best prior to the front of the untried ones.
    #[inline]
    pub fn line_up_next(&mut self, id: NodeId) {
        let tried = self[id].tried as usize;
        let untried = &mut self.edges_mut(id)[tried..];
        // Positive floats order as their bits do.
        if let Some(best) = last_greatest(untried, |edge| edge.prior.to_bits() as i32) {
            untried.swap(0, best);
        }
    }

    /// Gives the first untried edge a child, and returns that edge.
    #[inline]
    pub fn try_next(&mut self, id: NodeId) -> Edge {
        let child = self.nodes.len() as NodeId;
        self.nodes.push(Node::default());
        let node = &mut self.nodes[id as usize];
        let edge = &mut self.edges[(node.first_edge + node.tried) as usize];
        node.tried += 1;
        edge.child = child;
        *edge
    }

    pub fn set_estimate(&mut self, id: NodeId, estimate: Value) {
        let node = &mut self.nodes[id as usize];
        node.estimate = estimate;
        node.value = estimate;
        node.visits = 1;
    }

    /// Gives a node the value of a repetition, and stops the search from going below it.
    pub fn fix_value(&mut self, id: NodeId, value: Value) {
        let node = &mut self.nodes[id as usize];
        node.repeats = true;
        node.estimate = value;
        node.value = value;
    }

    pub fn solver_marks(&mut self, id: NodeId) -> &mut SolverMarks {
        &mut self.nodes[id as usize].solver
    }

    /// Notes the score, for a node's own mover, of a leaf below it.
    #[inline]
    pub fn add_surprise(&mut self, id: NodeId, score: f32) {
        let node = &mut self.nodes[id as usize];
        node.surprise += (score - node.value.score).abs().min(MOST_SURPRISE);
    }

    /// Counts a leaf, at the end of a path, in or out of those in flight.
    pub fn count_in_flight(&mut self, path: &[NodeId], change: i8) {
        for &id in path {
            let node = &mut self.nodes[id as usize];
            node.in_flight = node.in_flight.wrapping_add_signed(change);
        }
    }

    pub fn count_visit(&mut self, id: NodeId) {
        self.nodes[id as usize].visits += 1;
    }

    pub fn set_proof(&mut self, id: NodeId, proof: Proof) {
        let node = &mut self.nodes[id as usize];
        node.proof = Some(proof);
        node.value = proof.value();
        node.visits += 1;
    }

    /// Replaces all that is below a node with one line that wins by force. `end` is the result after its last move.
    pub fn graft_win(&mut self, id: NodeId, line: &[Action], end: Proof) {
        let Some((&action, rest)) = line.split_first() else {
            return self.set_proof(id, end);
        };
        self.nodes[id as usize].tried = 0;
        self.expand(id, &[action], &mut [0.0], 1.0);
        let child = self.try_next(id).child;
        self.graft_win(child, rest, end);
        self.back_up(id, 0.0);
    }

    /// Counts a visit that passed through a node, and works its value out again from its children.
    /// A running mean would keep the hopes pinned on a move that has since been refuted.
    #[inline]
    pub fn back_up(&mut self, id: NodeId, greed: f32) {
        let node = self[id];
        let mut sum = node.estimate;
        let mut weight = 1.0;
        let mut proven = 0;
        let mut best: Option<Proof> = None;
        for edge in self.tried(id) {
            let child = &self[edge.child];
            if let Some(proof) = child.proof.map(Proof::before) {
                proven += 1;
                if best.is_none_or(|best| proof.merit() > best.merit()) {
                    best = Some(proof);
                }
            }
            if child.refutes() {
                continue;
            }
            let favour = (1.0 + greed * (child.q() - node.value.score)).clamp(LEAST_FAVOUR, MOST_FAVOUR);
            let visits = favour * child.visits as f32;
            sum.score += visits * child.q();
            sum.draw += visits * child.value.draw;
            weight += visits;
        }

        match best {
            Some(win @ Proof::Win(_)) => self.set_proof(id, win),
            Some(proof) if proven == node.edge_count => self.set_proof(id, proof),
            _ => {
                let node = &mut self.nodes[id as usize];
                node.value.score = sum.score / weight;
                node.value.draw = sum.draw / weight;
                node.visits += 1;
            }
        }
    }

    /// Drops all but the part from `root` down. It works in place, so that a tree never needs twice its memory.
    pub fn keep_below(&mut self, root: NodeId) {
        let mut kept = vec![root];
        let mut next = 0;
        while let Some(&id) = kept.get(next) {
            kept.extend(self.tried(id).iter().map(|edge| edge.child));
            next += 1;
        }
        // A child is younger than its parent, so the new root comes first.
        kept.sort_unstable();
        for (new_id, &old_id) in kept.iter().enumerate() {
            self.nodes[new_id] = self[old_id];
        }
        self.nodes.truncate(kept.len());

        let mut expanded: Vec<&mut Node> = self.nodes.iter_mut().filter(|node| node.is_expanded()).collect();
        expanded.sort_unstable_by_key(|node| node.first_edge);
        let mut edges_kept = 0;
        for node in expanded {
            let first = node.first_edge as usize;
            self.edges
                .copy_within(first..first + node.edge_count as usize, edges_kept);
            for edge in &mut self.edges[edges_kept..][..node.tried as usize] {
                edge.child = kept.partition_point(|&old_id| old_id < edge.child) as NodeId;
            }
            node.first_edge = edges_kept as u32;
            edges_kept += node.edge_count as usize;
        }
        self.edges.truncate(edges_kept);
    }
}
