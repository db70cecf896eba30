//! JSON objects that have moves but no `format`, as `replay --json` and collections of problems give them.

use crate::label::GameLabel;
use crate::list::{ListedGame, words};
use crate::outcome::Outcome;
use crate::record::Record;
use funjin_env::{Ending, Game, Position};
use serde::Deserialize;
use serde_json::Value;

const MOVES_KEYS: [&str; 3] = ["moves", "usi", "play"];
const START_KEYS: [&str; 3] = ["start", "sfen", "position"];

pub(super) struct Plain {
    object: Value,
    moves: String,
}

impl Plain {
    /// `None` if the text is no such object.
    pub fn parse(text: &str) -> Option<Plain> {
        let object: Value = serde_json::from_str(text).ok()?;
        if object.get("format").is_some() {
            return None;
        }

        let moves = match MOVES_KEYS.into_iter().find_map(|key| object.get(key))? {
            Value::Array(moves) => {
                let texts: Option<Vec<&str>> = moves.iter().map(Value::as_str).collect();
                texts?.join(" ")
            }
            moves => moves.as_str()?.to_owned(),
        };
        Some(Plain { object, moves })
    }

    pub fn into_record(self, assumed: &Game) -> Result<Record, String> {
        let game = match self.object["game"].as_str() {
            Some(name) if Game::built_in_name(name).unwrap_or(name) != assumed.name() => {
                GameLabel::built_in(name).load().map_err(|error| error.to_string())?
            }
            _ => assumed.clone(),
        };
        let start = START_KEYS.into_iter().find_map(|key| self.object[key].as_str());
        let start = Position::parse(&game, start.unwrap_or("startpos")).map_err(|error| error.to_string())?;

        let mut listed = ListedGame::new(start);
        for word in words(&self.moves) {
            listed.read(&word)?;
        }
        Ok(listed.finish(self.stated_outcome()))
    }

    /// An ending by the rules is left for the moves to show.
    fn stated_outcome(&self) -> Option<Outcome> {
        match Outcome::deserialize(&self.object["ending"]) {
            Ok(Outcome::Rules(Ending::Won { .. } | Ending::Drawn(_))) | Err(_) => None,
            Ok(outcome) => Some(outcome),
        }
    }
}
