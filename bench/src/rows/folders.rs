//! Taking saves apart and putting them together.

use super::prelude::*;

pub const INPUTS: &[Input] = &[
    Input::command("folder", "sov unpack world.sov -o folder"),
    Input::command("large-folder", "sov unpack large.sov -o large-folder"),
];

const UNPACK: &str = "sov unpack world.sov -o out";
const PACK: &str = "sov pack folder -o out.sov";

pub fn rows() -> Vec<Row> {
    let mut rows = vec![
        row("unpack, raw layers", time(UNPACK), COPY * 1.5, COPY),
        row("pack, raw layers", time(PACK), COPY * 1.5, COPY),
    ];
    rows.extend(tenfold(
        ["unpack, 10× the tiles", "unpack, 10× the tiles, memory"],
        UNPACK,
        "sov unpack large.sov -o out",
    ));
    rows.extend(tenfold(
        ["pack, 10× the tiles", "pack, 10× the tiles, memory"],
        PACK,
        "sov pack large-folder -o out.sov",
    ));
    rows
}
