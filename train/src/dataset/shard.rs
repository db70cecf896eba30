//! The positions that go into one file.

use super::labels::{ending_code, outcome_for, policy, target_at};
use super::npz::Npz;
use funjin_arena::Record;
use funjin_env::Episode;
use ndarray::{ArrayView4, aview1};
use std::io;

/// Each array's name and meaning, for the manifest.
pub(super) const ARRAYS: [(&str, &str); 12] = [
    ("planes", "uint8 [n, planes, ranks, files], from the mover's seat"),
    (
        "legal_offsets",
        "int64 [n + 1]: position i owns legal_offsets[i]:legal_offsets[i + 1] of the next two",
    ),
    ("legal_actions", "int32: the legal actions, ascending within a position"),
    (
        "policy",
        "float32: the search's probability for each legal action; without a search, 1 for the move played",
    ),
    ("action", "int32 [n]: the move played"),
    (
        "value",
        "float32 [n]: the mover's value target, -1 to 1; 0 if neither a search nor a result follows",
    ),
    (
        "outcome",
        "int8 [n]: 1 if the mover won the game, -1 if it lost, else 0",
    ),
    ("ending", "uint8 [n]: how the game ended, as an index into `endings`"),
    (
        "searched",
        "bool [n]: whether the record has a search for this position",
    ),
    ("search_value", "float32 [n]: that search's own value, else 0"),
    ("game", "int32 [n]: the game's number in the dataset, from 0"),
    ("ply", "int32 [n]: the moves played before this position, in its game"),
];

#[derive(Default)]
pub(super) struct Shard {
    planes: Vec<u8>,
    legal_ends: Vec<i64>,
    legal_actions: Vec<i32>,
    policy: Vec<f32>,
    action: Vec<i32>,
    value: Vec<f32>,
    outcome: Vec<i8>,
    ending: Vec<u8>,
    searched: Vec<bool>,
    search_value: Vec<f32>,
    game: Vec<i32>,
    ply: Vec<i32>,
}

impl Shard {
    pub fn positions(&self) -> usize {
        self.ply.len()
    }

    /// Adds the position that `episode` has reached in `record`, before its next move.
    pub fn push(&mut self, game: usize, record: &Record, episode: &Episode, value: f32) {
        let ply = episode.plies() as usize;
        let played = record.moves[ply];
        let target = target_at(record, ply);
        let mut legal = episode.legal_actions().to_vec();
        legal.sort_unstable();
        // A record with no cap is shown as the environments would show it by default.
        let cap = record.max_plies.unwrap_or(episode.game().max_plies());
        let planes = episode.timeline().planes(episode.plies(), Some(cap));

        self.planes
            .extend_from_slice(planes.as_slice().expect("a new array is contiguous"));
        self.legal_actions.extend(legal.iter().map(|action| action.0 as i32));
        self.legal_ends.push(self.legal_actions.len() as i64);
        self.policy.extend(policy(target, played, &legal));
        self.action.push(played.0 as i32);
        self.value.push(value);
        self.outcome.push(outcome_for(record, episode.side_to_move()));
        self.ending.push(ending_code(record.outcome));
        self.searched.push(target.is_some());
        self.search_value.push(target.map_or(0.0, |target| target.value.score));
        self.game.push(game as i32);
        self.ply.push(ply as i32);
    }

    pub fn to_npz(&self, [planes, ranks, files]: [usize; 3]) -> io::Result<Vec<u8>> {
        let shape = [self.positions(), planes, ranks, files];
        let planes = ArrayView4::from_shape(shape, &self.planes).expect("each position has its planes");
        let legal_offsets = [&[0], &self.legal_ends[..]].concat();

        let mut npz = Npz::new();
        npz.add("planes", planes)?;
        npz.add("legal_offsets", aview1(&legal_offsets))?;
        npz.add("legal_actions", aview1(&self.legal_actions))?;
        npz.add("policy", aview1(&self.policy))?;
        npz.add("action", aview1(&self.action))?;
        npz.add("value", aview1(&self.value))?;
        npz.add("outcome", aview1(&self.outcome))?;
        npz.add("ending", aview1(&self.ending))?;
        npz.add("searched", aview1(&self.searched))?;
        npz.add("search_value", aview1(&self.search_value))?;
        npz.add("game", aview1(&self.game))?;
        npz.add("ply", aview1(&self.ply))?;
        npz.finish()
    }
}
