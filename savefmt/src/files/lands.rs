//! A folder of land files.

use std::io;
use std::path::{Path, PathBuf};

use super::open::Access;
use super::set::read_set;
use crate::items::{Land, LandKey, Lands};
use crate::reading::Extent;
use crate::{Contents, Error, FileError, Result, parallel, text};

/// The lands of a folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LandFolder {
    /// The lands, in the order of their keys.
    pub lands: Lands,
    /// The file of each.
    pub paths: Vec<PathBuf>,
    /// The files that the game would not load, since their names are only close to a land's: such
    /// as `Land_0_0.JSON`, or the `land_0_0.json.txt` that Notepad saves.
    pub misnamed: Vec<PathBuf>,
}

impl LandFolder {
    /// Reads every `land_<X>_<Y>.json` of a folder, which must have at least one.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, FileError> {
        let folder = folder.as_ref();
        let entries = folder.read_dir().and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let (mut named, mut misnamed) = (Vec::new(), Vec::new());
        for entry in entries.map_err(FileError::at(folder))? {
            let name = entry.file_name().to_string_lossy().to_ascii_lowercase();
            match LandKey::from_path(&entry.path()) {
                Some(_) if entry.path().metadata().is_ok_and(|found| !found.is_file()) => {
                    let error =
                        Error::unsuitable("expected a land, found something that is no file");
                    return Err(FileError::at(entry.path())(error));
                }
                Some(key) => named.push((key, entry.path())),
                None if name.starts_with("land_") && name.contains(".json") => {
                    misnamed.push(entry.path())
                }
                None => {}
            }
        }
        named.sort();
        misnamed.sort();
        let (keys, paths): (Vec<_>, Vec<_>) = named.into_iter().unzip();
        let files = read_set(folder, &paths, |_| Access::Read)?;
        if files.is_empty() {
            let error = Error::unsuitable("expected files named land_<X>_<Y>.json, found none");
            return Err(FileError::at(folder)(error));
        }
        let lands =
            parallel::try_map(keys.into_iter().zip(files).zip(&paths), |((key, file), path)| {
                parse(key, file).map_err(FileError::at(path))
            })?;
        Ok(Self { lands: Lands::new(lands), paths, misnamed })
    }
}

fn parse(key: LandKey, file: Contents) -> Result<Land> {
    let file = file.unwrapped(Extent::Whole)?;
    file.check()?;
    Ok(Land::parse(key, &text::decode(&file)?)?)
}
