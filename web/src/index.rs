//! Listing the games that a file holds, so that one can be read without the rest.

use crate::Result;
use crate::records::Source;
use funjin_arena::{Outcome, Participant, Record, read_records_from};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read};
use std::ops::Range;
use std::path::Path;

const MOST_LINE_BYTES: u64 = 256 << 20;

/// What a line of funjin's own format says, without playing its moves.
#[derive(Deserialize)]
struct Skimmed {
    #[serde(rename = "format")]
    _format: u32,
    game: String,
    #[serde(default)]
    black: Participant,
    #[serde(default)]
    white: Participant,
    ending: Option<Outcome>,
    moves: Vec<IgnoredAny>,
}

#[derive(Serialize)]
struct Summary {
    /// The players' places in the index's list.
    black: usize,
    white: usize,
    ending: Option<Outcome>,
    plies: usize,
    /// The bytes of its line, if it has one to itself.
    #[serde(skip)]
    span: Option<Range<u64>>,
}

/// A summary of each game in a file.
#[derive(Default)]
pub(crate) struct Index {
    /// The rule set of the last game.
    game: String,
    players: Vec<Participant>,
    places: HashMap<String, usize>,
    games: Vec<Summary>,
    has_more: bool,
}

impl Index {
    pub const MOST_GAMES: usize = 100_000;

    pub fn build(source: &Source) -> Result<Index> {
        if let Some(index) = Index::skim(BufReader::new(source.open(0..u64::MAX)?)) {
            return Ok(index);
        }
        let mut index = Index::default();
        for record in source.records()?.take(Index::MOST_GAMES + 1) {
            let Record {
                start,
                players,
                outcome,
                moves,
                ..
            } = record?;
            index.game = start.game().name().to_owned();
            index.add(players, outcome, moves.len(), None);
        }
        Ok(index)
    }

    /// `None` unless every line is in funjin's own format. The full reader then takes over, and names any fault.
    fn skim(mut input: impl BufRead) -> Option<Index> {
        let (mut index, mut line, mut start) = (Index::default(), Vec::new(), 0);
        while !index.has_more {
            line.clear();
            let end = start + input.by_ref().take(MOST_LINE_BYTES).read_until(b'\n', &mut line).ok()? as u64;
            match serde_json::from_slice::<Skimmed>(&line) {
                Ok(Skimmed {
                    game,
                    black,
                    white,
                    ending,
                    moves,
                    ..
                }) => {
                    index.game = game;
                    index.add([black, white], ending, moves.len(), Some(start..end));
                }
                // A tournament may be writing its last line just now.
                Err(error) if error.is_eof() && !line.ends_with(b"\n") && (start > 0 || line.is_empty()) => break,
                Err(_) if line.trim_ascii().is_empty() || line.starts_with(b"#") => {}
                Err(_) => return None,
            }
            start = end;
        }
        Some(index)
    }

    fn add(&mut self, players: [Participant; 2], ending: Option<Outcome>, plies: usize, span: Option<Range<u64>>) {
        let [black, white] = players.map(|mut player| {
            let key = if player.id.is_empty() {
                player.name.clone()
            } else {
                player.id.clone()
            };
            *self.places.entry(key).or_insert_with(|| {
                player.seconds = 0.0;
                self.players.push(player);
                self.players.len() - 1
            })
        });
        self.has_more = self.games.len() == Index::MOST_GAMES;
        if !self.has_more {
            self.games.push(Summary {
                black,
                white,
                ending,
                plies,
                span,
            });
        }
    }

    pub fn count(&self) -> usize {
        self.games.len()
    }

    /// A game of the source that this was built from, by its number from 1.
    pub fn read(&self, source: &Source, number: usize) -> Result<Record> {
        let span = self.games.get(number - 1).and_then(|game| game.span.clone());
        let alone = |span| {
            read_records_from(Path::new(""), source.open(span).ok()?, &source.assumed)
                .ok()?
                .next()?
                .ok()
        };
        // Only reading from the start gives a fault its line number.
        span.and_then(alone).map_or_else(|| source.nth(number), Ok)
    }

    pub fn to_json(&self) -> Value {
        json!({"game": self.game, "players": self.players, "games": self.games, "has_more": self.has_more})
    }
}
