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
            let is_unreadable = line.is_err();
            let request = match line {
                Ok(line) if line.is_empty() => continue,
                Ok(line) => Episode::parse(&game, &line).map_err(|error| error.to_string()),
                Err(error) => Err(error.to_string()),
            };
            let error = match request {
                Ok(episode) => {
                    answer(&episode, global.json)?;
                    continue;
                }
                Err(error) => error,
            };
            if global.json {
                say_json(&json!({"error": error}))?;
            } else {
                say!("error: {error}")?;
            }
            let fault = BadInput(format!("line {number}: {error}"));
            // A line that is too long may never end.
            if is_unreadable {
                return Err(fault.into());
            }
            first_fault.get_or_insert(fault);
        }
        first_fault.map_or(Ok(()), |fault| Err(fault.into()))
    }
}

fn answer(episode: &Episode, json: bool) -> anyhow::Result<()> {
    let mut timeline = episode.timeline().clone();
    let mut moves = BTreeMap::new();
    for &action in episode.legal_actions() {
        timeline.push(action);
        moves.insert(episode.position().move_text(action), timeline.position().to_string());
        timeline.pop();
    }
    if json {
        return say_json(
            &json!({"position": episode.position().to_string(), "ending": episode.ending(), "moves": moves}),
        );
    }
    Ok(match episode.ending() {
        Some(ending) => say!("{ending}"),
        None => say!("{}", moves.into_keys().collect::<Vec<_>>().join(" ")),
    }?)
}
