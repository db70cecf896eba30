//! Files of records in funjin's own format.

use super::Record;
use crate::error::{Error, Result};
use funjin_env::Game;
use funjin_models::Error as FileError;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

/// A Tai game of 6,000 plies with search targets takes about 5 MB.
pub(super) const MAX_BYTES: u64 = 256 << 20;

/// Reads a JSON Lines file one game at a time, checking every move.
pub struct RecordReader {
    path: PathBuf,
    /// `None` once reading cannot go on.
    input: Option<Box<dyn BufRead + Send>>,
    line: usize,
    /// If set, lines that other programs wrote are read too, as games of this unless they name another.
    assumed: Option<Game>,
}

impl RecordReader {
    /// Opens a file.
    pub fn open(path: &Path) -> Result<RecordReader> {
        let file = File::open(path).map_err(|error| Error::in_file(path, error))?;
        Ok(RecordReader::over(path, BufReader::new(file)))
    }

    /// Reads `input`, calling it `path` in messages.
    pub(crate) fn over(path: &Path, input: impl BufRead + Send + 'static) -> RecordReader {
        RecordReader { path: path.to_owned(), input: Some(Box::new(input)), line: 0, assumed: None }
    }

    pub(super) fn assuming(self, game: &Game) -> RecordReader {
        RecordReader { assumed: Some(game.clone()), ..self }
    }
}

impl Iterator for RecordReader {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Result<Record>> {
        loop {
            let mut bytes = Vec::new();
            self.line += 1;
            let cause = match self.input.as_mut()?.take(MAX_BYTES).read_until(b'\n', &mut bytes) {
                Ok(0) => return None,
                Ok(length) if (length as u64) < MAX_BYTES => {
                    let text = String::from_utf8_lossy(&bytes);
                    let text = text.trim_start_matches('\u{feff}').trim();
                    if text.is_empty() || text.starts_with('#') {
                        continue;
                    }
                    return Some(
                        Record::from_json(text, self.assumed.as_ref())
                            .map_err(|cause| Error::at_line(&self.path, self.line, cause)),
                    );
                }
                Ok(_) => format!("the line is longer than {} MB", MAX_BYTES >> 20),
                Err(error) => error.to_string(),
            };
            self.input = None;
            return Some(Err(Error::at_line(&self.path, self.line, cause)));
        }
    }
}

/// Adds games to a JSON Lines file. Each is on disk, whole, when [`write`](RecordWriter::write) returns.
pub struct RecordWriter {
    path: PathBuf,
    file: File,
}

impl RecordWriter {
    /// Opens a file to add to its end, creating it if need be.
    pub fn append(path: &Path) -> Result<RecordWriter> {
        let file = File::options().create(true).append(true).open(path).map_err(FileError::writing(path))?;
        Ok(RecordWriter { path: path.to_owned(), file })
    }

    /// Writes one game. If the disk fills up, no part of it is left behind.
    pub fn write(&mut self, record: &Record) -> Result<()> {
        let line = record.to_json()? + "\n";
        let before = self.file.metadata().map_err(FileError::writing(&self.path))?;
        let written = self.file.write_all(line.as_bytes());
        // A pipe or a terminal cannot be synced.
        let synced = written.and_then(|()| if before.is_file() { self.file.sync_data() } else { Ok(()) });
        Ok(synced.inspect_err(|_| drop(self.file.set_len(before.len()))).map_err(FileError::writing(&self.path))?)
    }
}
