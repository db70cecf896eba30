//! From what the user names to a game, its settings and a folder.

use super::layer::Layer;
use super::presets::Presets;
use super::settings::Config;
use super::sources::{Overrides, Sources, game_in_config};
use crate::error::{Error, Result};
use crate::layout::{CONFIG_FILE, GAME_FILE};
use funjin_env::Game;
use funjin_models::{Device, ModelKind};
use std::path::{Path, PathBuf};
use toml::Value;

/// A TOML file with one of these keys, and no `game`, is a game file.
const GAME_FILE_KEYS: [&str; 4] = ["pieces", "setup", "extends", "files"];

/// What a run is of.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Target {
    /// A game's name, a game file or a config file.
    Named(String),
    /// A game in memory, with its options.
    Game(Game),
}

impl Target {
    /// The game without its options, and the layer of settings that comes with it.
    fn read(&self) -> Result<(Game, Option<Layer>)> {
        match self {
            Target::Named(name) => match read_if_config(Path::new(name))? {
                Some(file) => Ok((game_of_config(Path::new(name), &file)?, Some(file))),
                None => Ok((Game::load(name)?, None)),
            },
            // So it gets the preset and the folder that its name would.
            Target::Game(game) if game.is_built_in() => {
                let mut options = Layer::default();
                options.insert("rules", game.rules_in_force().to_vec().into(), "the game");
                Ok((Game::load(game.name())?, Some(options)))
            }
            Target::Game(game) => Ok((game.clone(), None)),
        }
    }
}

/// What a run is to be: its game, settings and folder.
///
/// ```
/// use funjin_train::{Overrides, Setup};
///
/// let mut overrides = Overrides::default();
/// overrides.sets.push("search.simulations=64".into());
/// let setup = Setup::resolve("dai", None, &overrides)?;
/// assert_eq!(setup.config.search.simulations, 64);
/// assert!(setup.folder.ends_with("runs/dai"));
/// # Ok::<(), funjin_train::Error>(())
/// ```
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
    /// What the user called the network to begin from.
    pub(crate) init_name: Option<String>,
}

impl Setup {
    /// Works out a run from a game's name, a game file or a config file. It writes nothing.
    ///
    /// Later layers win: the game's preset; a resnet's sizes for the device; the `config.toml` of a run that is in
    /// the folder already; the config file; then `overrides`. A key that such a run's `config.toml` lacks means what
    /// it did in 0.1.0, whatever today's preset says. The folder is `runs/NAME` by default.
    pub fn resolve(game_or_config: &str, folder: Option<&Path>, overrides: &Overrides) -> Result<Setup> {
        Setup::of_target(&Target::Named(game_or_config.to_owned()), folder, overrides)
    }

    pub(super) fn of_target(target: &Target, folder: Option<&Path>, overrides: &Overrides) -> Result<Setup> {
        let (plain_game, file) = target.read()?;
        let folder = match (folder, target) {
            (Some(folder), _) => folder.to_owned(),
            (None, Target::Named(config)) if file.is_some() => folder_of_config(Path::new(config)),
            (None, _) => Path::new("runs").join(plain_game.name()),
        };

        let (game, config) = settle(Sources {
            game: &plain_game,
            saved: read_saved(&folder, &plain_game)?,
            file,
            overrides,
        })?;
        let device = match config.model.kind {
            ModelKind::Sparse => Device::default(),
            _ => overrides.device.clone(),
        };
        Ok(Setup {
            game,
            config,
            folder,
            device,
            init_name: None,
        })
    }

    /// A game, by name or path, with its preset and `overrides`, whatever runs there are. A config file comes
    /// between the two.
    pub fn preset(game_or_config: &str, overrides: &Overrides) -> Result<(Game, Config)> {
        Setup::preset_of(&Target::Named(game_or_config.to_owned()), overrides)
    }

    pub(super) fn preset_of(target: &Target, overrides: &Overrides) -> Result<(Game, Config)> {
        let (game, file) = target.read()?;
        settle(Sources {
            game: &game,
            saved: None,
            file,
            overrides,
        })
    }

    /// Whether the folder holds a run with a checkpoint, which opening would resume.
    pub fn has_begun(&self) -> bool {
        funjin_models::checkpoints(&self.folder).is_ok_and(|found| !found.is_empty())
    }
}

/// The checked settings, and the game with their options.
fn settle(sources: Sources) -> Result<(Game, Config)> {
    let Sources { game, overrides, .. } = sources;
    let mut config: Config = sources.merge(&Presets::current())?;
    config.validate()?;

    config.rules.extend_from_slice(&overrides.rules);
    let game = if config.rules.is_empty() {
        game.clone()
    } else {
        game.with_rules(&config.rules)?
    };
    config.rules = game.rules_in_force().to_vec();
    Ok((game, config))
}

/// `None` for a game's name or a game file.
fn read_if_config(path: &Path) -> Result<Option<Layer>> {
    if !path.is_file() || path.extension().is_none() {
        return Ok(None);
    }
    let file = Layer::read(path)?;
    let is_game_file = file.get("game").is_none() && GAME_FILE_KEYS.iter().any(|key| file.has_section(key));
    Ok(if is_game_file { None } else { Some(file) })
}

/// A game file beside the config, if there is one of that name, or else a built-in game.
fn game_of_config(path: &Path, file: &Layer) -> Result<Game> {
    let Some(Value::String(name)) = file.get("game") else {
        let cause = format!("{}: a config needs `game = \"NAME\"`", path.display());
        return Err(Error::Config(cause));
    };
    let beside = path.with_file_name(name);
    if beside.is_file() || name.contains('.') {
        return Ok(Game::load(&beside.to_string_lossy())?);
    }
    Ok(Game::load(name)?)
}

/// The run whose `config.toml` it is, or else a folder in `runs` with its name.
fn folder_of_config(path: &Path) -> PathBuf {
    let is_of_run = path.ends_with(CONFIG_FILE) && path.with_file_name(GAME_FILE).is_file();
    match path.parent() {
        Some(run) if is_of_run && run.as_os_str().is_empty() => ".".into(),
        Some(run) if is_of_run => run.to_owned(),
        _ => Path::new("runs").join(path.file_stem().unwrap_or_default()),
    }
}

/// The settings of the run in a folder. Another game's are no use here; opening the run will refuse it.
fn read_saved(folder: &Path, game: &Game) -> Result<Option<Layer>> {
    let path = folder.join(CONFIG_FILE);
    if !path.is_file() {
        return Ok(None);
    }
    let saved = Layer::read(&path)?;
    let is_of_game = saved.get("game") == Some(&game_in_config(game));
    Ok(is_of_game.then_some(saved))
}
