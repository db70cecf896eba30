//! What guards a resume file, or a message to a worker: a magic word, a version and a CRC-32 of the body.
//!
//! The body is MessagePack with named fields. So a field with `#[serde(default)]` can be added to any stored
//! type without a new version.

use funjin_support::version::{TooNew, Version};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fmt;

const MAGIC: &[u8; 8] = b"funjinrs";
const FORMAT: Version = Version::format(2);

#[derive(Debug, thiserror::Error)]
pub(crate) enum Unreadable {
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error(transparent)]
    TooNew(#[from] TooNew),
}

pub(crate) fn damaged(cause: impl fmt::Display) -> Unreadable {
    Unreadable::Damaged(cause.to_string())
}

/// What was in an envelope whose checksum matched.
pub(crate) struct Body<'a> {
    pub version: u32,
    pub bytes: &'a [u8],
}

impl Body<'_> {
    pub fn decode<T: DeserializeOwned>(&self) -> Result<T, Unreadable> {
        rmp_serde::from_slice(self.bytes).map_err(damaged)
    }
}

pub(crate) fn seal(value: &impl Serialize) -> Vec<u8> {
    // The body may be large, so it is written in place and its checksum is filled in afterwards.
    let mut bytes = [&MAGIC[..], &FORMAT.newest.to_le_bytes(), &[0; 4]].concat();
    let start = bytes.len();
    rmp_serde::encode::write_named(&mut bytes, value).expect("it is plain data");
    let checksum = crc32fast::hash(&bytes[start..]);
    bytes[start - 4..start].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

pub(crate) fn open(bytes: &[u8]) -> Result<Body<'_>, Unreadable> {
    let Some(rest) = bytes.strip_prefix(MAGIC) else {
        return Err(damaged("it does not start as a resume file does"));
    };
    let (version, rest) = split_number(rest)?;
    let (checksum, bytes) = split_number(rest)?;
    if checksum != crc32fast::hash(bytes) {
        return Err(damaged("its checksum does not match"));
    }
    let version = FORMAT.admit(version.into())?;
    Ok(Body { version, bytes })
}

fn split_number(bytes: &[u8]) -> Result<(u32, &[u8]), Unreadable> {
    let (number, rest) = bytes.split_first_chunk().ok_or_else(|| damaged("it is cut short"))?;
    Ok((u32::from_le_bytes(*number), rest))
}
