//! Opening a save on disk, and writing it back.
//!
//! No lock is held while a save is decoded or encoded. That work runs on rayon's pool, whose other
//! jobs may be waiting for the very same lock.

use std::fs;
use std::path::Path;

use super::lock::Lock;
use super::new_file::{Existing, NewFile, StagedFile};
use crate::support::watch::Watch;
use crate::{Base, Contents, Error, Reading, Result, Save, SaveFile, gzip, is_gzip_name};

/// How often an update starts again because another program got there first.
const MOST_RETRIES: usize = 200;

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

    /// Opens a save, lets `edit` change it, and writes it back. If another program changes the file
    /// meanwhile, all of that is done again on the newer save, so that both changes are kept.
    pub fn update<T>(
        path: impl AsRef<Path>,
        find_base: impl Fn(&Reading) -> Result<Option<Base>>,
        mut edit: impl FnMut(&mut Save) -> Result<T>,
    ) -> Result<T> {
        let attempt = |_| {
            let mut file = Self::open_with(&path, &find_base)?;
            let outcome = edit(&mut file)?;
            file.write().map(|()| outcome)
        };
        let mut attempts = (0..=MOST_RETRIES).map(attempt);
        attempts.find(|outcome| !matches!(outcome, Err(Error::Changed))).ok_or(Error::Changed)?
    }
}

impl SaveFile<'_> {
    /// Replaces the file that the save was opened from or last written to.
    ///
    /// If another program has changed that file since, this fails with [`Error::Changed`] and
    /// leaves it alone. A browser's blob file is never replaced.
    pub fn write(&mut self) -> Result<()> {
        if self.is_browsers {
            return Err(Error::unsuitable("the file is a browser's; write the save to another"));
        }
        let unnamed =
            || Error::Misuse("the save has no file yet; give it one with write_to".into());
        let original = self.on_disk.as_ref().ok_or_else(unnamed)?;
        let (staged, watch) = self.stage(original.path(), Existing::Replace, self.is_gzipped)?;
        staged.commit_edit(&Lock::acquire(original.path())?, Some(original))?;
        self.on_disk = watch;
        Ok(())
    }

    /// Writes the save to `path`, which is its file from now on. It is gzipped if the name ends in
    /// `.gz`.
    pub fn write_to(&mut self, path: impl AsRef<Path>, existing: Existing) -> Result<()> {
        self.write_new(path.as_ref(), existing, is_gzip_name(path.as_ref()))
    }

    pub(super) fn write_new(
        &mut self,
        path: &Path,
        existing: Existing,
        is_gzipped: bool,
    ) -> Result<()> {
        let (staged, watch) = self.stage(path, existing, is_gzipped)?;
        StagedFile::commit_all([staged])?;
        (self.on_disk, self.is_gzipped, self.is_browsers) = (watch, is_gzipped, false);
        Ok(())
    }

    /// The watch is made before the rename, after which the path may be another program's file.
    fn stage(
        &self,
        path: &Path,
        existing: Existing,
        is_gzipped: bool,
    ) -> Result<(StagedFile, Option<Watch>)> {
        let mut file = NewFile::create(path, existing)?;
        let written = gzip(is_gzipped, &mut file, |out| self.form.write(&self.save, out));
        // The layers may be borrowed from a mapped file.
        self.on_disk.as_ref().map_or(Ok(()), Watch::check_unwritten).and(written)?;
        let staged = file.stage()?;
        let watch = |temporary| Watch::before_rename(path, fs::metadata(temporary)?);
        let watch = staged.temporary_path().map(watch).transpose()?;
        Ok((staged, watch))
    }
}
