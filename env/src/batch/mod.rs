//! Many games stepped together.

mod config;
mod edits;
mod env;
mod frame;
mod mask;
mod share;
mod shown;
mod sizes;
mod slot;
mod snapshot;

pub use config::{AutoReset, BatchConfig, Observation};
pub use env::BatchEnv;
pub use snapshot::Snapshot;
