//! Gumbel search: Danihelka et al., "Policy improvement by planning with Gumbel" (2022).

use crate::config::SearchConfig;
use crate::math::{exp, gumbel_noise, last_greatest, ordered_bits};
use crate::tree::{NodeId, ROOT, Tree};
use rand::Rng;

/// The visits at which values count twice as much as at first.
const VISITS_TO_DOUBLE: f32 = 50.0;

/// The improved policy at a node: priors reweighted by the values found.
struct ImprovedPolicy {
    scale: f32,
    /// The best value, which keeps every exponent at or below zero.
    top: f32,
    /// The value that stands in for each untried move's.
    mixed: f32,
    untried_prior: f32,
    visits: f32,
}

impl ImprovedPolicy {
    #[inline]
    fn at(tree: &Tree, id: NodeId, config: &SearchConfig) -> ImprovedPolicy {
        let mut visits = 0;
        let mut most_visits = 0;
        let mut open_prior = 0.0f32;
        let mut weighted_q = 0.0;
        let mut top = -1.0f32;
        for (_, edge, child) in tree.open(id) {
            visits += child.visits;
            most_visits = most_visits.max(child.visits);
            open_prior += edge.prior;
            weighted_q += edge.prior * child.q();
            top = top.max(child.q());
        }
        let visits = visits as f32;
        let estimate = tree[id].estimate.score;
        let mixed = (estimate + visits * weighted_q / open_prior.max(f32::MIN_POSITIVE)) / (1.0 + visits);

        let mut untried_prior = 0.0;
        if let Some(next) = tree.untried(id).first() {
            let tried_prior: f32 = tree.tried(id).iter().map(|edge| edge.prior).sum();
            untried_prior = (1.0 - tried_prior).max(next.prior);
        }
        if untried_prior > 0.0 {
            top = top.max(mixed);
        }

        let growth = 1.0 + most_visits as f32 / VISITS_TO_DOUBLE;
        ImprovedPolicy {
            scale: config.q_scale as f32 * growth / config.spread(estimate),
            top,
            mixed,
            untried_prior,
            visits,
        }
    }

    #[inline]
    fn weight(&self, prior: f32, q: f32) -> f32 {
        prior * exp(self.scale * (q - self.top).min(0.0))
    }

    #[inline]
    fn total(&self, tree: &Tree, id: NodeId) -> f32 {
        let tried: f32 = tree
            .open(id)
            .map(|(_, edge, child)| self.weight(edge.prior, child.q()))
            .sum();
        tried + self.weight(self.untried_prior, self.mixed)
    }
}

/// Below the root: the edge whose visits lag the improved policy most.
#[inline]
pub(crate) fn select(tree: &Tree, id: NodeId, config: &SearchConfig) -> usize {
    let tried = tree.tried(id).len();
    if tried == 0 {
        return 0;
    }
    let improved = ImprovedPolicy::at(tree, id, config);
    let per_visit = improved.total(tree, id) / (1.0 + improved.visits);

    let mut best = 0;
    let mut best_lag = f32::NEG_INFINITY;
    for (index, edge, child) in tree.open(id) {
        let lag = improved.weight(edge.prior, child.q()) - per_visit * child.visits as f32;
        if lag >= best_lag {
            best = index;
            best_lag = lag;
        }
    }
    match tree.untried(id).first() {
        Some(edge) if improved.weight(edge.prior, improved.mixed) >= best_lag => tried,
        _ => best,
    }
}

/// The improved policy's share for each tried root edge. The rest belongs to the untried ones.
pub(crate) fn policy(tree: &Tree, config: &SearchConfig) -> Vec<f32> {
    let improved = ImprovedPolicy::at(tree, ROOT, config);
    let total = improved.total(tree, ROOT);
    let mut shares = vec![0.0; tree.tried(ROOT).len()];
    for (index, edge, child) in tree.open(ROOT) {
        shares[index] = improved.weight(edge.prior, child.q()) / total;
    }
    shares
}

/// Sequential halving at the root.
#[derive(Debug, Default)]
pub(crate) struct Halving {
    /// Logit plus noise for each root edge, in the edges' order.
    draws: Vec<f32>,
    /// The edges still in the running.
    alive: Vec<usize>,
    /// How many should be; refuted ones are replaced until the first halving.
    wanted: usize,
    /// The visits that each is to have before the next halving.
    quota: u32,
    phases: u32,
}

impl Halving {
    pub fn begin(&mut self, tree: &Tree, config: &SearchConfig, rng: &mut impl Rng) {
        self.draws.clear();
        for edge in tree.edges(ROOT) {
            self.draws
                .push(edge.prior.ln() + config.temperature as f32 * gumbel_noise(rng));
        }
        self.alive.clear();
        self.wanted = (config.considered.min(config.simulations) as usize).min(self.draws.len());
        self.phases = self.wanted.next_power_of_two().ilog2().max(1);
        self.quota = self.share(config);
    }

    fn share(&self, config: &SearchConfig) -> u32 {
        (config.simulations / (self.phases * self.wanted as u32)).max(1)
    }

    /// The root edge to follow. If it is a new one, it is first among the untried.
    pub fn select(&mut self, tree: &mut Tree, config: &SearchConfig) -> usize {
        self.drop_refuted(tree);
        let tried = tree.tried(ROOT).len();
        let is_sampling = self.quota == self.share(config) || tree.open(ROOT).next().is_none();
        if self.alive.len() < self.wanted && is_sampling && tried < self.draws.len() {
            let best = tried + last_greatest(&self.draws[tried..], |&draw| ordered_bits(draw)).unwrap_or(0);
            tree.edges_mut(ROOT).swap(tried, best);
            self.draws.swap(tried, best);
            self.alive.push(tried);
            return tried;
        }
        self.revive_if_none(tree);
        let visits = |index: usize| tree.root_child(index).visits;
        if self.alive.iter().all(|&index| visits(index) >= self.quota) {
            self.rank(tree, config);
            self.wanted = (self.wanted / 2).max(2);
            self.alive.truncate(self.wanted);
            self.quota += self.share(config);
        }
        self.alive
            .iter()
            .copied()
            .min_by_key(|&index| visits(index))
            .unwrap_or(0)
    }

    fn drop_refuted(&mut self, tree: &Tree) {
        self.alive.retain(|&index| !tree.root_child(index).refutes());
    }

    /// When every finalist has been refuted, those dropped earlier get another chance.
    fn revive_if_none(&mut self, tree: &Tree) {
        if self.alive.is_empty() {
            self.alive.extend(tree.open(ROOT).map(|(index, _, _)| index));
        }
    }

    /// Sorts the moves in the running, best first.
    fn rank(&mut self, tree: &Tree, config: &SearchConfig) {
        let scale = ImprovedPolicy::at(tree, ROOT, config).scale;
        let merit = |index: usize| self.draws[index] + scale * tree.root_child(index).q();
        self.alive
            .sort_unstable_by(|&a, &b| merit(b).total_cmp(&merit(a)).then(a.cmp(&b)));
    }

    /// The root edge to play.
    pub fn choose(&mut self, tree: &Tree, config: &SearchConfig) -> Option<usize> {
        self.drop_refuted(tree);
        self.revive_if_none(tree);
        self.rank(tree, config);
        self.alive.first().copied()
    }
}
