//! JSON objects that have moves but no `format`, as `replay --json` and collections of problems give them.

use crate::Outcome;
use crate::json::agreed_outcome;
use crate::move_list::read_moves;
use crate::{GameLabel, Record};
use funjin_env::{Episode, Game, Position};
use serde::Deserialize;
use serde_json::Value;

/// `None` if the text is no such object.
pub(crate) fn read(text: &str, assumed: &Game) -> Option<Result<Record, String>> {
    let object = serde_json::from_str::<Value>(text)
        .ok()
        .filter(|object| object.get("format").is_none())?;
    let moves = match ["moves", "usi", "play"].into_iter().find_map(|key| object.get(key))? {
        Value::Array(moves) => moves.iter().map(Value::as_str).collect::<Option<Vec<_>>>()?.join(" "),
        moves => moves.as_str()?.to_owned(),
    };
    Some(play(&object, &moves, assumed))
}

fn play(object: &Value, moves: &str, assumed: &Game) -> Result<Record, String> {
    let other = object["game"]
        .as_str()
        .filter(|&name| Game::built_in_name(name).unwrap_or(name) != assumed.name());
    let game = other.map_or(Ok(assumed.clone()), |name| GameLabel::built_in(name).load());
    let game = game.map_err(|error| error.to_string())?;
    let start = ["start", "sfen", "position"]
        .into_iter()
        .find_map(|key| object[key].as_str());
    let start = Position::parse(&game, start.unwrap_or("startpos")).map_err(|error| error.to_string())?;
    let (mut episode, mut record) = (Episode::new(start.clone()), Record::new(start));
    read_moves(moves, &mut record, &mut episode)?;
    let stated = Outcome::deserialize(&object["ending"]).ok();
    record.outcome = record.outcome.or(agreed_outcome(stated, None).unwrap_or(None));
    Ok(record)
}
