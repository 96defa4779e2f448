//! The files that some paths stand for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use sov_inspect::classify::kind_by_name;
use walkdir::WalkDir;

use crate::io::input::is_standard_stream;

/// A file that was named, or found in a folder that was.
pub struct Found {
    pub path: PathBuf,
    /// Its path below the folder that was named, or its own name.
    pub relative: PathBuf,
}

/// What a search of some paths turned up.
#[derive(Default)]
pub struct Tree {
    /// In name order, and once only.
    pub files: Vec<Found>,
    /// The folders that were searched.
    pub folders: Vec<PathBuf>,
    /// How many files in them were not wanted.
    pub passed_over: usize,
}

/// Each named file, and each `wanted` file below each named folder. Links are followed, and hidden
/// files and folders are not looked at. A folder that cannot be read and a broken link that is
/// named as one of our files are given too, so that opening them reports why.
pub fn search(paths: &[PathBuf], wanted: impl Fn(&Path) -> bool) -> Tree {
    let mut tree = Tree::default();
    for root in paths {
        if is_standard_stream(root) || !root.is_dir() {
            let relative = root.file_name().unwrap_or_default().into();
            tree.files.push(Found { path: root.clone(), relative });
            continue;
        }
        let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path())) {
            let (is_taken, path) = match entry {
                Ok(entry) if entry.file_type().is_dir() => {
                    tree.folders.push(entry.into_path());
                    continue;
                }
                Ok(entry) => {
                    (entry.file_type().is_file() && wanted(entry.path()), entry.into_path())
                }
                // A link back to a folder that is being searched hides nothing.
                Err(error) if error.loop_ancestor().is_some() => continue,
                Err(error) => {
                    let path = error.path().unwrap_or(root);
                    if path != root && is_hidden(path) {
                        continue;
                    }
                    let is_ours = wanted(path) && kind_by_name(path).is_some();
                    (path.exists() || !path.is_symlink() || is_ours, path.to_owned())
                }
            };
            if is_taken {
                let relative = path.strip_prefix(root).unwrap_or(&path).to_owned();
                tree.files.push(Found { path, relative });
            } else {
                tree.passed_over += 1;
            }
        }
    }
    let mut seen = HashSet::new();
    tree.files.retain(|file| {
        seen.insert(std::path::absolute(&file.path).unwrap_or_else(|_| file.path.clone()))
    });
    tree
}

/// Applies `work` to every job, in order of results. No more jobs are open at once than there are
/// threads, which bounds the memory that they take.
pub fn each<J: Send, R: Send>(jobs: Vec<J>, work: impl Fn(J) -> R + Sync) -> Vec<R> {
    let helpers = if jobs.len() < 2 { 0 } else { rayon::current_num_threads().min(jobs.len()) - 1 };
    let queue = Mutex::new(jobs.into_iter().enumerate());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = || std::iter::from_fn(next).map(|(n, job)| (n, work(job))).collect::<Vec<_>>();
    // A thread of rayon's could take up a second job while its first holds a lock, and never return.
    let mut results = std::thread::scope(|scope| {
        let helpers: Vec<_> = (0..helpers).map(|_| scope.spawn(drain)).collect();
        let mut results = drain();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|(n, _)| *n);
    results.into_iter().map(|(_, result)| result).collect()
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b".")
}
