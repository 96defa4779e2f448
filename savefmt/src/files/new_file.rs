//! Writing a file so that a kill or a full disk leaves the old one or the new one, whole.

use std::collections::BTreeSet;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::temporary::Temporary;
use super::writeback::Writeback;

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
    target: PathBuf,
    existing: Existing,
}

impl NewFile {
    /// Starts the file at `path`, making any missing folders. A link is written through.
    pub fn create(path: &Path, existing: Existing) -> io::Result<Self> {
        existing.permits(path)?;
        let found = fs::metadata(path).ok();
        let (file, temporary, target) = if found.as_ref().is_some_and(|found| !found.is_file()) {
            (OpenOptions::new().write(true).open(path)?, None, path.to_owned())
        } else {
            let target = if found.is_some() { fs::canonicalize(path)? } else { path.to_owned() };
            step(|| fs::create_dir_all(folder_of(&target)))?;
            let (file, temporary) = step(|| Temporary::create_in(folder_of(&target)))?;
            if let Some(old) = found {
                step(|| file.set_permissions(old.permissions()))?;
            }
            (file, Some(temporary), target)
        };
        let out = BufWriter::with_capacity(256 << 10, Writeback::new(file, temporary.is_some()));
        Ok(Self { out, staged: StagedFile { temporary, target, existing } })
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
        self.out.write(bytes)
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

    /// Gives each file its name.
    pub fn commit_all(files: impl IntoIterator<Item = Self>) -> io::Result<()> {
        let mut folders = BTreeSet::new();
        for Self { temporary, target, existing } in files {
            if let Some(temporary) = temporary {
                step(|| temporary.rename(&target, existing))?;
                folders.insert(folder_of(&target).to_owned());
            }
        }
        for folder in folders {
            // The rename has happened, and some systems cannot open or sync a folder.
            let _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// One call to the system. Tests make each fail in turn.
pub(super) fn step<T>(call: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    #[cfg(test)]
    tests::fail_if_due()?;
    call()
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    thread_local!(static STEPS_BEFORE_FAILURE: Cell<isize> = const { Cell::new(-1) });

    pub fn fail_if_due() -> io::Result<()> {
        match STEPS_BEFORE_FAILURE.replace(STEPS_BEFORE_FAILURE.get() - 1) {
            0 => Err(io::ErrorKind::StorageFull.into()),
            _ => Ok(()),
        }
    }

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
        assert_eq!(failures.count(), 8);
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

    #[cfg(unix)]
    #[test]
    fn replacing_keeps_the_link_and_the_permissions() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let (real, link) = (folder.path().join("real"), folder.path().join("link"));
        fs::write(&real, "old").unwrap();
        fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();
        symlink(&real, &link).unwrap();
        write(&link, Existing::Replace, b"new").unwrap();
        assert_eq!(fs::read(&real).unwrap(), b"new");
        assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o600);
    }
}
