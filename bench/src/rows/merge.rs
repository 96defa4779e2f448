//! Merging saves.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::Result;

use super::prelude::*;

pub const INPUTS: &[Input] = &[
    Input::code("ours.sov", |lab, path| branch(lab, "world.sov", 2000, 0, path)),
    Input::code("theirs.sov", |lab, path| branch(lab, "world.sov", 2000, 1, path)),
    Input::code("large-ours.sov", |lab, path| branch(lab, "large.sov", 6325, 0, path)),
    Input::code("large-theirs.sov", |lab, path| branch(lab, "large.sov", 6325, 1, path)),
];

const MERGE: &str = "!sov merge world.sov ours.sov theirs.sov -o out.sov";
const DISCS: usize = 10;
/// The bytes of a tile in each layer of a version 1 save.
const TILE_BYTES: [usize; 8] = [4, 4, 4, 1, 1, 1, 1, 1];
/// Ground this high is land in the default recipe.
const LAND: f32 = 0.45;

pub fn rows() -> Vec<Row> {
    let (must, aim) = (READ * 4.0 + COPY * 1.5, READ * 3.0 + COPY);
    let mut rows = vec![row("merge, three version 1 saves", time(MERGE), must, aim)];
    rows.extend(tenfold(
        ["merge, 10× the tiles", "merge, 10× the tiles, memory"],
        MERGE,
        "!sov merge large.sov large-ours.sov large-theirs.sov -o out.sov",
    ));
    rows
}

/// Copies a square save, and changes the land in ten discs that are an eighth of the map across.
/// They lie along one diagonal for each `side`, but every third is on both and is contested.
fn branch(lab: &mut Lab, base: &str, width: usize, side: u8, path: &Path) -> Result<()> {
    let length = fs::copy(lab.input(base)?, path)?;
    let payload = length - (width * width * TILE_BYTES.iter().sum::<usize>()) as u64;
    let (mut file, radius) = (File::options().read(true).write(true).open(path)?, width / 16);
    for disc in 1..=DISCS {
        let middle = disc * width / (DISCS + 1);
        let left = if side == 0 || disc % 3 == 0 { middle } else { width - middle } - radius;
        for y in middle - radius..middle + radius {
            let distance = |x: usize| (x.abs_diff(radius) as f32).hypot(y.abs_diff(middle) as f32);
            let mut strengths =
                Vec::from_iter((0..2 * radius).map(|x| 1.0 - distance(x) / radius as f32));
            let mut start = payload;
            for (layer, step) in TILE_BYTES.into_iter().enumerate() {
                let at = SeekFrom::Start(start + ((y * width + left) * step) as u64);
                let mut row = vec![0; 2 * radius * step];
                file.seek(at).and_then(|_| file.read_exact(&mut row))?;
                for (tile, strength) in row.chunks_mut(step).zip(&mut strengths) {
                    change(layer, tile, strength, side);
                }
                file.seek(at).and_then(|_| file.write_all(&row))?;
                start += (width * width * step) as u64;
            }
        }
    }
    Ok(())
}

/// Raises the floats, and sets every id but the river's. Elevation comes first, and takes all the
/// `strength` from a tile that is not land, so that the layers still agree.
fn change(layer: usize, tile: &mut [u8], strength: &mut f32, side: u8) {
    const IDS: [Option<u8>; 5] = [Some(24), None, Some(2), Some(100), Some(0)];
    if let Some(float) = tile.first_chunk_mut() {
        let value = f32::from_le_bytes(*float);
        *strength = if layer == 0 && value < LAND { 0.0 } else { strength.max(0.0) };
        *float = (value + (1.0 - value) * strength.powi(2) / f32::from(4 + side)).to_le_bytes();
    } else if let Some(id) = IDS[layer - 3].filter(|_| *strength > 0.5) {
        tile[0] = id + side;
    }
}
