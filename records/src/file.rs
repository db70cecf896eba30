//! Files of records in funjin's own format.

use crate::Record;
use crate::error::{Error, Result};
use funjin_env::Game;
use funjin_support::Error as FileError;
use funjin_support::lines::{Lines, is_line_end};
use funjin_support::text::decode_lossy;
use serde::de::IgnoredAny;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// A Tai game of 6,000 plies with search targets takes about 5 MB.
const MAX_LINE_BYTES: usize = 256 << 20;

/// Reads a JSON Lines file one game at a time, checking every move.
pub struct RecordReader {
    path: PathBuf,
    /// `None` once reading cannot go on.
    lines: Option<Lines<Box<dyn BufRead + Send>>>,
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

    /// Opens a file that may be being written, or whose writer was killed, and leaves out a last game
    /// that is cut short. Also gives the length of the rest in bytes.
    pub fn open_whole_lines(path: &Path) -> Result<(RecordReader, u64)> {
        let open = || {
            let mut file = File::open(path)?;
            let length = length_of_whole_lines(&mut file)?;
            file.rewind()?;
            io::Result::Ok((RecordReader::over(path, BufReader::new(file.take(length))), length))
        };
        open().map_err(|error| Error::in_file(path, error))
    }

    /// Reads `input`, calling it `path` in messages.
    pub(crate) fn over(path: &Path, input: impl BufRead + Send + 'static) -> RecordReader {
        let lines = Lines::new(Box::new(input) as Box<dyn BufRead + Send>, MAX_LINE_BYTES);
        RecordReader {
            path: path.to_owned(),
            lines: Some(lines),
            line: 0,
            assumed: None,
        }
    }

    pub(crate) fn assuming(self, game: &Game) -> RecordReader {
        RecordReader {
            assumed: Some(game.clone()),
            ..self
        }
    }
}

impl Iterator for RecordReader {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Result<Record>> {
        let record = loop {
            self.line += 1;
            match self.lines.as_mut()?.next()? {
                Ok(text) if text.is_empty() || is_comment(&text) => {}
                Ok(text) => break Record::from_json(&text, self.assumed.as_ref()),
                Err(error) => {
                    self.lines = None;
                    break Err(error.to_string());
                }
            }
        };
        Some(record.map_err(|cause| Error::at_line(&self.path, self.line, cause)))
    }
}

pub(crate) fn is_comment(line: &str) -> bool {
    line.starts_with('#') || line.starts_with("//")
}

fn length_of_whole_lines(file: &mut File) -> io::Result<u64> {
    let length = file.metadata()?.len();
    let (mut reach, mut tail) = (1 << 12, Vec::new());
    let last_line = loop {
        tail.clear();
        file.seek(SeekFrom::Start(length.saturating_sub(reach)))?;
        file.take(reach.min(length)).read_to_end(&mut tail)?;
        match tail.iter().rposition(|&byte| is_line_end(byte)) {
            Some(end) => break &tail[end + 1..],
            None if reach >= length => break &tail[..],
            // No writer of ours left this, so it is for the reader to refuse.
            None if reach >= MAX_LINE_BYTES as u64 => return Ok(length),
            None => reach *= 4,
        }
    };
    // After a power cut, what was never synced can read as zeros.
    let cut_short = last_line.starts_with(b"\0")
        || last_line.starts_with(b"{") && serde_json::from_str::<IgnoredAny>(&decode_lossy(last_line)).is_err();
    Ok(length - if cut_short { last_line.len() as u64 } else { 0 })
}

/// Adds games to a JSON Lines file. Each is on disk, whole, when [`write`](RecordWriter::write) returns.
pub struct RecordWriter {
    path: PathBuf,
    file: File,
}

impl RecordWriter {
    /// Opens a file to add to its end, creating it if need be.
    pub fn append(path: &Path) -> Result<RecordWriter> {
        let file = File::options()
            .create(true)
            .append(true)
            .open(path)
            .map_err(FileError::writing(path))?;
        Ok(RecordWriter {
            path: path.to_owned(),
            file,
        })
    }

    /// As [`append`](RecordWriter::append), after showing `visit` the games that the file holds. A last
    /// one whose writing was cut short is removed. If there is an error, the file stays as it was.
    pub fn resume(path: &Path, mut visit: impl FnMut(Record) -> Result<()>) -> Result<RecordWriter> {
        if path.exists() {
            let (mut records, length) = RecordReader::open_whole_lines(path)?;
            records.try_for_each(|record| visit(record?))?;
            mend_last_line(path, length).map_err(FileError::writing(path))?;
        }
        RecordWriter::append(path)
    }

    /// Writes one game. If the disk fills up, no part of it is left behind.
    pub fn write(&mut self, record: &Record) -> Result<()> {
        let line = record.to_json()? + "\n";
        let before = self.file.metadata().map_err(FileError::writing(&self.path))?;
        let written = self.file.write_all(line.as_bytes());
        // A pipe or a terminal cannot be synced.
        let synced = written.and_then(|()| {
            if before.is_file() {
                self.file.sync_data()
            } else {
                Ok(())
            }
        });
        Ok(synced
            .inspect_err(|_| drop(self.file.set_len(before.len())))
            .map_err(FileError::writing(&self.path))?)
    }
}

/// Cuts the file to `length`, and ends its last line if an editor left it open.
fn mend_last_line(path: &Path, length: u64) -> io::Result<()> {
    let mut file = File::options().read(true).append(true).open(path)?;
    file.set_len(length)?;
    let mut last = [b'\n'];
    if length > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    if is_line_end(last[0]) {
        Ok(())
    } else {
        file.write_all(b"\n")
    }
}
