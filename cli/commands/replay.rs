//! `funjin replay`, and the arguments of every command that reads a file of games.

use super::player_args::game_of_players;
use crate::args::Global;
use crate::exit::BadInput;
use crate::output::say_json;
use clap::value_parser;
use funjin_env::Game;
use funjin_records::{Error, Record, read_records};
use serde_json::json;
use std::path::{Path, PathBuf};

/// A file that fails is tried as the other games only if that is quick.
const MAX_RETRIED_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// funjin's own records, a game a line
    Jsonl,
    /// Chu KIF in UTF-8; one game only
    Kif,
    /// A USI `position` command for each game
    Usi,
    /// The same, with headers for the rules and the result
    List,
}

/// How to read a file of games.
#[derive(clap::Args)]
pub struct RecordArgs {
    /// The game, for a file that does not name its own [default: chu]
    #[arg(long)]
    game: Option<String>,
    /// Set a named option of the game; repeatable
    #[arg(long = "rule", value_name = "KEY[=VALUE]")]
    rules: Vec<String>,
    /// Take only the file's Nth game, from 1
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    number: Option<u32>,
}

impl RecordArgs {
    pub fn game(&self) -> funjin_env::Result<Game> {
        self.game_of_player(None)
    }

    /// The game that is named, or else that of the player, if it is a checkpoint.
    pub fn game_of_player(&self, player: Option<&String>) -> funjin_env::Result<Game> {
        game_of_players(self.game.as_deref(), &self.rules, player)
    }

    /// Shows `visit` each of the chosen games, with its number.
    pub fn for_each(
        &self,
        file: &Path,
        mut visit: impl FnMut(u32, Record) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let game = self.game()?;
        let refuse = |cause: String| Err(BadInput(format!("{}: {cause}", file.display())).into());
        let most = self.number.map_or(usize::MAX, |number| number as usize);
        let mut count = 0;
        let mut skipped_fault = None;

        for record in read_records(file, &game)?.take(most) {
            count += 1;
            if self.number.is_some_and(|number| number != count) {
                skipped_fault = record.err();
                continue;
            }
            let record = match record {
                Ok(record) => record,
                Err(error) if count == 1 => return Err(self.suggest_game(file, error)),
                Err(error) => return Err(error.into()),
            };
            if self.contradicts(&game, record.game()) {
                let stated = record.game();
                return refuse(format!(
                    "game {count} is of {stated}, not of {game}; leave out --game and --rule"
                ));
            }
            visit(count, record)?;
        }

        match (self.number, skipped_fault) {
            _ if count == 0 => refuse("it holds no game".into()),
            // The fault may be why the file seems to end before the game that was asked for.
            (Some(number), Some(fault)) if number > count => Err(fault.into()),
            (Some(number), None) if number > count => refuse(format!("it has no game {number}, only {count}")),
            _ => Ok(()),
        }
    }

    /// Whether the arguments ask for another game than the one that a record names.
    fn contradicts(&self, asked: &Game, stated: &Game) -> bool {
        let is_other_game = self.game.is_some() && stated.name() != asked.name();
        let has_other_rules = !self.rules.is_empty() && stated != asked;
        is_other_game || has_other_rules
    }

    /// Adds to an error the built-in games as which the file's first record does read.
    fn suggest_game(&self, file: &Path, error: Error) -> anyhow::Error {
        let is_small_file = file
            .metadata()
            .is_ok_and(|found| found.is_file() && found.len() <= MAX_RETRIED_BYTES);
        if self.game.is_some() || !self.rules.is_empty() || !is_small_file {
            return error.into();
        }

        let fitting = Game::names().filter(|name| first_record_reads_as(file, name));
        let flags: Vec<String> = fitting.map(|name| format!("--game {name}")).collect();
        if flags.is_empty() {
            return error.into();
        }
        BadInput(format!(
            "{error}; it was read as Chu, and its moves are legal with {}",
            flags.join(" or ")
        ))
        .into()
    }
}

fn first_record_reads_as(file: &Path, name: &str) -> bool {
    let Ok(game) = Game::load(name) else {
        return false;
    };
    read_records(file, &game).is_ok_and(|mut records| matches!(records.next(), Some(Ok(_))))
}

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  funjin replay game.kif\n  \
                        funjin replay match/games.jsonl --number 3 --to kif > third.kif")]
pub struct Replay {
    /// Chu KIF, XBoard's PGN, a list of moves or positions, or funjin's own records; `-` is standard input
    file: PathBuf,
    #[command(flatten)]
    records: RecordArgs,
    /// Print the games in this format
    #[arg(long, value_name = "FORMAT")]
    to: Option<Format>,
}

impl Replay {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        if global.json && self.to.is_some_and(|format| format != Format::Jsonl) {
            return Err(BadInput("KIF and USI are not JSON; leave out --json or --to".into()).into());
        }

        let mut kif = None;
        self.records.for_each(&self.file, |number, record| {
            match self.to {
                Some(Format::Jsonl) => say!("{}", record.to_json()?)?,
                Some(Format::Usi) => say!("{}", record.to_usi()?)?,
                Some(Format::List) => say!("{}", record.to_move_list()?.trim_end())?,
                Some(Format::Kif) if kif.is_some() => {
                    return Err(BadInput("a KIF file holds one game; choose it with --number N".into()).into());
                }
                Some(Format::Kif) => kif = Some(record.to_kif()?),
                None if global.json => summarise_in_json(&record)?,
                None => summarise(number, &record)?,
            }
            Ok(())
        })?;

        if let Some(kif) = kif {
            say!("{}", kif.trim_end())?;
        }
        Ok(())
    }
}

fn summarise_in_json(record: &Record) -> anyhow::Result<()> {
    say_json(&json!({
        "game": record.game().name(),
        "start": record.start.to_string(),
        "moves": record.move_texts()?,
        "position": record.replay()?.position().to_string(),
        "ending": record.outcome,
    }))
}

fn summarise(number: u32, record: &Record) -> anyhow::Result<()> {
    let mut facts = vec![record.game().to_string()];
    if record.start.is_problem() {
        facts.push("a mating problem".into());
    }
    let [black, white] = &record.players;
    if !black.name.is_empty() || !white.name.is_empty() {
        facts.push(format!("{} against {}", black.name, white.name).replace(char::is_control, " "));
    }
    facts.push(format!("{} plies", record.moves.len()));
    facts.push(record.outcome.map_or("not ended".into(), |outcome| outcome.to_string()));

    say!("game {number}: {}\n  {}", facts.join(", "), record.replay()?.position())?;
    Ok(())
}
