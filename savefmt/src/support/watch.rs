//! Telling whether a file has changed since it was opened.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use crate::{Error, Result};

/// What a file was like when it was opened. It outlives the file's bytes, and keeps nothing open
/// once they are dropped.
#[derive(Clone, Debug)]
pub struct Watch(Arc<Watched>);

#[derive(Debug)]
struct Watched {
    path: PathBuf,
    opened_as: Status,
    use_so_far: Mutex<Use>,
}

#[derive(Debug)]
enum Use {
    /// The flag is set if a part of the file's memory map could not be read.
    Open(File, Option<&'static AtomicBool>),
    Sound,
    Written,
    Unreadable,
}

#[derive(Debug, PartialEq)]
struct Status {
    length: u64,
    modified: Option<SystemTime>,
    /// The device and the inode, on Unix.
    identity: Option<[u64; 2]>,
    /// Unix's time of the last change. No program can set it back, but a rename moves it too.
    changed: Option<[i64; 2]>,
}

impl Status {
    fn of(file: Metadata) -> Self {
        #[cfg(unix)]
        let (identity, changed) = {
            use std::os::unix::fs::MetadataExt;
            (Some([file.dev(), file.ino()]), Some([file.ctime(), file.ctime_nsec()]))
        };
        #[cfg(not(unix))]
        let (identity, changed) = (None, None);
        Self { length: file.len(), modified: file.modified().ok(), identity, changed }
    }
}

impl Watch {
    /// Remembers the file at `path` as `found`.
    pub(crate) fn new(path: &Path, found: Metadata) -> io::Result<Self> {
        let (path, opened_as) = (std::path::absolute(path)?, Status::of(found));
        Ok(Self(Arc::new(Watched { path, opened_as, use_so_far: Mutex::new(Use::Sound) })))
    }

    /// Looks out for writes to `file` until [`close`](Self::close).
    pub(crate) fn follow(&self, file: File, is_unreadable: Option<&'static AtomicBool>) {
        *self.use_so_far() = Use::Open(file, is_unreadable);
    }

    /// Closes the file. What happens to it from now on cannot spoil the bytes that were read.
    pub(crate) fn close(&self) {
        let outcome = match self.check_unwritten() {
            Ok(()) => Use::Sound,
            Err(Error::Changed) => Use::Written,
            Err(_) => Use::Unreadable,
        };
        *self.use_so_far() = outcome;
    }

    pub(crate) fn is_open(&self) -> bool {
        matches!(*self.use_so_far(), Use::Open(..))
    }

    /// The file's path, made absolute.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// Fails with [`Error::Changed`] if the file was written to while its bytes were in use. One
    /// that another file was merely renamed over still has the bytes that it had.
    pub fn check_unwritten(&self) -> Result<()> {
        let unreadable = || Err(io::Error::other("a part of the file could not be read").into());
        match &*self.use_so_far() {
            Use::Open(file, _) if self.is_written(&Status::of(file.metadata()?)) => {
                Err(Error::Changed)
            }
            Use::Open(_, Some(is_unreadable)) if is_unreadable.load(Ordering::SeqCst) => {
                unreadable()
            }
            Use::Open(..) | Use::Sound => Ok(()),
            Use::Written => Err(Error::Changed),
            Use::Unreadable => unreadable(),
        }
    }

    /// Fails with [`Error::Changed`] unless the path still leads to this very file, as it was.
    pub fn check_in_place(&self) -> Result<()> {
        self.check_unwritten()?;
        let is_same = self.at_path().is_some_and(|now| now == self.0.opened_as);
        if is_same { Ok(()) } else { Err(Error::Changed) }
    }

    fn is_written(&self, now: &Status) -> bool {
        let then = &self.0.opened_as;
        (now.length, now.modified) != (then.length, then.modified)
            || now.changed != then.changed && self.at_path().as_ref() == Some(now)
    }

    fn at_path(&self) -> Option<Status> {
        fs::metadata(self.path()).ok().map(Status::of)
    }

    fn use_so_far(&self) -> MutexGuard<'_, Use> {
        self.0.use_so_far.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
