//! A file under a temporary name.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::{PathPersistError, TempPath};

use super::cleanup::paths_to_remove;
use super::system::retry_while;

/// A file that is removed when dropped, with any folders made for it, unless it was renamed.
pub(super) struct Temporary {
    file: TempPath,
    cleanup: Cleanup,
}

struct Cleanup(PathBuf);

impl Drop for Cleanup {
    fn drop(&mut self) {
        let mut to_remove = paths_to_remove();
        to_remove.remove(&self.0);
        for folder in self.0.ancestors().skip(1) {
            if to_remove.contains(folder) && fs::remove_dir(folder).is_ok() {
                to_remove.remove(folder);
            }
        }
    }
}

impl Temporary {
    /// Starts a file in `folder`, which is to take the place of `old` if there is one.
    pub fn create_in(folder: &Path, old: Option<&Metadata>) -> io::Result<(File, Self)> {
        let (folder, mut to_remove) = (std::path::absolute(folder)?, paths_to_remove());
        to_remove.extend(folder.ancestors().take_while(|it| !it.exists()).map(Path::to_owned));
        fs::create_dir_all(&folder)?;
        let mut builder = tempfile::Builder::new();
        let named = builder.prefix(".sov-").suffix(".tmp").make_in(folder, |it| create(it, old))?;
        let (file, path) = named.into_parts();
        to_remove.insert(path.to_path_buf());
        Ok((file, Self { cleanup: Cleanup(path.to_path_buf()), file: path }))
    }

    pub fn path(&self) -> &Path {
        &self.cleanup.0
    }

    pub fn rename(self, target: &Path, may_replace: bool) -> io::Result<()> {
        let Self { file, cleanup } = self;
        if may_replace {
            replace(file, target)?
        } else {
            rename_unless_taken(file, target)?
        }
        // The folders hold a finished file now.
        let mut to_remove = paths_to_remove();
        cleanup.0.ancestors().for_each(|path| _ = to_remove.remove(path));
        Ok(())
    }
}

fn replace(mut file: TempPath, target: &Path) -> io::Result<()> {
    // On Windows, a virus scanner or an indexer may have either file open for a moment.
    let is_in_use =
        |error: &io::Error| cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32));
    retry_while(is_in_use, || fs::rename(&file, target))?;
    file.disable_cleanup(true);
    Ok(())
}

fn rename_unless_taken(file: TempPath, target: &Path) -> io::Result<()> {
    let Err(PathPersistError { path: file, .. }) = file.persist_noclobber(target) else {
        return Ok(());
    };
    // Some file systems have no such rename, nor hard links to do it with. Claiming the name first
    // works on all of them, and fails if the name was the trouble.
    File::create_new(target)?;
    replace(file, target).inspect_err(|_| _ = fs::remove_file(target))
}

/// A file with the owner and permissions of `old`, or else those of any other new file.
#[cfg(unix)]
fn create(path: &Path, old: Option<&Metadata>) -> io::Result<File> {
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
    let mode = if old.is_some() { 0o600 } else { 0o666 };
    let file = OpenOptions::new().write(true).create_new(true).mode(mode).open(path)?;
    if let Some(old) = old {
        // Only root may give a file away, and some file systems keep neither owners nor modes.
        let _ = fchown(&file, Some(old.uid()), Some(old.gid()))
            .or_else(|_| fchown(&file, None, Some(old.gid())));
        let _ = file.set_permissions(old.permissions());
    }
    Ok(file)
}

/// A Windows file takes its permissions from its folder.
#[cfg(not(unix))]
fn create(path: &Path, _: Option<&Metadata>) -> io::Result<File> {
    OpenOptions::new().write(true).create_new(true).open(path)
}
