//! The files that this run has read. None may be replaced by mistake, and no result counts if one
//! of them changed under it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use sov_savefmt::Contents;
use sov_savefmt::files::{Access, Watch};

struct Opened {
    /// By [`real_path`]. Stdin and lands have no watch.
    files: BTreeMap<PathBuf, Option<Watch>>,
    /// By the path that the user gave.
    mapped: Vec<(PathBuf, Watch)>,
    /// A browser's blob files, by [`real_path`].
    blobs: Vec<PathBuf>,
}

static OPENED: Mutex<Opened> =
    Mutex::new(Opened { files: BTreeMap::new(), mapped: Vec::new(), blobs: Vec::new() });

fn opened() -> MutexGuard<'static, Opened> {
    OPENED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What tells one existing file from another: its path with every link followed. For `-` it is the
/// file that a shell has put on stdin, where the system tells.
pub fn real_path(path: &Path) -> Option<PathBuf> {
    if path.as_os_str() == "-" { Path::new("/dev/stdin") } else { path }.canonicalize().ok()
}

/// Records an input, with its bytes if they are still in use.
pub fn record(path: &Path, contents: Option<&Contents>) {
    let watch = contents.and_then(Contents::watch).cloned();
    let mapped = watch.clone().filter(|_| contents.is_some_and(|it| it.access() == Access::Map));
    let (real_path, mut opened) = (real_path(path), opened());
    let is_blob = contents.is_some_and(Contents::was_browser_record);
    opened.blobs.extend(real_path.clone().filter(|_| is_blob));
    opened.files.extend(real_path.map(|path| (path, watch)));
    opened.mapped.extend(mapped.map(|watch| (path.to_owned(), watch)));
}

pub fn is_input(path: &Path) -> bool {
    real_path(path).is_some_and(|real| opened().files.contains_key(&real))
}

pub fn is_blob(path: &Path) -> bool {
    real_path(path).is_some_and(|real| opened().blobs.contains(&real))
}

pub fn watch_of(real_path: &Path) -> Option<Watch> {
    opened().files.get(real_path)?.clone()
}

/// Fails if an input was written to while it was in use. Call it before giving a result.
pub fn check_unwritten() -> Result<()> {
    let check = |(path, watch): &(PathBuf, Watch)| {
        watch.check_unwritten().with_context(|| path.display().to_string())
    };
    opened().mapped.iter().try_for_each(check)
}
