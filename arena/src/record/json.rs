//! funjin's own record format: one JSON object a line.

use super::move_list::read_moves;
use super::{Participant, Record, Target, is_default, play_numbered};
use crate::Outcome;
use crate::error::Result;
use funjin_env::{Ending, Episode, Game, Position};
use funjin_search::Value;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use std::sync::{Mutex, PoisonError};

const FORMAT: u32 = 1;
const REMEMBERED_GAMES: usize = 4;

/// A game as a file names it: a built-in one by name and options, any other by its whole definition.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct GameLabel {
    game: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rules: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    definition: Option<String>,
}

/// Compiling a game takes longer than reading or writing a record of it, so the last few are kept.
fn remembered(
    fits: impl Fn(&(Game, GameLabel)) -> bool,
    make: impl FnOnce() -> Result<(Game, GameLabel)>,
) -> Result<(Game, GameLabel)> {
    static RECENT: Mutex<Vec<(Game, GameLabel)>> = Mutex::new(Vec::new());
    let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
    let entry = recent.iter().position(fits).map_or_else(make, |index| Ok(recent.remove(index)))?;
    recent.insert(0, entry.clone());
    recent.truncate(REMEMBERED_GAMES);
    Ok(entry)
}

impl GameLabel {
    pub fn of(game: &Game) -> Result<GameLabel> {
        let make = || {
            let label = GameLabel { game: game.name().into(), rules: game.rules_in_force().into(), definition: None };
            let built_in = label.compile().is_ok_and(|named| named == *game);
            Ok((game.clone(), GameLabel { definition: (!built_in).then(|| game.definition()), ..label }))
        };
        Ok(remembered(|last| last.0 == *game, make)?.1)
    }

    pub fn load(&self) -> Result<Game> {
        Ok(remembered(|last| last.1 == *self, || Ok((self.compile()?, self.clone())))?.0)
    }

    fn compile(&self) -> funjin_env::Result<Game> {
        match &self.definition {
            Some(text) => Game::from_definition(text),
            None if Game::names().any(|name| name == self.game) => Game::load_with_rules(&self.game, &self.rules),
            None => Err(funjin_env::Error::UnknownGame(format!(
                "`{}` is no built-in game, and its `definition` is missing",
                crate::error::excerpt(&self.game)
            ))),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Line {
    format: u32,
    #[serde(flatten)]
    game: GameLabel,
    #[serde(default, skip_serializing_if = "is_default")]
    black: Participant,
    #[serde(default, skip_serializing_if = "is_default")]
    white: Participant,
    #[serde(default)]
    ending: Option<Outcome>,
    #[serde(default, skip_serializing_if = "is_default")]
    note: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    round: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    max_plies: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    opening_plies: u32,
    start: String,
    moves: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    targets: Vec<Option<SpelledTarget>>,
}

#[derive(Serialize, Deserialize)]
struct SpelledTarget {
    value: Value,
    policy: Vec<(String, f32)>,
}

/// Reads a JSON object that has a `format` number, refusing a newer one before any other fault.
pub(crate) fn read_versioned<T: for<'a> Deserialize<'a>>(text: &str, newest: u32) -> std::result::Result<T, String> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let explain =
        |error: serde_json::Error| format!("not in funjin's format: {error}").replace("line 1 column", "column");
    match serde_json::from_str::<Version>(text).map_err(explain)?.format {
        format if format > newest => {
            Err(format!("it has format {format}, but this funjin reads up to {newest}; upgrade"))
        }
        _ => serde_json::from_str(text).map_err(explain),
    }
}

impl Record {
    /// The record as one line of JSON, without the line's end. An illegal move is an error.
    pub fn to_json(&self) -> Result<String> {
        let mut targets = self.targets.iter();
        let spelled = self.spell_moves(|position, action| {
            let target = targets.next().and_then(Option::as_ref).map(|Target { value, policy }| SpelledTarget {
                value: *value,
                policy: policy.iter().map(|&(action, share)| (position.move_text(action), share)).collect(),
            });
            (position.move_text(action), target)
        })?;
        let (moves, targets): (_, Vec<_>) = spelled.into_iter().unzip();
        let to_microseconds =
            |player: Participant| Participant { seconds: (player.seconds * 1e6).round() / 1e6, ..player };
        let [black, white] = self.players.clone().map(to_microseconds);
        let line = Line {
            format: FORMAT,
            game: GameLabel::of(self.game())?,
            black,
            white,
            ending: self.outcome,
            note: self.note.clone(),
            round: self.round,
            max_plies: self.max_plies,
            opening_plies: self.opening_plies,
            start: self.start.to_string(),
            moves,
            targets: if targets.iter().any(Option::is_some) { targets } else { Vec::new() },
        };
        Ok(serde_json::to_string(&line).expect("a record has no map with odd keys"))
    }

    pub(super) fn from_json(text: &str, assumed: Option<&Game>) -> std::result::Result<Record, String> {
        if text.starts_with('[') || text == "{" {
            return Err("expected JSON Lines: a whole game on each line, and no array; `jq -c` converts".into());
        }
        let line: Line = match (read_versioned(text, FORMAT), assumed) {
            (Ok(line), _) => line,
            (Err(cause), None) => return Err(cause),
            (Err(cause), Some(game)) => return Record::from_plain_json(text, game).unwrap_or(Err(cause)),
        };
        let game = line.game.load().map_err(|error| error.to_string())?;
        let mut record = Record {
            note: line.note,
            players: [line.black, line.white],
            max_plies: line.max_plies,
            opening_plies: line.opening_plies,
            round: line.round,
            ..Record::new(Position::parse(&game, &line.start).map_err(|error| error.to_string())?)
        };
        if !line.targets.is_empty() && line.targets.len() != line.moves.len() {
            return Err(format!("it has {} moves but {} targets", line.moves.len(), line.targets.len()));
        }
        let (mut episode, mut targets) = (record.first_episode(), line.targets.into_iter());
        for text in &line.moves {
            let target = targets.next().flatten().map(|target| target.read(&episode)).transpose();
            record.push(play_numbered(&mut episode, text)?, target?);
        }
        record.outcome = agreed_outcome(line.ending, episode.ending())?;
        Ok(record)
    }
}

impl Record {
    /// Reads an object without `format` that has moves, as `replay --json` and collections of
    /// problems give them. `None` if it is no such thing.
    fn from_plain_json(text: &str, assumed: &Game) -> Option<std::result::Result<Record, String>> {
        let object = serde_json::from_str::<Json>(text).ok().filter(|object| object.get("format").is_none())?;
        let moves = match ["moves", "usi", "play"].into_iter().find_map(|key| object.get(key))? {
            Json::Array(moves) => moves.iter().map(Json::as_str).collect::<Option<Vec<_>>>()?.join(" "),
            moves => moves.as_str()?.to_owned(),
        };
        let read = || {
            let other = object["game"].as_str().filter(|&name| name != assumed.name());
            let label = other.map(|name| GameLabel { game: name.into(), rules: Vec::new(), definition: None });
            let game = label.map_or(Ok(assumed.clone()), |label| label.load()).map_err(|error| error.to_string())?;
            let start = ["start", "sfen", "position"].into_iter().find_map(|key| object[key].as_str());
            let start = Position::parse(&game, start.unwrap_or("startpos")).map_err(|error| error.to_string())?;
            let (mut episode, mut record) = (Episode::new(start.clone()), Record::new(start));
            read_moves(&moves, &mut record, &mut episode)?;
            record.outcome =
                record.outcome.or(agreed_outcome(Outcome::deserialize(&object["ending"]).ok(), None).unwrap_or(None));
            Ok(record)
        };
        Some(read())
    }
}

impl SpelledTarget {
    fn read(self, episode: &Episode) -> std::result::Result<Target, String> {
        let entry = |(text, share): (String, f32)| episode.parse_move(&text).map(|action| (action, share));
        let policy = self.policy.into_iter().map(entry).collect::<funjin_env::Result<_>>();
        Ok(Target::new(
            self.value,
            policy.map_err(|error| format!("the policy of move {}, {error}", episode.plies() + 1))?,
        ))
    }
}

/// The stated outcome, unless the moves lead to another.
fn agreed_outcome(stated: Option<Outcome>, reached: Option<Ending>) -> std::result::Result<Option<Outcome>, String> {
    match (stated, reached.filter(|&ending| ending != Ending::Truncated)) {
        (None, _) => Ok(reached.map(Outcome::Rules)),
        (Some(Outcome::Disputed), _) => Ok(stated),
        (Some(stated), Some(reached)) if stated != Outcome::Rules(reached) => {
            Err(format!("its ending is \"{stated}\", but the moves lead to \"{reached}\""))
        }
        (Some(Outcome::Rules(ending)), None) if ending != Ending::Truncated => {
            Err(format!("its ending is \"{ending}\", but after its moves the game is still on"))
        }
        _ => Ok(stated),
    }
}
