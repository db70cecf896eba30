//! `funjin selfplay`

use crate::args::{GameArgs, Global, PlyCap};
use crate::exit::BadInput;
use crate::interrupt;
use crate::output::{progress_bar, say_json};
use funjin_arena::{Openings, Player, RecordWriter, Referee};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;
use serde_json::json;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Games are played this many a thread at a time, and then written in order.
const GAMES_PER_THREAD: usize = 8;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  funjin selfplay --game chu --player runs/chu,sims=200 --games 10 --out games.jsonl"
)]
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
    #[arg(long, value_name = "N", default_value_t = 4)]
    opening_plies: u32,
    #[command(flatten)]
    cap: PlyCap,
}

impl SelfPlay {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        let game = self.game.load()?;
        let player = Player::parse(&self.player, &game, global.seed())?;
        player.warning().into_iter().for_each(|warning| note!("warning: {warning}"));
        if self.out.metadata().is_ok_and(|file| file.is_dir() || file.len() > 0) {
            return Err(
                BadInput(format!("{} exists already; remove it or choose another --out", self.out.display())).into()
            );
        }
        let (mut referee, cap) = (Referee::default(), self.cap.for_game(&game));
        (referee.max_plies, referee.keep_targets) = (Some(cap), true);
        let opening_plies = self.opening_plies.min(cap / 2);
        let mut openings = Openings::generate(&game, opening_plies, global.seed());
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(global.seed());
        if let Some(folder) = self.out.parent() {
            std::fs::create_dir_all(folder).map_err(funjin_models::Error::writing(folder))?;
        }
        let mut writer = RecordWriter::append(&self.out)?;
        let (stop, bar) = (interrupt::catch(), progress_bar(self.games.into()));
        let (mut games, mut plies, mut endings) = (0, 0, BTreeMap::<&str, u32>::new());
        while games < self.games as usize && !interrupt::requested() {
            let round = games..(games + GAMES_PER_THREAD * global.threads()).min(self.games as usize);
            let prepare =
                |index| Ok((openings.get(if opening_plies == 0 { 0 } else { index })?.clone(), rng.next_u64()));
            let starts = round.map(prepare).collect::<funjin_arena::Result<Vec<_>>>()?;
            let play =
                |(opening, seed): &(_, u64)| referee.play([&player; 2], opening, *seed, stop).inspect(|_| bar.inc(1));
            let records = starts.par_iter().with_max_len(1).map(play).collect::<funjin_arena::Result<Vec<_>>>()?;
            for record in records.iter().flatten() {
                writer.write(record)?;
                (games, plies) = (games + 1, plies + record.moves.len());
                *endings.entry(record.outcome.map_or("unfinished", |outcome| outcome.reason())).or_default() += 1;
            }
        }
        bar.finish_and_clear();
        if global.json {
            return say_json(&json!({"games": games, "plies": plies, "endings": endings}));
        }
        let endings: Vec<String> = endings.iter().map(|(reason, count)| format!("{count} {reason}")).collect();
        Ok(say!("Wrote {games} games, {plies} plies, to {}: {}.", self.out.display(), endings.join(", "))?)
    }
}
