//! The headers before a game: `Key: value`, and PGN's tags, `[Key "value"]`.

use super::game::ListedGame;
use super::word::{Word, words};
use crate::label::{GameLabel, game_of_header};
use crate::line::{Fault, Line};
use crate::notation::{read_position, read_xboard_position};
use crate::outcome::Outcome;
use crate::record::{Participant, Record};
use funjin_env::{Game, Position};
use funjin_support::excerpt;

/// What the headers say of the next game.
#[derive(Default)]
pub(super) struct Headers {
    /// From our own header, which is exact.
    rules: Option<Game>,
    start: Option<StartTag>,
    result: Option<Outcome>,
    /// The players whom tags call Black and White.
    by_colour: [Participant; 2],
    /// The players whom tags call Sente and Gote.
    by_turn: [Participant; 2],
    variant: Option<String>,
    has_tags: bool,
    has_result_tag: bool,
}

/// It is read when the game begins, since the tag that names the game may follow it.
struct StartTag {
    line: Line,
    text: String,
    is_fen: bool,
}

impl Headers {
    /// `key` is in lower case.
    pub fn read_header(&mut self, key: &str, value: &str) -> Result<(), String> {
        match key {
            "rules" => self.rules = game_of_header(value)?,
            "result" => self.result = outcome_of_header(value),
            _ => {}
        }
        Ok(())
    }

    /// `key` is in lower case.
    pub fn read_tag(&mut self, key: &str, value: &str, line: &Line) {
        let player = || Participant::named(if value == "?" { "" } else { value });
        self.has_tags = true;
        match key {
            "black" => self.by_colour[0] = player(),
            "white" => self.by_colour[1] = player(),
            "sente" => self.by_turn[0] = player(),
            "gote" => self.by_turn[1] = player(),
            "variant" => self.variant = Some(value.to_owned()),
            "result" => {
                self.result = outcome_of_header(value);
                self.has_result_tag = true;
            }
            "fen" | "sfen" => {
                self.start = Some(StartTag {
                    line: line.clone(),
                    text: value.to_owned(),
                    is_fen: key == "fen",
                });
            }
            _ => {}
        }
    }

    /// Whether they are XBoard's, and so stand for a game even if no move follows.
    pub fn is_pgn(&self) -> bool {
        self.variant.is_some() || self.start.is_some()
    }

    pub fn has_start(&self) -> bool {
        self.start.is_some()
    }

    pub fn has_result(&self) -> bool {
        self.result.is_some()
    }

    /// PGN repeats this tag after the moves, so a game that lacks that has been cut.
    pub fn has_result_tag(&self) -> bool {
        self.has_result_tag
    }

    pub fn game<'a>(&'a self, otherwise: &'a Game) -> &'a Game {
        self.rules.as_ref().unwrap_or(otherwise)
    }

    pub fn start(&self, game: &Game) -> Result<Position, Fault> {
        let Some(tag) = &self.start else {
            return Ok(game.start());
        };
        let is_fen_without_counters = tag.is_fen && tag.text.split_whitespace().count() <= 3;
        let start = if is_fen_without_counters {
            read_xboard_position(game, &tag.text)
        } else {
            read_position(game, &tag.text)
        };
        start.map_err(|error| {
            tag.line
                .fault(self.other_game(game).unwrap_or_else(|| error.to_string()))
        })
    }

    /// Why XBoard's moves are not of `game`, if the tags show that they are of another.
    pub fn other_game(&self, game: &Game) -> Option<String> {
        let Some(variant) = &self.variant else {
            let cause =
                "this PGN has no `Variant` tag, so it is a game of chess; a game of Chu has `[Variant \"chu\"]`";
            return self.has_tags.then(|| cause.to_owned());
        };
        let name = variant_name(variant);
        if Game::built_in_name(name).is_some() || name.eq_ignore_ascii_case(game.name()) {
            return None;
        }
        Some(format!(
            "this is a PGN of `{}`, which is no built-in game",
            excerpt(variant)
        ))
    }

    pub fn has_variant(&self) -> bool {
        self.variant.is_some()
    }

    /// The record of the game that they stood before.
    pub fn complete(self, game: ListedGame) -> Record {
        let is_xboards = game.is_algebraic() || game.plies() == 0 && self.is_pgn();
        let mut players = self.by_colour;
        // XBoard's White moves first.
        if is_xboards {
            players.reverse();
        }
        if self.by_turn.iter().any(|player| !player.name.is_empty()) {
            players = self.by_turn;
        }
        Record {
            players,
            ..game.finish(self.result)
        }
    }
}

/// The key and value of a line such as `[White "A"]`.
pub(super) fn split_tag(line: &str) -> Option<(&str, String)> {
    let inside = line.trim().strip_prefix('[')?.strip_suffix(']')?;
    let (key, quoted) = inside.trim().split_once(char::is_whitespace)?;
    let value = quoted.trim().strip_prefix(['"', '“'])?.strip_suffix(['"', '”'])?;
    Some((key, value.trim().replace("\\\"", "\"").replace("\\\\", "\\")))
}

pub(super) fn outcome_of_header(value: &str) -> Option<Outcome> {
    match words(value).next() {
        Some(Word::Result(outcome)) => Outcome::from_text(value).or(Some(outcome)),
        _ => Outcome::from_text(value),
    }
}

/// The built-in game that a `Game` or `Variant` header names. Such a name says nothing of options or rule sets, so
/// the assumed game serves if it has the same board.
pub(super) fn game_of_variant(variant: &str, assumed: &Game) -> Option<Game> {
    let name = Game::built_in_name(variant_name(variant))?;
    let named = GameLabel::built_in(name).load().ok()?;
    let has_same_board = named.files() == assumed.files() && named.ranks() == assumed.ranks();
    Some(if has_same_board { assumed.clone() } else { named })
}

/// XBoard may put the board's size first: `15x15+0_dai`.
fn variant_name(variant: &str) -> &str {
    match variant.split_once('_') {
        Some((size, name)) if size.contains('+') => name,
        _ => variant,
    }
}
