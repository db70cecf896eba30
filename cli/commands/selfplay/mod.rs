//! `funjin selfplay`

mod output;
mod plan;

use crate::args::{DeviceArg, GameArgs, Global, PlyCap, move_player};
use crate::interrupt;
use crate::output::progress_bar;
use funjin_arena::{Player, in_crowd};
use funjin_models::Device;
use funjin_records::{Record, Result};
use output::{Output, has_old_partial, is_standard_output};
use plan::{Plan, Start};
use rayon::prelude::*;
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Games are played this many a thread at a time, and then written in order.
const GAMES_PER_THREAD: usize = 8;

#[derive(clap::Args)]
#[command(after_help = "After a kill or a full disk, the same command resumes.\n\n\
                  Example:\n  funjin selfplay --game chu --player runs/chu,sims=200 --games 10 --out games.jsonl")]
pub struct SelfPlay {
    #[command(flatten)]
    game: GameArgs,
    /// Who plays both sides, as KIND[,KEY=VALUE...]
    #[arg(long)]
    player: String,
    /// The number of games
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// A new JSON Lines file for the games, with a network's search targets
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Random moves that open each game, so that no two are alike; 0 starts all from the set-up
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u32).range(..=100))]
    opening_plies: u32,
    #[command(flatten)]
    cap: PlyCap,
    #[command(flatten)]
    device: DeviceArg,
}

impl SelfPlay {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        self.device.with(|device| self.run_on(device, global))
    }

    fn run_on(&self, device: &Device, global: &Global) -> anyhow::Result<()> {
        let mut plan = self.plan(device, global.seed())?;
        if let Some(earlier) = plan.as_first_released()
            && has_old_partial(&self.out, &earlier)
        {
            note!("warning: the games so far were played with the search of 0.1.0, so the rest will be too");
            plan = earlier;
        }
        if let Some(warning) = plan.player.warning() {
            note!("warning: {warning}");
        }

        let mut summary = Summary::default();
        let mut output = Output::open(&self.out, &plan, |record| summary.add(record))?;
        if summary.games > 0 {
            note!("resuming: {} of {} games are already played", summary.games, self.games);
        }
        in_crowd(std::slice::from_ref(&plan.player), || {
            play_the_rest(&plan, &mut output, &mut summary)
        })?;
        output.finish()?;

        let report = if global.json {
            serde_json::to_string(&summary)?
        } else {
            summary.sentence(&self.out)
        };
        if is_standard_output(&self.out) {
            note!("{report}");
        } else {
            say!("{report}")?;
        }
        Ok(())
    }

    fn plan(&self, device: &Device, seed: u64) -> anyhow::Result<Plan> {
        let game = self.game.load()?;
        let max_plies = self.cap.for_game(&game);
        Ok(Plan {
            player: move_player(Player::parse(&self.player, &game, seed)?, device)?,
            game,
            games: self.games as usize,
            max_plies,
            opening_plies: self.opening_plies.min(max_plies / 2),
            seed,
        })
    }
}

/// Plays and writes the games that `summary` lacks, until the last or Ctrl-C.
fn play_the_rest(plan: &Plan, output: &mut Output, summary: &mut Summary) -> Result<()> {
    let stop = interrupt::catch();
    let bar = progress_bar(plan.games as u64).with_position(summary.games as u64);
    let play = |start: &Start| plan.play(start, stop).inspect(|_| bar.inc(1));

    let mut starts = plan.starts(summary.games);
    while summary.games < plan.games && !interrupt::requested() {
        let round: Vec<Start> = starts
            .by_ref()
            .take(GAMES_PER_THREAD * rayon::current_num_threads())
            .collect::<Result<_>>()?;
        let records: Vec<Option<Record>> = round.par_iter().with_max_len(1).map(play).collect::<Result<_>>()?;
        for record in records.iter().flatten() {
            output.writer.write(record)?;
            summary.add(record);
        }
    }
    bar.finish_and_clear();
    Ok(())
}

#[derive(Default, Serialize)]
struct Summary {
    games: usize,
    plies: usize,
    endings: BTreeMap<&'static str, u32>,
}

impl Summary {
    fn add(&mut self, record: &Record) {
        let reason = record.outcome.map_or("unfinished", |outcome| outcome.reason());
        self.games += 1;
        self.plies += record.moves.len();
        *self.endings.entry(reason).or_default() += 1;
    }

    fn sentence(&self, file: &Path) -> String {
        let Summary { games, plies, endings } = self;
        let endings: Vec<String> = endings
            .iter()
            .map(|(reason, count)| format!("{count} {reason}"))
            .collect();
        format!(
            "Wrote {games} games, {plies} plies, to {}: {}.",
            file.display(),
            endings.join(", ")
        )
    }
}
