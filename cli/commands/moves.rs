//! `funjin moves`

use crate::args::{GameArgs, Global};
use crate::exit::BadInput;
use crate::output::say_json;
use funjin_env::Episode;
use serde_json::json;
use std::collections::BTreeMap;
use std::io::BufRead;

#[derive(clap::Args)]
#[command(after_help = "Each line is `startpos` or a position, then optionally `moves M1 M2 ...`.\n\n\
                        Example:\n  echo 'startpos moves 7i7h' | funjin moves --game chu --json")]
pub struct Moves {
    #[command(flatten)]
    game: GameArgs,
}

impl Moves {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        let game = self.game.load()?;
        let mut first_fault = None;
        for (line, number) in std::io::stdin().lock().split(b'\n').zip(1..) {
            let line = String::from_utf8_lossy(&line?).replace('\u{feff}', "");
            if line.trim().is_empty() {
                continue;
            }
            match Episode::parse(&game, &line) {
                Ok(episode) => answer(&episode, global.json)?,
                Err(error) => {
                    if global.json {
                        say_json(&json!({"error": error.to_string()}))?;
                    } else {
                        say!("error: {error}")?;
                    }
                    first_fault.get_or_insert(BadInput(format!("line {number}: {error}")));
                }
            }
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
