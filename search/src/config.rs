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
    /// this, and PUCT samples by visits to the power of its inverse.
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
    /// Gumbel: the number of root moves sampled.
    pub considered: u32,
    /// Gumbel: the logits that a difference of 1 in value is worth, values being -1 to 1.
    pub q_scale: f64,
    /// PUCT: the weight of the prior against the value.
    pub exploration: f64,
    /// PUCT: how much worse than its parent an untried move is taken to be.
    pub first_play_reduction: f64,
    /// PUCT: the temperature never picks a move whose value is this far below the most visited one's.
    pub value_cutoff: f64,
    /// PUCT: the share of Dirichlet noise in the root's priors.
    pub noise: f64,
    /// PUCT: whether to keep what was found below the moves since played.
    pub reuse_tree: bool,
    /// The search stops when its tree reaches this many megabytes.
    pub tree_mb: u32,
    /// The most positions that the mate solver searches at one call; 0 turns it off. Within that, a node gets
    /// more as its visits grow.
    pub mate_nodes: u32,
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
            considered: 16,
            q_scale: 40.0,
            exploration: 1.0,
            first_play_reduction: 0.2,
            value_cutoff: 0.02,
            noise: 0.0,
            reuse_tree: true,
            tree_mb: 1024,
            mate_nodes: 0,
        }
    }
}

impl SearchConfig {
    /// The most simulations that one search runs; also the way to ask for no limit but time.
    pub const MAX_SIMULATIONS: u32 = 1_000_000_000;

    /// PUCT as it is tuned for funjin's own networks, whose values differ little from move to move.
    pub fn for_matches(game: &Game) -> SearchConfig {
        // The larger the armies, the less one move changes the value. It is rounded to stay readable.
        let pieces = game.start().pieces().count() as f64;
        let scale = (10.0 * (CHU_PIECES / pieces).sqrt()).round().clamp(1.0, 10.0);
        SearchConfig {
            policy_temperature: 2.0,
            greed: 40.0,
            focus: 0.9,
            exploration: scale / 40.0,
            first_play_reduction: scale / 200.0,
            value_cutoff: scale / 2000.0,
            mate_nodes: 100_000,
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
            ("considered", self.considered.into(), 1.0, 65536.0),
            ("q_scale", self.q_scale, 0.0, 10000.0),
            ("exploration", self.exploration, 0.0, 1000.0),
            ("first_play_reduction", self.first_play_reduction, -2.0, 2.0),
            ("value_cutoff", self.value_cutoff, 0.0, 2.0),
            ("noise", self.noise, 0.0, 1.0),
            ("tree_mb", self.tree_mb.into(), 1.0, 32768.0),
            ("mate_nodes", self.mate_nodes.into(), 0.0, 1e9),
        ];
        for (key, value, least, most) in ranges {
            if !(least..=most).contains(&value) {
                return Err(format!("`{key}` must be {least} to {most}, not {value}"));
            }
        }
        Ok(())
    }
}
