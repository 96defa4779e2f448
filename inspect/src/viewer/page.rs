//! The page's own files, and how data lies beside them.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use sov_savefmt::{Layer, parallel};
use xxhash_rust::xxh3::xxh3_64;

use super::bundle::as_script;
use crate::export::File;
use crate::render::{Overlay, View};

/// The folder, beside the page, that holds its pictures and bundles.
const DATA_FOLDER: &str = "data";

macro_rules! sources {
    ($($name:literal,)+) => { [$(include_str!(concat!("../../viewer/", $name))),+] };
}

/// Each module comes after those whose values it needs as it loads.
const MODULES: &[&str] = &sources![
    "dom.js",
    "bundles.js",
    "cache.js",
    "tiles.js",
    "camera.js",
    "gestures.js",
    "pictures.js",
    "lettering.js",
    "shapes.js",
    "overlays.js",
    "guides.js",
    "state.js",
    "address.js",
    "map.js",
    "controls.js",
    "swipe.js",
    "readout.js",
    "search.js",
    "panels/key.js",
    "panels/layers.js",
    "panels/nations.js",
    "panels/edit.js",
    "panels/findings.js",
    "panels/changes.js",
    "panels/help.js",
    "tabs.js",
    "viewer.js",
    "folder.js",
];

const STYLES: &[&str] =
    &sources!["styles/base.css", "styles/stage.css", "styles/panels.css", "styles/layout.css",];

/// Adds the page's own files to its data. The page asks for each file with a hash of them all, or a
/// browser would mix in those that it has kept of an earlier export to the same place.
pub(super) fn around(mut files: Vec<File>) -> Vec<File> {
    let file = |name: &str, text: String| File { name: name.into(), bytes: text.into_bytes() };
    files.extend([file("viewer.js", script()), file("viewer.css", STYLES.join("\n"))]);
    let hashes = parallel::map(&files, |file| xxh3_64(&file.bytes).to_le_bytes());
    let hash = format!("{:016x}", xxh3_64(hashes.as_flattened()));
    files.push(file("index.html", sources!["index.html",].concat().replace("HASH", &hash)));
    files
}

/// A picture or a bundle, as it lies in the folder.
pub(super) fn data_file(File { name, bytes }: File) -> File {
    match name.ends_with(".png") {
        true => File { name: format!("{DATA_FOLDER}/{name}"), bytes },
        false => File { name: format!("{DATA_FOLDER}/{name}.js"), bytes: as_script(&bytes) },
    }
}

/// The files of an earlier map in `folder` that writing `files` there would not replace. They are
/// what is left of a larger map or of a second save, and would be published with the new one.
pub fn leftovers(folder: &Path, files: &[File]) -> io::Result<Vec<PathBuf>> {
    let data = folder.join(DATA_FOLDER);
    if !data.join("manifest.js").is_file() {
        return Ok(Vec::new());
    }
    let replaced: HashSet<_> = files.iter().map(|file| folder.join(&file.name)).collect();
    let mut leftovers = Vec::new();
    for entry in data.read_dir()? {
        let entry = entry?;
        let is_ours = entry.file_name().to_str().is_some_and(is_part_of_a_map);
        if is_ours && !replaced.contains(&entry.path()) && entry.file_type()?.is_file() {
            leftovers.push(entry.path());
        }
    }
    Ok(leftovers)
}

/// Whether a file in the [`DATA_FOLDER`] is named as a part of some map is.
pub(super) fn is_part_of_a_map(name: &str) -> bool {
    let Some((stem, ending)) = name.rsplit_once('.') else { return false };
    let is_number = |word: &&str| !word.is_empty() && word.bytes().all(|it| it.is_ascii_digit());
    let words = Vec::from_iter(stem.split('-'));
    let numbers = words.iter().copied().rev().take_while(is_number).count();
    let ["a" | "b", what @ ..] = &words[..words.len() - numbers] else {
        return (words[0], words.len(), numbers, ending) == ("changes", 4, 3, "png");
    };
    let what = what.join("-");
    match (numbers, ending) {
        (3, "png") => what == "veil" || View::ALL.iter().any(|view| view.key() == what),
        (3, "js") => what == "readout" || Layer::ALL.iter().any(|layer| layer.key() == what),
        (1, "js") => Overlay::ALL.iter().any(|overlay| overlay.to_string() == what),
        _ => false,
    }
}

/// The modules as one classic script, since a page on a disk cannot import. They share one block,
/// in which a name that two of them declare is an error.
fn script() -> String {
    let (mut script, mut is_import) = (String::from("'use strict';\n{\n"), false);
    for line in MODULES.iter().flat_map(|module| module.lines()) {
        is_import |= line.starts_with("import ");
        if !is_import {
            script.extend([line.strip_prefix("export ").unwrap_or(line), "\n"]);
        }
        is_import &= !line.ends_with(';');
    }
    script + "}\n"
}
