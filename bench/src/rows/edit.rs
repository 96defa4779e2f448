//! Editing worlds.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::prelude::*;

pub const INPUTS: &[Input] = &[
    Input::command("earth.sov", "sov generate --preset earthlike --seed 7 -o earth.sov"),
    Input::command(
        "large-earth.sov",
        "sov generate --preset earthlike --seed 7 --size 6325x6325 -o large-earth.sov",
    ),
    Input::code("ten.toml", |_, path| Ok(fs::write(path, include_str!("ten-edits.toml"))?)),
    Input::code("rise.toml", |_, path| one_edit(path, "flood", "by = 0.02")),
    Input::code("fall.toml", |_, path| one_edit(path, "flood", "by = -0.05")),
    Input::code("colder.toml", |_, path| one_edit(path, "climate", "warmth = -0.1\nwetness = 0.1")),
    Input::command("earth-folder", "sov unpack earth.sov -o earth-folder"),
    Input::code("painted-folder", painted),
];

const TEN: &str = "sov edit earth.sov ten.toml -o out.sov";
const DERIVE: &str = "sov pack painted-folder --derive --unpainted earth.sov -o out.sov";

pub fn rows() -> Vec<Row> {
    let local = |name, quantity| row(name, quantity, NOISE / 5.0 + COPY, NOISE / 20.0 + COPY);
    let whole = |name, command| row(name, time(command), NOISE / 2.0, NOISE / 5.0);
    let mut rows = vec![
        local("edit, ten local edits", time(TEN)),
        local("edit, ten local edits, classic", time("sov edit world.sov ten.toml -o out.sov")),
        local("edit, pack --derive, three patches, with the pack", time(DERIVE)),
        whole("edit, the sea rises", "sov edit earth.sov rise.toml -o out.sov"),
        whole("edit, the sea falls", "sov edit earth.sov fall.toml -o out.sov"),
        whole("edit, the whole climate", "sov edit earth.sov colder.toml -o out.sov"),
    ];
    rows.extend(tenfold(
        ["edit, 10× the tiles", "edit, 10× the tiles, memory"],
        TEN,
        "sov edit large-earth.sov ten.toml -o out.sov",
    ));
    rows
}

fn one_edit(path: &Path, kind: &str, keys: &str) -> Result<()> {
    Ok(fs::write(path, format!("[[edit]]\ndo = '{kind}'\n{keys}"))?)
}

/// An unpacked world with an island, a hill and a bay painted on it, each 120 tiles across.
fn painted(lab: &mut Lab, path: &Path) -> Result<()> {
    fs::create_dir(path)?;
    for file in fs::read_dir(lab.input("earth-folder")?)? {
        let file = file?;
        if file.path().is_file() {
            fs::copy(file.path(), path.join(file.file_name()))?;
        }
    }
    let mut layer = fs::read(path.join("elevation.raw"))?;
    for (x, y, change) in [(1000, 480, 0.45), (1260, 1040, 0.4), (1440, 690, -0.2)] {
        for (across, down) in (-60..60).flat_map(|across| (-60..60).map(move |down| (across, down)))
        {
            let tile = &mut layer.as_chunks_mut().0[((y + down) * 2000 + x + across) as usize];
            let strength = (1.0 - (across * across + down * down) as f32 / 3600.0).max(0.0);
            *tile = (f32::from_le_bytes(*tile) + change * strength).clamp(0.0, 1.0).to_le_bytes();
        }
    }
    Ok(fs::write(path.join("elevation.raw"), layer)?)
}
