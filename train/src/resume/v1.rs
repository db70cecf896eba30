//! The resume files that 0.1.0 wrote: bincode, which stores fields by position alone.
//!
//! These types are frozen: they follow the files, not the code, and borrow no type from it. Their field names are
//! those of version 2, so writing one out again with its names is the whole conversion.

use crate::envelope::{Unreadable, damaged, seal};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};
use std::collections::BTreeMap;

/// A body of version 1, as a whole file of version 2.
pub(super) fn upgrade<T: Serialize + DeserializeOwned>(body: &[u8]) -> Result<Vec<u8>, Unreadable> {
    let (value, _) = bincode::serde::decode_from_slice::<T, _>(body, bincode::config::standard()).map_err(damaged)?;
    Ok(seal(&value))
}

#[derive(Serialize, Deserialize)]
pub(super) struct State {
    generation: u32,
    config: String,
    game: String,
    learner: Learner,
    #[serde(with = "serde_bytes")]
    player: Option<Vec<u8>>,
    slots: Vec<Slot>,
    rng: Xoshiro,
    replay: Vec<u32>,
    totals: Totals,
}

#[derive(Serialize, Deserialize)]
struct Learner {
    weights: Weights,
    average: Weights,
    moments: [Weights; 2],
    steps: u64,
    inherited: u32,
}

type Weights = BTreeMap<String, Matrix>;

#[derive(Serialize, Deserialize)]
struct Matrix {
    shape: [u64; 2],
    #[serde(serialize_with = "as_bytes")]
    values: Vec<f32>,
}

fn as_bytes<S: Serializer>(values: &[f32], serializer: S) -> Result<S::Ok, S::Error> {
    let bytes: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
    serializer.serialize_bytes(&bytes)
}

#[derive(Serialize, Deserialize)]
struct Slot {
    rng: Xoshiro,
    records: bool,
    start: String,
    moves: Vec<u32>,
    targets: Option<Vec<SearchTarget>>,
}

#[derive(Serialize, Deserialize)]
struct SearchTarget {
    value: Value,
    policy: Vec<(u32, f32)>,
}

#[derive(Serialize, Deserialize)]
struct Xoshiro {
    s: [u64; 4],
}

#[derive(Serialize, Deserialize)]
struct Totals {
    simulations: u64,
    samples: u64,
    games: u64,
    cpu_seconds: f64,
    recent: Vec<GameCount>,
}

#[derive(Serialize, Deserialize)]
struct GameCount {
    ended: u32,
    decisive: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SampleFile {
    samples: Vec<Sample>,
}

#[derive(Serialize, Deserialize)]
struct Sample {
    position: Position,
    occurrences: u8,
    value: Value,
    policy: Vec<(u32, f32)>,
}

#[derive(Serialize, Deserialize)]
struct Position {
    words: Vec<u16>,
    side: Side,
    mark: Option<(u16, bool)>,
}

#[derive(Serialize, Deserialize)]
enum Side {
    #[serde(rename = "b")]
    Black,
    #[serde(rename = "w")]
    White,
}

#[derive(Serialize, Deserialize)]
struct Value {
    score: f32,
    draw: f32,
}
