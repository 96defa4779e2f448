//! Comparing item lists.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;

use super::prelude::*;

const MILLION: u64 = 1_000_000;

pub const INPUTS: &[Input] = &[
    Input::code("items.txt", |_, path| write(path, MILLION, None)),
    Input::code("played.txt", |_, path| write(path, MILLION, Some(100))),
    Input::code("upheaved.txt", |_, path| write(path, MILLION, Some(1))),
    Input::code("items-10.txt", |_, path| write(path, 10 * MILLION, None)),
    Input::code("played-10.txt", |_, path| write(path, 10 * MILLION, Some(100))),
];

const USUAL: &str = "!sov diff items.txt played.txt --json";
const EVERY_ITEM: &str = "!sov diff items.txt upheaved.txt --json";
const LARGE: &str = "!sov diff items-10.txt played-10.txt --json";

pub fn rows() -> Vec<Row> {
    let diff = |name, command| row(name, time(command), NOISE / 2.0, NOISE / 5.0);
    let mut rows = vec![
        diff("diff, a million items, shuffled, 1% moved", USUAL),
        diff("diff, a million items, shuffled, all moved", EVERY_ITEM),
    ];
    rows.extend(tenfold(["diff, 10× the items", "diff, 10× the items, memory"], USUAL, LARGE));
    rows
}

/// Writes `count` items: most on the surface, some underground, and the rest in chests of ten.
/// With `moving`, the layers are in another order and every so many of their items lie elsewhere.
fn write(path: &Path, count: u64, moving: Option<u64>) -> Result<()> {
    const TYPES: [&str; 4] = ["tree_02", "rock_02", "coal_02", "gem_02"];
    // A prime, so stepping by it visits every item of a layer once.
    let step = if moving.is_some() { 2_654_435_761 } else { 1 };
    let mut out = BufWriter::new(File::create(path)?);
    let (surface, placed) = (count / 10 * 8, count / 100 * 95);
    for (start, layer) in [("moved:_s|", 0..surface), ("/_u|", surface..placed)] {
        let length = layer.end - layer.start;
        for place in 0..length {
            let number = layer.start + place * step % length;
            let noise = number.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 20;
            let shift = if moving.is_some_and(|every| number % every == 0) { 40 } else { 0 };
            let (x, y) = (noise % 50_000 + shift, (noise >> 16) % 50_000);
            let fraction = if noise % 7 == 0 { ".25" } else { "" };
            let lead = if place == 0 { start } else { ";" };
            write!(
                out,
                "{lead}{number:x},,{},,{x}{fraction},{y}",
                TYPES[(noise >> 40) as usize % 4]
            )?;
        }
    }
    for number in placed..count {
        match number % 10 {
            0 => write!(out, "/{:x}|{number:x},,gem_02", number - placed)?,
            qty => write!(out, ";{number:x},,coal_02,{qty}")?,
        }
    }
    Ok(out.flush()?)
}
