//! The file that `selfplay` writes. It has another name until it is whole, and can be resumed under that.

use super::plan::Plan;
use crate::exit::BadInput;
use crate::output::is_device_or_link;
use funjin_records::{Record, RecordReader, RecordWriter};
use funjin_support::Error as FileError;
use funjin_support::files::open_for_update;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

const PARTIAL: &str = "partial";
/// 0.1.0 put this many hex digits in the name of a partial file.
const OLD_HASH_DIGITS: usize = 8;

pub struct Output {
    path: PathBuf,
    /// `None` if `path` cannot be replaced, and is written to directly.
    partial: Option<Partial>,
    pub writer: RecordWriter,
}

/// Where the games are until they are all played.
struct Partial {
    path: PathBuf,
    _lock: File,
}

impl Output {
    /// Begins the file, and shows `visit` any games that a command with the same plan left.
    pub fn open(path: &Path, plan: &Plan, mut visit: impl FnMut(&Record)) -> anyhow::Result<Output> {
        refuse_to_overwrite(path)?;
        if is_device_or_link(path) {
            return Ok(Output {
                path: path.to_owned(),
                partial: None,
                writer: RecordWriter::append(path)?,
            });
        }

        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder).map_err(FileError::writing(folder))?;
        }
        let partial = partial_path(path, plan)?;
        let lock = open_for_update(&partial).map_err(FileError::writing(path))?;
        // On Windows a lock would keep out our own writer too.
        if cfg!(unix) && matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(FileError::InUse(partial).into());
        }

        let writer = RecordWriter::resume(&partial, |record| {
            visit(&record);
            Ok(())
        })?;
        Ok(Output {
            path: path.to_owned(),
            partial: Some(Partial {
                path: partial,
                _lock: lock,
            }),
            writer,
        })
    }

    /// Gives the file its name.
    pub fn finish(self) -> anyhow::Result<()> {
        if let Some(partial) = &self.partial {
            refuse_to_overwrite(&self.path)?;
            fs::rename(&partial.path, &self.path).map_err(FileError::writing(&self.path))?;
        }
        Ok(())
    }
}

fn refuse_to_overwrite(path: &Path) -> Result<(), BadInput> {
    if path.metadata().is_ok_and(|file| file.is_dir() || file.len() > 0) {
        let name = path.display();
        return Err(BadInput(format!(
            "{name} exists already; remove it or choose another --out"
        )));
    }
    Ok(())
}

fn partial_path(path: &Path, plan: &Plan) -> anyhow::Result<PathBuf> {
    let named = path.with_added_extension(format!("{:016x}.{PARTIAL}", plan.identity()?));
    if named.exists() {
        return Ok(named);
    }
    Ok(old_partial_path(path, plan).unwrap_or(named))
}

pub fn has_old_partial(path: &Path, plan: &Plan) -> bool {
    old_partial_path(path, plan).is_some()
}

/// The file that 0.1.0 left for this plan. Its hash depended on the compiler, so it is known by its games.
fn old_partial_path(path: &Path, plan: &Plan) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let siblings = fs::read_dir(path.parent()?).ok()?.flatten().map(|entry| entry.path());
    let old_partials = siblings.filter(|sibling| is_old_partial_of(sibling, &path));
    old_partials.filter(|partial| holds_games_of(partial, plan)).min()
}

fn is_old_partial_of(candidate: &Path, path: &Path) -> bool {
    let with_hash = candidate.with_extension("");
    candidate.extension().is_some_and(|extension| extension == PARTIAL)
        && with_hash.extension().is_some_and(|hash| hash.len() == OLD_HASH_DIGITS)
        && with_hash.with_extension("") == path
}

fn holds_games_of(partial: &Path, plan: &Plan) -> bool {
    let Ok((mut records, _)) = RecordReader::open_whole_lines(partial) else {
        return false;
    };
    let has_first_game = matches!(records.next(), Some(Ok(first)) if plan.begins_with(&first));
    has_first_game && records.count() < plan.games
}

/// Whether a path is another name for standard output, as /dev/stdout is.
#[cfg(unix)]
pub fn is_standard_output(path: &Path) -> bool {
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;

    let stdout = std::io::stdout().as_fd().try_clone_to_owned().map(File::from);
    match (stdout.and_then(|file| file.metadata()), path.metadata()) {
        (Ok(stdout), Ok(named)) => stdout.dev() == named.dev() && stdout.ino() == named.ino(),
        _ => false,
    }
}

#[cfg(not(unix))]
pub fn is_standard_output(_: &Path) -> bool {
    false
}
