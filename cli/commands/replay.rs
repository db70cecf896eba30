//! `funjin replay`

use crate::args::Global;
use crate::exit::BadInput;
use crate::output::say_json;
use clap::value_parser;
use funjin_arena::{Record, read_records};
use funjin_env::Game;
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// funjin's own records, a game a line
    Jsonl,
    /// Chu KIF in UTF-8; one game only
    Kif,
    /// A USI `position` command for each game
    Usi,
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
        Game::load_with_rules(self.game.as_deref().unwrap_or("chu"), &self.rules)
    }

    /// Shows `visit` each of the chosen games, with its number.
    pub fn for_each(
        &self,
        file: &Path,
        mut visit: impl FnMut(u32, Record) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let (game, mut count, mut skipped_fault) = (self.game()?, 0, None);
        for record in read_records(file, &game)?.take(self.number.map_or(usize::MAX, |number| number as usize)) {
            count += 1;
            if self.number.is_some_and(|number| number != count) {
                skipped_fault = record.err();
                continue;
            }
            let record = record?;
            let other_game = self.game.is_some() && record.game().name() != game.name();
            if other_game || !self.rules.is_empty() && *record.game() != game {
                let cause = format!(
                    "game {count} is of {}, not of {game}; leave out --game and --rule",
                    record.game()
                );
                return Err(BadInput(format!("{}: {cause}", file.display())).into());
            }
            visit(count, record)?;
        }
        // The fault may be why the file seems to end before the game that was asked for.
        if let Some(fault) = skipped_fault.filter(|_| self.number > Some(count)) {
            return Err(fault.into());
        }
        match self.number {
            _ if count == 0 => Err(BadInput(format!("{}: it holds no game", file.display())).into()),
            Some(number) if number > count => {
                Err(BadInput(format!("{}: it has no game {number}, only {count}", file.display())).into())
            }
            _ => Ok(()),
        }
    }
}

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  funjin replay game.kif\n  \
                        funjin replay match/games.jsonl --number 3 --to kif > third.kif")]
pub struct Replay {
    /// Chu KIF, a list of USI or canonical moves, or funjin's own records; `-` is standard input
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
        self.records.for_each(&self.file, |number, record| match self.to {
            Some(Format::Jsonl) => Ok(say!("{}", record.to_json()?)?),
            Some(Format::Usi) => Ok(say!("{}", record.to_usi()?)?),
            Some(Format::Kif) => match kif.replace(record.to_kif()?) {
                Some(_) => Err(BadInput("a KIF file holds one game; choose it with --number N".into()).into()),
                None => Ok(()),
            },
            None => summarise(number, &record, global.json),
        })?;
        Ok(kif.map_or(Ok(()), |kif| say!("{}", kif.trim_end()))?)
    }
}

fn summarise(number: u32, record: &Record, json: bool) -> anyhow::Result<()> {
    let (game, position) = (record.game(), record.replay()?.position().to_string());
    if json {
        let (start, moves, ending) = (record.start.to_string(), record.move_texts()?, record.outcome);
        return say_json(
            &json!({"game": game.name(), "start": start, "moves": moves, "position": position, "ending": ending}),
        );
    }
    let [black, white] = record
        .players
        .each_ref()
        .map(|player| player.name.replace(char::is_control, " "));
    let players = if black.is_empty() && white.is_empty() {
        String::new()
    } else {
        format!(", {black} against {white}")
    };
    let ending = record.outcome.map_or("not ended".into(), |outcome| outcome.to_string());
    Ok(say!(
        "game {number}: {game}{players}, {} plies, {ending}\n  {position}",
        record.moves.len()
    )?)
}
