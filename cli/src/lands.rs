//! Reading land files.

use std::path::Path;

use anyhow::{Context, Result, bail};
use sov_savefmt::items::{Land, LandKey, Lands};
use sov_savefmt::{TextKind, parallel};

use crate::carrier::is_save;
use crate::console::Console;
use crate::input::{Input, is_standard_stream};

/// The lands of a folder, or the one in a file. Warns of what is odd about them.
pub fn load(path: &Path, console: &Console) -> Result<Lands> {
    if !path.is_dir() {
        return of_file(&Input::open(path)?, None, console);
    }
    let name = || path.display().to_string();
    let mut files = Vec::new();
    for entry in path.read_dir().with_context(name)? {
        let file = entry.with_context(name)?.path();
        match LandKey::from_path(&file) {
            Some(key) => files.push((key, file)),
            None if resembles_a_land(&file) => console.warn(format_args!(
                "{} is left out, since it is not named land_<X>_<Y>.json",
                file.display()
            )),
            None => {}
        }
    }
    if files.is_empty() {
        bail!("{}: expected files named land_<X>_<Y>.json, found none", name());
    }
    files.sort();
    let lands = parallel::try_map(&files, |(key, file)| parse(&Input::open(file)?, *key))?;
    Ok(gather(lands, files.iter().map(|(_, file)| file.display()), console))
}

/// Such as `Land_0_0.JSON`, or the `land_0_0.json.txt` that Notepad saves.
fn resembles_a_land(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    name.starts_with("land_") && name.contains(".json")
}

/// [`load`], for a `--lands` flag that may be absent.
pub fn load_optional(path: Option<&Path>, console: &Console) -> Result<Option<Lands>> {
    path.map(|path| load(path, console)).transpose()
}

/// The one land of a file. Unless its name says which, it is `fallback` or else land 0_0.
fn of_file(input: &Input, fallback: Option<LandKey>, console: &Console) -> Result<Lands> {
    let key = LandKey::from_path(&input.path).or(fallback).unwrap_or_default();
    Ok(gather(vec![parse(input, key)?], [input], console))
}

fn parse(input: &Input, key: LandKey) -> Result<Land> {
    Land::parse(key, &input.text()?).with_context(|| input.to_string())
}

fn gather(
    lands: Vec<Land>,
    names: impl IntoIterator<Item = impl std::fmt::Display>,
    console: &Console,
) -> Lands {
    let lands = Lands::new(lands);
    for (name, warnings) in names.into_iter().zip(lands.warnings()) {
        warnings.iter().for_each(|warning| console.warn(format_args!("{name}: {warning}")));
    }
    lands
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
        Ok([
            Self::open_as(a, LandKey::from_path(b), console)?,
            Self::open_as(b, LandKey::from_path(a), console)?,
        ])
    }

    fn open_as(path: &Path, fallback: Option<LandKey>, console: &Console) -> Result<Self> {
        if path.is_dir() {
            return load(path, console).map(Self::Lands);
        }
        let input = Input::open(path)?;
        match LandKey::from_path(path).map(|_| TextKind::Land).or(TextKind::of(&input.contents)) {
            Some(TextKind::Land) => of_file(&input, fallback, console).map(Self::Lands),
            _ => Ok(Self::File(input)),
        }
    }

    pub fn lands(&self) -> Option<&Lands> {
        if let Self::Lands(lands) = self { Some(lands) } else { None }
    }

    /// The file, if it is a save.
    pub fn save(&self) -> Option<&Input> {
        match self {
            Self::File(input) if is_save(input) => Some(input),
            _ => None,
        }
    }
}
