//! Writing files so that a crash leaves either the old one or the new, and locking folders.

use crate::error::{Error, Result};
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::Path;

/// The name of the file that [`lock_folder`] locks.
pub const LOCK_FILE: &str = ".lock";

/// Writes to a hidden temporary name beside `path`, syncs, and then renames.
///
/// ```
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("notes");
/// funjin_support::files::write_atomically(&path, b"whole")?;
/// assert_eq!(std::fs::read(path)?, b"whole");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let temporary = path.with_file_name(format!(".{name}.tmp"));
    let written = write_and_sync(&temporary, bytes).and_then(|()| fs::rename(&temporary, path));
    if let Err(cause) = written {
        let _ = fs::remove_file(&temporary);
        return Err(Error::writing(path)(cause));
    }
    // Syncing the folder makes the new name last too. Not every system allows it.
    if let Some(parent) = path.parent()
        && let Ok(folder) = File::open(parent)
    {
        let _ = folder.sync_all();
    }
    Ok(())
}

fn write_and_sync(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(bytes)?;
    file.sync_all()
}

/// Opens or creates a file that is to be locked, cut short or added to, and leaves it as it is. It is not
/// opened for appending, since Windows neither locks nor truncates through such a handle: seek to its end.
pub fn open_for_update(path: &Path) -> io::Result<File> {
    File::options().write(true).create(true).truncate(false).open(path)
}

/// Keeps other funjin processes out of a folder, until it is dropped or the process dies.
#[derive(Debug)]
pub struct FolderLock {
    file: File,
    warning: Option<String>,
}

impl FolderLock {
    /// What the user should hear if the file system has no locks, so that nobody is kept out.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        // Closing alone would not do while a child process that is being started still shares the file.
        let _ = self.file.unlock();
    }
}

/// Creates a folder if need be, and locks it.
///
/// ```
/// use funjin_support::{Error, files::lock_folder};
///
/// let folder = tempfile::tempdir()?;
/// let _lock = lock_folder(folder.path())?;
/// assert!(matches!(lock_folder(folder.path()), Err(Error::InUse(_))));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn lock_folder(folder: &Path) -> Result<FolderLock> {
    fs::create_dir_all(folder).map_err(Error::writing(folder))?;
    let path = folder.join(LOCK_FILE);
    let file = open_for_update(&path).map_err(Error::writing(&path))?;
    let warning = match file.try_lock() {
        Ok(()) => None,
        Err(TryLockError::WouldBlock) => return Err(Error::InUse(folder.to_owned())),
        Err(TryLockError::Error(cause)) => Some(format!(
            "cannot lock {}: {cause}; going on without a lock, so let no other funjin process use that folder",
            folder.display()
        )),
    };
    Ok(FolderLock { file, warning })
}
