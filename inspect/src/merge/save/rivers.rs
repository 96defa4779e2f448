//! Rivers that one side drew, and that would no longer run once the other's changes are taken.

use sov_savefmt::{Layer, TileSet, Vector};

use super::layers::{Ground, LayerMerge};
use crate::merge::Side;

/// The new river tiles whose bed the other side moved, or next to which it dried a river or the sea.
pub(super) fn broken(map: &LayerMerge) -> TileSet {
    let (size, result) = (map.size(), map.result());
    let is_wet = |ground: Ground, tile| ground.is_river(tile) || ground.is_water(tile);
    let neighbours = |tile| {
        let steps = (-1..=1).flat_map(|y| (-1..=1).map(move |x| Vector::new(x, y)));
        let at = size.point_at(tile);
        steps.filter_map(move |step| size.step(at, step)).map(move |to| size.index_of(to))
    };
    let broken = Side::ALL.into_iter().flat_map(|side| {
        let (own, reshaped) = (map.side(side), map.changes(side.other(), Layer::Elevation));
        let is_dried = move |tile| is_wet(own, tile) && !is_wet(result, tile);
        let changed = map.changes(side, Layer::RiverMask).iter().cloned().flatten();
        changed.filter(move |&tile| {
            own.is_river(tile) && (reshaped.has(tile) || neighbours(tile).any(is_dried))
        })
    });
    broken.map(|tile| tile..tile + 1).collect()
}
