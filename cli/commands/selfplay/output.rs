//! The file that `selfplay` writes. It has another name until it is whole, and can be resumed under that.

use crate::exit::BadInput;
use crate::output::is_device_or_link;
use funjin_arena::{Record, RecordWriter};
use funjin_models::Error as FileError;
use std::fs::{self, File, TryLockError};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

pub struct Output {
    path: PathBuf,
    /// Where the games are meanwhile, with its lock; `None` if `path` cannot be replaced.
    partial: Option<(PathBuf, File)>,
    pub writer: RecordWriter,
}

impl Output {
    /// Begins the file, and shows `visit` any games that a command with the same `conditions` left.
    pub fn open(path: &Path, conditions: impl Hash, mut visit: impl FnMut(&Record)) -> anyhow::Result<Output> {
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
        let mut hasher = DefaultHasher::new();
        conditions.hash(&mut hasher);
        let partial = path.with_added_extension(format!("{:08x}.partial", hasher.finish() as u32));
        let lock = File::options()
            .create(true)
            .append(true)
            .open(&partial)
            .map_err(FileError::writing(path))?;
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
            partial: Some((partial, lock)),
            writer,
        })
    }

    /// Gives the file its name.
    pub fn finish(self) -> anyhow::Result<()> {
        let Some((partial, _lock)) = self.partial else {
            return Ok(());
        };
        refuse_to_overwrite(&self.path)?;
        Ok(fs::rename(partial, &self.path).map_err(FileError::writing(&self.path))?)
    }
}

fn refuse_to_overwrite(path: &Path) -> Result<(), BadInput> {
    match path.metadata().is_ok_and(|file| file.is_dir() || file.len() > 0) {
        true => Err(BadInput(format!(
            "{} exists already; remove it or choose another --out",
            path.display()
        ))),
        false => Ok(()),
    }
}
