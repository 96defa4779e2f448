//! Making the edits of one file wait for each other.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;
use xxhash_rust::xxh3::xxh3_64;

use super::cleanup::paths_to_remove;
use super::system::retry_while;

/// The sole right to edit a file. Take it before reading the file, and drop it after replacing that.
///
/// An edit renames a new file over the old, so the lock is on a hidden file beside it, which is
/// there only while the lock is held. One that a killed program left behind is harmless.
#[must_use]
pub struct Lock {
    path: PathBuf,
    _held: Handle,
}

impl Lock {
    /// Waits until no other program or thread has the lock for `path`. Where the file system has no
    /// locks, it goes ahead at once.
    ///
    /// A thread that takes it twice waits for ever. So does a rayon pool whose jobs wait for a lock
    /// while its holder waits for the pool: take it on threads of your own.
    pub fn acquire(path: impl AsRef<Path>) -> io::Result<Self> {
        let target = fs::canonicalize(&path).or_else(|_| std::path::absolute(&path))?;
        let name = target.file_name().unwrap_or_default().as_encoded_bytes();
        let path = target.with_file_name(format!(".sov-{:016x}.lock", xxh3_64(name)));
        loop {
            let mut to_remove = paths_to_remove();
            let file = open_or_create(&path)?;
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                drop(to_remove);
                file.lock()?;
                continue;
            }
            // The last holder may have removed this file after it was opened here.
            let held = Handle::from_file(file)?;
            if Handle::from_file(open_or_create(&path)?)? == held {
                to_remove.insert(path.clone());
                return Ok(Self { path, _held: held });
            }
        }
    }
}

/// Another program may be making or removing the file just now, so a failure is tried again.
fn open_or_create(path: &Path) -> io::Result<File> {
    let attempt = || match File::create_new(path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            OpenOptions::new().read(true).write(true).open(path)
        }
        created => created.inspect(open_to_all),
    };
    let is_passing = |error: &io::Error| match error.kind() {
        io::ErrorKind::NotFound => path.parent().is_some_and(Path::is_dir),
        io::ErrorKind::PermissionDenied => cfg!(windows) || path.exists(),
        _ => false,
    };
    retry_while(is_passing, attempt)
}

/// Whoever may edit a file must be able to wait for its lock, whatever the holder's umask.
fn open_to_all(_file: &File) {
    #[cfg(unix)]
    let _ = _file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
}

impl Drop for Lock {
    fn drop(&mut self) {
        let mut to_remove = paths_to_remove();
        to_remove.remove(&self.path);
        let _ = fs::remove_file(&self.path);
    }
}
