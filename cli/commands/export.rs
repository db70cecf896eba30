//! `funjin export`

use crate::args::{GameArgs, Global};
use crate::exit::BadInput;
use crate::interrupt;
use crate::output::{progress_bar, say_json};
use anyhow::Context;
use clap::value_parser;
use funjin_arena::read_records;
use funjin_env::{Action, Game};
use funjin_models::Agent;
use funjin_train::{DatasetConfig, DatasetSize, DatasetWriter, record_files};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

/// The built-in players that have a network.
const SPARSE_PLAYERS: [&str; 2] = ["pretrained", "untrained"];

#[derive(clap::Subcommand)]
#[command(after_help = "Examples:\n  funjin export dataset runs/chu --out data/chu\n  funjin export spec --game tai")]
pub enum Export {
    /// Write recorded games as NumPy files
    Dataset(Dataset),
    /// Write a checkpoint at half its size, to share it
    Half(Half),
    /// Write a resnet checkpoint as an ONNX model
    Onnx(Onnx),
    /// Describe a game's planes, pieces and actions in JSON
    Spec(Spec),
}

impl Export {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        match self {
            Export::Dataset(command) => command.run(global),
            Export::Half(command) => command.run(global),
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
            let actions = (0..game.action_count() as u32).map(Action);
            spec["actions"]["table"] = actions.map(|action| table_entry(&game, action)).collect();
        }
        say_json(&spec)
    }
}

fn table_entry(game: &Game, action: Action) -> Value {
    let Some(route) = game.route(action) else {
        return json!({"cells": [], "promotes": false});
    };
    let mut cells = vec![route.from()];
    cells.extend(route.via());
    cells.push(route.to());
    json!({"cells": cells, "promotes": route.promotes()})
}

#[derive(clap::Args)]
#[command(
    after_help = "Its weights are rounded to 16 bits. It plays, and starts a run, as any checkpoint does.\n\n\
                        Example:\n  funjin export half runs/chu --out chu.safetensors"
)]
pub struct Half {
    /// A checkpoint file, or a run folder
    checkpoint: PathBuf,
    /// A new file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Half {
    fn run(self, global: &Global) -> anyhow::Result<()> {
        let agent = Agent::load(&self.checkpoint)?;
        let out = self.out.display();
        if self.out.exists() {
            return Err(BadInput(format!("{out} exists already; choose another --out")).into());
        }
        agent.save_half(&self.out)?;
        report_network(&agent, &self.out, "", global)
    }
}

/// Says what was written. The `details` are for people only.
fn report_network(agent: &Agent, file: &Path, details: &str, global: &Global) -> anyhow::Result<()> {
    let file = file.display();
    let game = agent.game();
    let generation = agent.generation();
    if global.json {
        return say_json(&json!({"file": file.to_string(), "game": game.name(), "generation": generation}));
    }
    say!("{file}: {game}, generation {generation}{details}")?;
    Ok(())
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
        let agent = self.agent()?;
        let out = self.out.display();
        if self.out.exists() && self.out.extension().is_none_or(|extension| extension != "onnx") {
            let cause = format!("{out} exists already, and is no .onnx file; choose another --out");
            return Err(BadInput(cause).into());
        }
        agent.save_onnx(&self.out)?;
        let planes = format!(", planes {:?}", agent.game().plane_shape());
        report_network(&agent, &self.out, &planes, global)
    }

    fn agent(&self) -> funjin_models::Result<Agent> {
        let names_sparse_player = SPARSE_PLAYERS.iter().any(|name| self.checkpoint.as_os_str() == *name);
        if names_sparse_player && !self.checkpoint.exists() {
            return Err(funjin_models::Error::NotResnet);
        }
        Agent::load(&self.checkpoint)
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
        let mut files = Vec::new();
        for source in &self.sources {
            files.extend(record_files(source, &["jsonl"])?);
        }
        let game = self.game.load()?;
        let mut config = DatasetConfig::default();
        config.shard_mb = self.shard_mb;
        config.lambda = self.lambda;

        let stop = interrupt::catch();
        let mut writer = DatasetWriter::create(&self.out, config)?;
        if let Some(warning) = writer.lock_warning() {
            note!("warning: {warning}");
        }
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
        let DatasetSize {
            positions,
            games,
            shards,
            ..
        } = size;
        say!(
            "{}: positions {positions}, games {games}, shards {shards}",
            self.out.display()
        )?;
        Ok(())
    }
}
