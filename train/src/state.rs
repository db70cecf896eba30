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
    /// The checkpoint of the network that is to play next, if self-play is running ahead.
    pub player: Option<Vec<u8>>,
    pub slots: Vec<Slot>,
    /// Draws the learner's batches.
    pub rng: Xoshiro256PlusPlus,
    /// The generations whose samples are in the replay buffer.
    pub replay: Vec<u32>,
    pub totals: Totals,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Unreadable {
    #[error("{0}")]
    Damaged(String),
    /// From a later version; falling back to an older file would throw its work away.
    #[error("{0}")]
    Newer(String),
}

/// The magic word, the format and a CRC-32 of the rest, then the value in bincode.
pub(crate) fn seal(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = [&MAGIC[..], &FORMAT.to_le_bytes(), &[0; 4]].concat();
    let start = bytes.len();
    bincode::serde::encode_into_std_write(value, &mut bytes, bincode::config::standard()).expect("it is plain data");
    let checksum = crc32fast::hash(&bytes[start..]);
    bytes[start - 4..start].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

pub(crate) fn unseal<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Unreadable> {
    let damaged = |cause: &str| Unreadable::Damaged(format!("it is damaged: {cause}"));
    let fields = bytes.strip_prefix(MAGIC).and_then(|rest| rest.split_first_chunk::<4>());
    let (format, rest) = fields.ok_or_else(|| damaged("it does not start as a resume file does"))?;
    let format = u32::from_le_bytes(*format);
    let (checksum, body) = rest
        .split_first_chunk::<4>()
        .ok_or_else(|| damaged("it is cut short"))?;
    if u32::from_le_bytes(*checksum) != crc32fast::hash(body) {
        return Err(damaged("its checksum does not match"));
    }
    if format > FORMAT {
        let cause = format!("its format is {format}, but this funjin reads up to {FORMAT}; upgrade funjin");
        return Err(Unreadable::Newer(cause));
    }
    let decoded = bincode::serde::decode_from_slice(body, bincode::config::standard());
    decoded
        .map(|(value, _)| value)
        .map_err(|error| damaged(&error.to_string()))
}
