//! What a generation reports.

use crate::config::SelfPlayConfig;
use crate::evaluation::Standing;
use crate::selfplay::Experience;
use funjin_arena::Estimate;
use funjin_support::version::Version;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};

/// The version of a line of `metrics.jsonl`.
pub(crate) const FORMAT: Version = Version::format(1);
/// Decisiveness is judged over this many generations, since one may see few games end.
const RECENT_GENERATIONS: usize = 10;
/// So many ended games are evidence enough, without waiting for those generations.
const ENOUGH_GAMES: u32 = 200;
const LEAST_DECISIVE_SHARE: f64 = 0.2;

/// One line of `metrics.jsonl`. On a CPU, apart from times and the cluster's figures, it depends
/// only on the seed and the settings.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Metrics {
    format: u32,
    /// Its number, from 1.
    pub generation: u32,
    /// The plies of self-play in it.
    pub plies: u64,
    /// The simulations that chose them.
    pub simulations: u64,
    /// For a resnet, the mean share of `selfplay.group` that a batch held.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch_fill: Option<f64>,
    /// On a cluster, the tasks that played it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remote_tasks: Option<u32>,
    /// The bytes that went to them, counting the weights once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes_sent: Option<u64>,
    /// The bytes that came back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes_received: Option<u64>,
    /// The games that ended in it, by their rules or at the ply cap.
    pub games: u32,
    /// Those that a side won.
    pub decisive_games: u32,
    /// Their mean length in plies, if there were any.
    pub game_length: Option<f64>,
    /// How many ended for each reason.
    pub endings: BTreeMap<String, u32>,
    /// The mean cross-entropy of win, draw and loss.
    pub value_loss: f64,
    /// The mean cross-entropy of the policy.
    pub policy_loss: f64,
    /// The mean entropy of the network's policy, in nats.
    pub policy_entropy: f64,
    /// The learning rate in force.
    pub learning_rate: f64,
    /// The learner's steps in it.
    pub steps: u32,
    /// The samples in the replay buffer.
    pub replay_samples: usize,
    /// The megabytes that they take.
    pub replay_mb: f64,
    /// The simulations of the whole run, across resumes.
    pub total_simulations: u64,
    /// Its samples.
    pub total_samples: u64,
    /// Its finished games.
    pub total_games: u64,
    /// Its CPU time, with that of a cluster's tasks and without that of its matches.
    pub total_cpu_seconds: f64,
    /// The matches after this generation, by opponent.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub evaluation: BTreeMap<String, Standing>,
    /// With matches: the network's Elo, on one scale for the whole run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elo: Option<f64>,
    /// The lower end of its 95% interval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elo_low: Option<f64>,
    /// The upper end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elo_high: Option<f64>,
    /// The settings that changed just before it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<String>,
    /// Signs that training is going wrong.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// How long its stages took.
    pub timings: Timings,
}

impl Metrics {
    pub(crate) fn new(generation: u32) -> Metrics {
        Metrics {
            format: FORMAT.newest,
            generation,
            ..Metrics::default()
        }
    }

    pub(crate) fn set_rating(&mut self, rating: Option<Estimate>) {
        self.elo = rating.map(|rating| rating.value);
        self.elo_low = rating.map(|rating| rating.low);
        self.elo_high = rating.map(|rating| rating.high);
    }

    pub(crate) fn count_selfplay(&mut self, experience: &Experience, config: &SelfPlayConfig) {
        self.plies = experience.samples.len() as u64;
        self.simulations = experience.simulations;
        self.timings.waiting_seconds = experience.waiting_seconds;

        let mut plies_of_games = 0.0;
        for game in &experience.games {
            *self.endings.entry(game.reason.clone()).or_default() += 1;
            self.games += 1;
            self.decisive_games += u32::from(game.is_decisive);
            plies_of_games += f64::from(game.plies);
        }
        if self.games > 0 {
            self.game_length = Some(plies_of_games / f64::from(self.games));
        }

        if experience.batches > 0 {
            let room = experience.batches * u64::from(config.group.min(config.games));
            self.batch_fill = Some(experience.batched as f64 / room as f64);
        }
        if let Some(traffic) = &experience.traffic {
            self.remote_tasks = Some(traffic.tasks);
            self.bytes_sent = Some(traffic.bytes_sent);
            self.bytes_received = Some(traffic.bytes_received);
            self.timings.remote_cpu_seconds = traffic.cpu_seconds;
        }
    }
}

/// The time and throughput of a generation's stages.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Timings {
    /// Wall-clock time for self-play.
    pub selfplay_seconds: f64,
    /// The time that batched search waited for the network, summed over threads.
    pub waiting_seconds: f64,
    /// Wall-clock time for the learner.
    pub learner_seconds: f64,
    /// For matches.
    pub evaluation_seconds: f64,
    /// Wall-clock time in which one thread alone could work. Saving the resume state counts in the next generation.
    pub serial_seconds: f64,
    /// CPU time over all threads since the generation before, without the matches.
    pub cpu_seconds: f64,
    /// CPU time of the matches.
    pub evaluation_cpu_seconds: f64,
    /// CPU time of a cluster's tasks.
    pub remote_cpu_seconds: f64,
    /// Self-play simulations a second.
    pub simulations_per_second: f64,
    /// Samples trained on a second.
    pub learner_samples_per_second: f64,
}

/// What is summed across generations and resumes.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Totals {
    pub simulations: u64,
    pub samples: u64,
    pub games: u64,
    pub cpu_seconds: f64,
    /// One for each recent generation.
    recent: VecDeque<GameCount>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct GameCount {
    ended: u32,
    decisive: u32,
}

impl Totals {
    /// As a line of `metrics.jsonl` left them.
    pub fn after(line: &serde_json::Value) -> Totals {
        Totals {
            simulations: line["total_simulations"].as_u64().unwrap_or(0),
            samples: line["total_samples"].as_u64().unwrap_or(0),
            games: line["total_games"].as_u64().unwrap_or(0),
            cpu_seconds: line["total_cpu_seconds"].as_f64().unwrap_or(0.0),
            recent: VecDeque::new(),
        }
    }

    pub fn add(&mut self, metrics: &mut Metrics) {
        self.simulations += metrics.simulations;
        self.samples += metrics.plies;
        self.games += u64::from(metrics.games);
        metrics.total_simulations = self.simulations;
        metrics.total_samples = self.samples;
        metrics.total_games = self.games;
    }

    /// Warns if self-play has stopped being decisive.
    pub fn watch_decisiveness(&mut self, metrics: &mut Metrics) {
        self.recent.push_back(GameCount {
            ended: metrics.games,
            decisive: metrics.decisive_games,
        });
        if let Some(warning) = self.indecision_warning() {
            metrics.warnings.push(warning);
            self.recent.clear();
        } else if self.recent.len() >= RECENT_GENERATIONS {
            self.recent.pop_front();
        }
    }

    fn indecision_warning(&self) -> Option<String> {
        let generations = self.recent.len();
        let ended: u32 = self.recent.iter().map(|count| count.ended).sum();
        let decisive: u32 = self.recent.iter().map(|count| count.decisive).sum();
        let has_evidence = generations >= RECENT_GENERATIONS || ended >= ENOUGH_GAMES;
        if !has_evidence || f64::from(decisive) >= LEAST_DECISIVE_SHARE * f64::from(ended.max(1)) {
            return None;
        }
        Some(format!(
            "games are not decisive: a side won {decisive} of the {ended} that ended in the last {generations} \
             generations, so the value head has little to learn from; raise `selfplay.endgame_share` or `max_plies`"
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn warnings(games: u32, decisive_games: u32) -> usize {
        let mut totals = Totals::default();
        let add = |_| {
            let mut metrics = Metrics {
                games,
                decisive_games,
                ..Metrics::default()
            };
            totals.watch_decisiveness(&mut metrics);
            metrics.warnings.len()
        };
        (0..25).map(add).sum()
    }

    #[test]
    fn indecisive_games_draw_a_warning_now_and_then() {
        assert_eq!([warnings(10, 1), warnings(0, 0), warnings(10, 5)], [2, 2, 0]);
    }
}
