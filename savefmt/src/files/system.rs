//! Calls to the operating system that every kind of write shares.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::Duration;

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes a folder's names last through a power cut. Windows and some file systems cannot, and the
/// files are whole without it.
pub(super) fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// Makes a call until it succeeds or fails in another way, for about a second at most.
pub(super) fn retry_while<T>(
    is_passing: impl Fn(&io::Error) -> bool,
    call: impl Fn() -> io::Result<T>,
) -> io::Result<T> {
    for milliseconds in 0..45 {
        match call() {
            Err(error) if is_passing(&error) => {
                std::thread::sleep(Duration::from_millis(milliseconds))
            }
            outcome => return outcome,
        }
    }
    call()
}

#[cfg(test)]
thread_local!(pub(super) static STEPS_BEFORE_FAILURE: std::cell::Cell<isize> = const { std::cell::Cell::new(-1) });

/// One call to the system. Tests make each fail in turn.
pub(super) fn system_call<T>(call: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    #[cfg(test)]
    if STEPS_BEFORE_FAILURE.replace(STEPS_BEFORE_FAILURE.get() - 1) == 0 {
        return Err(io::ErrorKind::StorageFull.into());
    }
    call()
}
