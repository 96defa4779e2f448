//! Reading edit files, with the pictures that they name.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sov_worldgen::edit::Edits;

use super::input::Input;
use crate::print::console::Console;

/// The edits of all the files, in order.
pub fn read(paths: &[PathBuf], console: &Console) -> Result<Edits> {
    paths.iter().map(|path| read_one(path, console)).collect()
}

fn read_one(path: &Path, console: &Console) -> Result<Edits> {
    let input = Input::open(path)?;
    anyhow::ensure!(!input.is_save(), "{input}: expected a file of edits, found a save");
    let picture = |name: &str| {
        let picture = Input::open_damaged(&path.parent().unwrap_or(path).join(name))?;
        Ok(picture.contents.to_vec())
    };
    let edits = Edits::parse(&input.text()?, &picture).with_context(|| input.to_string())?;
    if edits.is_empty() {
        console.warn(format_args!("{input} holds no edits"));
    }
    Ok(edits.from_file(&input.to_string()))
}
