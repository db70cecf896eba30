//! A checkpoint to and from bytes.

use super::contents::Checkpoint;
use super::header::{self, Header};
use super::v1;
use crate::architecture::Architecture;
use crate::inputs::{FeatureSet, WorthScale};
use crate::weights::{Matrix, Weights};
use funjin_env::{ENCODING_VERSION, Game};
use funjin_support::version::{TooNew, Version};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::Deserialize;
use serde_json::{Value, json};
use std::path::Path;
use std::{fmt, fs, io};

const FORMAT: Version = Version::format(2);
const ENCODING: Version = Version {
    key: "encoding",
    newest: ENCODING_VERSION,
};
/// safetensors writes its metadata in hash order, so everything goes under one key.
const KEY: &str = "funjin";
const MAX_FILE_GB: u64 = 4;

/// Why a checkpoint was not read.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error("it is not a file of at most {MAX_FILE_GB} GB")]
    Unfit,
    #[error("it is a safetensors file, but funjin did not write it")]
    Foreign,
    #[error(transparent)]
    TooNew(#[from] TooNew),
    #[error("it is damaged, or not a checkpoint ({0})")]
    Damaged(String),
    #[error("it is damaged: its checksum does not match")]
    Checksum,
    /// The weights are not those of the network that it describes.
    #[error(transparent)]
    Network(#[from] funjin_support::Error),
}

fn damaged(cause: impl fmt::Display) -> Fault {
    Fault::Damaged(cause.to_string())
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Fault> {
    let metadata = path.metadata()?;
    if !metadata.is_file() || metadata.len() > MAX_FILE_GB << 30 {
        return Err(Fault::Unfit);
    }
    Ok(fs::read(path)?)
}

/// How a file stores its weights.
#[derive(Clone, Copy)]
pub(crate) enum Precision {
    Full,
    /// Only for weights that are [rounded](Weights::round_to_half) already; others would fail their checksum.
    Half,
}

pub(crate) fn encode(checkpoint: &Checkpoint, precision: Precision) -> Vec<u8> {
    let architecture = &checkpoint.architecture;
    let mut header = json!(Header {
        format: FORMAT.newest,
        encoding: ENCODING.newest,
        inputs: architecture.inputs,
        model: architecture.config.clone(),
        game: architecture.game.definition(),
        metadata: checkpoint.metadata.clone(),
    });
    header::sign(&mut header, &checkpoint.weights);
    join(&header, &checkpoint.weights, precision)
}

pub(crate) fn decode(bytes: &[u8]) -> Result<Checkpoint, Fault> {
    let json = read_header(bytes)?;
    check_versions(&json)?;
    let weights = read_weights(bytes)?;

    let header = if json[FORMAT.key] == 1 {
        let old = v1::Header::deserialize(&json).map_err(damaged)?;
        require_checksum(old.is_intact(&weights))?;
        old.upgrade()
    } else {
        require_checksum(header::is_intact(&json, &weights))?;
        Header::deserialize(&json).map_err(damaged)?
    };

    let architecture = Architecture {
        game: Game::from_definition(&header.game).map_err(damaged)?,
        config: header.model,
        inputs: header.inputs,
    };
    Ok(Checkpoint {
        architecture,
        weights,
        metadata: header.metadata,
    })
}

/// The file that holds a header and weights.
pub(super) fn join(header: &Value, weights: &Weights, precision: Precision) -> Vec<u8> {
    let matrices = weights.0.values();
    let (dtype, data): (_, Vec<Vec<u8>>) = match precision {
        Precision::Full => (Dtype::F32, matrices.map(Matrix::bytes).collect()),
        Precision::Half => (Dtype::F16, matrices.map(Matrix::half_bytes).collect()),
    };
    let views = weights.0.iter().zip(&data).map(|((name, matrix), bytes)| {
        let view = TensorView::new(dtype, matrix.shape.to_vec(), bytes);
        (name.as_str(), view.expect("a matrix fills its shape"))
    });
    let metadata = [(KEY.to_owned(), header.to_string())];
    safetensors::serialize(views, Some(metadata.into())).expect("the header is small")
}

pub(super) fn read_header(bytes: &[u8]) -> Result<Value, Fault> {
    let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(damaged)?;
    let keys = metadata.metadata().as_ref().ok_or(Fault::Foreign)?;
    let text = keys.get(KEY).ok_or(Fault::Foreign)?;
    serde_json::from_str(text).map_err(damaged)
}

/// This comes before any other check, since a newer header may have other fields and another checksum.
fn check_versions(header: &Value) -> Result<(), TooNew> {
    let inputs = &header["inputs"];
    let stated = [
        (FORMAT, header),
        (ENCODING, header),
        (FeatureSet::VERSION, inputs),
        (WorthScale::VERSION, inputs),
    ];
    for (version, object) in stated {
        if let Some(found) = object[version.key].as_u64() {
            version.admit(found)?;
        }
    }
    Ok(())
}

fn read_weights(bytes: &[u8]) -> Result<Weights, Fault> {
    let tensors = SafeTensors::deserialize(bytes).map_err(damaged)?;
    let mut weights = Weights::default();
    for (name, view) in tensors.iter() {
        let matrix = match (view.shape(), view.dtype()) {
            (&[rows, columns], Dtype::F32) => Matrix::from_bytes([rows, columns], view.data()),
            (&[rows, columns], Dtype::F16) => Matrix::from_half_bytes([rows, columns], view.data()),
            _ => return Err(damaged(format!("`{name}` is not a matrix of f32 or f16"))),
        };
        weights.0.insert(name.to_owned(), matrix);
    }
    Ok(weights)
}

fn require_checksum(matches: bool) -> Result<(), Fault> {
    // A fuzzer could never get past the checksum, to the checks behind it.
    if matches || cfg!(fuzzing) {
        Ok(())
    } else {
        Err(Fault::Checksum)
    }
}
