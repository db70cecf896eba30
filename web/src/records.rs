//! Files of games, on disk or sent with a request.

use crate::files::{Files, Stamp};
use crate::{Error, Result};
use funjin_arena::layout::GAMES_FILE;
use funjin_arena::{Record, read_records_from};
use funjin_env::Game;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

enum Place {
    Disk(Stamp),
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
        let name = if files.resolve(name)?.is_dir() {
            format!("{name}/{GAMES_FILE}")
        } else {
            name.to_owned()
        };
        Ok(Source {
            place: Place::Disk(files.file(&name)?),
            name,
            assumed,
        })
    }

    pub fn in_memory(name: &str, bytes: Arc<[u8]>, assumed: Game) -> Source {
        Source {
            name: name.to_owned(),
            place: Place::Memory(bytes),
            assumed,
        }
    }

    /// What its index depends on, if it is a file on disk.
    pub fn identity(&self) -> Option<(Stamp, Game)> {
        let Place::Disk(stamp) = &self.place else { return None };
        Some((stamp.clone(), self.assumed.clone()))
    }

    pub fn open(&self, span: Range<u64>) -> Result<impl Read + Send + use<>> {
        fn from(mut input: impl Read + Seek + Send + 'static, start: u64) -> io::Result<Box<dyn Read + Send>> {
            input.seek(SeekFrom::Start(start))?;
            Ok(Box::new(input))
        }
        let input = match &self.place {
            Place::Disk(stamp) => File::open(&stamp.path).and_then(|file| from(file, span.start)),
            Place::Memory(bytes) => from(Cursor::new(bytes.clone()), span.start),
        };
        Ok(input
            .map_err(|cause| Error::in_file(&self.name, cause))?
            .take(span.end - span.start))
    }

    pub fn records(&self) -> Result<impl Iterator<Item = funjin_arena::Result<Record>>> {
        Ok(read_records_from(
            Path::new(&self.name),
            self.open(0..u64::MAX)?,
            &self.assumed,
        )?)
    }

    /// A game by its number, from 1. It reads all those before it.
    pub fn nth(&self, number: usize) -> Result<Record> {
        let missing = || {
            if number == 1 {
                "it holds no game".into()
            } else {
                format!("it has no game {number}")
            }
        };
        Ok(self
            .records()?
            .nth(number - 1)
            .ok_or_else(|| Error::in_file(&self.name, missing()))??)
    }
}
