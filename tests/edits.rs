//! Generated saves, and the edits that players, authors and accidents make to them.

use sov_savefmt::{Layer, Point, Save};

use crate::support::Scratch;

/// Markup, a CI command, a line break and terminal escapes.
pub const HOSTILE: &str = "<b>&\"]]>\n::error::x\r##[error]\u{1b}[2J\u{9b}1m\u{202e}\u{ffff}%0A";

/// A small map with coasts, rivers and nations.
pub const ISLES: &str = "\
map = { width = 160, height = 120 }
elevation = { scale = 0.024, continentScale = 0.006, oceanScale = 0.0036 }
nations = { count = 4, minSpacing = 16 }";

/// Generates `world.sov` from `isles.toml`. Only version 2 records its recipe and nations.
pub fn isles(scratch: &Scratch, version: u8) -> Save<'static> {
    scratch.write("isles.toml", ISLES);
    let flags = format!("--seed 8 --recipe isles.toml --format-version {version}");
    scratch.run(0, &format!("generate {flags} --force -o world.sov"));
    Save::decode(&scratch.read("world.sov")).unwrap().into_owned().unwrap()
}

/// Sets a tile of any layer.
pub fn put(save: &mut Save, layer: Layer, [x, y]: [usize; 2], value: f32) {
    save.layers.set_value(layer, Point::new(x, y), value).unwrap();
}

/// A save whose name, id, seed, a key and a nation are all [`HOSTILE`], as is a bad value.
pub fn hostile(scratch: &Scratch) -> Save<'static> {
    let mut save = isles(scratch, 2);
    let mut nations = save.header.nations().unwrap().unwrap();
    nations[0].name = HOSTILE.into();
    save.header.set("nations", &nations).unwrap();
    for key in ["name", "id", "seed", HOSTILE, "seaLevel"] {
        save.header.set(key, HOSTILE).unwrap();
    }
    let point = serde_json::json!([{ "x": 0, "y": 0, "type": HOSTILE, "value": 1 }]);
    save.header.set("strategicPoints", &point).unwrap();
    put(&mut save, Layer::Ownership, [0, 0], 0.0);
    save
}

/// Fails if a terminal or a CI log would act on anything in `output`.
#[track_caller]
pub fn assert_inert(output: &str) {
    let is_active = |c: char| c != '\n' && c.is_control() || c == '\u{202e}';
    assert!(!output.contains(is_active) && !output.contains("##["), "{output:?}");
    assert!(output.lines().all(|line| !line.trim_start().starts_with("::")), "{output}");
}
