//! The settings of a search.

use funjin_env::Game;
use serde::{Deserialize, Serialize};

/// The size of the game on which the settings for matches were tuned.
const CHU_PIECES: f64 = 92.0;

/// How simulations are spread over the moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SearchKind {
    /// Sequential halving over moves sampled with Gumbel noise. It improves the policy even with
    /// few simulations, but must know their number in advance.
    Gumbel,
    /// AlphaZero's rule. It can be stopped at any time, and its tree can be kept.
    Puct,
}

/// The settings of a search. The default is plain PUCT, for any network. It varies among moves
/// of about equal value, since a player that never varies can shuffle for ever in a won position.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SearchConfig {
    /// Gumbel search or PUCT.
    pub kind: SearchKind,
    /// Simulations a move.
    #[serde(alias = "sims")]
    pub simulations: u32,
    /// How varied the chosen move is; 0 is always the best. Gumbel search multiplies its noise by
    /// this, and PUCT adds such noise to the choice that `value_weight` describes.
    pub temperature: f64,
    /// Whether a line stops at its first repeated position, with the result that repeating on would
    /// have. The rules' own fourth occurrence lies too deep for a search to see it coming.
    pub early_repetition: bool,
    /// The network's logits are divided by this, so that above 1 more moves get a look.
    pub policy_temperature: f64,
    /// How much more a node's value follows its better moves than their visits alone would make it.
    /// 0 is the plain mean.
    pub greed: f64,
    /// From 0 to below 1: how much more a small difference in value counts when the game looks decided.
    pub focus: f64,
    /// The most logits that a move gains or loses by how it has fared elsewhere in the tree, and in the searches before
    /// if `reuse_tree` is on. 0 is off.
    pub history: f64,
    /// The difference in value at which a move counts as having fared as well or as badly as any can.
    pub history_margin: f64,
    /// Gumbel: the number of root moves sampled.
    pub considered: u32,
    /// In the improved policy of Gumbel search: the logits that a difference of 1 in value is worth, values being -1 to 1.
    pub q_scale: f64,
    /// PUCT: the weight of the prior against the value.
    pub exploration: f64,
    /// PUCT: the share by which that weight grows each time a position's visits double.
    pub exploration_growth: f64,
    /// PUCT: that weight also gains this many times the mean surprise in the values found below a position, so that
    /// sharp positions are searched widely and quiet ones deeply.
    pub volatility: f64,
    /// PUCT: how much worse than its parent an untried move is taken to be.
    pub first_play_reduction: f64,
    /// PUCT: the temperature never picks a move whose value is this far below the most visited one's.
    pub value_cutoff: f64,
    /// PUCT: the move is chosen by the logarithm of its visits, plus its value times this.
    pub value_weight: f64,
    /// PUCT: whether the improved policy is Gumbel search's, from priors and values, in place of the shares of visits.
    /// A few dozen visits say too little.
    pub policy_from_values: bool,
    /// PUCT: the share of Dirichlet noise in the root's priors.
    pub noise: f64,
    /// PUCT: whether to keep what was found below the moves since played.
    pub reuse_tree: bool,
    /// The search stops when its tree reaches this many megabytes.
    pub tree_mb: u32,
    /// The most positions that the mate solver searches at one call; 0 turns it off. Within that, a node gets
    /// more as its visits grow.
    pub mate_nodes: u32,
    /// PUCT: the most leaves that one search sends to a resnet together. Virtual loss keeps them apart.
    pub leaves: u32,
}

impl Default for SearchConfig {
    fn default() -> SearchConfig {
        SearchConfig {
            kind: SearchKind::Puct,
            simulations: 200,
            temperature: 1.0,
            early_repetition: true,
            policy_temperature: 1.0,
            greed: 0.0,
            focus: 0.0,
            history: 0.0,
            history_margin: 0.05,
            considered: 16,
            q_scale: 40.0,
            exploration: 1.0,
            exploration_growth: 0.0,
            volatility: 0.0,
            first_play_reduction: 0.2,
            value_cutoff: 0.02,
            value_weight: 0.0,
            policy_from_values: false,
            noise: 0.0,
            reuse_tree: true,
            tree_mb: 1024,
            mate_nodes: 0,
            leaves: 1,
        }
    }
}

impl SearchConfig {
    /// The most simulations that one search runs; also the way to ask for no limit but time.
    pub const MAX_SIMULATIONS: u32 = 1_000_000_000;
    /// The most [`leaves`](SearchConfig::leaves).
    pub const MAX_LEAVES: u32 = u8::MAX as u32;

    /// PUCT as it is tuned for funjin's own networks, whose values differ little from move to move.
    pub fn for_matches(game: &Game) -> SearchConfig {
        let tenths = value_scale_in_tenths(game);
        SearchConfig {
            temperature: 0.1,
            policy_temperature: 2.0,
            greed: 4.0,
            focus: 0.8,
            history: 1.0,
            history_margin: tenths / 200.0,
            exploration: 13.0 * tenths / 1000.0,
            exploration_growth: 0.12,
            volatility: 1.25,
            first_play_reduction: tenths / 125.0,
            value_cutoff: tenths / 500.0,
            value_weight: (750.0 / tenths).round(),
            mate_nodes: 100_000,
            ..SearchConfig::default()
        }
    }

    /// What [`for_matches`](SearchConfig::for_matches) gave in 0.1.0.
    pub fn for_first_matches(game: &Game) -> SearchConfig {
        let tenths = value_scale_in_tenths(game);
        SearchConfig {
            policy_temperature: 2.0,
            greed: 40.0,
            focus: 0.9,
            exploration: tenths / 40.0,
            first_play_reduction: tenths / 200.0,
            value_cutoff: tenths / 2000.0,
            ..SearchConfig::default()
        }
    }

    /// How far apart values lie near `score`, those near 0 having 1.
    #[inline]
    pub(crate) fn spread(&self, score: f32) -> f32 {
        1.0 - self.focus as f32 * score * score
    }

    /// Names the first setting that is out of range.
    pub fn validate(&self) -> Result<(), String> {
        let most_simulations = f64::from(Self::MAX_SIMULATIONS);
        let ranges = [
            ("simulations", self.simulations.into(), 1.0, most_simulations),
            ("temperature", self.temperature, 0.0, 100.0),
            ("policy_temperature", self.policy_temperature, 0.01, 100.0),
            ("greed", self.greed, 0.0, 10000.0),
            ("focus", self.focus, 0.0, 0.999),
            ("history", self.history, 0.0, 20.0),
            ("history_margin", self.history_margin, 0.0001, 2.0),
            ("considered", self.considered.into(), 1.0, 65536.0),
            ("q_scale", self.q_scale, 0.0, 10000.0),
            ("exploration", self.exploration, 0.0, 1000.0),
            ("exploration_growth", self.exploration_growth, 0.0, 10.0),
            ("volatility", self.volatility, 0.0, 1000.0),
            ("first_play_reduction", self.first_play_reduction, -2.0, 2.0),
            ("value_cutoff", self.value_cutoff, 0.0, 2.0),
            ("value_weight", self.value_weight, 0.0, 10000.0),
            ("noise", self.noise, 0.0, 1.0),
            ("tree_mb", self.tree_mb.into(), 1.0, 32768.0),
            ("mate_nodes", self.mate_nodes.into(), 0.0, 1e9),
            ("leaves", self.leaves.into(), 1.0, Self::MAX_LEAVES.into()),
        ];
        for (key, value, least, most) in ranges {
            if !(least..=most).contains(&value) {
                return Err(format!("`{key}` must be {least} to {most}, not {value}"));
            }
        }
        Ok(())
    }
}

/// The larger the armies, the less one move changes the value. It is rounded, so that settings stay readable.
fn value_scale_in_tenths(game: &Game) -> f64 {
    let pieces = game.start().pieces().count() as f64;
    (10.0 * (CHU_PIECES / pieces).sqrt()).round().clamp(1.0, 10.0)
}
