//! Damage that forms no run, because most of its bytes equal the true ones: flipped bits, and
//! foreign sectors in the layers of ids.

use std::ops::Range;

use sov_savefmt::{Code, Layer, TileRun, TileSet, TilesByLayer};

use super::runs::Sides;
use crate::damage::payload::{SECTOR, stored};
use crate::damage::spot::{Spot, Verdict};
use crate::values::Flaws;

/// A new nation claims this many tiles, and so may another save's block on this save's sea.
const FIRST_CLAIM: usize = 25;

/// In each layer, the tiles of `edits` that stand alone, if every one is a single bit off.
pub(super) fn flipped_bits(sides: &Sides, edits: &TilesByLayer) -> TilesByLayer {
    let (width, mut flipped) = (sides.offsets.size.width, TilesByLayer::default());
    for layer in Layer::ALL {
        let ours = |tile| stored(sides.ours, layer, tile);
        let is_alone = |&tile: &usize| {
            let steps = [1, width - 1, width, width + 1].into_iter().filter(|&step| step > 0);
            let mut around = steps.flat_map(|step| [tile.wrapping_sub(step), tile + step]);
            !around.any(|other| {
                edits[layer].has(other) && (layer.is_float() || ours(other) == ours(tile))
            })
        };
        let is_one_bit = |&tile: &usize| {
            let bytes = ours(tile).iter().zip(stored(sides.theirs, layer, tile));
            bytes.map(|(a, b)| (a ^ b).count_ones()).sum::<u32>() == 1
        };
        let ends = edits[layer].iter().flat_map(|run| [run.start, run.end - 1]);
        let lone = Vec::from_iter(ends.filter(is_alone));
        if lone.iter().all(is_one_bit) {
            flipped[layer] = lone.into_iter().map(|tile| tile..tile + 1).collect();
        }
    }
    flipped
}

/// Sectors in a row that all hold `edits` of ids, where the edits start or end just as a sector
/// does or go on from `spots`. The second result is those that only set the layers at odds.
pub(super) fn foreign_sectors(
    sides: &Sides,
    edits: &TilesByLayer,
    spots: &[Spot],
    flaws: &Flaws,
) -> (Vec<Spot>, TilesByLayer) {
    let (offsets, mut found, mut at_odds) = (sides.offsets, Vec::new(), Vec::new());
    let sectors =
        |bytes: Range<usize>| bytes.start / SECTOR * SECTOR..bytes.end.next_multiple_of(SECTOR);
    let is_foreign = |spot: &&Spot| {
        spot.verdict == Verdict::Damage
            && spot.code != Code::Zeroed
            && spot.bytes.len() >= SECTOR / 2
    };
    let foreign: TileSet =
        spots.iter().filter(is_foreign).map(|it| it.bytes.start - 1..it.bytes.end + 1).collect();
    for layer in Layer::ALL.into_iter().filter(|layer| !layer.is_float()) {
        let bytes_of =
            |tiles: &Range<usize>| offsets.of_tiles(&TileRun { layer, tiles: tiles.clone() });
        // An author who moves the coast need not redo the other layers.
        let conflicts =
            flaws.conflicts().filter(|(conflict, _)| conflict.layers().contains(&layer));
        let conflicts: TileSet = conflicts.flat_map(|(_, tiles)| tiles.to_vec()).collect();
        let conflicts = conflicts.without(&edits[Layer::Elevation]);
        for group in
            edits[layer].chunk_by(|a, b| sectors(bytes_of(a)).end >= sectors(bytes_of(b)).start)
        {
            let tiles: TileSet = group.iter().cloned().collect();
            let core = bytes_of(&(group[0].start..group[group.len() - 1].end));
            let values =
                || tiles.iter().cloned().flatten().map(|tile| sides.ours.bytes(layer)[tile]);
            let is_flat = values().min() == values().max();
            let is_cleared = values().all(|id| id == 0)
                && (layer != Layer::Ownership || tiles.count() > FIRST_CLAIM);
            let pins = [core.start, core.end].iter().filter(|at| at.is_multiple_of(SECTOR)).count();
            let joins_damage =
                !TileSet::from(sectors(core.clone())).intersection(&foreign).is_empty();
            let runs = tiles.iter().cloned().map(|tiles| TileRun { layer, tiles });
            let verdict = match pins {
                2 if !is_flat && !layer.changes_in_play() => Verdict::Damage,
                _ if joins_damage && sides.is_copy => Verdict::Damage,
                1.. if !is_flat => Verdict::Doubt,
                _ => {
                    if joins_damage || !is_cleared && !tiles.intersection(&conflicts).is_empty() {
                        at_odds.extend(runs);
                    }
                    continue;
                }
            };
            found.push(Spot {
                bytes: core,
                tiles: runs.collect(),
                code: Code::Overwritten,
                verdict,
            });
        }
    }
    (found, at_odds.into_iter().collect())
}
