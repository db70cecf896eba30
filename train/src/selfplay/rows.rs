//! One slot's samples as the rows of a dataset.

use crate::dataset::Shard;
use funjin_arena::{Outcome, Target};
use funjin_env::{Action, Ending, Episode, Observation, Side};
use funjin_search::{SearchResult, Value};
use std::slice::ChunksMut;

pub(super) struct Rows<'a> {
    observation: Observation,
    /// The number of the game in progress, and what the next one's is greater by.
    pub game: usize,
    stride: usize,
    /// All but the planes.
    pub shard: Shard,
    /// The places of those, in the array that the user gets. They are large, and are not copied again.
    planes: ChunksMut<'a, u8>,
}

impl<'a> Rows<'a> {
    pub fn new(observation: Observation, game: usize, stride: usize, planes: ChunksMut<'a, u8>) -> Rows<'a> {
        Rows {
            observation,
            game,
            stride,
            shard: Shard::default(),
            planes,
        }
    }

    /// Adds a position before its move is played. `policy` has every legal move.
    pub fn push(&mut self, episode: &Episode, found: &SearchResult, policy: Vec<(Action, f32)>) {
        let planes = self.planes.next().expect("there is room for each ply");
        let observed = episode
            .timeline()
            .observe(self.observation, episode.plies(), episode.max_plies());
        planes.copy_from_slice(observed.as_slice().expect("a new array is contiguous"));
        let target = Target::new(found.value, policy);
        self.shard.push_move(episode, found.action, Some(&target));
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
