//! Opening a save on disk, and writing it back.

use std::fs;
use std::path::Path;

use super::lock::Lock;
use super::new_file::{Existing, NewFile, StagedFile};
use crate::support::watch::Watch;
use crate::{Base, Contents, Error, Reading, Result, SaveFile, is_gzip_name};

impl SaveFile<'static> {
    /// Reads a save of any version, gzipped or not. A delta needs [`open_with`](Self::open_with).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, |_| Ok(None))
    }

    /// Reads a save that may be a delta. For one on its seed, pass `sov_worldgen::seed_base`.
    pub fn open_with(
        path: impl AsRef<Path>,
        find_base: impl FnOnce(&Reading) -> Result<Option<Base>>,
    ) -> Result<Self> {
        SaveFile::decode(&Contents::open(path)?, find_base)?.into_owned()
    }

    /// Opens a save, lets `edit` change it, and writes it back. Other edits of the file wait from
    /// start to end, so none of them is refused or lost. If `edit` fails, nothing is written.
    pub fn update<T>(
        path: impl AsRef<Path>,
        find_base: impl FnOnce(&Reading) -> Result<Option<Base>>,
        edit: impl FnOnce(&mut crate::Save) -> Result<T>,
    ) -> Result<T> {
        let _lock = Lock::acquire(&path)?;
        let mut file = Self::open_with(&path, find_base)?;
        let outcome = edit(&mut file)?;
        file.write_locked().map(|()| outcome)
    }
}

impl SaveFile<'_> {
    /// Replaces the file that the save was opened from or last written to, in the same form.
    ///
    /// If another program has changed that file since, this fails with [`Error::Changed`] and
    /// leaves it alone.
    pub fn write(&mut self) -> Result<()> {
        let _lock = Lock::acquire(self.original()?.path())?;
        self.write_locked()
    }

    /// Writes the save to `path`, which is its file from now on. It is gzipped if the name ends in
    /// `.gz`.
    pub fn write_to(&mut self, path: impl AsRef<Path>, existing: Existing) -> Result<()> {
        let path = path.as_ref();
        self.form = self.form.clone().gzipped(is_gzip_name(path));
        let _lock = Lock::acquire(path)?;
        StagedFile::commit_all([self.stage(path, existing)?])?;
        self.remember(path)
    }

    fn write_locked(&mut self) -> Result<()> {
        let original = self.original()?.clone();
        self.stage(original.path(), Existing::Replace)?.commit_over(&original)?;
        self.remember(original.path())
    }

    fn original(&self) -> Result<&Watch> {
        let unnamed =
            || Error::Misuse("the save has no file yet; give it one with write_to".into());
        self.on_disk.as_ref().ok_or_else(unnamed)
    }

    fn stage(&self, path: &Path, existing: Existing) -> Result<StagedFile> {
        let mut file = NewFile::create(path, existing)?;
        let written = self.form.write(&self.save, &mut file);
        // The layers may be borrowed from a mapped file.
        self.on_disk.as_ref().map_or(Ok(()), Watch::check_unwritten).and(written)?;
        Ok(file.stage()?)
    }

    fn remember(&mut self, path: &Path) -> Result<()> {
        self.on_disk = Some(Watch::new(path, fs::metadata(path)?)?);
        Ok(())
    }
}
