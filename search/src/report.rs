//! What a search found.

use crate::calibration::Calibration;
use crate::proof::Proof;
use crate::tree::{Edge, NodeId, ROOT, Tree};
use crate::value::Value;
use funjin_env::Action;

/// The move to play, and the targets for learning.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SearchResult {
    /// The chosen move.
    pub action: Action,
    /// The mover's prospects after it. The root's own mean would include the moves rejected.
    pub value: Value,
    /// The result of the position, if the search proved it.
    pub proof: Option<Proof>,
    /// The improved policy on the moves tried. What is short of 1 belongs to the others, in
    /// proportion to their priors. A move proven to lose has 0, unless all do.
    pub policy: Vec<(Action, f32)>,
    /// The simulations run; fewer than asked once the result is proven.
    pub simulations: u32,
    /// The positions whose value the network gave.
    pub evaluations: u32,
}

impl SearchResult {
    /// The mover's real chances after the move: `value` by way of the network's calibration, unless it is proven.
    pub fn chances(&self, calibration: Option<Calibration>) -> Value {
        match calibration {
            Some(calibration) if self.proof.is_none() => calibration.apply(self.value),
            _ => self.value,
        }
    }
}

/// A root move with the play expected to follow it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// The move, then the likeliest replies.
    pub actions: Vec<Action>,
    /// The mover's prospects after the move.
    pub value: Value,
    /// The move's result, if proven.
    pub proof: Option<Proof>,
    /// The simulations through it.
    pub visits: u32,
    /// The network's probability for it.
    pub prior: f32,
}

/// Orders a node's edges for display: proven wins, then by visits, then proven losses.
fn standing(tree: &Tree, edge: &Edge) -> impl Ord + use<> {
    let child = &tree[edge.child];
    let merit = child.proof.map_or(0, |proof| proof.before().merit());
    (merit, child.visits, (child.q() * 1e6) as i32)
}

pub(crate) fn best_edge(tree: &Tree, id: NodeId) -> Option<&Edge> {
    tree.tried(id).iter().max_by_key(|edge| standing(tree, edge))
}

/// The best `count` root moves, best first.
pub(crate) fn lines(tree: &Tree, count: usize) -> Vec<Line> {
    let mut edges: Vec<&Edge> = tree.tried(ROOT).iter().collect();
    edges.retain(|edge| tree[edge.child].visits > 0);
    edges.sort_by_key(|edge| standing(tree, edge));
    edges
        .into_iter()
        .rev()
        .take(count)
        .map(|edge| line(tree, edge))
        .collect()
}

fn line(tree: &Tree, first: &Edge) -> Line {
    let child = &tree[first.child];
    let edges = std::iter::successors(Some(first), |edge| best_edge(tree, edge.child));
    Line {
        actions: edges.map(|edge| edge.action).collect(),
        value: child.value.flipped(),
        proof: child.proof.map(Proof::before),
        visits: child.visits,
        prior: first.prior,
    }
}

/// A policy on the tried root moves, with what it leaves over shared among the others by their priors.
pub(crate) fn whole_policy(tree: &Tree, tried: &[(Action, f32)]) -> Vec<(Action, f32)> {
    let untried = tree.untried(ROOT);
    let tried_share: f32 = tried.iter().map(|(_, share)| share).sum();
    let untried_prior: f32 = untried.iter().map(|edge| edge.prior).sum();
    let scale = (1.0 - tried_share).max(0.0) / untried_prior;

    let mut policy = tried.to_vec();
    policy.extend(untried.iter().map(|edge| (edge.action, edge.prior * scale)));
    policy
}
