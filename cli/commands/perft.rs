//! `funjin perft`

use crate::args::{GameArgs, Global};
use crate::output::say_json;
use funjin_env::{Action, Episode, Position, Timeline};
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
        let game = self.game.load()?;
        let episode = Episode::parse(&game, &self.position)?;
        let counts = count_by_first_move(episode.position(), self.depth);
        let total = if self.depth == 0 { 1 } else { counts.values().sum() };
        if global.json && self.divide {
            return say_json(&json!({"count": total, "moves": counts}));
        }
        if global.json {
            return say_json(&total);
        }

        if self.divide {
            for (text, count) in counts {
                say!("{text} {count}")?;
            }
        }
        say!("{total}")?;
        Ok(())
    }
}

fn count_by_first_move(position: &Position, depth: u8) -> BTreeMap<String, u64> {
    if depth == 0 {
        return BTreeMap::new();
    }
    let count_below = |&action: &Action| {
        let mut timeline = Timeline::new(position.clone());
        timeline.push(action);
        (position.move_text(action), timeline.position().perft(depth - 1))
    };
    // Perft ignores repetition, so the history that led here is dropped.
    let episode = Episode::new(position.clone());
    episode.legal_actions().par_iter().map(count_below).collect()
}
