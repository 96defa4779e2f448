//! Growing contested tiles into regions that can be settled whole.
//!
//! An edit of the terrain blends into its surroundings, so undoing a part of it would leave a cliff
//! or half a river. A region therefore takes in each such edit of the loser's that reaches it.

use std::ops::Range;

use sov_savefmt::{Layer, Size, TileSet};

use super::Contested;
use super::layers::LayerMerge;
use crate::merge::{Conflict, Reason, Region, Side, Subject};
use crate::support::groups::Groups;
use crate::support::tile_scan::{area_of, cut};

/// Changed tiles no further apart than this are of one edit, whose edge may be frayed.
pub(super) const REACH: usize = 4;

/// A conflict for each region, and all of their tiles.
pub(super) fn around(
    contested: &Contested,
    map: &LayerMerge,
    loser: Side,
) -> (Vec<Conflict>, TileSet) {
    let all: TileSet = contested.values().flat_map(|tiles| tiles.iter().cloned()).collect();
    if all.is_empty() {
        return Default::default();
    }
    let with_edits = |tiles: &TileSet, side| {
        let edits = map.changed(side, |layer| !layer.changes_in_play());
        let patches = patches(&tiles.union(&edits), map.size());
        patches.into_iter().filter(|patch| patch.meets(&all))
    };
    let settled: TileSet = with_edits(&all, loser).flat_map(|patch| patch.to_vec()).collect();
    // Whatever one edit of the winner's displaces is one conflict, even if it lies in pieces.
    let regions = match contested.contains_key(&Reason::WholeMap) {
        true => vec![settled.clone()],
        false => with_edits(&settled, loser.other()).map(|it| it.intersection(&settled)).collect(),
    };
    let mut conflicts = Vec::new();
    for tiles in regions {
        let reasons = contested.iter().filter(|(_, those)| tiles.meets(those));
        let reasons = reasons.map(|(reason, _)| *reason).collect();
        let rows = Vec::from_iter(row_runs(&tiles, map.size()));
        let layers = Layer::ALL.into_iter().filter(|&it| tiles.meets(map.changes(loser, it)));
        let region = Region {
            area: area_of(&rows, map.size()).unwrap_or_default(),
            contested: tiles.intersection(&all),
            layers: layers.collect(),
            tiles,
        };
        conflicts.push(Conflict { subject: Subject::Region(region), reasons, values: None });
    }
    (conflicts, settled)
}

/// Whether any of `tiles` is within [`REACH`] of the tile with this index.
pub(super) fn is_near(tiles: &TileSet, tile: usize, size: Size) -> bool {
    let row = tile / size.width;
    let mut rows = row.saturating_sub(REACH)..=row + REACH;
    rows.any(|row| TileSet::from(in_reach(&(tile..tile + 1), row, size)).meets(tiles))
}

/// The tiles of a `row` whose columns are within [`REACH`] of a run's.
fn in_reach(run: &Range<usize>, row: usize, size: Size) -> Range<usize> {
    let left = run.start % size.width;
    let right = size.width.min(left + run.len() + REACH);
    row * size.width + left.saturating_sub(REACH)..row * size.width + right
}

fn row_runs(tiles: &TileSet, size: Size) -> impl Iterator<Item = Range<usize>> {
    tiles.iter().flat_map(move |tiles| cut(tiles.clone(), size.width))
}

/// Sorts tiles into patches that are out of each other's reach, in the order of their first tiles.
/// The small gaps in a patch's rows are filled.
fn patches(tiles: &TileSet, size: Size) -> Vec<TileSet> {
    let row_of = |run: &Range<usize>| run.start / size.width;
    let mut runs = Vec::from_iter(row_runs(tiles, size));
    runs.dedup_by(|next, kept| {
        let joins = row_of(next) == row_of(kept) && next.start < kept.end + REACH;
        kept.end = if joins { next.end } else { kept.end };
        joins
    });

    let mut groups = Groups::new(runs.len());
    for (index, run) in runs.iter().enumerate() {
        for row in row_of(run).saturating_sub(REACH)..row_of(run) {
            let reach = in_reach(run, row, size);
            let first = runs.partition_point(|other| other.end <= reach.start);
            for other in (first..index).take_while(|&other| runs[other].start < reach.end) {
                groups.join(index, other);
            }
        }
    }
    let mut patches = vec![Vec::new(); runs.len()];
    for (index, run) in runs.into_iter().enumerate() {
        patches[groups.leader(index)].push(run);
    }
    patches.into_iter().filter(|runs| !runs.is_empty()).map(TileSet::from_iter).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_share_a_patch_if_a_chain_of_near_tiles_joins_them() {
        let (size, mut random) = (Size::new(40, 30), fastrand::Rng::with_seed(1));
        for _ in 0..200 {
            let tiles = Vec::from_iter((0..25).map(|_| random.usize(..size.tiles())));
            let patches = patches(&tiles.iter().map(|&tile| tile..tile + 1).collect(), size);
            let is_near = |a: usize, b: usize| {
                let [a, b] = [a, b].map(|tile| size.point_at(tile));
                a.x.abs_diff(b.x).max(a.y.abs_diff(b.y)) <= REACH
            };
            let mut chain = vec![tiles[0]];
            while let Some(&next) = tiles
                .iter()
                .find(|it| !chain.contains(it) && chain.iter().any(|at| is_near(**it, *at)))
            {
                chain.push(next);
            }
            let patch = patches.iter().find(|patch| patch.has(tiles[0])).unwrap();
            assert!(tiles.iter().all(|tile| patch.has(*tile) == chain.contains(tile)));
        }
    }
}
