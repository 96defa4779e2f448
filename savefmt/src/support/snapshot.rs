//! What a file was like at one moment, to tell later whether it has changed.

use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::{Error, Result};

#[derive(Clone, Debug)]
pub(crate) struct Snapshot {
    pub path: PathBuf,
    marks: Marks,
}

#[derive(Clone, Debug, PartialEq)]
struct Marks {
    length: u64,
    modified: Option<SystemTime>,
    /// The device and the inode, on Unix.
    identity: Option<[u64; 2]>,
    /// Unlike `modified`, no program can set it back. A rename changes it too. Only Unix has it.
    changed: Option<[i64; 2]>,
}

impl Marks {
    fn of(file: &Metadata) -> Self {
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

impl Snapshot {
    pub fn new(path: &Path, file: &Metadata) -> io::Result<Self> {
        Ok(Self { path: std::path::absolute(path)?, marks: Marks::of(file) })
    }

    /// Fails if the file, which is still open, was written to. If another was merely renamed over
    /// it, its bytes are what they were.
    pub fn check_unwritten(&self, open_file: &Metadata) -> Result<()> {
        let (then, now) = (&self.marks, Marks::of(open_file));
        let has_its_name = || self.at_path().is_some_and(|found| found.identity == now.identity);
        let is_written = (now.length, now.modified) != (then.length, then.modified)
            || now.changed != then.changed && has_its_name();
        if is_written { Err(Error::Changed) } else { Ok(()) }
    }

    /// Fails unless the path still leads to this very file, as it was.
    pub fn check_in_place(&self) -> Result<()> {
        if self.at_path().as_ref() == Some(&self.marks) { Ok(()) } else { Err(Error::Changed) }
    }

    fn at_path(&self) -> Option<Marks> {
        fs::metadata(&self.path).ok().as_ref().map(Marks::of)
    }
}
