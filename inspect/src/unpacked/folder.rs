//! An unpacked folder on disk, whose names a paint program or a user may have spelt in another case.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use sov_savefmt::files::{Access, read_set};
use sov_savefmt::{Contents, Error, FileError, has_extension};

use super::{UNPAINTED, content_names};

/// The files that [`pack`](super::pack) reads.
#[non_exhaustive]
pub struct UnpackedFolder {
    /// Each file's path and bytes, by the name that `pack` knows it by.
    pub files: BTreeMap<String, (PathBuf, Contents)>,
    /// The other files at the top of the folder, which have no part in the save.
    pub unused: Vec<PathBuf>,
}

impl UnpackedFolder {
    /// Opens the files of a folder. Two whose names differ only in case are refused.
    pub fn open(folder: &Path, access: Access) -> Result<Self, FileError> {
        let Entries { mut known, unused } = Entries::of(folder).map_err(FileError::at(folder))?;
        known.extend(
            [folder.join(UNPAINTED)]
                .into_iter()
                .filter(|it| it.exists())
                .map(|it| (UNPAINTED.into(), it)),
        );
        if let Some([(_, one), (_, other)]) = known.array_windows().find(|[a, b]| a.0 == b.0) {
            let message = format!("{} differs from it only in case; remove one", other.display());
            return Err(FileError::at(one)(Error::unsuitable(message)));
        }
        let (names, paths): (Vec<_>, Vec<_>) = known.into_iter().unzip();
        let is_text = |path: &Path| has_extension(path, "json") || has_extension(path, "txt");
        let contents =
            read_set(folder, &paths, |path| if is_text(path) { Access::Read } else { access })?;
        Ok(Self { files: names.into_iter().zip(paths.into_iter().zip(contents)).collect(), unused })
    }

    /// The bytes of the file that `pack` knows by this name.
    pub fn get(&self, name: &str) -> Option<&[u8]> {
        self.files.get(name).map(|(_, contents)| &contents[..])
    }
}

/// The files of `folder` that would be packed with a save that unpacks to `written`, though they
/// are not of it.
pub fn leftovers(folder: &Path, written: &[String]) -> Vec<PathBuf> {
    let known = Entries::of(folder).map(|entries| entries.known).unwrap_or_default();
    // Where case does not tell names apart, both spellings lead to one file.
    let real = |path: &Path| path.canonicalize().ok();
    let is_replaced = |(name, path): &(String, PathBuf)| {
        written.contains(name) && real(path) == real(&folder.join(name))
    };
    known.into_iter().filter(|file| !is_replaced(file)).map(|(_, path)| path).collect()
}

struct Entries {
    /// The files that hold content, each with its usual name, in order.
    known: Vec<(String, PathBuf)>,
    unused: Vec<PathBuf>,
}

impl Entries {
    fn of(folder: &Path) -> io::Result<Self> {
        let (nested, names): (Vec<_>, Vec<_>) =
            content_names().into_iter().partition(|it| it.contains('/'));
        let nested = nested.into_iter().map(|name| (folder.join(&name), name));
        let mut known: Vec<_> =
            nested.filter(|it| it.0.exists()).map(|(path, name)| (name, path)).collect();
        let mut unused = Vec::new();
        for entry in folder.read_dir()? {
            let (found, path) = entry.map(|entry| (entry.file_name(), entry.path()))?;
            match names.iter().find(|name| found.eq_ignore_ascii_case(name)) {
                Some(name) => known.push((name.clone(), path)),
                None if path.is_dir() || found.as_encoded_bytes().starts_with(b".") => {}
                None => unused.push(path),
            }
        }
        known.sort();
        unused.sort();
        Ok(Self { known, unused })
    }
}
