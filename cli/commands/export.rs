//! `funjin export`

use crate::args::{GameArgs, Global};
use crate::exit::BadInput;
use crate::interrupt;
use crate::output::{progress_bar, say_json};
use anyhow::Context;
use clap::value_parser;
use funjin_arena::layout::GAMES_FILE;
use funjin_arena::read_records;
use funjin_env::Action;
use funjin_models::Agent;
use funjin_train::{DatasetConfig, DatasetWriter};
use serde_json::json;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

#[derive(clap::Subcommand)]
#[command(after_help = "Examples:\n  funjin export dataset runs/chu --out data/chu\n  funjin export spec --game tai")]
pub enum Export {
    /// Write recorded games as NumPy files
    Dataset(Dataset),
    /// Write a resnet checkpoint as an ONNX model
    Onnx(Onnx),
    /// Describe a game's planes, pieces and actions in JSON
    Spec(Spec),
}

impl Export {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        match self {
            Export::Dataset(command) => command.run(global),
            Export::Onnx(command) => command.run(global),
            Export::Spec(command) => command.run(),
        }
    }
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  funjin export spec --game tenjiku > tenjiku.json")]
pub struct Spec {
    #[command(flatten)]
    game: GameArgs,
    /// Add `actions.table`: each action's cells in the order visited, and whether it promotes
    #[arg(long)]
    table: bool,
}

impl Spec {
    fn run(self) -> anyhow::Result<()> {
        let game = self.game.load()?;
        let mut spec = serde_json::to_value(game.spec())?;
        if self.table {
            let entry = |action| {
                let route = game.route(Action(action as u32));
                let cells = route
                    .into_iter()
                    .flat_map(|route| [route.from()].into_iter().chain(route.via()).chain([route.to()]));
                json!({"cells": cells.collect::<Vec<_>>(), "promotes": route.is_some_and(|route| route.promotes())})
            };
            spec["actions"]["table"] = (0..game.action_count()).map(entry).collect();
        }
        say_json(&spec)
    }
}

#[derive(clap::Args)]
#[command(
    after_help = "Its inputs are `planes` and the legal `actions`, padded with -1; its outputs are `policy`, \
                        `value`, `logits` and `wdl`.\n\nExample:\n  funjin export onnx runs/chu --out chu.onnx"
)]
pub struct Onnx {
    /// A checkpoint file, or a run folder
    checkpoint: PathBuf,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Onnx {
    fn run(self, global: &Global) -> anyhow::Result<()> {
        let (agent, out) = (Agent::load(&self.checkpoint)?, self.out.display());
        if self.out.exists() && self.out.extension().is_none_or(|extension| extension != "onnx") {
            return Err(BadInput(format!(
                "{out} exists already, and is no .onnx file; choose another --out"
            ))
            .into());
        }
        agent.save_onnx(&self.out)?;
        let (game, generation) = (agent.game(), agent.generation());
        if global.json {
            return say_json(&json!({"file": out.to_string(), "game": game.name(), "generation": generation}));
        }
        Ok(say!(
            "{out}: {game}, generation {generation}, planes {:?}",
            game.plane_shape()
        )?)
    }
}

#[derive(clap::Args)]
#[command(
    after_help = "The folder gets compressed .npz shards, and a manifest.json that describes their arrays.\n\
                        --game serves for files that do not name theirs.\n\n\
                        Example:\n  funjin export dataset runs/chu --out data/chu"
)]
pub struct Dataset {
    /// Run folders, tournament folders or files that `funjin replay` reads, all of one game
    #[arg(required = true, value_name = "RUN_OR_RECORDS")]
    sources: Vec<PathBuf>,
    #[command(flatten)]
    game: GameArgs,
    /// A new or empty folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The megabytes of planes in one shard, before compression
    #[arg(long, value_name = "N", default_value_t = DatasetConfig::default().shard_mb,
          value_parser = value_parser!(u32).range(1..=2048))]
    shard_mb: u32,
    /// Of TD(lambda), for the value target: 0 is each move's search value, and 1 the outcome
    #[arg(long, value_name = "X", default_value_t = DatasetConfig::default().lambda)]
    lambda: f64,
}

impl Dataset {
    fn run(self, global: &Global) -> anyhow::Result<()> {
        let files = self
            .sources
            .iter()
            .map(|source| record_files(source))
            .collect::<Result<Vec<_>, _>>()?
            .concat();
        let (game, mut config) = (self.game.load()?, DatasetConfig::default());
        (config.shard_mb, config.lambda) = (self.shard_mb, self.lambda);
        let stop = interrupt::catch();
        let mut writer = DatasetWriter::create(&self.out, config)?;
        let bar = progress_bar(files.len() as u64).with_finish(indicatif::ProgressFinish::AndClear);
        for file in bar.wrap_iter(files.iter()) {
            for (record, number) in read_records(file, &game)?.zip(1..) {
                if stop.load(Ordering::Relaxed) {
                    bar.suspend(|| note!("Interrupted; nothing is exported."));
                    return Ok(());
                }
                writer
                    .add(&record?)
                    .with_context(|| format!("{}, game {number}", file.display()))?;
            }
        }
        let size = writer.finish()?;
        drop(bar);
        if global.json {
            return say_json(&size);
        }
        Ok(say!(
            "{}: positions {}, games {}, shards {}",
            self.out.display(),
            size.positions,
            size.games,
            size.shards
        )?)
    }
}

/// A file itself, or the `.jsonl` files of a run's `games` folder, or else of the folder itself.
fn record_files(source: &Path) -> Result<Vec<PathBuf>, BadInput> {
    let fault = |cause: String| BadInput(format!("{}: {cause}", source.display()));
    if !source.metadata().map_err(|error| fault(error.to_string()))?.is_dir() {
        return Ok(vec![source.to_owned()]);
    }
    if source.join(GAMES_FILE).is_file() {
        return Ok(vec![source.join(GAMES_FILE)]);
    }
    let is_run = source.join("games").is_dir() || source.join("checkpoints").is_dir();
    let entries = std::fs::read_dir(if is_run {
        source.join("games")
    } else {
        source.to_owned()
    });
    let mut files: Vec<PathBuf> = entries
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "jsonl"));
    files.sort();
    if files.is_empty() {
        return Err(fault(
            "it holds no finished games; train for longer, or make some with `funjin selfplay`".into(),
        ));
    }
    Ok(files)
}
