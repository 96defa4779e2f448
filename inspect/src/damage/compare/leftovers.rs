//! Damage that forms no run, because most of its bytes equal the true ones: flipped bits, and
//! foreign sectors in the layers of ids.

use std::ops::Range;

use sov_savefmt::{Code, Layer, TileRun, TileSet, TilesByLayer};

use super::runs::Sides;
use crate::damage::payload::{SECTOR, stored};
use crate::damage::spot::{Spot, Verdict, within};
use crate::support::tile_scan::area_of;
use crate::values::Flaws;

/// A new nation claims this many tiles, and so may another save's block on this save's sea.
const FIRST_CLAIM: usize = 25;
/// A layer with this many bad tiles has had a block written over it.
const FEWEST_BAD: usize = 8;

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

fn sectors(bytes: Range<usize>) -> Range<usize> {
    bytes.start / SECTOR * SECTOR..bytes.end.next_multiple_of(SECTOR)
}

/// The differences from a copy that lie beside foreign bytes among the ids, or that follow them
/// or a shift in a file that `may_be_torn`.
pub(super) fn beside_damage(
    sides: &Sides,
    spots: &[Spot],
    shift: Option<usize>,
    may_be_torn: bool,
) -> Vec<TileRun> {
    let offsets = sides.offsets;
    let foreign = spots.iter().filter(|it| it.code != Code::Zeroed && it.bytes.len() >= SECTOR / 2);
    let mut foreign: TileSet = foreign.map(|spot| spot.bytes.clone()).collect();
    foreign.extend(shift.map(|at| at..at + 1));
    let bad = Layer::ALL.into_iter().filter(|&layer| sides.bad[layer].count() >= FEWEST_BAD);
    let is_widespread = Vec::from_iter(bad);
    foreign.extend(
        sides
            .bad
            .runs()
            .filter(|it| is_widespread.contains(&it.layer))
            .map(|it| offsets.of_tiles(&it)),
    );

    let ids = sides.differing.runs().filter(|run| !run.layer.is_float());
    let reach = |run: TileRun| sectors(offsets.of_tiles(&run));
    let groups: TileSet =
        ids.map(reach).map(|it| it.start..it.end + offsets.size.width.max(SECTOR)).collect();
    let groups = groups.iter().filter(|it| {
        !TileSet::from(it.start.saturating_sub(SECTOR)..it.end).intersection(&foreign).is_empty()
    });
    let mut taken: TileSet = groups.cloned().collect();
    // Whole layers of foreign ids are a tear, whose first differences may be too few to show it.
    let earliest = sides.differing.runs().find(|run| !run.layer.is_float()).map(reach);
    let earliest = earliest.filter(|_| taken.count() > offsets.size.tiles());
    let first =
        taken.first().into_iter().chain(&earliest).map(|group| group.start).chain(shift).min();
    taken.extend(first.filter(|_| may_be_torn).map(|first| first..offsets.end()));
    let runs = taken.iter().flat_map(|bytes| offsets.tiles(bytes.clone()));
    let differing = |run: TileRun| {
        within(sides.differing, &run)
            .to_vec()
            .into_iter()
            .map(move |tiles| TileRun { tiles, ..run })
    };
    runs.flat_map(differing).collect()
}

/// Sectors in a row that all hold `edits` of ids, where those start or end just as a sector does,
/// or set the layers at odds. The second result is those that could be one stroke of a brush.
pub(super) fn foreign_sectors(
    sides: &Sides,
    edits: &TilesByLayer,
    flaws: &Flaws,
) -> (Vec<Spot>, TilesByLayer) {
    let (offsets, mut found, mut at_odds) = (sides.offsets, Vec::new(), Vec::new());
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
            let is_a_rectangle = || {
                area_of(&tiles, offsets.size).is_some_and(|area| {
                    let mut rows = area.rows().map(|y| {
                        &sides.ours.bytes(layer)[y * offsets.size.width..][area.columns()]
                    });
                    rows.all(|row| row.iter().all(|&id| Some(id) == values().next()))
                })
            };
            let is_drawn = is_cleared || is_flat && tiles.count() > FIRST_CLAIM && is_a_rectangle();
            // Play leaves a resource with no density, but never a density with no resource.
            let is_at_odds = (!is_drawn || layer == Layer::ResourceType)
                && !tiles.intersection(&conflicts).is_empty();
            let runs = tiles.iter().cloned().map(|tiles| TileRun { layer, tiles });
            let verdict = match pins {
                2 if !is_flat && !layer.changes_in_play() => Verdict::Damage,
                _ if !is_flat && (pins > 0 || is_at_odds && layer != Layer::Ownership) => {
                    Verdict::Doubt
                }
                _ => {
                    at_odds.extend(runs.filter(|_| is_at_odds));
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
