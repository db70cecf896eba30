//! `funjin moves`

use crate::args::{GameArgs, Global};
use crate::exit::BadInput;
use crate::output::say_json;
use funjin_env::Episode;
use funjin_support::lines::command_lines;
use serde_json::json;
use std::collections::BTreeMap;

#[derive(clap::Args)]
#[command(
    after_help = "Each line is `startpos` or a position, then optionally `moves M1 M2 ...`.\n\n\
                        Example:\n  echo 'startpos moves 7i7h' | funjin moves --game chu --json"
)]
pub struct Moves {
    #[command(flatten)]
    game: GameArgs,
}

impl Moves {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        let game = self.game.load()?;
        let mut first_fault = None;
        for (line, number) in command_lines(std::io::stdin().lock()).zip(1u64..) {
            let line = match line {
                Ok(line) if line.is_empty() => continue,
                Ok(line) => line,
                // A line that is too long may never end, so nothing after it is read.
                Err(error) => return Err(refuse(number, &error.to_string(), global)?.into()),
            };
            match Episode::parse(&game, &line) {
                Ok(episode) => answer(&episode, global)?,
                Err(error) => {
                    let fault = refuse(number, &error.to_string(), global)?;
                    first_fault.get_or_insert(fault);
                }
            }
        }
        match first_fault {
            Some(fault) => Err(fault.into()),
            None => Ok(()),
        }
    }
}

/// Answers a line with its error, and gives the fault to exit with.
fn refuse(number: u64, error: &str, global: &Global) -> anyhow::Result<BadInput> {
    if global.json {
        say_json(&json!({"error": error}))?;
    } else {
        say!("error: {error}")?;
    }
    Ok(BadInput(format!("line {number}: {error}")))
}

fn answer(episode: &Episode, global: &Global) -> anyhow::Result<()> {
    let position = episode.position();
    let mut timeline = episode.timeline().clone();
    let mut moves = BTreeMap::new();
    for &action in episode.legal_actions() {
        timeline.push(action);
        moves.insert(position.move_text(action), timeline.position().to_string());
        timeline.pop();
    }

    if global.json {
        say_json(&json!({"position": position.to_string(), "ending": episode.ending(), "moves": moves}))?;
    } else if let Some(ending) = episode.ending() {
        say!("{ending}")?;
    } else {
        let texts: Vec<String> = moves.into_keys().collect();
        say!("{}", texts.join(" "))?;
    }
    Ok(())
}
