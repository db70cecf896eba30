//! The embedded presets.

use funjin_env::Game;
use funjin_models::Device;

/// Holds every key, and so is the base of all the others.
pub(super) const BASE: &str = include_str!("../../../configs/chu.toml");

const PRESETS: [(&str, &str); 8] = [
    ("chu", BASE),
    ("dai", include_str!("../../../configs/dai.toml")),
    ("tenjiku", include_str!("../../../configs/tenjiku.toml")),
    (
        "tenjiku-standard",
        include_str!("../../../configs/tenjiku-standard.toml"),
    ),
    ("daidai", include_str!("../../../configs/daidai.toml")),
    ("daidai-standard", include_str!("../../../configs/daidai-standard.toml")),
    ("tai", include_str!("../../../configs/tai.toml")),
    ("tai-standard", include_str!("../../../configs/tai-standard.toml")),
];

/// For other games: the preset for boards of up to so many squares.
const BY_SIZE: [(usize, &str); 5] = [
    (120, include_str!("../../../configs/small.toml")),
    (180, BASE),
    (256, PRESETS[1].1),
    (400, PRESETS[4].1),
    (usize::MAX, PRESETS[6].1),
];

/// The preset of a built-in game.
pub(super) fn named(name: &str) -> Option<&'static str> {
    PRESETS.iter().find(|preset| preset.0 == name).map(|preset| preset.1)
}

/// The preset for a game of this size.
pub(super) fn fitted(game: &Game) -> &'static str {
    BY_SIZE
        .iter()
        .find(|(squares, _)| game.squares() <= *squares)
        .map_or(BASE, |preset| preset.1)
}

/// What a resnet changes in its game's preset. A software driver is no faster than the CPU.
pub(super) fn resnet(game: &Game, device: &Device) -> &'static str {
    match game.squares() {
        _ if !device.is_gpu() => include_str!("../../../configs/resnet-cpu.toml"),
        ..=256 => include_str!("../../../configs/chu-gpu.toml"),
        _ => include_str!("../../../configs/tai-gpu.toml"),
    }
}
