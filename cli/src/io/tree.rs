//! The files that some paths stand for.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};

use sov_inspect::classify::kind_by_name;
use walkdir::WalkDir;

use super::input::is_standard_stream;
use super::opened::real_path;

/// A file that was named, or found in a folder that was.
pub struct Found {
    pub path: PathBuf,
    /// Its path below the folder that was named, or its own name.
    pub relative: PathBuf,
}

/// What a search of some paths turned up.
#[derive(Default)]
pub struct Tree {
    /// In name order, and once only. Those in linked folders come last.
    pub files: Vec<Found>,
    /// The folders that were searched.
    pub folders: Vec<PathBuf>,
    /// How many files in them were not wanted.
    pub passed_over: usize,
}

/// Each named file, and each `wanted` file below each named folder. Hidden files and folders are not
/// looked at, nor is the subfolder `except`. A folder that cannot be read and a broken link that is
/// named as one of our files are given too, so that opening them reports why.
pub fn search(paths: &[PathBuf], except: Option<&Path>, wanted: impl Fn(&Path) -> bool) -> Tree {
    let (mut tree, mut searched) = (Tree::default(), HashSet::new());
    let except = except.and_then(real_path);
    // Linked folders come last, so that one which is also reached by its own path goes by that.
    let mut pending = VecDeque::from_iter(paths.iter().map(|root| (root, root.clone())));
    while let Some((root, start)) = pending.pop_front() {
        if is_standard_stream(root) || !root.is_dir() {
            let relative = root.file_name().unwrap_or_default().into();
            tree.files.push(Found { path: start, relative });
            continue;
        }
        let mut walk = WalkDir::new(&start).sort_by_file_name().into_iter();
        while let Some(entry) = walk.next() {
            let path = match &entry {
                Ok(entry) => entry.path(),
                Err(error) => error.path().unwrap_or(&start),
            };
            let is_entered =
                entry.as_ref().is_ok_and(|it| it.depth() == 0 || it.file_type().is_dir());
            let is_left_out = |real: Option<PathBuf>| {
                path != root && (is_hidden(path) || real.is_some() && real == except)
            };
            if is_entered {
                let real = real_path(path);
                match is_left_out(real.clone()) || !searched.insert(real) {
                    true => walk.skip_current_dir(),
                    false => tree.folders.push(path.to_owned()),
                }
                continue;
            }
            let is_taken = match path.metadata() {
                _ if is_left_out(None) => continue,
                _ if entry.is_err() => true,
                Ok(found) if found.is_dir() => {
                    pending.push_back((root, path.to_owned()));
                    continue;
                }
                Ok(found) => found.is_file() && wanted(path),
                Err(_) => wanted(path) && kind_by_name(path).is_some(),
            };
            if is_taken {
                let relative = path.strip_prefix(root).unwrap_or(path).to_owned();
                tree.files.push(Found { path: path.to_owned(), relative });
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

fn is_hidden(path: &Path) -> bool {
    path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b".")
}
