//! Files of games: listing what they hold, and reading one game without the rest.

use crate::files::{Files, GAMES_FILE, Stamp};
use crate::{Error, Result};
use funjin_arena::{Outcome, Participant, Record, read_records_from};
use funjin_env::Game;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

const MOST_LINE_BYTES: u64 = 256 << 20;

enum Place {
    Disk(Stamp),
    Memory(Arc<[u8]>),
}

/// A file of games, in any format.
pub(crate) struct Source {
    name: String,
    place: Place,
    /// The game, should the file not name its own.
    assumed: Game,
}

impl Source {
    /// A file, or a tournament's folder.
    pub fn on_disk(files: &Files, name: &str, assumed: Game) -> Result<Source> {
        let name = if files.resolve(name)?.is_dir() { format!("{name}/{GAMES_FILE}") } else { name.to_owned() };
        Ok(Source { place: Place::Disk(files.file(&name)?), name, assumed })
    }

    pub fn in_memory(name: &str, bytes: Arc<[u8]>, assumed: Game) -> Source {
        Source { name: name.to_owned(), place: Place::Memory(bytes), assumed }
    }

    /// What its index depends on, if it is a file on disk.
    pub fn identity(&self) -> Option<(Stamp, Game)> {
        let Place::Disk(stamp) = &self.place else { return None };
        Some((stamp.clone(), self.assumed.clone()))
    }

    fn open(&self, span: Range<u64>) -> Result<impl Read + Send + use<>> {
        fn from(mut input: impl Read + Seek + Send + 'static, start: u64) -> io::Result<Box<dyn Read + Send>> {
            input.seek(SeekFrom::Start(start))?;
            Ok(Box::new(input))
        }
        let input = match &self.place {
            Place::Disk(stamp) => File::open(&stamp.path).and_then(|file| from(file, span.start)),
            Place::Memory(bytes) => from(Cursor::new(bytes.clone()), span.start),
        };
        Ok(input.map_err(|cause| Error::in_file(&self.name, cause))?.take(span.end - span.start))
    }

    pub fn records(&self) -> Result<impl Iterator<Item = funjin_arena::Result<Record>>> {
        Ok(read_records_from(Path::new(&self.name), self.open(0..u64::MAX)?, &self.assumed)?)
    }

    /// A game by its number, from 1. It reads all those before it.
    pub fn nth(&self, number: usize) -> Result<Record> {
        let missing = || if number == 1 { "it holds no game".into() } else { format!("it has no game {number}") };
        Ok(self.records()?.nth(number - 1).ok_or_else(|| Error::in_file(&self.name, missing()))??)
    }
}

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
            let Record { start, players, outcome, moves, .. } = record?;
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
                Ok(Skimmed { game, black, white, ending, moves, .. }) => {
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
            let key = if player.id.is_empty() { player.name.clone() } else { player.id.clone() };
            *self.places.entry(key).or_insert_with(|| {
                player.seconds = 0.0;
                self.players.push(player);
                self.players.len() - 1
            })
        });
        self.has_more = self.games.len() == Index::MOST_GAMES;
        if !self.has_more {
            self.games.push(Summary { black, white, ending, plies, span });
        }
    }

    pub fn count(&self) -> usize {
        self.games.len()
    }

    /// A game of the source that this was built from, by its number from 1.
    pub fn read(&self, source: &Source, number: usize) -> Result<Record> {
        let span = self.games.get(number - 1).and_then(|game| game.span.clone());
        let alone =
            |span| read_records_from(Path::new(""), source.open(span).ok()?, &source.assumed).ok()?.next()?.ok();
        // Only reading from the start gives a fault its line number.
        span.and_then(alone).map_or_else(|| source.nth(number), Ok)
    }

    pub fn to_json(&self) -> Value {
        json!({"game": self.game, "players": self.players, "games": self.games, "has_more": self.has_more})
    }
}
