//! Making the edits of one file wait for each other.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;
use xxhash_rust::xxh3::xxh3_64;

use super::cleanup::provisional;

/// The turn to edit a file. Take it before reading the file, and drop it after replacing that.
///
/// An edit renames a new file over the old, so the lock is on a hidden file beside it, which is
/// there only while the lock is held. One that a killed program left behind is harmless.
#[must_use]
pub struct Lock(Option<(PathBuf, Handle)>);

impl Lock {
    /// Waits until no other program or thread has the lock for `path`, so one that takes it twice
    /// waits for ever. Where the file system has no locks, it goes ahead at once.
    pub fn acquire(path: impl AsRef<Path>) -> io::Result<Self> {
        let target = fs::canonicalize(&path).or_else(|_| std::path::absolute(&path))?;
        let name = target.file_name().unwrap_or_default().as_encoded_bytes();
        let path = target.with_file_name(format!(".sov-{:016x}.lock", xxh3_64(name)));
        loop {
            let mut provisional = provisional();
            let created = OpenOptions::new().append(true).read(true).create(true).open(&path);
            // Another user's lock file can still be read. Where none can be made, no edit can be.
            let Ok(file) = created.or_else(|_| File::open(&path)) else { return Ok(Self(None)) };
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                drop(provisional);
                file.lock()?;
                continue;
            }
            // The last holder may have removed this file after it was opened here.
            let held = Handle::from_file(file)?;
            if Handle::from_path(&path).is_ok_and(|named| named == held) {
                provisional.insert(path.clone());
                return Ok(Self(Some((path, held))));
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Some((path, _still_locked)) = &self.0 {
            let mut provisional = provisional();
            provisional.remove(path);
            let _ = fs::remove_file(path);
        }
    }
}
