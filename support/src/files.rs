//! Writing files so that a crash leaves either the old one or the new, and locking folders.

use crate::{Error, Result};
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::Path;

/// The name of the file that [`lock_folder`] locks.
pub const LOCK_FILE: &str = ".lock";

/// Writes to a hidden temporary name beside `path`, syncs, and then renames.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let temporary = path.with_file_name(format!(".{name}.tmp"));
    let write = || -> io::Result<()> {
        let mut file = File::create(&temporary)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        fs::rename(&temporary, path)
    };
    if let Err(cause) = write() {
        drop(fs::remove_file(&temporary));
        return Err(Error::writing(path)(cause));
    }
    // Syncing the folder makes the new name last too. Not every system allows it.
    drop(
        path.parent()
            .map(|folder| File::open(folder).and_then(|folder| folder.sync_all())),
    );
    Ok(())
}

/// Creates a folder if need be, and locks it until the returned file is dropped or the process dies.
pub fn lock_folder(folder: &Path) -> Result<File> {
    fs::create_dir_all(folder).map_err(Error::writing(folder))?;
    let path = folder.join(LOCK_FILE);
    let file = File::options()
        .create(true)
        .append(true)
        .open(&path)
        .map_err(Error::writing(&path))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(Error::InUse(folder.to_owned())),
        Err(TryLockError::Error(cause)) => Err(Error::Write { path, cause }),
    }
}
