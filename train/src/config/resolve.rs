//! From a command line to a game, its settings and a folder.

use super::layers::Layer;
use super::{Config, presets};
use crate::folder::{CONFIG_FILE, GAME_FILE};
use crate::{Error, Result};
use funjin_env::Game;
use funjin_models::{Device, ModelConfig, ModelKind};
use std::path::{Path, PathBuf};
use toml::Value;

/// What the user asks for, besides a game or a config file.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Overrides {
    /// Config keys, each written `KEY=VALUE`.
    pub sets: Vec<String>,
    /// Named options of the game, on top of those in the config.
    pub rules: Vec<String>,
    /// Where the network is to run. On a GPU a new run has a resnet, unless its settings say otherwise.
    pub device: Device,
    /// The shape of the network that a new run begins from, in place of the preset's.
    pub model: Option<ModelConfig>,
}

/// What a run is to be: its game, settings and folder.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Setup {
    /// The game, with its options applied.
    pub game: Game,
    /// Every setting.
    pub config: Config,
    /// The run folder.
    pub folder: PathBuf,
    /// Where the network runs. It is no part of the run, which may resume on another.
    pub device: Device,
}

impl Setup {
    /// Works out a run from a game's name, a game file or a config file. It writes nothing.
    ///
    /// Later layers win: the game's preset; a resnet's sizes for the device; the `config.toml` of a run that is in
    /// the folder already; the config file; then `overrides`. The folder is `runs/NAME` by default.
    pub fn resolve(game_or_config: &str, folder: Option<&Path>, overrides: &Overrides) -> Result<Setup> {
        let path = Path::new(game_or_config);
        let file = if path.is_file() && path.extension().is_some() {
            Some(Layer::read(path)?)
        } else {
            None
        };
        let is_game_file = |file: &Layer| {
            ["pieces", "setup", "extends", "files"]
                .iter()
                .any(|key| file.has_section(key))
        };
        let file = file.filter(|file| file.get("game").is_some() || !is_game_file(file));
        let name = match file.as_ref().map(|file| file.get("game")) {
            None => game_or_config.to_owned(),
            Some(Some(Value::String(name))) => beside(path, name),
            Some(_) => {
                return Err(Error::Config(format!(
                    "{game_or_config}: a config needs `game = \"NAME\"`"
                )));
            }
        };
        let plain = Game::load(&name)?;
        let folder = folder.map_or_else(
            || default_folder(file.is_some().then_some(path), &plain),
            Path::to_owned,
        );

        let saved = Some(folder.join(CONFIG_FILE))
            .filter(|path| path.is_file())
            .map(|path| Layer::read(&path));
        // Another game's settings are no use here; opening the run will refuse it.
        let saved = saved
            .transpose()?
            .filter(|saved| saved.get("game") == Some(&spelling(&plain)));
        let (game, config) = settle(&plain, saved.unwrap_or_default(), file.unwrap_or_default(), overrides)?;
        let device = if config.model.kind == ModelKind::Sparse {
            Device::default()
        } else {
            overrides.device.clone()
        };
        Ok(Setup {
            game,
            config,
            folder,
            device,
        })
    }

    /// A game, by name or path, with its preset and `overrides`, whatever runs there are.
    pub fn preset(game: &str, overrides: &Overrides) -> Result<(Game, Config)> {
        settle(&Game::load(game)?, Layer::default(), Layer::default(), overrides)
    }

    /// Whether the folder holds a run with a checkpoint, which opening would resume.
    pub fn has_begun(&self) -> bool {
        funjin_models::checkpoints(&self.folder).is_ok_and(|found| !found.is_empty())
    }
}

fn own_preset(game: &Game) -> Option<&'static str> {
    presets::named(game.name()).filter(|_| game.rules_in_force().is_empty() && game.is_built_in())
}

/// How a run's `config.toml` names a game: never by a path outside the folder, so that it can move.
fn spelling(game: &Game) -> Value {
    Value::from(if own_preset(game).is_some() {
        game.name()
    } else {
        GAME_FILE
    })
}

fn settle(plain: &Game, saved: Layer, mut file: Layer, overrides: &Overrides) -> Result<(Game, Config)> {
    let mut layers = Layer::parse("preset", own_preset(plain).unwrap_or_else(|| presets::fitted(plain)))?;
    if layers
        .get("max_plies")
        .and_then(Value::as_integer)
        .is_none_or(|cap| cap > plain.max_plies().into())
    {
        layers.insert("max_plies", plain.max_plies().into(), "the game");
    }
    let mut given = Layer::default();
    overrides
        .sets
        .iter()
        .try_for_each(|assignment| given.assign(assignment))?;
    if given.get("game").is_some() {
        return Err(Error::Config(
            "--set cannot change `game`; name the game as the first argument".into(),
        ));
    }
    file.cover_with(given);
    let mut first = Layer::default();
    for (key, value) in overrides
        .model
        .iter()
        .flat_map(|shape| toml::Table::try_from(shape).expect("it is plain data"))
    {
        first.insert(&format!("model.{key}"), value, "--init");
    }
    let suited = Value::from(if overrides.device.is_cpu() { "sparse" } else { "resnet" });
    let kind = [&file, &first, &saved]
        .into_iter()
        .find_map(|layer| layer.get("model.kind"))
        .unwrap_or(&suited)
        .clone();
    if kind.as_str() == Some("resnet") {
        layers.cover_with(Layer::parse("preset", presets::resnet(plain, &overrides.device))?);
    }
    // The sizes for one kind of network are no use to the other.
    for layer in [saved, first]
        .into_iter()
        .filter(|layer| layer.get("model.kind").is_none_or(|own| *own == kind))
    {
        layers.cover_with(layer);
    }
    layers.cover_with(file);
    layers.insert("game", spelling(plain), "the game");

    let mut config = layers.into_config()?;
    config.validate()?;
    config.rules.extend_from_slice(&overrides.rules);
    let game = if config.rules.is_empty() {
        plain.clone()
    } else {
        plain.with_rules(&config.rules)?
    };
    config.rules = game.rules_in_force().to_vec();
    Ok((game, config))
}

/// A game file beside a config, if there is one of that name; else the name as it is.
fn beside(config: &Path, name: &str) -> String {
    let path = config.with_file_name(name);
    if path.is_file() || name.contains('.') {
        path.to_string_lossy().into_owned()
    } else {
        name.to_owned()
    }
}

fn default_folder(config: Option<&Path>, game: &Game) -> PathBuf {
    let run = config.filter(|path| path.ends_with(CONFIG_FILE) && path.with_file_name(GAME_FILE).is_file());
    match (run.and_then(Path::parent), config.and_then(Path::file_stem)) {
        (Some(run), _) if run.as_os_str().is_empty() => ".".into(),
        (Some(run), _) => run.to_owned(),
        (None, Some(stem)) => Path::new("runs").join(stem),
        (None, None) => Path::new("runs").join(game.name()),
    }
}
