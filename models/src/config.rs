//! The shape of a network.

use crate::sparse::lanes::LANES;
use crate::{Error, Result};
use serde::{Deserialize, Serialize};

const MAX_WIDTH: usize = 2048;

/// A family of networks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ModelKind {
    /// Sums a few table rows for each piece; made for CPUs.
    Sparse,
}

/// The shape of a network. The default is the one that every preset uses.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ModelConfig {
    /// The family.
    pub kind: ModelKind,
    /// The units in the first layer; a multiple of 16.
    pub width: usize,
}

impl Default for ModelConfig {
    fn default() -> ModelConfig {
        ModelConfig { kind: ModelKind::Sparse, width: 64 }
    }
}

impl ModelConfig {
    /// Names the setting that is out of range, if one is.
    pub fn validate(&self) -> Result<()> {
        if (LANES..=MAX_WIDTH).contains(&self.width) && self.width.is_multiple_of(LANES) {
            return Ok(());
        }
        Err(Error::Mismatch(format!(
            "`model.width` must be a multiple of {LANES} up to {MAX_WIDTH}, not {}",
            self.width
        )))
    }
}
