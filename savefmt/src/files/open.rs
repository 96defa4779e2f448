//! Reading a file without copying it.

use std::fs::File;
use std::io;
use std::path::Path;

use crate::reading::Extent;
use crate::{Contents, Error, Result};

impl Contents {
    /// Maps a file into memory. A pipe or a device is read to its end.
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_verbatim(path)?.unzipped(Extent::Whole)
    }

    /// As [`open`](Self::open), for raw data that may start like a gzip by chance.
    pub fn open_verbatim(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        if metadata.is_dir() {
            return Err(Error::Misuse("expected a file, found a folder".into()));
        }
        if !metadata.is_file() || metadata.len() == 0 {
            return Self::read_verbatim(file);
        }
        // SAFETY: the map changes only if another program writes the file in place while it is
        // read. This crate never does, since it replaces files by renaming.
        let map = unsafe { memmap2::Mmap::map(&file) }.map_err(|error| match error.kind() {
            io::ErrorKind::OutOfMemory => Error::OutOfMemory { needed: metadata.len() },
            _ => error.into(),
        })?;
        Ok(Self::verbatim(map))
    }
}
