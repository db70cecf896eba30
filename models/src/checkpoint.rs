//! The checkpoint file: safetensors, with one metadata key that explains the rest.

use crate::weights::{Matrix, Weights};
use crate::{Error, ModelConfig, ModelKind, Result};
use funjin_env::{ENCODING_VERSION, Game};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};

/// The version of the file's layout, and of the network's features.
const FORMAT: u32 = 1;
/// safetensors writes its metadata in hash order, so everything goes under one key.
const KEY: &str = "funjin";
const MAX_FILE_BYTES: u64 = 4 << 30;

pub(crate) struct Contents {
    pub game: Game,
    pub config: ModelConfig,
    pub weights: Weights,
    pub generation: u32,
    pub inherited: u32,
}

#[derive(Clone, Serialize, Deserialize)]
struct Header {
    format: u32,
    encoding: u32,
    generation: u32,
    /// The generations that the network had had before its run began.
    inherited: u32,
    model: ModelConfig,
    /// The whole game file.
    game: String,
    /// SHA-256 of the weights' digest and the fields above.
    checksum: String,
}

impl Header {
    fn checksum(&self, weights: &Weights) -> String {
        let Header {
            format,
            encoding,
            generation,
            inherited,
            model,
            game,
            checksum: _,
        } = self;
        let shape = match model {
            ModelConfig {
                kind: ModelKind::Sparse,
                width,
                blocks: _,
                attacks,
                mobility,
                summary,
                aims,
            } => {
                format!("{width} {attacks} {mobility} {summary} {aims}")
            }
            ModelConfig {
                kind: ModelKind::Resnet,
                width,
                blocks,
                ..
            } => format!("resnet {width} {blocks}"),
        };
        let fields = format!(
            "{} {format} {encoding} {generation} {inherited} {shape} {game}",
            weights.digest()
        );
        format!("{:x}", Sha256::digest(fields))
    }
}

pub(crate) fn encode(contents: &Contents) -> Vec<u8> {
    let mut header = Header {
        format: FORMAT,
        encoding: ENCODING_VERSION,
        generation: contents.generation,
        inherited: contents.inherited,
        model: contents.config.clone(),
        game: contents.game.definition(),
        checksum: String::new(),
    };
    header.checksum = header.checksum(&contents.weights);
    let header = serde_json::to_string(&header).expect("it is plain data");
    let data: Vec<_> = contents
        .weights
        .0
        .iter()
        .map(|(name, matrix)| (name, matrix.shape, matrix.bytes()))
        .collect();
    let views = data.iter().map(|(name, shape, bytes)| {
        (
            name.as_str(),
            TensorView::new(Dtype::F32, shape.to_vec(), bytes).expect("a matrix fills its shape"),
        )
    });
    safetensors::serialize(views, Some([(KEY.to_owned(), header)].into())).expect("the header is small")
}

pub(crate) fn read(path: &Path) -> std::result::Result<Vec<u8>, String> {
    let metadata = path.metadata().map_err(|error| format!("cannot be read: {error}"))?;
    if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
        return Err(format!("it is not a file of at most {} GB", MAX_FILE_BYTES >> 30));
    }
    std::fs::read(path).map_err(|error| format!("cannot be read: {error}"))
}

pub(crate) fn decode(bytes: &[u8]) -> std::result::Result<Contents, String> {
    let damaged = |cause: &dyn std::fmt::Display| format!("it is damaged, or not a checkpoint ({cause})");
    let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(|error| damaged(&error))?;
    let text = metadata.metadata().as_ref().and_then(|keys| keys.get(KEY));
    let header: serde_json::Value =
        serde_json::from_str(text.ok_or("it is a safetensors file, but funjin did not write it")?)
            .map_err(|e| damaged(&e))?;
    for (key, newest) in [("format", FORMAT), ("encoding", ENCODING_VERSION)] {
        if let Some(version) = header[key].as_u64().filter(|&version| version > newest.into()) {
            return Err(format!(
                "its {key} version is {version}, but this funjin reads up to {newest}; upgrade funjin"
            ));
        }
    }
    let header: Header = serde_json::from_value(header).map_err(|error| damaged(&error))?;
    let mut weights = Weights::default();
    for (name, view) in SafeTensors::deserialize(bytes).map_err(|error| damaged(&error))?.iter() {
        let (Dtype::F32, &[rows, columns]) = (view.dtype(), view.shape()) else {
            return Err(damaged(&format!("`{name}` is not a matrix of f32")));
        };
        let values = view
            .data()
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| f32::from_le_bytes(bytes))
            .collect();
        weights.0.insert(
            name.to_owned(),
            Matrix {
                shape: [rows, columns],
                values,
            },
        );
    }
    // A fuzzer could never get past the checksum, to the checks behind it.
    if header.checksum != header.checksum(&weights) && !cfg!(fuzzing) {
        return Err("it is damaged: its checksum does not match".into());
    }
    let game = Game::from_definition(&header.game).map_err(|error| damaged(&error))?;
    Ok(Contents {
        game,
        config: header.model,
        weights,
        generation: header.generation,
        inherited: header.inherited,
    })
}

/// Where a run folder keeps the checkpoint of a generation.
pub fn checkpoint_path(run: &Path, generation: u32) -> PathBuf {
    run.join("checkpoints").join(format!("{generation:06}.safetensors"))
}

/// The checkpoints in a run folder, oldest first, each with its generation.
pub fn checkpoints(run: &Path) -> Result<Vec<(u32, PathBuf)>> {
    let entries = std::fs::read_dir(run.join("checkpoints")).map_err(|error| Error::Checkpoint {
        path: run.to_owned(),
        cause: format!("it is not a run folder, as its `checkpoints` cannot be read ({error})"),
    })?;
    let numbered = |entry: std::fs::DirEntry| {
        Some((
            entry.file_name().to_str()?.strip_suffix(".safetensors")?.parse().ok()?,
            entry.path(),
        ))
    };
    let mut found: Vec<(u32, PathBuf)> = entries.flatten().filter_map(numbered).collect();
    found.sort();
    Ok(found)
}

/// A checkpoint file itself, or a run folder's newest.
pub(crate) fn resolve(path: &Path) -> Result<PathBuf> {
    if !path.is_dir() {
        return Ok(path.to_owned());
    }
    let newest = checkpoints(path)?.pop().map(|(_, path)| path);
    newest.ok_or_else(|| Error::Checkpoint {
        path: path.to_owned(),
        cause: "this run has no checkpoint yet".into(),
    })
}
