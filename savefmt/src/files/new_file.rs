//! Writing a file so that a kill or a full disk leaves the old one or the new one, whole.

use std::collections::BTreeSet;
use std::fs::{self, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::cleanup::committing;
use super::lock::Lock;
use super::system::{folder_of, sync_folder, system_call};
use super::temporary::Temporary;
use super::writeback::Writeback;
use crate::Result;
use crate::support::watch::Watch;

/// What to do about a file that is already there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    /// Fail with [`io::ErrorKind::AlreadyExists`].
    Keep,
    /// Put the new file in its place.
    Replace,
}

impl Existing {
    /// Fails if a [`NewFile`] at `path` would, so that no work need be wasted on it.
    pub fn permits(self, path: &Path) -> io::Result<()> {
        match fs::metadata(path) {
            Ok(found) if found.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            Ok(found) if found.is_file() && self == Self::Keep => {
                Err(io::ErrorKind::AlreadyExists.into())
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => Ok(()),
        }
    }
}

/// A file being written under a temporary name. Dropping it leaves nothing behind.
pub struct NewFile {
    out: BufWriter<Writeback>,
    staged: StagedFile,
}

/// A file that is whole and on the disk, but not yet under its name. Dropping it removes it.
pub struct StagedFile {
    /// A pipe or a device has none, since it cannot be replaced.
    temporary: Option<Temporary>,
    pub(super) target: PathBuf,
    pub(super) existing: Existing,
    length: u64,
}

impl NewFile {
    /// Starts the file at `path`, making any missing folders. A link to a file is written through, and a
    /// file that is replaced hands on its owner and permissions.
    pub fn create(path: impl AsRef<Path>, existing: Existing) -> io::Result<Self> {
        let path = path.as_ref();
        existing.permits(path)?;
        let found = fs::metadata(path).ok();
        let (file, temporary, target) = if found.as_ref().is_some_and(|found| !found.is_file()) {
            (OpenOptions::new().write(true).open(path)?, None, path.to_owned())
        } else {
            let target = if found.is_some() { fs::canonicalize(path)? } else { path.to_owned() };
            let (file, temporary) =
                system_call(|| Temporary::create_in(folder_of(&target), found.as_ref()))?;
            (file, Some(temporary), target)
        };
        let out = BufWriter::with_capacity(256 << 10, Writeback::new(file, temporary.is_some()));
        Ok(Self { out, staged: StagedFile { temporary, target, existing, length: 0 } })
    }

    /// Waits until all that was written is on the disk.
    pub fn stage(mut self) -> io::Result<StagedFile> {
        self.out.flush()?;
        self.out.get_mut().sync()?;
        Ok(self.staged)
    }

    /// Stages the file and gives it its name.
    pub fn commit(self) -> io::Result<()> {
        StagedFile::commit_all([self.stage()?])
    }
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).inspect(|&written| self.staged.length += written as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl StagedFile {
    /// Where the bytes can be read back before they replace anything.
    pub fn temporary_path(&self) -> Option<&Path> {
        self.temporary.as_ref().map(Temporary::path)
    }

    /// How many bytes were written.
    pub fn length(&self) -> u64 {
        self.length
    }

    /// Gives each file its name, once any edit of a file that it replaces has finished.
    pub fn commit_all(files: impl IntoIterator<Item = Self>) -> io::Result<()> {
        let files = Vec::from_iter(files.into_iter().filter(|file| file.temporary.is_some()));
        let mut targets = BTreeSet::new();
        for Self { target, .. } in &files {
            let name = target.file_name().unwrap_or_default();
            if !targets.insert(fs::canonicalize(folder_of(target))?.join(name)) {
                let message = format!("two files cannot both go to {}", target.display());
                return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
            }
        }
        // Every program takes them in the same order, so none waits for another that waits for it.
        let replaced = targets.iter().filter(|target| target.exists());
        let _locks = replaced.map(Lock::acquire).collect::<io::Result<Vec<_>>>()?;
        let _committing = committing();
        Self::rename_all(files)
    }

    /// Puts the file in the place of the one that it is an edit of, whose lock the caller holds. If
    /// another program has changed the `original` since it was read, that one stays.
    pub fn commit_edit(self, _lock: &Lock, original: Option<&Watch>) -> Result<()> {
        let _committing = committing();
        original.map_or(Ok(()), Watch::check_in_place)?;
        Ok(Self::rename_all([self])?)
    }

    pub(super) fn rename_all(files: impl IntoIterator<Item = Self>) -> io::Result<()> {
        let mut folders = BTreeSet::new();
        for Self { temporary, target, existing, .. } in files {
            if let Some(temporary) = temporary {
                system_call(|| temporary.rename(&target, existing == Existing::Replace))?;
                folders.insert(folder_of(&target).to_owned());
            }
        }
        folders.iter().for_each(|folder| sync_folder(folder));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::system::STEPS_BEFORE_FAILURE;
    use super::*;

    fn write(path: &Path, existing: Existing, bytes: &[u8]) -> io::Result<()> {
        let mut file = NewFile::create(path, existing)?;
        file.write_all(bytes)?;
        file.commit()
    }

    #[test]
    fn a_failure_at_any_step_leaves_the_old_file_alone() {
        let folder = tempfile::tempdir().unwrap();
        let (path, new) = (folder.path().join("a.sov"), vec![7; 9 << 20]);
        fs::write(&path, "old").unwrap();
        let failures = (0..).take_while(|&steps| {
            STEPS_BEFORE_FAILURE.set(steps);
            let failed = write(&path, Existing::Replace, &new).is_err();
            assert!(fs::read(&path).unwrap() == if failed { &b"old"[..] } else { &new });
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
            failed
        });
        assert_eq!(failures.count(), 6);
    }

    #[test]
    fn keeps_a_file_that_appears_during_the_write() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("made/on/demand.sov");
        let file = NewFile::create(&path, Existing::Keep).unwrap();
        fs::write(&path, "theirs").unwrap();
        assert_eq!(file.commit().unwrap_err().kind(), io::ErrorKind::AlreadyExists);
        assert_eq!(fs::read(&path).unwrap(), b"theirs");
    }

    #[test]
    fn an_abandoned_file_takes_its_folders_with_it() {
        let folder = tempfile::tempdir().unwrap();
        let create = |name| NewFile::create(folder.path().join(name), Existing::Keep).unwrap();
        drop(["new/deep/a", "new/b", "new/deep/c"].map(create));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    }

    #[cfg(unix)]
    #[test]
    fn replacing_keeps_the_link_and_the_permissions() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let (real, link) = (folder.path().join("real"), folder.path().join("link"));
        fs::write(&real, "old").unwrap();
        fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&real, &link).unwrap();
        write(&link, Existing::Replace, b"new").unwrap();
        assert_eq!(fs::read(&real).unwrap(), b"new");
        assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
    }
}
