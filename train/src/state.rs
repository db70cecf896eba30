//! What a run stores in order to resume, and the envelope that guards it.

use crate::metrics::Totals;
use crate::selfplay::Slot;
use funjin_models::LearnerState;
use rand::rngs::Xoshiro256PlusPlus;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const MAGIC: &[u8; 8] = b"funjinrs";
/// The version of resume states and replay segments.
const FORMAT: u32 = 1;

/// A run between two generations. The replay buffer's samples are in files of their own.
#[derive(Serialize, Deserialize)]
pub(crate) struct State {
    pub generation: u32,
    /// The settings that the generation ran with, as TOML.
    pub config: String,
    /// The game's whole definition.
    pub game: String,
    pub learner: LearnerState,
    pub slots: Vec<Slot>,
    /// Draws the learner's batches.
    pub rng: Xoshiro256PlusPlus,
    /// The generations whose samples are in the replay buffer.
    pub replay: Vec<u32>,
    pub totals: Totals,
}

pub(crate) enum Unreadable {
    Damaged(String),
    /// From a later version; falling back to an older file would throw its work away.
    Newer(String),
}

/// The magic word, the format and a CRC-32 of the rest, then the value in bincode.
pub(crate) fn seal(value: &impl Serialize) -> Vec<u8> {
    let body = bincode::serde::encode_to_vec(value, bincode::config::standard()).expect("it is plain data");
    [&MAGIC[..], &FORMAT.to_le_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body].concat()
}

pub(crate) fn unseal<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Unreadable> {
    let damaged = |cause: &str| Unreadable::Damaged(format!("it is damaged: {cause}"));
    let fields = bytes.strip_prefix(MAGIC).and_then(|rest| rest.split_first_chunk::<4>());
    let (format, rest) = fields.ok_or_else(|| damaged("it does not start as a resume file does"))?;
    let (checksum, body) = rest.split_first_chunk::<4>().ok_or_else(|| damaged("it is cut short"))?;
    if u32::from_le_bytes(*checksum) != crc32fast::hash(body) {
        return Err(damaged("its checksum does not match"));
    }
    match u32::from_le_bytes(*format) {
        ..=FORMAT => bincode::serde::decode_from_slice(body, bincode::config::standard())
            .map(|(value, _)| value)
            .map_err(|error| damaged(&error.to_string())),
        format => Err(Unreadable::Newer(format!(
            "its format is {format}, but this funjin reads up to {FORMAT}; upgrade funjin"
        ))),
    }
}
