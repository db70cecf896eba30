//! Checkpoints: safetensors files, with one metadata key that explains the rest. `docs/formats.md` describes them.

mod contents;
mod file;
mod header;
mod paths;
#[cfg(test)]
mod tests;
mod v1;

pub(crate) use contents::{Checkpoint, Metadata};
pub(crate) use file::{Fault, Precision, decode, encode, read};
pub(crate) use paths::resolve;
pub use paths::{checkpoint_path, checkpoints};
