//! Gumbel search: Danihelka et al., "Policy improvement by planning with Gumbel" (2022).

use crate::SearchConfig;
use crate::puct::gumbel_noise;
use crate::tree::{NodeId, ROOT, Tree, exp};
use rand::Rng;

/// The visits at which values count twice as much as at first.
const VISITS_TO_DOUBLE: f32 = 50.0;

/// The improved policy at a node: priors reweighted by the values found.
struct Improved {
    scale: f32,
    /// The best value, which keeps every exponent at or below zero.
    top: f32,
    /// The value that stands in for each untried move's.
    mixed: f32,
    untried_prior: f32,
    visits: f32,
}

impl Improved {
    #[inline]
    fn at(tree: &Tree, id: NodeId, config: &SearchConfig) -> Improved {
        let (mut visits, mut most, mut prior, mut weighted, mut top) = (0, 0, 0.0, 0.0, -1.0f32);
        for (_, edge, child) in tree.open(id) {
            (visits, most) = (visits + child.visits, most.max(child.visits));
            (prior, weighted, top) = (
                prior + edge.prior,
                weighted + edge.prior * child.q(),
                top.max(child.q()),
            );
        }
        let visits = visits as f32;
        let mixed = (tree[id].estimate.score + visits * weighted / prior.max(f32::MIN_POSITIVE)) / (1.0 + visits);
        let untried_prior = tree.untried(id).first().map_or(0.0, |next| {
            (1.0 - tree.tried(id).iter().map(|edge| edge.prior).sum::<f32>()).max(next.prior)
        });
        let top = if untried_prior > 0.0 { top.max(mixed) } else { top };
        Improved {
            scale: config.q_scale as f32 * (1.0 + most as f32 / VISITS_TO_DOUBLE)
                / config.spread(tree[id].estimate.score),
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
    let improved = Improved::at(tree, id, config);
    let per_visit = improved.total(tree, id) / (1.0 + improved.visits);
    let lags = tree.open(id).map(|(index, edge, child)| {
        (
            index,
            improved.weight(edge.prior, child.q()) - per_visit * child.visits as f32,
        )
    });
    let next = tree
        .untried(id)
        .first()
        .map(|edge| (tried, improved.weight(edge.prior, improved.mixed)));
    lags.chain(next)
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .map_or(0, |(index, _)| index)
}

/// The improved policy's share for each tried root edge. The rest belongs to the untried ones.
pub(crate) fn policy(tree: &Tree, config: &SearchConfig) -> Vec<f32> {
    let improved = Improved::at(tree, ROOT, config);
    let total = improved.total(tree, ROOT);
    let mut shares = vec![0.0; tree.tried(ROOT).len()];
    tree.open(ROOT)
        .for_each(|(index, edge, child)| shares[index] = improved.weight(edge.prior, child.q()) / total);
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
        let noisy = |prior: f32| prior.ln() + config.temperature as f32 * gumbel_noise(rng);
        self.draws.clear();
        self.draws
            .extend(tree.edges(ROOT).iter().map(|edge| edge.prior).map(noisy));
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
        self.alive
            .retain(|&index| !tree[tree.edges(ROOT)[index].child].refutes());
        let tried = tree.tried(ROOT).len();
        let sampling = self.quota == self.share(config) || tree.open(ROOT).next().is_none();
        if self.alive.len() < self.wanted && sampling && tried < self.draws.len() {
            let best = (tried..self.draws.len()).max_by(|&a, &b| self.draws[a].total_cmp(&self.draws[b]));
            let best = best.unwrap_or(tried);
            tree.edges_mut(ROOT).swap(tried, best);
            self.draws.swap(tried, best);
            self.alive.push(tried);
            return tried;
        }
        self.revive_if_none(tree);
        let visits = |index: usize| tree[tree.edges(ROOT)[index].child].visits;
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

    /// When every finalist has been refuted, those dropped earlier get another chance.
    fn revive_if_none(&mut self, tree: &Tree) {
        if self.alive.is_empty() {
            self.alive.extend(tree.open(ROOT).map(|(index, _, _)| index));
        }
    }

    /// Sorts the moves in the running, best first.
    fn rank(&mut self, tree: &Tree, config: &SearchConfig) {
        let scale = Improved::at(tree, ROOT, config).scale;
        let merit = |index: usize| self.draws[index] + scale * tree[tree.edges(ROOT)[index].child].q();
        self.alive
            .sort_unstable_by(|&a, &b| merit(b).total_cmp(&merit(a)).then(a.cmp(&b)));
    }

    /// The root edge to play.
    pub fn choose(&mut self, tree: &Tree, config: &SearchConfig) -> Option<usize> {
        self.alive
            .retain(|&index| !tree[tree.edges(ROOT)[index].child].refutes());
        self.revive_if_none(tree);
        self.rank(tree, config);
        self.alive.first().copied()
    }
}
