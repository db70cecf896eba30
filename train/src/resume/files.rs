//! The two kinds of resume file: a state, and one generation's samples.

use super::v1;
use crate::envelope::{self, Unreadable};
use crate::evaluation::Ladder;
use crate::metrics::Totals;
use crate::selfplay::Slot;
use funjin_models::{LearnerState, Sample};
use funjin_search::Outcomes;
use rand::rngs::Xoshiro256PlusPlus;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// A run between two generations. The replay buffer's samples are in files of their own.
#[derive(Serialize, Deserialize)]
pub(crate) struct State {
    pub generation: u32,
    /// The settings that the generation ran with, as TOML.
    pub config: String,
    /// The game's whole definition.
    pub game: String,
    pub learner: LearnerState,
    /// The checkpoint of the network that is to play next, if self-play is running ahead.
    #[serde(with = "serde_bytes")]
    pub player: Option<Vec<u8>>,
    pub slots: Vec<Slot>,
    /// Draws the learner's batches.
    pub rng: Xoshiro256PlusPlus,
    /// The generations whose samples are in the replay buffer.
    pub replay: Vec<u32>,
    pub totals: Totals,
    #[serde(default)]
    pub outcomes: Outcomes,
    #[serde(default)]
    pub ladder: Ladder,
}

impl State {
    pub fn encode(&self) -> Vec<u8> {
        envelope::seal(self)
    }

    pub fn decode(bytes: &[u8]) -> Result<State, Unreadable> {
        decode::<v1::State, State>(bytes)
    }
}

#[derive(Serialize, Deserialize)]
struct SampleFile<'a> {
    samples: Cow<'a, [Sample]>,
}

pub(crate) fn encode_samples(samples: &[Sample]) -> Vec<u8> {
    envelope::seal(&SampleFile {
        samples: samples.into(),
    })
}

pub(crate) fn decode_samples(bytes: &[u8]) -> Result<Vec<Sample>, Unreadable> {
    let file = decode::<v1::SampleFile, SampleFile>(bytes)?;
    Ok(file.samples.into_owned())
}

/// Reads a file of any version as `T`. In version 1 it held a `V1`.
pub(super) fn decode<V1: Serialize + DeserializeOwned, T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Unreadable> {
    let body = envelope::open(bytes)?;
    match body.version {
        1 => envelope::open(&v1::upgrade::<V1>(body.bytes)?)?.decode(),
        _ => body.decode(),
    }
}
