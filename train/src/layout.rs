//! The names of a run folder's files.

pub(crate) const CONFIG_FILE: &str = "config.toml";
pub(crate) const GAME_FILE: &str = "game.toml";
pub(crate) const ORIGIN_FILE: &str = "origin.json";
pub(crate) const STARTS_FILE: &str = "start-positions.txt";
pub(crate) const METRICS_FILE: &str = "metrics.jsonl";
pub(crate) const UNFINISHED_GAME_FILE: &str = "games/unfinished.jsonl";
pub(crate) const TENSORBOARD_FOLDER: &str = "tensorboard";

/// Files that are named by their generation.
#[derive(Clone, Copy)]
pub(crate) struct Series {
    pub folder: &'static str,
    pub suffix: &'static str,
}

pub(crate) const CHECKPOINTS: Series = Series {
    folder: "checkpoints",
    suffix: ".safetensors",
};
pub(crate) const GAMES: Series = Series {
    folder: "games",
    suffix: ".jsonl",
};
pub(crate) const STATES: Series = Series {
    folder: "resume",
    suffix: ".state",
};
pub(crate) const SAMPLES: Series = Series {
    folder: "resume",
    suffix: ".samples",
};
