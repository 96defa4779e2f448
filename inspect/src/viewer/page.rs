//! The page's own files, and how data lies beside them.

use super::bundle::as_script;
use crate::export::File;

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

pub(super) fn files() -> [File; 3] {
    let page = sources!["index.html",].concat();
    [("viewer.js", script()), ("viewer.css", STYLES.join("\n")), ("index.html", page)]
        .map(|(name, text)| File { name: name.into(), bytes: text.into_bytes() })
}

/// A picture or a bundle, as it lies in the folder.
pub(super) fn data_file(File { name, bytes }: File) -> File {
    match name.ends_with(".png") {
        true => File { name: format!("data/{name}"), bytes },
        false => File { name: format!("data/{name}.js"), bytes: as_script(&bytes) },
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
