//! What a checkpoint holds, whatever the version of its file.

use crate::architecture::Architecture;
use crate::weights::Weights;
use funjin_search::Calibration;
use serde::{Deserialize, Serialize};

#[derive(Clone)]
pub(crate) struct Checkpoint {
    pub architecture: Architecture,
    pub weights: Weights,
    pub metadata: Metadata,
}

/// What is known about a network. The checksum covers it, but it is no part of the fingerprint.
///
/// A field with `#[serde(default)]` can be added without a new version of the format.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Metadata {
    pub generation: u32,
    /// The generations that the network had had before its run began.
    pub inherited: u32,
    /// What its values are worth in real games, if those have been counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub calibration: Option<Calibration>,
    /// The name of the run that made it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
}

impl Metadata {
    pub fn new(generation: u32, inherited: u32) -> Metadata {
        Metadata {
            generation,
            inherited,
            calibration: None,
            run: None,
        }
    }
}
