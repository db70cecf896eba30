//! Recorded games as NumPy files, for other people's learners.

mod labels;
mod npz;
mod shard;
mod writer;

pub use writer::{DatasetConfig, DatasetSize, DatasetWriter};
