//! What every target is a ratio to, and the saves that most rows read.

use crate::lab::Input;
use crate::quantity::{Quantity, time};

/// The `noise` crate on one thread, at the 17 frequencies that the classic generator samples.
pub const NOISE: Quantity = time("noise").named("NOISE");
/// The same with `quick-noise`, the fastest noise library found.
pub const QUICK: Quantity = time("quick").named("QUICK");
/// The floor for writing a save.
pub const COPY: Quantity = time("dd if=world.sov of=out bs=4194304 conv=fsync").named("COPY");
/// The floor for reading one.
pub const READ: Quantity = time("cksum world.sov").named("READ");
pub const ZIP: Quantity = time("zstd -q -3 -T2 world.sov -o out").named("ZIP");
pub const UNZIP: Quantity = time("zstd -q -d world.zst -o out").named("UNZIP");

pub const ALL: [Quantity; 6] = [NOISE, QUICK, COPY, READ, ZIP, UNZIP];

pub const INPUTS: &[Input] = &[
    Input::command("world.sov", "sov generate --seed 42 -o world.sov"),
    Input::command("large.sov", "sov generate --seed 42 --size 6325x6325 -o large.sov"),
    Input::command("world.zst", "zstd -q -3 world.sov -o world.zst"),
];
