//! `funjin perft`

use crate::args::{GameArgs, Global};
use crate::output::say_json;
use funjin_env::{Episode, Timeline};
use rayon::prelude::*;
use serde_json::json;
use std::collections::BTreeMap;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  funjin perft --game chu --depth 4")]
pub struct Perft {
    #[command(flatten)]
    game: GameArgs,
    /// The length of the sequences, in plies
    #[arg(long, value_name = "N")]
    depth: u8,
    /// `startpos` or a position, then optionally `moves M1 M2 ...`
    #[arg(long, default_value = "startpos")]
    position: String,
    /// Also print the count below each first move
    #[arg(long)]
    divide: bool,
}

impl Perft {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        let position = Episode::parse(&self.game.load()?, &self.position)?.position().clone();
        // Perft ignores repetition, so the history that led here is dropped.
        let episode = Episode::new(position.clone());
        let first_moves = if self.depth == 0 { &[] } else { episode.legal_actions() };
        let count_below = |&action| {
            let mut timeline = Timeline::new(position.clone());
            timeline.push(action);
            (position.move_text(action), timeline.position().perft(self.depth - 1))
        };
        let counts: BTreeMap<String, u64> = first_moves.par_iter().map(count_below).collect();
        let total = if self.depth == 0 { 1 } else { counts.values().sum() };
        if global.json {
            return if self.divide {
                say_json(&json!({"count": total, "moves": counts}))
            } else {
                say_json(&total)
            };
        }
        for (text, count) in counts.iter().filter(|_| self.divide) {
            say!("{text} {count}")?;
        }
        Ok(say!("{total}")?)
    }
}
