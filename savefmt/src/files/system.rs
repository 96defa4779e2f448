//! Calls to the operating system that every kind of write shares.

use std::fs::File;
use std::io;
use std::path::Path;

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes a folder's names last through a power cut. Windows and some file systems cannot, and the
/// files are whole without it.
pub(super) fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

#[cfg(test)]
thread_local!(pub(super) static STEPS_BEFORE_FAILURE: std::cell::Cell<isize> = const { std::cell::Cell::new(-1) });

/// One call to the system. Tests make each fail in turn.
pub(super) fn step<T>(call: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    #[cfg(test)]
    if STEPS_BEFORE_FAILURE.replace(STEPS_BEFORE_FAILURE.get() - 1) == 0 {
        return Err(io::ErrorKind::StorageFull.into());
    }
    call()
}
