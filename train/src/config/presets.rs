//! The embedded presets.

use super::layer::Layer;
use funjin_env::Game;
use funjin_models::Device;
use std::collections::BTreeMap;
use toml::Table;

/// It holds every key, and so is the base of all the others.
pub(super) const BASE: &str = "chu";

macro_rules! files {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../configs/", $name, ".toml")))),*]
    };
}

/// Those of the built-in games.
const OF_GAMES: [(&str, &str); 11] = files!(
    "chu",
    "dai",
    "tenjiku",
    "tenjiku-standard",
    "daidai",
    "daidai-standard",
    "tai",
    "tai-standard",
    "maka",
    "maka-tsa",
    "taikyoku"
);
const OTHERS: [(&str, &str); 4] = files!("small", "resnet-cpu", "chu-gpu", "tai-gpu");
/// The presets for other games, each with the least squares that it is for.
const BY_SIZE: [(&str, usize); 6] = [
    ("small", 0),
    ("chu", 121),
    ("dai", 181),
    ("daidai", 257),
    ("tai", 401),
    ("taikyoku", 901),
];

/// A set of presets, by name.
pub(super) struct Presets(pub BTreeMap<String, Table>);

impl Presets {
    /// What new runs get.
    pub fn current() -> Presets {
        let mut presets = BTreeMap::new();
        for (name, text) in OF_GAMES.into_iter().chain(OTHERS) {
            presets.insert(name.to_owned(), text.parse().expect("the presets are tested"));
        }
        Presets(presets)
    }

    /// Those of 0.1.0, which give a run the keys that its `config.toml` lacks.
    pub fn first() -> Presets {
        Presets(toml::from_str(include_str!("presets-0.1.toml")).expect("the presets are tested"))
    }

    pub fn base(&self) -> &Table {
        &self.0[BASE]
    }

    /// A built-in game's own, or else the one for its size.
    pub fn for_game(&self, game: &Game) -> Layer {
        if has_own_preset(game) && self.0.contains_key(game.name()) {
            return self.layer(game.name());
        }
        let mut sizes = BY_SIZE.iter().rev().filter(|(name, _)| self.0.contains_key(*name));
        let (name, _) = sizes
            .find(|(_, least)| game.squares() >= *least)
            .expect("the first is for any");
        self.layer(name)
    }

    /// What a resnet changes in its game's preset. A software driver is no faster than the CPU.
    pub fn for_resnet(&self, game: &Game, device: &Device) -> Layer {
        self.layer(match game.squares() {
            _ if !device.is_gpu() => "resnet-cpu",
            ..=256 => "chu-gpu",
            _ => "tai-gpu",
        })
    }

    fn layer(&self, name: &str) -> Layer {
        Layer::from_table(&self.0[name], "the preset")
    }
}

pub(super) fn has_own_preset(game: &Game) -> bool {
    let is_plain = game.is_built_in() && game.rules_in_force().is_empty();
    is_plain && OF_GAMES.iter().any(|(name, _)| *name == game.name())
}
