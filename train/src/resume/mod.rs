//! What a run stores in order to resume. `docs/formats.md` describes the files.

mod files;
#[cfg(test)]
mod tests;
mod v1;

pub(crate) use files::{State, decode_samples, encode_samples};
