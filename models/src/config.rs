//! The shape of a network.

use funjin_support::{Error, Result};
use serde::{Deserialize, Serialize};

/// A width is a whole number of the sparse network's SIMD blocks.
pub(crate) const WIDTH_STEP: usize = 16;
const MAX_SPARSE_WIDTH: usize = 2048;
const MAX_RESNET_WIDTH: usize = 512;
const MAX_BLOCKS: usize = 40;

/// A family of networks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ModelKind {
    /// Sums a few table rows for each piece; made for CPUs.
    Sparse,
    /// Residual convolutions over the planes; made for GPUs.
    Resnet,
}

/// The shape of a network. The default is the sparse one of the player `untrained`; the presets add `control`.
// Checkpoints and runs that lack a field get its default, so a new one must default to what was done before it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ModelConfig {
    /// The family.
    pub kind: ModelKind,
    /// The units in the first layer, or a resnet's channels; a multiple of 16.
    pub width: usize,
    /// Resnet: the residual blocks.
    #[serde(skip_serializing_if = "funjin_support::is_default")]
    pub blocks: usize,
    /// Sparse: whether the network is shown what attacks and defends each piece and destination.
    pub attacks: bool,
    /// Sparse: whether it is shown how many squares each sliding piece has.
    pub mobility: bool,
    /// Sparse: whether it is shown the balance of material, and the greatest threats.
    pub summary: bool,
    /// Sparse: whether its policy is shown what a move would go on to attack or defend.
    pub aims: bool,
    /// Sparse: whether it is shown how hard each side's royals are pressed, and how much ground each side holds.
    #[serde(skip_serializing_if = "funjin_support::is_default")]
    pub control: bool,
    /// Resnet: whether it is shown the [attack planes](funjin_env::Position::attack_planes) too.
    #[serde(skip_serializing_if = "funjin_support::is_default")]
    pub attack_planes: bool,
}

impl Default for ModelConfig {
    fn default() -> ModelConfig {
        ModelConfig {
            kind: ModelKind::Sparse,
            width: 64,
            blocks: 0,
            attacks: true,
            mobility: true,
            summary: true,
            aims: true,
            control: false,
            attack_planes: false,
        }
    }
}

impl ModelConfig {
    /// A residual network of so many blocks and channels.
    pub fn resnet(blocks: usize, width: usize) -> ModelConfig {
        ModelConfig {
            kind: ModelKind::Resnet,
            width,
            blocks,
            ..ModelConfig::default()
        }
    }

    /// Names the setting that is out of range, if one is.
    pub fn validate(&self) -> Result<()> {
        let refuse = |cause: &str| Err(Error::Mismatch(cause.into()));
        let width = self.width;
        let blocks = self.blocks;

        let max_width = match self.kind {
            ModelKind::Sparse => MAX_SPARSE_WIDTH,
            ModelKind::Resnet => MAX_RESNET_WIDTH,
        };
        if !(WIDTH_STEP..=max_width).contains(&width) || !width.is_multiple_of(WIDTH_STEP) {
            return refuse(&format!(
                "`model.width` must be a multiple of {WIDTH_STEP} up to {max_width}, not {width}"
            ));
        }

        let as_resnet = ModelConfig {
            attack_planes: self.attack_planes,
            ..ModelConfig::resnet(blocks, width)
        };
        match self.kind {
            ModelKind::Sparse if blocks > 0 => refuse("`model.blocks` needs `model.kind=resnet`"),
            ModelKind::Sparse if self.attack_planes => refuse("`model.attack_planes` needs `model.kind=resnet`"),
            ModelKind::Resnet if !(1..=MAX_BLOCKS).contains(&blocks) => {
                refuse(&format!("`model.blocks` must be 1 to {MAX_BLOCKS}, not {blocks}"))
            }
            ModelKind::Resnet if *self != as_resnet => {
                refuse("`model.attacks`, `mobility`, `summary`, `aims` and `control` need `model.kind=sparse`")
            }
            _ => Ok(()),
        }
    }
}
