//! Getting a file's bytes.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::map::Map;
use crate::reading::Extent;
use crate::support::watch::Watch;
use crate::{BrowserRecord, Contents, Error, Result, TextKind, memory};

/// A shorter file is quicker to read than to map.
const SHORTEST_MAPPED: u64 = 64 << 10;

/// How a file's bytes come into memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Access {
    /// They are copied, and nothing that happens to the file afterwards matters.
    #[default]
    Read,
    /// The file is mapped, which is quicker and takes no memory of the program's own.
    ///
    /// Its bytes follow what other programs write to it, so call [`Contents::check_unwritten`]
    /// before trusting anything made from them, and drop them before replacing the file. On Unix
    /// this installs a handler for SIGBUS, so that a file that is cut short ends no program.
    Map,
}

impl Contents {
    /// Reads a file, a pipe or a device to its end.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, Access::Read)
    }

    /// Reads or maps a file. Text is always read, since a `str` must stay valid UTF-8.
    pub fn open_with(path: impl AsRef<Path>, access: Access) -> Result<Self> {
        let mut stored = Self::open_verbatim(&path, access)?;
        let is_binary = |bytes: &[u8]| {
            TextKind::starts_as_save(bytes)
                || Self::is_gzip(bytes)
                || BrowserRecord::starts_as_value(bytes)
        };
        if stored.access() == Access::Map && !is_binary(&stored) {
            stored.check_unwritten()?;
            stored = Self::open_verbatim(&path, Access::Read)?;
        }
        let contents = stored.unwrapped(Extent::Whole)?;
        contents.check_unwritten().map(|()| contents)
    }

    /// As [`open_with`](Self::open_with), for raw data that may start like a gzip by chance.
    pub fn open_verbatim(path: impl AsRef<Path>, access: Access) -> Result<Self> {
        let path = path.as_ref();
        // Asked first, since Windows says only "access denied" of opening a folder.
        if path.is_dir() {
            let kind = io::ErrorKind::IsADirectory;
            return Err(io::Error::new(kind, "expected a file, found a folder").into());
        }
        let file = File::open(path)?;
        let found = file.metadata()?;
        if !found.is_file() {
            return Self::read_verbatim(file);
        }
        let (length, watch) = (found.len(), Watch::new(path, found)?);
        let is_mapped = access == Access::Map && length >= SHORTEST_MAPPED;
        if let Some(map) = is_mapped.then(|| Map::new(&file, &watch)).flatten() {
            return Ok(Self::verbatim(map).watched(watch));
        }
        let contents = read(&file, length);
        watch.follow(file, None);
        watch.close();
        watch.check_unwritten()?;
        Ok(contents?.watched(watch))
    }

    /// Whether these bytes are a map of their file.
    pub fn access(&self) -> Access {
        if self.watch().is_some_and(Watch::is_open) { Access::Map } else { Access::Read }
    }

    /// Fails with [`Error::Changed`] if these are a mapped file's bytes, and it was written to.
    pub fn check_unwritten(&self) -> Result<()> {
        self.watch().map_or(Ok(()), Watch::check_unwritten)
    }
}

fn read(mut file: &File, length: u64) -> Result<Contents> {
    // The files of /proc and of some mounted services state no length.
    if length == 0 {
        return Contents::read_verbatim(file);
    }
    let mut bytes =
        memory::zeroed(length.try_into().map_err(|_| Error::OutOfMemory { needed: length })?)?;
    file.read_exact(&mut bytes)?;
    Ok(Contents::verbatim(bytes))
}
