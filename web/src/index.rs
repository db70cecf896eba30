//! Listing the games that a file holds, so that one can be read without the rest.

use crate::error::Result;
use crate::source::{Source, WHOLE};
use funjin_arena::{Outcome, Participant, Record};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read};
use std::ops::Range;

const MAX_LINE_BYTES: u64 = 256 << 20;

/// What a line of funjin's own format says, without playing its moves.
#[derive(Deserialize)]
struct SkimmedLine {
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
#[derive(Default, Serialize)]
pub(crate) struct Index {
    /// The rule set of the last game.
    game: String,
    players: Vec<Participant>,
    /// Each player's place in `players`, by its id or else its name.
    #[serde(skip)]
    places: HashMap<String, usize>,
    games: Vec<Summary>,
    has_more: bool,
    /// Whether the file ends in the middle of one more game.
    is_cut_short: bool,
}

impl Index {
    pub const MAX_GAMES: usize = 100_000;

    pub fn build(source: &Source) -> Result<Index> {
        match Index::skim(BufReader::new(source.open(WHOLE)?)) {
            Some(index) => Ok(index),
            None => Index::read_all(source),
        }
    }

    /// `None` unless every line is in funjin's own format. The full reader then takes over, and names any fault.
    fn skim(mut input: impl BufRead) -> Option<Index> {
        let mut index = Index::default();
        let mut line = Vec::new();
        let mut start = 0;
        while !index.has_more {
            line.clear();
            let length = input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).ok()?;
            if length == 0 {
                break;
            }
            let end = start + length as u64;
            match serde_json::from_slice::<SkimmedLine>(&line) {
                Ok(skimmed) => index.add_line(skimmed, start..end),
                Err(_) if line.trim_ascii().is_empty() || line.starts_with(b"#") => {}
                // The games before it are still worth listing, and a tournament may be writing it just now.
                Err(error) if error.is_eof() && !line.ends_with(b"\n") && start > 0 => index.is_cut_short = true,
                Err(_) => return None,
            }
            start = end;
            if index.is_cut_short {
                break;
            }
        }
        Some(index)
    }

    fn read_all(source: &Source) -> Result<Index> {
        let mut index = Index::default();
        for record in source.records(WHOLE)?.take(Index::MAX_GAMES + 1) {
            index.add_record(record?);
        }
        Ok(index)
    }

    fn add_line(&mut self, line: SkimmedLine, span: Range<u64>) {
        self.game = line.game;
        let summary = Summary {
            black: self.place_of(line.black),
            white: self.place_of(line.white),
            ending: line.ending,
            plies: line.moves.len(),
            span: Some(span),
        };
        self.add(summary);
    }

    fn add_record(&mut self, record: Record) {
        self.game = record.game().name().to_owned();
        let [black, white] = record.players;
        let summary = Summary {
            black: self.place_of(black),
            white: self.place_of(white),
            ending: record.outcome,
            plies: record.moves.len(),
            span: None,
        };
        self.add(summary);
    }

    fn add(&mut self, summary: Summary) {
        if self.games.len() < Index::MAX_GAMES {
            self.games.push(summary);
        } else {
            self.has_more = true;
        }
    }

    fn place_of(&mut self, mut player: Participant) -> usize {
        let key = if player.id.is_empty() { &player.name } else { &player.id };
        if let Some(&place) = self.places.get(key) {
            return place;
        }

        let place = self.players.len();
        self.places.insert(key.clone(), place);
        player.seconds = 0.0;
        self.players.push(player);
        place
    }

    pub fn count(&self) -> usize {
        self.games.len()
    }

    /// A game of the source that this was built from, by its number from 1.
    pub fn read(&self, source: &Source, number: usize) -> Result<Record> {
        match self.read_line(source, number) {
            Some(record) => Ok(record),
            // Only reading from the start gives a fault its line number.
            None => source.nth(number),
        }
    }

    fn read_line(&self, source: &Source, number: usize) -> Option<Record> {
        let span = self.games.get(number - 1)?.span.clone()?;
        let mut records = source.records(span).ok()?;
        records.next()?.ok()
    }
}
