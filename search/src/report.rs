//! What a search found.

use crate::tree::{Edge, NodeId, ROOT, Tree};
use crate::{Proof, Search, SearchKind, Value, gumbel, puct};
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
fn standing(tree: &Tree, edge: &Edge) -> (i32, u32, i32) {
    let child = &tree[edge.child];
    (
        child.proof.map_or(0, |proof| proof.before().merit()),
        child.visits,
        (child.q() * 1e6) as i32,
    )
}

fn best_edge(tree: &Tree, id: NodeId) -> Option<&Edge> {
    tree.tried(id).iter().max_by_key(|edge| standing(tree, edge))
}

impl Search {
    /// The outcome so far. `None` before any move has been tried, as when the episode has ended.
    pub fn result(&mut self) -> Option<SearchResult> {
        let (tree, config) = (&self.tree, &self.running);
        let (tried, proof) = (tree.tried(ROOT), tree[ROOT].proof);
        // `halving` may still be that of the search before.
        if tried.is_empty() {
            return None;
        }
        let index = match config.kind {
            _ if proof.is_some() => None,
            SearchKind::Gumbel => self.halving.choose(tree, config),
            SearchKind::Puct => puct::choose(tree, config, &mut self.rng),
        };
        let chosen = index.map(|index| &tried[index]).or_else(|| best_edge(tree, ROOT))?;
        let policy = match config.kind {
            _ if index.is_none() => vec![(chosen.action, 1.0)],
            SearchKind::Gumbel => tried
                .iter()
                .map(|edge| edge.action)
                .zip(gumbel::policy(tree, config))
                .collect(),
            SearchKind::Puct => tried.iter().map(|edge| edge.action).zip(puct::policy(tree)).collect(),
        };
        Some(SearchResult {
            action: chosen.action,
            value: tree[chosen.child].value.flipped(),
            proof,
            policy,
            simulations: self.simulations,
            evaluations: self.evaluations,
        })
    }

    /// Whether PUCT's most visited move would stay so, wherever `remaining` more simulations went.
    pub(crate) fn is_settled(&self, remaining: u32) -> bool {
        let (mut most, mut next) = (0, 0);
        for (_, _, child) in self.tree.open(ROOT) {
            (most, next) = (most.max(child.visits), next.max(most.min(child.visits)));
        }
        self.running.kind == SearchKind::Puct && most - next > remaining
    }

    /// A result's policy with the untried moves filled in, so that it sums to 1.
    pub fn whole_policy(&self, result: &SearchResult) -> Vec<(Action, f32)> {
        let untried = self.tree.untried(ROOT);
        let rest = (1.0 - result.policy.iter().map(|(_, share)| share).sum::<f32>()).max(0.0);
        let scale = rest / untried.iter().map(|edge| edge.prior).sum::<f32>();
        result
            .policy
            .iter()
            .copied()
            .chain(untried.iter().map(|edge| (edge.action, edge.prior * scale)))
            .collect()
    }

    /// The best `count` root moves, best first.
    pub fn lines(&self, count: usize) -> Vec<Line> {
        let tree = &self.tree;
        let mut edges: Vec<&Edge> = tree
            .tried(ROOT)
            .iter()
            .filter(|edge| tree[edge.child].visits > 0)
            .collect();
        edges.sort_by_key(|edge| standing(tree, edge));
        let line = |first: &Edge| {
            let child = &tree[first.child];
            let edges = std::iter::successors(Some(first), |edge| best_edge(tree, edge.child));
            Line {
                actions: edges.map(|edge| edge.action).collect(),
                value: child.value.flipped(),
                proof: child.proof.map(Proof::before),
                visits: child.visits,
                prior: first.prior,
            }
        };
        edges.into_iter().rev().take(count).map(line).collect()
    }
}
