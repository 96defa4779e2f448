//! Reading land files.

use std::path::Path;

use anyhow::{Context, Result, bail};
use sov_inspect::classify::FileKind;
use sov_savefmt::files::LandFolder;
use sov_savefmt::items::{Land, LandKey, Lands};
use sov_savefmt::{TextKind, parallel};

use super::input::{Input, is_standard_stream};
use super::opened;
use crate::print::console::Console;
use crate::print::findings;

/// The lands of a folder, or the one in a file. Warns of what is odd about them.
pub fn load(path: &Path, console: &Console) -> Result<Lands> {
    if !path.is_dir() {
        return of_file(&Input::open(path)?, None, console);
    }
    let LandFolder { lands, paths, misnamed, .. } = LandFolder::open(path)?;
    for file in misnamed.iter().map(|file| file.display()) {
        console.warn(format_args!("{file} is left out, since it is not named land_<X>_<Y>.json"));
    }
    for (file, warnings) in paths.iter().zip(lands.warnings()) {
        opened::record(file, None);
        findings::warn(console, file.display(), &warnings);
    }
    Ok(lands)
}

/// [`load`], for a `--lands` flag that may be absent.
pub fn load_optional(path: Option<&Path>, console: &Console) -> Result<Option<Lands>> {
    path.map(|path| load(path, console)).transpose()
}

/// The one land of a file. Unless its name says which, it is `fallback` or else land 0_0.
fn of_file(input: &Input, fallback: Option<LandKey>, console: &Console) -> Result<Lands> {
    let key = LandKey::from_path(&input.path).or(fallback).unwrap_or_default();
    let land = Land::parse(key, &input.text()?).with_context(|| input.to_string())?;
    let lands = Lands::new(vec![land]);
    findings::warn(console, input, &lands.warnings().concat());
    Ok(lands)
}

/// What a path that holds items turns out to be.
pub enum Source {
    /// A folder of lands, or one land file.
    Lands(Lands),
    /// Any other file.
    File(Input),
}

impl Source {
    pub fn open(path: &Path, console: &Console) -> Result<Self> {
        Self::open_as(path, None, console)
    }

    /// Two sources to compare. A land file that is not named as one takes the other's place.
    pub fn open_pair(a: &Path, b: &Path, console: &Console) -> Result<[Self; 2]> {
        if is_standard_stream(a) && is_standard_stream(b) {
            bail!("only one of the two files can come from stdin");
        }
        let open = |path, other| Self::open_as(path, LandKey::from_path(other), console);
        let (a, b) = parallel::beside(|| open(a, b), || open(b, a));
        Ok([a?, b?])
    }

    fn open_as(path: &Path, fallback: Option<LandKey>, console: &Console) -> Result<Self> {
        if path.is_dir() {
            return load(path, console).map(Self::Lands);
        }
        let input = Input::open(path)?;
        match input.kind() {
            Some(FileKind::Text(TextKind::Land)) => {
                of_file(&input, fallback, console).map(Self::Lands)
            }
            _ => Ok(Self::File(input)),
        }
    }

    /// The file, if it is a save.
    pub fn save(&self) -> Option<&Input> {
        match self {
            Self::File(input) if input.is_save() => Some(input),
            _ => None,
        }
    }
}
