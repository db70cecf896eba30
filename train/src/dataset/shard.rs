//! The positions that go into one file.

use super::labels::{ENDINGS, ending_code, outcome_for, policy, target_at};
use super::npz::Npz;
use funjin_arena::{Outcome, Record, Target};
use funjin_env::{Action, Episode, Side};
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

/// Positions with their targets, as the arrays of a dataset. Each has an entry for each position, unless it says otherwise.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Shard {
    /// The planes of one position after those of another.
    pub planes: Vec<u8>,
    /// Where its part of the next two ends.
    pub legal_ends: Vec<i64>,
    /// The legal actions, ascending within a position.
    pub legal_actions: Vec<i32>,
    /// A probability for each of them.
    pub policy: Vec<f32>,
    /// The move played.
    pub action: Vec<i32>,
    /// The mover's value target.
    pub value: Vec<f32>,
    /// 1 if the mover won the game, -1 if it lost, else 0.
    pub outcome: Vec<i8>,
    /// How the game ended, as an index into [`Shard::ENDINGS`].
    pub ending: Vec<u8>,
    /// Whether it was searched.
    pub searched: Vec<bool>,
    /// That search's own value, else 0.
    pub search_value: Vec<f32>,
    /// The game's number.
    pub game: Vec<i32>,
    /// The moves played before it, in its game.
    pub ply: Vec<i32>,
}

impl Shard {
    /// The kinds of ending.
    pub const ENDINGS: [&str; 6] = ENDINGS;

    /// How many it holds.
    pub fn positions(&self) -> usize {
        self.ply.len()
    }

    /// Where each position's legal actions begin, and where the last one's end.
    pub fn legal_offsets(&self) -> Vec<i64> {
        [&[0], &self.legal_ends[..]].concat()
    }

    /// Adds the position that `episode` has reached in `record`, before its next move.
    pub(super) fn push(&mut self, game: usize, record: &Record, episode: &Episode, value: f32) {
        let ply = episode.plies() as usize;
        // A record with no cap is shown as the environments would show it by default.
        let cap = record.max_plies.unwrap_or(episode.game().max_plies());
        let planes = episode.timeline().planes(episode.plies(), Some(cap));
        self.planes
            .extend_from_slice(planes.as_slice().expect("a new array is contiguous"));
        self.push_move(episode, record.moves[ply], target_at(record, ply));
        self.push_label(game, value, record.outcome, episode.side_to_move());
    }

    /// Adds what is known of a position as its move is played, but for its planes.
    pub(crate) fn push_move(&mut self, episode: &Episode, played: Action, target: Option<&Target>) {
        let mut legal = episode.legal_actions().to_vec();
        legal.sort_unstable();
        self.legal_actions.extend(legal.iter().map(|action| action.0 as i32));
        self.legal_ends.push(self.legal_actions.len() as i64);
        self.policy.extend(policy(target, played, &legal));
        self.action.push(played.0 as i32);
        self.searched.push(target.is_some());
        self.search_value.push(target.map_or(0.0, |target| target.value.score));
        self.ply.push(episode.plies() as i32);
    }

    /// Adds what the rest of its game tells of the first position that lacks it.
    pub(crate) fn push_label(&mut self, game: usize, value: f32, outcome: Option<Outcome>, mover: Side) {
        self.game.push(game as i32);
        self.value.push(value);
        self.outcome.push(outcome_for(outcome, mover));
        self.ending.push(ending_code(outcome));
    }

    pub(crate) fn append(&mut self, other: Shard) {
        let offset = self.legal_actions.len() as i64;
        self.legal_ends.extend(other.legal_ends.iter().map(|end| offset + end));
        self.planes.extend(other.planes);
        self.legal_actions.extend(other.legal_actions);
        self.policy.extend(other.policy);
        self.action.extend(other.action);
        self.value.extend(other.value);
        self.outcome.extend(other.outcome);
        self.ending.extend(other.ending);
        self.searched.extend(other.searched);
        self.search_value.extend(other.search_value);
        self.game.extend(other.game);
        self.ply.extend(other.ply);
    }

    pub(super) fn to_npz(&self, [planes, ranks, files]: [usize; 3]) -> io::Result<Vec<u8>> {
        let shape = [self.positions(), planes, ranks, files];
        let planes = ArrayView4::from_shape(shape, &self.planes).expect("each position has its planes");

        let mut npz = Npz::new();
        npz.add("planes", planes)?;
        npz.add("legal_offsets", aview1(&self.legal_offsets()))?;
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
