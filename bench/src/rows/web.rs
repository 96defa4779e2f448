//! The viewer's folder. Its earthlike saves are the atlas's.

use super::prelude::*;

pub const INPUTS: &[Input] = &[
    Input::command("site", "sov export world.sov --for web -o site"),
    Input::command("atlas-site", "sov export atlas.sov --for web -o atlas-site"),
];

const WEB: &str = "sov export atlas.sov --for web -o out";

pub fn rows() -> Vec<Row> {
    let job = |name, command| row(name, time(command), NOISE * 2.0, NOISE / 2.0);
    let size = |name, folder| row(name, file_size(folder), MB * 40.0, MB * 15.0);
    let mut rows = vec![
        job("export, web", WEB),
        job("export, web, classic", "sov export world.sov --for web -o out"),
        size("export, web, size", "atlas-site"),
        size("export, web, size, classic", "site"),
    ];
    rows.extend(tenfold(
        ["export, web, 10× the tiles", "export, web, 10× the tiles, memory"],
        WEB,
        "sov export large-atlas.sov --for web -o out",
    ));
    rows
}
