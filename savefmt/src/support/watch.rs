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
    handle: Mutex<Handle>,
}

#[derive(Debug)]
enum Handle {
    /// The flag is set if a part of the file's memory map could not be read.
    Open(File, Option<&'static AtomicBool>),
    ClosedUnchanged,
    ClosedChanged,
    ClosedUnreadable,
}

#[derive(Debug)]
struct Status {
    length: u64,
    modified: Option<SystemTime>,
    /// The device and the inode, on Unix.
    identity: Option<[u64; 2]>,
    /// Linux's time of the last change, which tells of a write even if `modified` was set back.
    /// Other systems move it for too many reasons.
    changed: Option<[i64; 2]>,
    /// The mode, owner, group and number of links, each of which moves `changed` too.
    attributes: [u64; 4],
}

impl Status {
    #[cfg(unix)]
    fn of(file: Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self {
            length: file.len(),
            modified: file.modified().ok(),
            identity: Some([file.dev(), file.ino()]),
            changed: cfg!(target_os = "linux").then(|| [file.ctime(), file.ctime_nsec()]),
            attributes: [file.mode().into(), file.uid().into(), file.gid().into(), file.nlink()],
        }
    }

    #[cfg(not(unix))]
    fn of(file: Metadata) -> Self {
        let (length, modified) = (file.len(), file.modified().ok());
        Self { length, modified, identity: None, changed: None, attributes: [0; 4] }
    }

    fn looks_like(&self, now: &Self) -> bool {
        (self.length, self.modified, self.identity) == (now.length, now.modified, now.identity)
    }

    fn was_written_unseen(&self, now: &Self) -> bool {
        self.changed.is_some() && self.changed != now.changed && self.attributes == now.attributes
    }
}

impl Watch {
    /// Remembers the file at `path` as `found`.
    pub(crate) fn new(path: &Path, found: Metadata) -> io::Result<Self> {
        Self::of_status(path, Status::of(found))
    }

    /// As [`new`](Self::new), for a file that is yet to be renamed to `path`.
    pub(crate) fn before_rename(path: &Path, found: Metadata) -> io::Result<Self> {
        Self::of_status(path, Status { changed: None, ..Status::of(found) })
    }

    fn of_status(path: &Path, opened_as: Status) -> io::Result<Self> {
        let (path, handle) = (std::path::absolute(path)?, Mutex::new(Handle::ClosedUnchanged));
        Ok(Self(Arc::new(Watched { path, opened_as, handle })))
    }

    /// Looks out for writes to `file` until [`close`](Self::close).
    pub(crate) fn follow(&self, file: File, is_unreadable: Option<&'static AtomicBool>) {
        *self.handle() = Handle::Open(file, is_unreadable);
    }

    /// Closes the file. What happens to it from now on cannot spoil the bytes that were read.
    pub(crate) fn close(&self) {
        let outcome = match self.check_unwritten() {
            Ok(()) => Handle::ClosedUnchanged,
            Err(Error::Changed) => Handle::ClosedChanged,
            Err(_) => Handle::ClosedUnreadable,
        };
        *self.handle() = outcome;
    }

    pub(crate) fn is_open(&self) -> bool {
        matches!(*self.handle(), Handle::Open(..))
    }

    /// The file's path, made absolute.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// Fails with [`Error::Changed`] if the file was written to while its bytes were in use. One
    /// that another file was merely renamed over still has the bytes that it had.
    pub fn check_unwritten(&self) -> Result<()> {
        let unreadable = || Err(io::Error::other("a part of the file could not be read").into());
        match &*self.handle() {
            Handle::Open(file, _) if self.is_written(&Status::of(file.metadata()?)) => {
                Err(Error::Changed)
            }
            Handle::Open(_, Some(is_unreadable)) if is_unreadable.load(Ordering::SeqCst) => {
                unreadable()
            }
            Handle::Open(..) | Handle::ClosedUnchanged => Ok(()),
            Handle::ClosedChanged => Err(Error::Changed),
            Handle::ClosedUnreadable => unreadable(),
        }
    }

    /// Fails with [`Error::Changed`] unless the path still leads to this very file, as it was.
    pub fn check_in_place(&self) -> Result<()> {
        self.check_unwritten()?;
        let then = &self.0.opened_as;
        let is_same = |now: Status| then.looks_like(&now) && !then.was_written_unseen(&now);
        if self.at_path().is_some_and(is_same) { Ok(()) } else { Err(Error::Changed) }
    }

    fn is_written(&self, now: &Status) -> bool {
        // A rename moves the time of the last change too.
        let has_its_name = || self.at_path().is_some_and(|named| named.identity == now.identity);
        !self.0.opened_as.looks_like(now)
            || self.0.opened_as.was_written_unseen(now) && has_its_name()
    }

    fn at_path(&self) -> Option<Status> {
        fs::metadata(self.path()).ok().map(Status::of)
    }

    fn handle(&self) -> MutexGuard<'_, Handle> {
        self.0.handle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
