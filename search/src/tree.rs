//! The search tree: two flat arrays that keep their memory from one search to the next.

use crate::{Proof, Value};
use funjin_env::Action;

pub(crate) type NodeId = u32;
pub(crate) const ROOT: NodeId = 0;

/// The limits on what a visit counts for in its parent's value.
const LEAST_FAVOUR: f32 = 0.1;
const MOST_FAVOUR: f32 = 2.0;

/// A position. Its values are those of its own side to move.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Node {
    /// What the network said.
    pub estimate: Value,
    /// The mean of the estimate and of the visits below that still stand.
    pub value: Value,
    pub visits: u32,
    pub proof: Option<Proof>,
    /// It repeats a position, or its mover is glad to, so its value is fixed. That is a guess at what follows, not a proof.
    pub repeats: bool,
    first_edge: u32,
    edge_count: u32,
    /// The edges that have a child come first; then the untried one with the best prior.
    tried: u32,
}

impl Node {
    pub fn is_expanded(&self) -> bool {
        self.edge_count > 0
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

/// `e` to a power of 0 or less, within 0.01%. Unlike the library's, it vectorises, and it never
/// reaches the slow subnormal numbers.
#[inline(always)]
pub(crate) fn exp(power: f32) -> f32 {
    const ROUND: f32 = 12_582_912.0;
    let binary = if power > -60.0 { power } else { -60.0 } * std::f32::consts::LOG2_E;
    let rounded = binary + ROUND;
    let x = binary - (rounded - ROUND);
    let fraction = 1.0 + x * (std::f32::consts::LN_2 + x * (0.240_226_5 + x * (0.055_504_11 + x * 0.009_618_13)));
    f32::from_bits(fraction.to_bits().wrapping_add(rounded.to_bits() << 23))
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
        let most = logits
            .iter()
            .fold(f32::MIN, |most, &logit| if logit > most { logit } else { most });
        logits
            .iter_mut()
            .for_each(|logit| *logit = exp(coldness * (*logit - most).min(0.0)));
        let scale = 1.0 / logits.iter().sum::<f32>();
        let node = &mut self.nodes[id as usize];
        (node.first_edge, node.edge_count) = (self.edges.len() as u32, actions.len() as u32);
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
        // Positive floats order as their bits do; with the index below them, one maximum finds both.
        let keys = untried
            .iter()
            .enumerate()
            .map(|(index, edge)| u64::from(edge.prior.to_bits()) << 32 | index as u64);
        if let Some(best) = keys.max() {
            untried.swap(0, best as u32 as usize);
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
        (node.estimate, node.value, node.visits) = (estimate, estimate, 1);
    }

    /// Gives a node the value of a repetition, and stops the search from going below it.
    pub fn fix_value(&mut self, id: NodeId, value: Value) {
        let node = &mut self.nodes[id as usize];
        (node.repeats, node.estimate, node.value) = (true, value, value);
    }

    pub fn count_visit(&mut self, id: NodeId) {
        self.nodes[id as usize].visits += 1;
    }

    pub fn set_proof(&mut self, id: NodeId, proof: Proof) {
        let node = &mut self.nodes[id as usize];
        (node.proof, node.value, node.visits) = (Some(proof), proof.value(), node.visits + 1);
    }

    /// Counts a visit that passed through a node, and works its value out again from its children.
    /// A running mean would keep the hopes pinned on a move that has since been refuted.
    #[inline]
    pub fn back_up(&mut self, id: NodeId, greed: f32) {
        let node = self[id];
        let (mut score, mut draw, mut weight) = (node.estimate.score, node.estimate.draw, 1.0);
        let (mut proven, mut best) = (0, None::<Proof>);
        for child in self.tried(id).iter().map(|edge| &self[edge.child]) {
            if let Some(proof) = child.proof.map(Proof::before) {
                proven += 1;
                best = best.filter(|best| best.merit() >= proof.merit()).or(Some(proof));
            }
            let favour = (1.0 + greed * (child.q() - node.value.score)).clamp(LEAST_FAVOUR, MOST_FAVOUR);
            let visits = if child.refutes() {
                0.0
            } else {
                favour * child.visits as f32
            };
            (score, draw, weight) = (
                score + visits * child.q(),
                draw + visits * child.value.draw,
                weight + visits,
            );
        }
        match best.filter(|best| matches!(best, Proof::Win(_)) || proven == node.edge_count) {
            Some(proof) => self.set_proof(id, proof),
            None => {
                let node = &mut self.nodes[id as usize];
                (node.value, node.visits) = (
                    Value {
                        score: score / weight,
                        draw: draw / weight,
                    },
                    node.visits + 1,
                );
            }
        }
    }

    /// Becomes a copy of the part of `other` from `root` down.
    pub fn copy_below(&mut self, other: &Tree, root: NodeId) {
        self.clear();
        self.nodes[0] = other[root];
        let mut next = 0;
        while let Some(&node) = self.nodes.get(next) {
            let first = self.edges.len();
            self.nodes[next].first_edge = first as u32;
            self.edges
                .extend_from_slice(&other.edges[node.first_edge as usize..][..node.edge_count as usize]);
            for edge in &mut self.edges[first..][..node.tried as usize] {
                self.nodes.push(other[edge.child]);
                edge.child = self.nodes.len() as NodeId - 1;
            }
            next += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_quick_exponential_is_close() {
        for power in (0..600).map(|tenths| tenths as f32 / -10.0) {
            assert!((super::exp(power) / power.exp() - 1.0).abs() < 1e-4, "{power}");
        }
        assert!(super::exp(f32::NEG_INFINITY).is_normal());
    }
}
