//! Files of one folder that belong together, such as an unpacked save or a world's lands.
//!
//! No system renames several files at once. So a marker in the folder lists them while they are
//! renamed, and a reader refuses a folder that has it.

use std::collections::BTreeSet;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::cleanup::committing;
use super::lock::Lock;
use super::new_file::StagedFile;
use super::open::Access;
use super::system::sync_folder;
use crate::support::watch::Watch;
use crate::{Code, Contents, FileError, Finding, parallel};

const MARKER: &str = ".sov-unfinished";

/// Gives the files of `folder` their names, as a set. Each comes with its name in the folder.
///
/// If the program is killed or a rename fails on the way, [`check_finished`] refuses the folder
/// until those files have been written again.
pub fn commit_set(folder: &Path, files: Vec<(String, StagedFile)>) -> io::Result<()> {
    let marker = folder.join(MARKER);
    let _lock = Lock::acquire(&marker)?;
    files.iter().try_for_each(|(_, file)| file.existing.permits(&file.target))?;
    let (names, files): (BTreeSet<String>, Vec<StagedFile>) = files.into_iter().unzip();
    let earlier = fs::read_to_string(&marker).unwrap_or_default();

    let _committing = committing();
    let lines: String = names.iter().flat_map(|name| ["\n", name]).collect();
    OpenOptions::new().append(true).create(true).open(&marker)?.write_all(lines.as_bytes())?;
    sync_folder(folder);
    StagedFile::rename_all(files)?;
    let is_in_doubt = |name: &&str| !names.contains(*name) && folder.join(name).is_file();
    match &earlier.lines().filter(is_in_doubt).collect::<Vec<_>>()[..] {
        [] => fs::remove_file(&marker)?,
        left => fs::write(&marker, left.join("\n"))?,
    }
    sync_folder(folder);
    Ok(())
}

/// Fails if a set of files was being written to `folder`, and that has not finished.
pub fn check_finished(folder: &Path) -> Result<(), Finding> {
    if !folder.join(MARKER).exists() {
        return Ok(());
    }
    let message = format!(
        "writing this folder did not finish, so it may mix old files and new; write it again, \
         or check the files that {MARKER} lists and delete that"
    );
    Err(Finding::new(Code::Unfinished, message))
}

/// Opens files of `folder` as they all were at one moment, or fails. Gzip is not taken off.
pub fn read_set(
    folder: &Path,
    paths: &[PathBuf],
    access: impl Fn(&Path) -> Access + Sync,
) -> Result<Vec<Contents>, FileError> {
    let open =
        |path: &PathBuf| Contents::open_verbatim(path, access(path)).map_err(FileError::at(path));
    let files = parallel::try_map(paths, open);
    check_finished(folder).map_err(FileError::at(folder))?;
    let files = files?;
    for (path, file) in paths.iter().zip(&files) {
        file.watch().map_or(Ok(()), Watch::check_in_place).map_err(FileError::at(path))?;
    }
    Ok(files)
}

#[cfg(test)]
mod tests {
    use super::super::system::STEPS_BEFORE_FAILURE;
    use super::super::{Existing, NewFile};
    use super::*;

    fn stage(folder: &Path, names: &[&str]) -> Vec<(String, StagedFile)> {
        let file = |name| NewFile::create(folder.join(name), Existing::Replace)?.stage();
        names.iter().map(|name| (name.to_string(), file(name).unwrap())).collect()
    }

    #[test]
    fn a_failed_rename_leaves_the_folder_refused_until_all_of_its_set_is_written_again() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, all) = (folder.path(), ["a", "b", "c"]);
        commit_set(folder, stage(folder, &all)).unwrap();
        assert_eq!(check_finished(folder), Ok(()));

        let files = stage(folder, &all);
        STEPS_BEFORE_FAILURE.set(1);
        commit_set(folder, files).unwrap_err();
        commit_set(folder, stage(folder, &["a", "other"])).unwrap();
        assert_eq!(check_finished(folder).unwrap_err().code, Code::Unfinished);

        commit_set(folder, stage(folder, &["b", "c"])).unwrap();
        assert_eq!(check_finished(folder), Ok(()));
        assert_eq!(fs::read_dir(folder).unwrap().count(), 4);
    }
}
