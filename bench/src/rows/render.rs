//! Drawing worlds.

use super::prelude::*;

pub const INPUTS: &[Input] = &[Input::command("biome.png", "sov render world.sov -o biome.png")];

const BIOME: &str = "sov render world.sov --view biome -o out.png";
/// Of the game's views, this one takes longest to compress.
const HUMIDITY: &str = "sov render world.sov --view humidity -o out.png";
const RELIEF: &str = "sov render world.sov --view relief -o out.png";
const SEVEN: &str = "sov render world.sov --view game -o out";
const LARGE: &str = "sov render large.sov --view biome -o out.png";

pub fn rows() -> Vec<Row> {
    let view = |name, command| row(name, time(command), ZIP / 2.0, ZIP / 4.0);
    let mut rows = vec![
        view("render, biome", BIOME),
        view("render, humidity", HUMIDITY),
        view("render, relief", RELIEF),
        row("render, biome, size of the PNG", file_size("biome.png"), KB * 215.0, KB * 215.0),
        row("render, the game's seven views", time(SEVEN), ZIP * 2.5, ZIP),
    ];
    rows.extend(tenfold(["render, 10× the tiles", "render, 10× the tiles, memory"], BIOME, LARGE));
    rows
}
