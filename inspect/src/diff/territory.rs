//! Ownership, as who took how much from whom.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use sov_savefmt::{Layer, Rect, Save, UNCLAIMED};

use super::tiles::{Pair, overlap};
use crate::support::wording::nation_names;

/// Most of a row is unchanged, and is passed over this many tiles at a time.
const STRIDE: usize = 32;

/// Tiles that passed from one owner to another. `None` is no owner.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Transfer {
    /// The number of the nation that held them.
    pub from: Option<u8>,
    /// Its name, if the earlier save lists nations.
    pub from_name: Option<String>,
    /// The number of the nation that holds them.
    pub to: Option<u8>,
    /// Its name, if the later save lists nations.
    pub to_name: Option<String>,
    /// How many tiles.
    pub tiles: usize,
}

/// The transfers within `area`, the largest first.
pub(super) fn transfers(saves: [&Save; 2], area: Rect) -> Vec<Transfer> {
    let sides = saves.map(|save| &save.layers);
    let (pair, width) = (Pair::new(sides, Layer::Ownership, None), overlap(sides).width);
    let mut counts = vec![[0usize; 256]; 256];
    for row_start in area.rows().map(|y| y * width + area.origin.x) {
        let [before, after] = pair.bytes(row_start..row_start + area.size.width);
        let strides = before.chunks(STRIDE).zip(after.chunks(STRIDE));
        for (before, after) in strides.filter(|(before, after)| before != after) {
            match before == [before[0]; STRIDE] && after == [after[0]; STRIDE] {
                true => counts[usize::from(before[0])][usize::from(after[0])] += STRIDE,
                false => before.iter().zip(after).for_each(|(&from, &to)| {
                    counts[usize::from(from)][usize::from(to)] += 1;
                }),
            }
        }
    }

    let names: [BTreeMap<u8, String>; 2] = saves.map(|save| nation_names(save.header.document()));
    let nation = |owner: u8| (owner != UNCLAIMED).then_some(owner);
    let mut transfers = Vec::new();
    for (from, counts) in (0..=u8::MAX).zip(counts) {
        let taken = (0..=u8::MAX).zip(counts).filter(|&(to, tiles)| to != from && tiles > 0);
        transfers.extend(taken.map(|(to, tiles)| Transfer {
            from: nation(from),
            from_name: names[0].get(&from).cloned(),
            to: nation(to),
            to_name: names[1].get(&to).cloned(),
            tiles,
        }));
    }
    transfers.sort_by_key(|transfer| Reverse(transfer.tiles));
    transfers
}
