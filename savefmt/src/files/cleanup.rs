//! What this process has put on the disk for the time being, so that it can leave none of it behind.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};
use std::thread::sleep;
use std::time::Duration;

/// Temporary files, lock files, and the folders that were made for them.
static PATHS_TO_REMOVE: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
static COMMITS: RwLock<()> = RwLock::new(());

/// Hold this from making a path until it is listed, so that an interruption cannot miss it.
pub(super) fn paths_to_remove() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    PATHS_TO_REMOVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Hold this over renames that belong together.
pub(super) fn committing() -> impl Sized {
    COMMITS.read().unwrap_or_else(PoisonError::into_inner)
}

/// Waits for the files that are being given their names, and keeps any more from it until the
/// result is dropped. An interrupted program calls this before [`abandon_writes`].
#[must_use]
pub fn hold_commits() -> impl Sized {
    COMMITS.write().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every unfinished file, then runs `exit`. No file is started meanwhile.
pub fn abandon_writes(exit: impl FnOnce()) {
    // This very thread holds the list if memory ran out while it was in use, so the wait has an end.
    let attempt = |_| PATHS_TO_REMOVE.try_lock().map_err(|_| sleep(Duration::from_millis(1))).ok();
    let paths = (0..5000).find_map(attempt);
    // In reverse, a folder comes after all that is in it.
    for path in paths.iter().flat_map(|paths| paths.iter().rev()) {
        // The program is ending, and has no better course for a file that will not go.
        let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
    }
    exit();
}
