//! The files that some paths stand for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use sov_savefmt::files::is_save_name;
use sov_savefmt::parallel;
use walkdir::{DirEntry, WalkDir};

use crate::input::is_standard_stream;

/// A file that was named, or found in a folder that was.
pub struct Found {
    pub path: PathBuf,
    /// Its path below the folder that was named, or its own name.
    pub relative: PathBuf,
}

/// Each named file, and each `wanted` file below each named folder, in name order and once only.
/// Hidden files and folders are passed over. A folder that cannot be read and a save that is a
/// broken link are given too, so that opening them reports why.
pub fn files(paths: &[PathBuf], wanted: impl Fn(&Path) -> bool) -> Vec<Found> {
    let is_taken = |path: &Path| match path.metadata() {
        Ok(found) => found.is_file() && wanted(path),
        Err(_) => is_save_name(path),
    };
    let mut found = Vec::new();
    for root in paths {
        if is_standard_stream(root) || !root.is_dir() {
            let relative = root.file_name().unwrap_or_default().into();
            found.push(Found { path: root.clone(), relative });
            continue;
        }
        let walk = WalkDir::new(root).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry)) {
            let path = match entry {
                Ok(entry) if is_taken(entry.path()) => entry.into_path(),
                Ok(_) => continue,
                Err(error) => error.path().unwrap_or(root).to_owned(),
            };
            let relative = path.strip_prefix(root).unwrap_or(&path).to_owned();
            found.push(Found { path, relative });
        }
    }
    let mut seen = HashSet::new();
    found.retain(|file| {
        seen.insert(std::path::absolute(&file.path).unwrap_or_else(|_| file.path.clone()))
    });
    found
}

/// Applies `work` to every job, in order of results. No more jobs are open at once than there are
/// threads, which bounds the memory that they take.
pub fn each<J: Send, R: Send>(jobs: Vec<J>, work: impl Fn(J) -> R + Sync) -> Vec<R> {
    let workers = if jobs.len() < 2 { 1 } else { rayon::current_num_threads() };
    let queue = Mutex::new(jobs.into_iter().enumerate());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = |_| std::iter::from_fn(next).map(|(n, job)| (n, work(job))).collect::<Vec<_>>();
    let mut results: Vec<_> = parallel::map(0..workers, drain).into_iter().flatten().collect();
    results.sort_by_key(|(n, _)| *n);
    results.into_iter().map(|(_, result)| result).collect()
}

fn is_hidden(entry: &DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".")
}
