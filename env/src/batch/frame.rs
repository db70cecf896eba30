//! The arrays that a batch shows after a step.

use super::sizes::Sizes;
use crate::error::{Error, Result};
use memmap2::MmapMut;

/// One row of bytes for each environment: its observation, and its mask.
pub(super) struct Frame {
    pub observations: Rows,
    pub masks: Rows,
}

impl Frame {
    pub fn new(envs: usize, sizes: &Sizes) -> Result<Frame> {
        Ok(Frame {
            observations: Rows::new(envs, sizes.observation_bytes)?,
            masks: Rows::new(envs, sizes.mask_bytes)?,
        })
    }
}

/// Zeroed rows in memory of their own, which never moves.
pub(super) struct Rows {
    memory: MmapMut,
    envs: usize,
    pub width: usize,
}

impl Rows {
    pub fn new(envs: usize, width: usize) -> Result<Rows> {
        // Even rows of no width get a byte each, so that they can be dealt out like the others.
        let bytes = envs * width.max(1);
        let memory = MmapMut::map_anon(bytes).map_err(|error| {
            let megabytes = bytes >> 20;
            Error::Batch(format!("cannot get {megabytes} MB for {envs} environments: {error}"))
        })?;
        // A step writes a few bytes all over the rows, so with small pages it mostly misses the TLB.
        #[cfg(target_os = "linux")]
        drop(memory.advise(memmap2::Advice::HugePage));
        Ok(Rows { memory, envs, width })
    }

    pub fn all(&self) -> &[u8] {
        &self.memory[..self.envs * self.width]
    }

    /// The rows, of at least a byte each.
    pub fn memory(&mut self) -> &mut [u8] {
        &mut self.memory
    }
}
