//! `funjin selfplay`

mod output;

use crate::args::{GameArgs, Global, PlyCap};
use crate::interrupt;
use crate::output::{progress_bar, say_json};
use funjin_arena::{Openings, Player, Record, Referee};
use output::Output;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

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
}

impl SelfPlay {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        let game = self.game.load()?;
        let player = Player::parse(&self.player, &game, global.seed())?;
        player
            .warning()
            .into_iter()
            .for_each(|warning| note!("warning: {warning}"));
        let (mut referee, cap) = (Referee::default(), self.cap.for_game(&game));
        (referee.max_plies, referee.keep_targets) = (Some(cap), true);
        let opening_plies = self.opening_plies.min(cap / 2);
        let conditions = (
            game.definition(),
            player.id(),
            player.name(),
            global.seed(),
            cap,
            opening_plies,
            self.games,
        );
        let mut summary = Summary::default();
        let mut output = Output::open(&self.out, conditions, |record| summary.add(record))?;
        if summary.games > 0 {
            note!("resuming: {} of {} games are already played", summary.games, self.games);
        }
        let mut openings = Openings::generate(&game, opening_plies, global.seed());
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(global.seed());
        let mut seeds = std::iter::repeat_with(|| rng.next_u64()).skip(summary.games);
        let (stop, bar) = (
            interrupt::catch(),
            progress_bar(self.games.into()).with_position(summary.games as u64),
        );
        while summary.games < self.games as usize && !interrupt::requested() {
            let round = summary.games..(summary.games + GAMES_PER_THREAD * global.threads()).min(self.games as usize);
            let prepare = |(index, seed)| Ok((openings.get(if opening_plies == 0 { 0 } else { index })?.clone(), seed));
            let starts = round
                .zip(&mut seeds)
                .map(prepare)
                .collect::<funjin_arena::Result<Vec<_>>>()?;
            let play =
                |(opening, seed): &(_, u64)| referee.play([&player; 2], opening, *seed, stop).inspect(|_| bar.inc(1));
            let records = starts
                .par_iter()
                .with_max_len(1)
                .map(play)
                .collect::<funjin_arena::Result<Vec<_>>>()?;
            for record in records.iter().flatten() {
                output.writer.write(record)?;
                summary.add(record);
            }
        }
        bar.finish_and_clear();
        output.finish()?;
        if global.json {
            return say_json(&summary);
        }
        let Summary { games, plies, endings } = summary;
        let endings: Vec<String> = endings
            .iter()
            .map(|(reason, count)| format!("{count} {reason}"))
            .collect();
        Ok(say!(
            "Wrote {games} games, {plies} plies, to {}: {}.",
            self.out.display(),
            endings.join(", ")
        )?)
    }
}

#[derive(Default, Serialize)]
struct Summary {
    games: usize,
    plies: usize,
    endings: BTreeMap<&'static str, u32>,
}

impl Summary {
    fn add(&mut self, record: &Record) {
        self.games += 1;
        self.plies += record.moves.len();
        *self
            .endings
            .entry(record.outcome.map_or("unfinished", |outcome| outcome.reason()))
            .or_default() += 1;
    }
}
