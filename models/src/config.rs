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
    /// Whether the network is shown what attacks and defends each piece and destination.
    pub attacks: bool,
    /// Whether it is shown how many squares each sliding piece has.
    pub mobility: bool,
    /// Whether it is shown the balance of material, and the greatest threats.
    pub summary: bool,
    /// Whether its policy is shown what a move would go on to attack or defend.
    pub aims: bool,
}

impl Default for ModelConfig {
    fn default() -> ModelConfig {
        ModelConfig { kind: ModelKind::Sparse, width: 64, attacks: true, mobility: true, summary: true, aims: true }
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
