//! Files of games, on disk or sent with a request.

use crate::error::{Error, Result};
use crate::files::{FileVersion, Files};
use funjin_arena::layout::GAMES_FILE;
use funjin_arena::{Record, read_records_from};
use funjin_env::Game;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

pub(crate) const WHOLE: Range<u64> = 0..u64::MAX;

#[derive(Clone)]
enum Place {
    Disk(FileVersion),
    Memory(Arc<[u8]>),
}

/// A file of games, in any format.
pub(crate) struct Source {
    name: String,
    place: Place,
    /// The game, should the file not name its own.
    pub assumed: Game,
}

impl Source {
    /// A file, or a tournament's folder.
    pub fn on_disk(files: &Files, name: &str, assumed: Game) -> Result<Source> {
        let name = if files.is_folder(name) {
            format!("{name}/{GAMES_FILE}")
        } else {
            name.to_owned()
        };
        let place = Place::Disk(files.file(&name)?);
        Ok(Source { name, place, assumed })
    }

    pub fn in_memory(name: &str, bytes: Arc<[u8]>, assumed: Game) -> Source {
        Source {
            name: name.to_owned(),
            place: Place::Memory(bytes),
            assumed,
        }
    }

    /// The same file, taken to be of another game.
    pub fn assuming(&self, game: &Game) -> Source {
        Source {
            name: self.name.clone(),
            place: self.place.clone(),
            assumed: game.clone(),
        }
    }

    /// Its file, if it is on disk.
    pub fn file(&self) -> Option<&FileVersion> {
        match &self.place {
            Place::Disk(file) => Some(file),
            Place::Memory(_) => None,
        }
    }

    /// A span of its bytes.
    pub fn open(&self, span: Range<u64>) -> Result<impl Read + Send + use<>> {
        let input = self
            .open_at(span.start)
            .map_err(|cause| Error::in_file(&self.name, cause))?;
        Ok(input.take(span.end - span.start))
    }

    fn open_at(&self, start: u64) -> io::Result<Box<dyn Read + Send>> {
        match &self.place {
            Place::Disk(version) => {
                let mut file = File::open(&version.path)?;
                file.seek(SeekFrom::Start(start))?;
                Ok(Box::new(file))
            }
            Place::Memory(bytes) => {
                let mut cursor = Cursor::new(bytes.clone());
                cursor.set_position(start);
                Ok(Box::new(cursor))
            }
        }
    }

    /// The games in a span of its bytes.
    pub fn records(&self, span: Range<u64>) -> Result<impl Iterator<Item = funjin_arena::Result<Record>>> {
        let input = self.open(span)?;
        Ok(read_records_from(Path::new(&self.name), input, &self.assumed)?)
    }

    /// A game by its number, from 1. It reads all those before it.
    pub fn nth(&self, number: usize) -> Result<Record> {
        match self.records(WHOLE)?.nth(number - 1) {
            Some(record) => Ok(record?),
            None if number == 1 => Err(Error::in_file(&self.name, "it holds no game")),
            None => Err(Error::in_file(&self.name, format!("it has no game {number}"))),
        }
    }
}
