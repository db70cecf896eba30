//! Recorded games as NumPy files, for other people's learners.

mod labels;
mod npz;
mod shard;
mod writer;

pub(crate) use labels::{listed_policy, result_for_last_mover, target_at};
pub use shard::Shard;
pub use writer::{DatasetConfig, DatasetSize, DatasetWriter};
