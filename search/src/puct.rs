//! PUCT, the selection rule of AlphaZero.

use crate::config::SearchConfig;
use crate::math::gumbel_noise;
use crate::tree::{Node, NodeId, ROOT, Tree};
use rand::Rng;
use rand_distr::{Distribution, Gamma};

/// The Dirichlet concentration summed over the legal moves, so that it suits any game.
const TOTAL_CONCENTRATION: f32 = 10.0;
/// The surprise that a node is taken to have had before its first visit, as a share of `exploration`.
const FIRST_SURPRISE: f32 = 0.45;
/// A visit in flight counts as having come out this much worse than the mean, as a share of `exploration`. Values differ
/// so little that a whole loss would send the search to the worst moves.
const VIRTUAL_LOSS: f32 = 0.25;

/// The weight of the priors at a node.
#[inline]
fn exploration_at(node: &Node, spread: f32, config: &SearchConfig) -> f32 {
    let fixed = config.exploration as f32 * spread;
    let mean_surprise = (node.surprise + FIRST_SURPRISE * fixed) / (node.visits + 1) as f32;
    let growth = 1.0 + config.exploration_growth as f32 * node.visits.max(1).ilog2() as f32;
    (fixed + config.volatility as f32 * mean_surprise) * growth
}

/// The index of the edge to follow; one past the tried ones to try a new one.
#[inline]
pub(crate) fn select(tree: &Tree, id: NodeId, config: &SearchConfig) -> usize {
    if tree[id].in_flight == 0 {
        return select_by(tree, id, config, |child, bonus| {
            child.q() + bonus / (1.0 + child.visits as f32)
        });
    }
    let loss = VIRTUAL_LOSS * config.exploration as f32 * config.spread(tree[id].value.score);
    select_by(tree, id, config, |child, bonus| {
        // A batch may at most double a node's visits, or a new one would have all its moves tried at once.
        if u32::from(child.in_flight) >= child.visits.max(1) {
            return f32::MIN;
        }
        let in_flight = f32::from(child.in_flight);
        let visits = child.visits as f32 + in_flight;
        child.q() - loss * in_flight / visits + bonus / (1.0 + visits)
    })
}

/// `score_of` is given a child, and the bonus that its prior would earn it with no visits.
#[inline(always)]
fn select_by(tree: &Tree, id: NodeId, config: &SearchConfig, score_of: impl Fn(&Node, f32) -> f32) -> usize {
    let node = &tree[id];
    let spread = config.spread(node.value.score);
    let reach = exploration_at(node, spread, config) * (node.visits as f32).sqrt();
    let mut best = 0;
    let mut best_score = f32::NEG_INFINITY;
    let mut explored = 0.0;
    for (index, edge, child) in tree.open(id) {
        let score = score_of(child, reach * edge.prior);
        explored += edge.prior;
        if score > best_score {
            best = index;
            best_score = score;
        }
    }
    // The mean alone would follow one bad first move down, and then nothing else would look worth trying.
    let expected = node.value.score.max((node.value.score + node.estimate.score) / 2.0);
    let first_play = expected - config.first_play_reduction as f32 * spread * explored.sqrt();
    match tree.untried(id).first() {
        Some(edge) if first_play + reach * edge.prior > best_score => tree.tried(id).len(),
        _ => best,
    }
}

pub(crate) fn add_noise(tree: &mut Tree, share: f32, rng: &mut impl Rng) {
    let edges = tree.edges_mut(ROOT);
    let gamma = Gamma::new(TOTAL_CONCENTRATION / edges.len() as f32, 1.0).expect("both are positive");
    let noise: Vec<f32> = edges.iter().map(|_| gamma.sample(rng) + 1e-20).collect();
    let total: f32 = noise.iter().sum();
    for (edge, noise) in edges.iter_mut().zip(noise) {
        edge.prior += share * (noise / total - edge.prior);
    }
    tree.line_up_next(ROOT);
}

/// The root edge to play: the most visited, or one of about its value or better, drawn at a temperature.
pub(crate) fn choose(tree: &Tree, config: &SearchConfig, rng: &mut impl Rng) -> Option<usize> {
    // Here the value only breaks ties in visits; `value_weight` gives it its real say.
    let weight = |child: &Node| child.visits as f32 + child.q() / 4.0;
    let (_, _, favourite) = tree.open(ROOT).max_by(|a, b| weight(a.2).total_cmp(&weight(b.2)))?;
    let spread = config.spread(favourite.q());
    let least_value = favourite.q() - config.value_cutoff as f32 * spread;
    let value_weight = config.value_weight as f32 / spread;

    let mut chosen = None;
    let mut best_draw = f32::NEG_INFINITY;
    for (index, _, child) in tree.open(ROOT).filter(|(_, _, child)| child.q() >= least_value) {
        let draw = weight(child).ln() + value_weight * child.q() + config.temperature as f32 * gumbel_noise(rng);
        if chosen.is_none() || draw.total_cmp(&best_draw).is_ge() {
            chosen = Some(index);
            best_draw = draw;
        }
    }
    chosen
}

/// Each tried root edge's share of the visits.
pub(crate) fn policy(tree: &Tree) -> Vec<f32> {
    // A move that awaits its first value has no visits yet.
    let total: u32 = tree.open(ROOT).map(|(_, _, child)| child.visits.max(1)).sum();
    let mut shares = vec![0.0; tree.tried(ROOT).len()];
    for (index, _, child) in tree.open(ROOT) {
        shares[index] = child.visits.max(1) as f32 / total as f32;
    }
    shares
}

/// By how many visits the most visited root move leads the next.
pub(crate) fn lead_in_visits(tree: &Tree) -> u32 {
    let mut most = 0;
    let mut second = 0;
    for (_, _, child) in tree.open(ROOT) {
        second = second.max(most.min(child.visits));
        most = most.max(child.visits);
    }
    most - second
}
