//! Reading JSON Lines.

use super::own::Stored;
use super::plain::Plain;
use crate::error::{Error, Result};
use crate::record::{Located, Record};
use funjin_env::Game;
use funjin_support::lines::{Lines, is_line_end};
use funjin_support::text::decode_lossy;
use funjin_support::version::JsonError;
use serde::de::IgnoredAny;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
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
        let unreadable = |error| Error::in_file(path, error);
        let mut file = File::open(path).map_err(unreadable)?;
        let length = length_of_whole_lines(&mut file).map_err(unreadable)?;
        file.rewind().map_err(unreadable)?;
        Ok((RecordReader::over(path, BufReader::new(file.take(length))), length))
    }

    /// Reads `input`, calling it `path` in messages.
    pub(crate) fn over(path: &Path, input: impl BufRead + Send + 'static) -> RecordReader {
        RecordReader {
            path: path.to_owned(),
            lines: Some(Lines::new(Box::new(input), MAX_LINE_BYTES)),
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

    pub(crate) fn located(mut self) -> impl Iterator<Item = Result<Located>> {
        std::iter::from_fn(move || {
            let record = self.next()?;
            let line = self.line;
            Some(record.map(|record| Located { line, record }))
        })
    }

    fn read_line(&self, text: &str) -> std::result::Result<Record, String> {
        if text.starts_with('[') || (text == "{" && self.line == 1) {
            return Err("expected JSON Lines: a whole game on each line, and no array; `jq -c` converts".into());
        }
        if text.contains('\0') {
            return Err("it is not UTF-8 text; save it as UTF-8".into());
        }

        let error = match Stored::parse(text) {
            Ok(stored) => return stored.into_record(),
            Err(error) => error,
        };
        if let Some(game) = &self.assumed
            && let Some(plain) = Plain::parse(text)
        {
            return plain.into_record(game);
        }
        match &error {
            JsonError::Malformed(cause) if cause.is_eof() => Err(format!("{error}; the game is cut short")),
            _ => Err(error.to_string()),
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
                Ok(text) => break self.read_line(&text),
                Err(error) => {
                    self.lines = None;
                    break Err(error.to_string());
                }
            }
        };
        Some(record.map_err(|cause| Error::at_line(&self.path, self.line, cause)))
    }
}

/// Whether the first line that is no comment opens a JSON object, or an array of them.
pub(crate) fn is_json(text: &str) -> bool {
    let lines = text.split(['\n', '\r']).filter(|line| !is_comment(line.trim_start()));
    let signs = lines.flat_map(str::chars).filter(|c| !c.is_whitespace());
    let start: String = signs.take(3).collect();
    start.trim_start_matches('[').starts_with("{\"")
}

fn is_comment(line: &str) -> bool {
    line.starts_with('#') || line.starts_with("//")
}

fn length_of_whole_lines(file: &mut File) -> io::Result<u64> {
    let length = file.metadata()?.len();
    // No writer of ours left a longer line, so that is for the reader to refuse.
    let Some(last_line) = unended_line(file, length)? else {
        return Ok(length);
    };

    // After a power cut, what was never synced can read as zeros.
    let is_zeros = last_line.starts_with(b"\0");
    let is_part = last_line.starts_with(b"{") && serde_json::from_str::<IgnoredAny>(&decode_lossy(&last_line)).is_err();
    if is_zeros || is_part {
        return Ok(length - last_line.len() as u64);
    }
    Ok(length)
}

/// What follows the last line end, unless that is over the limit of a line.
fn unended_line(file: &mut File, length: u64) -> io::Result<Option<Vec<u8>>> {
    let mut reach = 1 << 12;
    loop {
        let mut tail = Vec::new();
        file.seek(SeekFrom::Start(length.saturating_sub(reach)))?;
        file.take(reach.min(length)).read_to_end(&mut tail)?;

        match tail.iter().rposition(|&byte| is_line_end(byte)) {
            Some(end) => return Ok(Some(tail.split_off(end + 1))),
            None if reach >= length => return Ok(Some(tail)),
            None if reach >= MAX_LINE_BYTES as u64 => return Ok(None),
            None => reach *= 4,
        }
    }
}
