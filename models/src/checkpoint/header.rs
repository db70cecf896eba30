//! The JSON in a checkpoint's metadata, from version 2 on.

use super::contents::Metadata;
use crate::config::ModelConfig;
use crate::inputs::InputVersions;
use crate::weights::Weights;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const CHECKSUM_KEY: &str = "checksum";

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub format: u32,
    pub encoding: u32,
    pub inputs: InputVersions,
    pub model: ModelConfig,
    /// The whole game file.
    pub game: String,
    #[serde(flatten)]
    pub metadata: Metadata,
}

/// Gives a header its checksum.
pub(super) fn sign(header: &mut Value, weights: &Weights) {
    header[CHECKSUM_KEY] = checksum(header, weights).into();
}

pub(super) fn is_intact(header: &Value, weights: &Weights) -> bool {
    header[CHECKSUM_KEY] == checksum(header, weights)
}

/// It is taken over the JSON and not the struct, so it also covers fields that this release does not know.
fn checksum(header: &Value, weights: &Weights) -> String {
    let mut fields = header.as_object().cloned().unwrap_or_default();
    fields.remove(CHECKSUM_KEY);
    let shapes: Vec<[usize; 2]> = weights.0.values().map(|matrix| matrix.shape).collect();

    let mut covered = json!([fields, shapes, weights.digest()]);
    covered.sort_all_objects();
    format!("{:x}", Sha256::digest(covered.to_string()))
}
