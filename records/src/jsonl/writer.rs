//! Adding games to a JSON Lines file.

use super::reader::RecordReader;
use crate::error::Result;
use crate::record::Record;
use funjin_support::Error as FileError;
use funjin_support::lines::is_line_end;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// Adds games to a JSON Lines file. Each is on disk, whole, when [`write`](RecordWriter::write) returns.
///
/// ```
/// use funjin_env::Game;
/// use funjin_records::{Record, RecordReader, RecordWriter};
///
/// # let folder = tempfile::tempdir().unwrap();
/// let path = folder.path().join("games.jsonl");
/// let record = Record::new(Game::load("chu")?.start());
/// RecordWriter::append(&path)?.write(&record)?;
/// assert_eq!(RecordReader::open(&path)?.next().unwrap()?, record);
/// # Ok::<(), funjin_records::Error>(())
/// ```
pub struct RecordWriter {
    path: PathBuf,
    file: File,
}

impl RecordWriter {
    /// Opens a file to add to its end, creating it if need be.
    pub fn append(path: &Path) -> Result<RecordWriter> {
        let file = File::options().create(true).append(true).open(path);
        Ok(RecordWriter {
            path: path.to_owned(),
            file: file.map_err(FileError::writing(path))?,
        })
    }

    /// As [`append`](RecordWriter::append), after showing `visit` the games that the file holds. A last
    /// one whose writing was cut short is removed. If there is an error, the file stays as it was.
    pub fn resume(path: &Path, mut visit: impl FnMut(Record) -> Result<()>) -> Result<RecordWriter> {
        if path.exists() {
            let (records, length) = RecordReader::open_whole_lines(path)?;
            for record in records {
                visit(record?)?;
            }
            mend_last_line(path, length).map_err(FileError::writing(path))?;
        }
        RecordWriter::append(path)
    }

    /// Writes one game. If the disk fills up, no part of it is left behind.
    pub fn write(&mut self, record: &Record) -> Result<()> {
        let line = record.to_json()? + "\n";
        self.write_whole(line.as_bytes())
            .map_err(FileError::writing(&self.path))?;
        Ok(())
    }

    fn write_whole(&mut self, bytes: &[u8]) -> io::Result<()> {
        let before = self.file.metadata()?;
        // A pipe or a terminal can be neither synced nor cut.
        if !before.is_file() {
            return self.file.write_all(bytes);
        }

        let written = self.file.write_all(bytes).and_then(|()| self.file.sync_data());
        if written.is_err() {
            // Should this fail too, resuming removes the part.
            drop(truncate(&self.path, before.len()));
        }
        written
    }
}

/// It opens a handle of its own, since Windows refuses to change a file's length through one that appends.
fn truncate(path: &Path, length: u64) -> io::Result<File> {
    let file = File::options().read(true).write(true).open(path)?;
    file.set_len(length)?;
    Ok(file)
}

/// Cuts the file to `length`, and ends its last line if an editor left it open.
fn mend_last_line(path: &Path, length: u64) -> io::Result<()> {
    let mut file = truncate(path, length)?;
    if length == 0 {
        return Ok(());
    }

    let mut last = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    if !is_line_end(last[0]) {
        file.write_all(b"\n")?;
    }
    Ok(())
}
