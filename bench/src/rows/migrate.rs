//! Version 2: its size, and the time to and from it.

use std::path::Path;

use anyhow::{Result, ensure};

use super::prelude::*;

/// The inputs and rows of each seed. `$file` names its files.
macro_rules! worlds {
    ($($file:literal: $seed:literal,)+) => {
        pub const INPUTS: &[Input] = &[
            $(
                Input::command(
                    concat!($file, ".v1"),
                    concat!("sov generate --seed '", $seed, "' -o ", $file, ".v1"),
                ),
                worlds!(made $file, ".v2", "sov migrate --to 2", "-o"),
                worlds!(made $file, ".zst", "zstd -q -3", "-o"),
                worlds!(made $file, ".pco", "pco", ""),
                Input::command(concat!($file, ".v1.gz"), concat!("gzip -k ", $file, ".v1")),
            )+
            worlds!(made "42", ".delta", "sov migrate --to 2 --base seed", "-o"),
            Input::code("played.v1", expand_nations),
            worlds!(made "played", ".delta", "sov migrate --to 2 --base seed", "-o"),
        ];

        fn size_rows() -> Vec<Row> {
            vec![$({
                let whole = file_size(concat!($file, ".v1")).named("version 1");
                let peers = vec![
                    file_size(concat!($file, ".v1.gz")).named("gzip"),
                    file_size(concat!($file, ".zst")).named("zstd"),
                    file_size(concat!($file, ".pco")).named("pco"),
                ];
                let (name, ours) = (concat!("version 2 size, seed ", $seed), concat!($file, ".v2"));
                Row { peers, ..row(name, file_size(ours), whole / 7.0, whole / 12.0) }
            }),+]
        }

        fn up_rows() -> Vec<Row> {
            vec![$({
                let ours = time(concat!("sov migrate --to 2 ", $file, ".v1 -o out"));
                row(concat!("migrate --to 2, seed ", $seed), ours, ZIP, ZIP / 2.0)
            }),+]
        }

        fn down_rows() -> Vec<Row> {
            vec![$({
                let ours = time(concat!("sov migrate --to 1 ", $file, ".v2 -o out"));
                row(concat!("migrate --to 1, seed ", $seed), ours, UNZIP * 1.5, UNZIP)
            }),+]
        }
    };
    (made $file:literal, $suffix:literal, $program:literal, $flag:literal) => {
        Input::command(
            concat!($file, $suffix),
            concat!($program, " ", $file, ".v1 ", $flag, " ", $file, $suffix),
        )
    };
}

// Of the seeds below 2500, 226 lies lowest, and 1315 is nine tenths land: the hard case.
worlds! {
    "42": "42",
    "7": "7",
    "1337": "1337",
    "text": "Île 龍 🐉",
    "226": "226",
    "1315": "1315",
}

pub fn rows() -> Vec<Row> {
    let (mut up, mut down) = (up_rows(), down_rows());
    up[0].peers = vec![time("gzip -c 42.v1").named("gzip"), time("pco 42.v1 out").named("pco")];
    down[0].peers =
        vec![time("gzip -dc 42.v1.gz").named("gzip"), time("pco -d 42.pco out").named("pco")];
    let deltas = vec![
        row("delta size, untouched", file_size("42.delta"), KB * 16.0, KB * 4.0),
        row("delta size, 40,000 tiles claimed", file_size("played.delta"), KB * 48.0, KB * 12.0),
    ];
    let growth = tenfold(
        ["migrate --to 2, 10× the tiles", "migrate --to 2, 10× the tiles, memory"],
        "sov migrate --to 2 42.v1 -o out",
        "sov migrate --to 2 large.sov -o out",
    );
    [size_rows(), deltas, up, down, growth.into()].into_iter().flatten().collect()
}

/// Seed 42 after its nations have spread over 40,000 more tiles of land, each at an uneven pace.
fn expand_nations(lab: &mut Lab, path: &Path) -> Result<()> {
    const SIDE: usize = 2000;
    const TILES: usize = SIDE * SIDE;
    const UNCLAIMED: u8 = 255;
    const FIRST_LAND_BIOME: u8 = 2;
    let mut save = std::fs::read(lab.input("42.v1")?)?;
    let byte_layers = save.len() - 5 * TILES;
    let (biomes, owners) = save[byte_layers..].split_at_mut(4 * TILES);
    let mut frontier: Vec<_> = (0..TILES).filter(|&tile| owners[tile] != UNCLAIMED).collect();
    let mut unspent = 40_000;
    while unspent > 0 {
        ensure!(!frontier.is_empty(), "no land is left");
        let tile = frontier.swap_remove(unspent * 7919 % frontier.len());
        for next in [tile.wrapping_sub(1), tile + 1, tile.wrapping_sub(SIDE), tile + SIDE] {
            let is_free = owners.get(next) == Some(&UNCLAIMED) && biomes[next] >= FIRST_LAND_BIOME;
            if is_free && unspent > 0 {
                owners[next] = owners[tile];
                frontier.push(next);
                unspent -= 1;
            }
        }
    }
    Ok(std::fs::write(path, save)?)
}
