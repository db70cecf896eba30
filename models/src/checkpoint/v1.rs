//! The header that 0.1.0 wrote. These types are frozen: they follow the files, not the code.

use super::contents::Metadata;
use super::header;
use crate::config::{ModelConfig, ModelKind};
use crate::inputs::InputVersions;
use crate::weights::Weights;
use serde::Deserialize;
use sha2::{Digest, Sha256};

#[derive(Deserialize)]
pub(super) struct Header {
    format: u32,
    encoding: u32,
    generation: u32,
    inherited: u32,
    model: Model,
    game: String,
    checksum: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Model {
    kind: Kind,
    width: usize,
    #[serde(default)]
    blocks: usize,
    attacks: bool,
    mobility: bool,
    summary: bool,
    aims: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    Sparse,
    Resnet,
}

impl Header {
    pub fn is_intact(&self, weights: &Weights) -> bool {
        let model = &self.model;
        let shape = match model.kind {
            Kind::Sparse => format!(
                "{} {} {} {} {}",
                model.width, model.attacks, model.mobility, model.summary, model.aims
            ),
            Kind::Resnet => format!("resnet {} {}", model.width, model.blocks),
        };
        let numbers = format!(
            "{} {} {} {}",
            self.format, self.encoding, self.generation, self.inherited
        );
        let covered = format!("{} {numbers} {shape} {}", weights.digest(), self.game);
        self.checksum == format!("{:x}", Sha256::digest(covered))
    }

    pub fn upgrade(self) -> header::Header {
        let model = ModelConfig {
            kind: match self.model.kind {
                Kind::Sparse => ModelKind::Sparse,
                Kind::Resnet => ModelKind::Resnet,
            },
            width: self.model.width,
            blocks: self.model.blocks,
            attacks: self.model.attacks,
            mobility: self.model.mobility,
            summary: self.model.summary,
            aims: self.model.aims,
            ..ModelConfig::default()
        };
        header::Header {
            format: self.format,
            encoding: self.encoding,
            inputs: InputVersions::first(),
            model,
            game: self.game,
            metadata: Metadata::new(self.generation, self.inherited),
        }
    }
}
