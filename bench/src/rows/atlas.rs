//! What stands on a world's features: the atlas, and the exports of data.

use super::prelude::*;

pub const INPUTS: &[Input] = &[
    Input::command("atlas.sov", "sov generate --preset earthlike --seed 42 -o atlas.sov"),
    Input::command(
        "large-atlas.sov",
        "sov generate --preset earthlike --seed 42 --size 6325x6325 -o large-atlas.sov",
    ),
];

const ATLAS: &str = "sov render atlas.sov --view atlas -o out.png";
const GEOJSON: &str = "sov export atlas.sov --for geojson -o out";

pub fn rows() -> Vec<Row> {
    let job = |name, command| row(name, time(command), NOISE, NOISE / 3.0);
    let mut rows = vec![
        job("atlas, earthlike", ATLAS),
        job("atlas, classic", "sov render world.sov --view atlas -o out.png"),
        job("atlas, as SVG", "sov render atlas.sov --view atlas --format svg -o out"),
        job("export, geojson", GEOJSON),
        job("export, geojson, classic", "sov export world.sov --for geojson -o out"),
        job("export, csv", "sov export atlas.sov --for csv -o out"),
    ];
    rows.extend(tenfold(
        ["atlas, 10× the tiles", "atlas, 10× the tiles, memory"],
        ATLAS,
        "sov render large-atlas.sov --view atlas -o out.png",
    ));
    rows.extend(tenfold(
        ["export, geojson, 10× the tiles", "export, geojson, 10× the tiles, memory"],
        GEOJSON,
        "sov export large-atlas.sov --for geojson -o out",
    ));
    rows
}
