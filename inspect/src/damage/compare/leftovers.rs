//! Damage that forms no run, because most of its bytes equal the true ones: flipped bits, and
//! foreign sectors in the layers of ids.

use std::ops::Range;

use sov_savefmt::{Code, Layer, TileRun, TileSet, TilesByLayer};

use super::runs::Sides;
use crate::damage::payload::{SECTOR, stored};
use crate::damage::spot::{Spot, Verdict, within};
use crate::support::tile_scan::{area_of, cut};
use crate::values::Flaws;

/// A new nation claims this many tiles, and so may another save's block on this save's sea.
const FIRST_CLAIM: usize = 25;
/// A layer with this many bad tiles has had a block written over it.
const FEWEST_BAD: usize = 8;
/// A sector of random bytes holds at least this many values, and a sector of a save does not.
const NOISE_VALUES: usize = 200;
/// A foreign block leaves fewer than one in this many of the river tiles that it covers.
const SURVIVING_SHARE: usize = 4;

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

/// Whether a sector is random bytes or erased flash memory. Unlike another save's sector, that
/// differs throughout, so the damage goes no further than it shows.
fn is_from_no_save(sides: &Sides, sector: &Range<usize>) -> bool {
    let (mut seen, mut may_be_unclaimed) = ([false; 256], false);
    for (layer, bytes) in sides.offsets.in_layers(sector.clone()) {
        sides.ours.bytes(layer)[bytes].iter().for_each(|&byte| seen[usize::from(byte)] = true);
        may_be_unclaimed |= layer == Layer::Ownership;
    }
    let values = seen.iter().filter(|&&is_seen| is_seen).count();
    values >= NOISE_VALUES || values == 1 && seen[0xFF] && !may_be_unclaimed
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
    let bad = Layer::ALL.into_iter().filter(|&layer| sides.bad[layer].count() >= FEWEST_BAD);
    let is_widespread = Vec::from_iter(bad);
    foreign.extend(
        sides
            .bad
            .runs()
            .filter(|it| is_widespread.contains(&it.layer))
            .map(|it| offsets.of_tiles(&it)),
    );
    let hit: TileSet = foreign.iter().cloned().map(sectors).collect();
    let hit = hit.iter().flat_map(|bytes| cut(bytes.clone(), SECTOR));
    let noise: TileSet = hit.filter(|sector| is_from_no_save(sides, sector)).collect();
    let mut foreign = foreign.without(&noise);
    foreign.extend(shift.map(|at| at..at + 1));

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
    let taken = taken.union(&noise);
    let runs = taken.iter().flat_map(|bytes| offsets.tiles(bytes.clone()));
    let differing = |run: TileRun| {
        within(sides.differing, &run)
            .to_vec()
            .into_iter()
            .map(move |tiles| TileRun { tiles, ..run })
    };
    runs.flat_map(differing).collect()
}

/// Whether some of `tiles` lie in a sector of nothing but one id, as they would in a hole.
fn lie_in_a_blank_sector(sides: &Sides, layer: Layer, tiles: &TileSet) -> bool {
    let start = sides.offsets.of_layer(layer).start;
    let hit: TileSet = tiles.iter().map(|it| sectors(start + it.start..start + it.end)).collect();
    hit.iter().flat_map(|bytes| cut(bytes.clone(), SECTOR)).any(|sector| {
        let parts = sides.offsets.in_layers(sector);
        let mut bytes = parts.flat_map(|(layer, bytes)| &sides.ours.bytes(layer)[bytes]);
        bytes.next().is_some_and(|first| bytes.all(|byte| byte == first))
    })
}

/// Whether the sectors that hold `bytes` have kept hardly any of their rivers. Rivers are too
/// sparse to show where a foreign block starts, and an author leaves most of them alone.
fn replaces_the_rivers(sides: &Sides, bytes: &Range<usize>) -> bool {
    let mut parts = sides.offsets.in_layers(sectors(bytes.clone()));
    parts.find(|(layer, _)| *layer == Layer::RiverMask).is_some_and(|(layer, tiles)| {
        let [ours, theirs] = [sides.ours, sides.theirs].map(|it| &it.bytes(layer)[tiles.clone()]);
        let rivers = ours.iter().zip(theirs).filter(|(_, theirs)| **theirs != 0);
        let kept = rivers.clone().filter(|(ours, theirs)| ours == theirs).count();
        SURVIVING_SHARE * kept <= rivers.count()
    })
}

/// Sectors in a row that all hold `edits` of ids, where those start or end just as a sector does,
/// set the layers at odds, or replace the rivers. The second result is those that could be one
/// stroke of a brush.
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
            // Sea that nation 0 holds was drawn only if it is a rectangle.
            let is_cleared = layer != Layer::Ownership && values().all(|id| id == 0);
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
            let conflicting = tiles.intersection(&conflicts);
            // Play leaves a resource with no density, but never a density with no resource.
            let is_at_odds = !conflicting.is_empty()
                && (!is_drawn
                    || layer == Layer::ResourceType
                    || layer.changes_in_play()
                        && lie_in_a_blank_sector(sides, layer, &conflicting));
            let may_be_foreign_rivers = || {
                layer == Layer::RiverMask
                    && tiles.count() > 1
                    && !(is_flat && is_a_rectangle())
                    && replaces_the_rivers(sides, &core)
            };
            let runs = tiles.iter().cloned().map(|tiles| TileRun { layer, tiles });
            let verdict = match pins {
                2 if !is_flat && !layer.changes_in_play() => Verdict::Damage,
                _ if !is_flat && (pins > 0 || is_at_odds && layer != Layer::Ownership) => {
                    Verdict::Doubt
                }
                _ if may_be_foreign_rivers() => Verdict::Doubt,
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
