//! Which source of a setting wins.

use super::layer::Layer;
use super::presets::{Presets, has_own_preset};
use crate::error::{Error, Result};
use crate::layout::GAME_FILE;
use funjin_env::Game;
use funjin_models::{Device, ModelConfig};
use serde::de::DeserializeOwned;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

const MODEL_KIND: &str = "model.kind";

/// What the user asks for, besides a game or a config file.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Overrides {
    /// Config keys, each written `KEY=VALUE`.
    pub sets: Vec<String>,
    /// Named options of the game, on top of those in the config.
    pub rules: Vec<String>,
    /// Stored games to learn from, in place of the config's `records`.
    pub records: Vec<PathBuf>,
    /// Where the network is to run. On a GPU a new run has a resnet, unless its settings say otherwise.
    pub device: Device,
    /// The shape of the network that a new run begins from, in place of the preset's.
    pub model: Option<ModelConfig>,
}

impl Overrides {
    fn sets_layer(&self) -> Result<Layer> {
        let mut layer = Layer::default();
        for assignment in &self.sets {
            layer.assign(assignment)?;
        }
        if !self.records.is_empty() {
            let paths = self.records.iter().map(|path| path.to_string_lossy().into_owned());
            layer.insert("records", Vec::from_iter(paths).into(), "the records");
        }
        layer.anchor_paths(Path::new(""));
        if layer.get("game").is_some() {
            return Err(Error::GameOverridden);
        }
        Ok(layer)
    }

    fn model_layer(&self) -> Option<Layer> {
        let model = Value::try_from(self.model.as_ref()?).expect("it is plain data");
        let table = Table::from_iter([("model".to_owned(), model)]);
        Some(Layer::from_table(&table, "the network to begin from"))
    }
}

/// Where a run's settings come from, besides the presets.
pub(super) struct Sources<'a> {
    /// The game, before the config's options.
    pub game: &'a Game,
    /// The `config.toml` of the run, if it exists already.
    pub saved: Option<Layer>,
    /// The config file that the user named.
    pub file: Option<Layer>,
    pub overrides: &'a Overrides,
}

impl Sources<'_> {
    /// Lays them over the presets: the `current` ones for a new run, and 0.1.0's for one that exists. A key that
    /// came after 0.1.0 is then in no layer of an older run, and gets its field's default.
    pub fn merge<T: DeserializeOwned>(self, current: &Presets) -> Result<T> {
        let mut given = self.file.unwrap_or_default();
        given.cover_with(self.overrides.sets_layer()?);
        given.check_format()?;
        if let Some(saved) = &self.saved {
            saved.check_format()?;
        }
        let init = self.overrides.model_layer();

        let kind = model_kind(
            [Some(&given), init.as_ref(), self.saved.as_ref()],
            &self.overrides.device,
        );
        // The sizes for one kind of network are no use to the other.
        let is_of_that_kind = |layer: &Layer| layer.get(MODEL_KIND).is_none_or(|own| *own == kind);
        let saved = self.saved.filter(is_of_that_kind);
        let init = init.filter(is_of_that_kind);

        let presets = if saved.is_some() { &Presets::first() } else { current };
        let mut settings = presets.for_game(self.game);
        lower_ply_cap(&mut settings, self.game);
        if kind.as_str() == Some("resnet") {
            settings.cover_with(presets.for_resnet(self.game, &self.overrides.device));
            // Programs written for 0.1.0 give a self-taught resnet's ONNX export the plain planes.
            if saved.is_none() && has_records(&given) {
                settings.insert("model.attack_planes", true.into(), "the preset");
            }
        }
        // Programs written for 0.1.0 choose a lambda to get plain TD(lambda).
        if given.get("value_target.lambda").is_some() {
            settings.insert("value_target.blunder_margin", 0.0.into(), "the preset");
        }
        for layer in [saved, init, Some(given)].into_iter().flatten() {
            settings.cover_with(layer);
        }
        settings.insert("game", game_in_config(self.game), "the game");
        settings.apply(presets.base(), current.base())
    }
}

/// The kind of network that the first of some layers names, or else the one that suits the device.
fn model_kind(layers: [Option<&Layer>; 3], device: &Device) -> Value {
    match layers.into_iter().flatten().find_map(|layer| layer.get(MODEL_KIND)) {
        Some(kind) => kind.clone(),
        None if device.is_cpu() => "sparse".into(),
        None => "resnet".into(),
    }
}

fn has_records(layer: &Layer) -> bool {
    let records = layer.get("records").and_then(Value::as_array);
    records.is_some_and(|paths| !paths.is_empty())
}

/// Keeps a preset's ply cap within the game's own.
fn lower_ply_cap(preset: &mut Layer, game: &Game) {
    let cap = preset.get("max_plies").and_then(Value::as_integer);
    if cap.is_none_or(|cap| cap > game.max_plies().into()) {
        preset.insert("max_plies", game.max_plies().into(), "the game");
    }
}

/// How a run's `config.toml` names a game: never by a path outside the folder, so that it can move.
pub(super) fn game_in_config(game: &Game) -> Value {
    Value::from(if has_own_preset(game) { game.name() } else { GAME_FILE })
}
