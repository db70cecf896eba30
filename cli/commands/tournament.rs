//! `funjin tournament`

use super::player_args::PlayersGame;
use super::standings;
use crate::args::{DeviceArg, Global, PlyCap, move_players};
use crate::interrupt;
use crate::output::progress_bar;
use clap::value_parser;
use funjin_arena::{MatchConfig, Player, Progress, Sprt, Standings, read_openings};
use funjin_env::Game;
use funjin_models::Device;
use indicatif::ProgressBar;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const DEFAULT_GAMES: u32 = 100;
const DEFAULT_SPRT_GAMES: u32 = 100_000;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Adjudication {
    /// To a side with 1.25 times the other's material
    Material,
}

#[derive(clap::Args)]
#[command(after_help = "A player is KIND[,KEY=VALUE...]:\n  \
                        random\n  \
                        material,depth=2\n  \
                        untrained,sims=200\n  \
                        PATH,sims=200             a checkpoint, or a run folder's newest\n  \
                        usi:COMMAND               an outside engine\n  \
                        xboard:COMMAND,depth=3\n\
                        `ms=100` limits a move by time, `clock=60+0.5` gives a clock, and `name=` a label.\n\n\
                        Examples:\n  \
                        funjin tournament --game chu material,depth=1 random --games 20\n  \
                        funjin tournament --game chu --checkpoints runs/chu,count=6,sims=200 --out ladder")]
pub struct Tournament {
    /// The players
    #[arg(value_name = "PLAYER", required_unless_present = "checkpoints")]
    players: Vec<String>,
    #[command(flatten)]
    game: PlayersGame,
    /// Games a pairing, two from each opening [default: 100; with --sprt, 100000 at most]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000_000))]
    games: Option<u32>,
    /// Save the games, the tables and report.html in this folder; the same command then resumes
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Enter evenly spaced checkpoints of a run, and show their Elo against compute; repeatable
    #[arg(long, value_name = "RUN[,count=5][,KEY=VALUE...]")]
    checkpoints: Vec<String>,
    /// Let only the first player meet the others, in place of a round robin
    #[arg(long)]
    gauntlet: bool,
    /// Let the first player of each pairing always be Black, as in a handicap game; each game has its own opening
    #[arg(long)]
    fixed_sides: bool,
    /// Stop a match once the first player is shown to be ELO0 or ELO1 stronger
    #[arg(long, value_name = "ELO0,ELO1[,ALPHA,BETA]", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// The player at Elo 0 [default: the last]
    #[arg(long, value_name = "NAME")]
    anchor: Option<String>,
    /// Take the openings from this file, one a line: a position, moves, or `POSITION moves ...`
    #[arg(long, value_name = "FILE", conflicts_with = "opening_plies")]
    openings: Option<PathBuf>,
    /// Random plies in a generated opening
    #[arg(long, value_name = "N", default_value_t = MatchConfig::default().opening_plies)]
    #[arg(value_parser = value_parser!(u32).range(..=100))]
    opening_plies: u32,
    #[command(flatten)]
    cap: PlyCap,
    /// Decide games that reach the ply cap
    #[arg(long, value_name = "HOW")]
    adjudicate: Option<Adjudication>,
    /// Also write the cross-table to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    device: DeviceArg,
}

impl Tournament {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        self.device.with(|device| self.run_on(device, global))
    }

    fn run_on(&self, device: &Device, global: &Global) -> anyhow::Result<()> {
        let game = self.game.load(self.players.iter().chain(&self.checkpoints))?;
        let players = move_players(self.load_players(&game, global)?, device)?;
        let config = self.config(&game, global)?;
        let mut tournament = funjin_arena::Tournament::new(players, config)?;
        if let Some(folder) = &self.out {
            resume(&mut tournament, folder)?;
        }

        let standings = play(tournament)?;
        if let Some(folder) = &self.out {
            standings::save_in(&standings, folder)?;
        }
        standings::show(&standings, global, self.csv.as_deref())?;

        if interrupt::requested() {
            match self.out {
                Some(_) => note!("stopped; run the same command again to resume"),
                None => note!("stopped; with --out DIR a tournament can be resumed"),
            }
        }
        Ok(())
    }

    fn load_players(&self, game: &Game, global: &Global) -> anyhow::Result<Vec<Player>> {
        let mut players = Vec::new();
        for spec in &self.players {
            players.push(Player::parse(spec, game, global.seed())?);
        }
        for run in &self.checkpoints {
            players.extend(Player::from_run(run, game)?.into_iter().map(|(player, _)| player));
        }

        let warnings: BTreeSet<&str> = players.iter().filter_map(Player::warning).collect();
        for warning in warnings {
            note!("warning: {warning}");
        }
        Ok(players)
    }

    fn config(&self, game: &Game, global: &Global) -> anyhow::Result<MatchConfig> {
        let default_games = if self.sprt.is_some() {
            DEFAULT_SPRT_GAMES
        } else {
            DEFAULT_GAMES
        };
        let mut config = MatchConfig::default();
        config.games = self.games.unwrap_or(default_games);
        config.seed = global.seed();
        config.referee.max_plies = self.cap.max_plies;
        config.referee.adjudicate = self.adjudicate.is_some();
        config.opening_plies = self.opening_plies;
        config.gauntlet = self.gauntlet;
        config.fixed_sides = self.fixed_sides;
        config.sprt = self.sprt;
        config.anchor.clone_from(&self.anchor);

        if let Some(file) = &self.openings {
            config.openings = read_openings(file, game)?;
            let count = config.openings.len();
            let (wanted, rounds) = match self.fixed_sides {
                true => (config.games, "games"),
                false => (config.games.div_ceil(2), "pairs of games"),
            };
            if count < wanted as usize {
                note!(
                    "warning: {} has {count} distinct openings for {wanted} {rounds}",
                    file.display()
                );
            }
        }
        if config.games % 2 == 1 && !self.fixed_sides {
            note!("warning: --games is odd, so the last opening is played from one side only");
        }
        Ok(config)
    }
}

fn resume(tournament: &mut funjin_arena::Tournament, folder: &Path) -> anyhow::Result<()> {
    let others = tournament.save_in(folder)?;
    for warning in tournament.warnings() {
        note!("warning: {warning}");
    }
    if others > 0 {
        note!("{others} saved games are outside this schedule; they are kept, and `funjin rate` counts them");
    }
    let finished = tournament.finished_games();
    if finished > 0 {
        note!(
            "resuming: {finished} of {} games are already played",
            tournament.total_games()
        );
    }
    Ok(())
}

pub(super) fn play(tournament: funjin_arena::Tournament) -> funjin_arena::Result<Standings> {
    let bar = progress_bar(tournament.total_games()).with_position(tournament.finished_games());
    bar.reset_eta();
    let standings = tournament.run(interrupt::catch(), |progress| show_progress(&bar, progress));
    bar.finish_and_clear();
    standings
}

fn show_progress(bar: &ProgressBar, progress: &Progress) {
    if let (Some(outcome), Some(cause)) = (progress.record.outcome, &progress.record.note) {
        bar.suspend(|| note!("warning: {outcome}: {cause}"));
    }
    let mut message = format!("{} of {} games", progress.finished, progress.total);
    if let Some(test) = progress.sprt {
        message += &format!(", LLR {:.2} ({:.2}, {:.2})", test.llr, test.lower, test.upper);
    }
    bar.set_message(message);
    bar.set_position(progress.finished);
}
