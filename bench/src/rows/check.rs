//! Validating, inspecting and comparing saves.

use super::prelude::*;

pub const INPUTS: &[Input] = &[
    Input::command("checked-v2.sov", "sov migrate world.sov --to 2 -o checked-v2.sov"),
    Input::command(
        "edited.sov",
        "sov generate --seed 42 --set rivers.humidityBoost=0.2 --set nations.count=20 -o edited.sov",
    ),
    Input::command("other.sov", "sov generate --seed 1337 -o other.sov"),
    Input::command(
        "large-other.sov",
        "sov generate --seed 1337 --size 6325x6325 -o large-other.sov",
    ),
];

const VALIDATE: &str = "sov validate world.sov";
const DIFF: &str = "!sov diff world.sov other.sov";

pub fn rows() -> Vec<Row> {
    let tile = |name, command| row(name, time(command), READ / 2.0, READ / 4.0);
    let diff = |name, command| row(name, time(command), READ * 3.0, READ * 2.0);
    let mut rows = vec![
        row("validate, version 1", time(VALIDATE), READ * 2.0, READ),
        tile("inspect --tile, version 1", "sov inspect world.sov --tile 1596,1284"),
        tile("inspect --tile, version 2", "sov inspect checked-v2.sov --tile 1596,1284"),
        tile("list, version 1", "sov list world.sov"),
        tile("list, version 2", "sov list checked-v2.sov"),
        diff("diff, one world edited", "!sov diff world.sov edited.sov"),
        diff("diff, two worlds", DIFF),
    ];
    rows.extend(tenfold(
        ["validate, 10× the tiles", "validate, 10× the tiles, memory"],
        VALIDATE,
        "sov validate large.sov",
    ));
    rows.extend(tenfold(
        ["diff, 10× the tiles", "diff, 10× the tiles, memory"],
        DIFF,
        "!sov diff large.sov large-other.sov",
    ));
    rows
}
