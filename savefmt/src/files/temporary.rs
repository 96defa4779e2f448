//! Temporary files, listed so that an interrupted program can remove them.

use std::collections::BTreeSet;
use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::sleep;
use std::time::Duration;

use tempfile::TempPath;

use super::Existing;

static LIVE: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn live() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every unfinished file, then runs `exit`. No file is started or renamed meanwhile.
pub fn abandon_writes(exit: impl FnOnce()) {
    // This very thread holds the list if memory ran out while it was in use, so the wait has an end.
    let attempt = |_| LIVE.try_lock().map_err(|_| sleep(Duration::from_millis(1))).ok();
    let live = (0..5000).find_map(attempt);
    for path in live.iter().flat_map(|live| live.iter()) {
        // The program is ending, and has no better course for a file that will not go.
        let _ = fs::remove_file(path);
    }
    exit();
}

/// A file that is removed when dropped, unless it was renamed.
pub(super) struct Temporary {
    path: TempPath,
    listing: Listing,
}

struct Listing(PathBuf);

impl Drop for Listing {
    fn drop(&mut self) {
        live().remove(&self.0);
    }
}

impl Temporary {
    pub fn create_in(folder: &Path) -> io::Result<(File, Self)> {
        let mut live = live();
        // Opened here so that the file gets the permissions of any other new file.
        let open = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
        let named =
            tempfile::Builder::new().prefix(".sov-").suffix(".tmp").make_in(folder, open)?;
        let (file, path) = named.into_parts();
        live.insert(path.to_path_buf());
        Ok((file, Self { listing: Listing(path.to_path_buf()), path }))
    }

    pub fn path(&self) -> &Path {
        &self.listing.0
    }

    pub fn rename(self, target: &Path, existing: Existing) -> io::Result<()> {
        let Self { path, listing: _listing } = self;
        let _no_abandoning = live();
        match existing {
            Existing::Replace => path.persist(target),
            Existing::Keep => path.persist_noclobber(target),
        }
        .map_err(|failure| failure.error)
    }
}
