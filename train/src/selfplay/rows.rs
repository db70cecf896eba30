//! One slot's samples as the rows of a dataset.

use crate::dataset::Shard;
use funjin_arena::{Outcome, Target};
use funjin_env::{Action, Ending, Episode, Observation, Side};
use funjin_search::{SearchResult, Value};

pub(super) struct Rows {
    observation: Observation,
    /// The number of the game in progress, and what the next one's is greater by.
    pub game: usize,
    stride: usize,
    pub shard: Shard,
}

impl Rows {
    pub fn new(observation: Observation, game: usize, stride: usize) -> Rows {
        Rows {
            observation,
            game,
            stride,
            shard: Shard::default(),
        }
    }

    /// Adds a position before its move is played. `policy` has every legal move.
    pub fn push(&mut self, episode: &Episode, found: &SearchResult, policy: Vec<(Action, f32)>) {
        let timeline = episode.timeline();
        let planes = timeline.observe(self.observation, episode.plies(), episode.max_plies());
        let target = Target::new(found.value, policy);
        self.shard
            .push_position(episode, planes.view(), found.action, Some(&target));
    }

    /// Gives the last rows their value targets.
    pub fn close(&mut self, targets: &[Value], ending: Option<Ending>, last_mover: Side) {
        for (index, target) in targets.iter().enumerate() {
            let is_last_movers = (targets.len() - index) % 2 == 1;
            let mover = if is_last_movers {
                last_mover
            } else {
                last_mover.opponent()
            };
            self.shard
                .push_label(self.game, target.score, ending.map(Outcome::Rules), mover);
        }
        if ending.is_some() {
            self.game += self.stride;
        }
    }
}
