//! The files that this run has read. None may be replaced by mistake, and no result counts if one
//! of them changed under it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use sov_savefmt::Contents;
use sov_savefmt::files::{Access, Watch};

struct Opened {
    /// With every link followed.
    real_paths: BTreeSet<PathBuf>,
    mapped: Vec<(PathBuf, Watch)>,
}

static OPENED: Mutex<Opened> =
    Mutex::new(Opened { real_paths: BTreeSet::new(), mapped: Vec::new() });

fn opened() -> MutexGuard<'static, Opened> {
    OPENED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Records an input, with its bytes if they are still in use.
pub fn record(path: &Path, contents: Option<&Contents>) {
    let watch = contents.filter(|it| it.access() == Access::Map).and_then(Contents::watch);
    let (real_path, mut opened) = (path.canonicalize(), opened());
    opened.real_paths.extend(real_path);
    opened.mapped.extend(watch.map(|watch| (path.to_owned(), watch.clone())));
}

pub fn is_input(path: &Path) -> bool {
    path.canonicalize().is_ok_and(|real| opened().real_paths.contains(&real))
}

/// Fails if an input was written to while it was in use. Call it before giving a result.
pub fn check_unwritten() -> Result<()> {
    let check = |(path, watch): &(PathBuf, Watch)| {
        watch.check_unwritten().with_context(|| path.display().to_string())
    };
    opened().mapped.iter().try_for_each(check)
}
