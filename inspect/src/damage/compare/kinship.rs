//! Whether a reference is of the save's world, and which layers it can speak for.

use std::collections::HashSet;

use sov_savefmt::{Code, Layer, Layers, PointKind, Size, StrategicPoint, TileSet, TilesByLayer};

use super::{Comparison, Reference};
use crate::damage::payload::{is_most, stored};
use crate::damage::remains::Remains;
use crate::damage::spot::tiles_of;
use crate::support::tile_scan::cut;

/// No other world shares this many floats in a row.
const TELLING_FLOATS: usize = 8;
/// Another world differs in more than this part of a float layer.
const OTHER_WORLD: f32 = 0.75;
/// The map is cut into this many cells each way.
const CELLS: usize = 8;
/// Another recipe changes a layer in this part of the cells that have something. An edit does not.
const OTHER_RECIPE: f32 = 0.6;
/// It also changes so many cells, so many tiles, and one in so many of all tiles.
const FEWEST_CELLS: u32 = 6;
const FEWEST_CHANGES: usize = 64;
const FEWEST_SHARE: usize = 2000;
/// Rivers are another recipe's if more than one crossing in this many misses, of at least so many.
const MISSED_SHARE: usize = 3;
const FEWEST_CROSSINGS: usize = 8;

impl Comparison {
    /// Finds any objection to the reference, and the layers that agree all the same. Those that
    /// are `unseen` have no tile among the `shared` ones, and no digest.
    pub(super) fn vet(
        &mut self,
        save: &Remains,
        reference: &Reference,
        shared: &TilesByLayer,
        is_unseen: impl Fn(Layer) -> bool,
    ) {
        let (size, theirs) = (save.size(), &reference.save.layers);
        // Damaged tiles speak for neither side, and nor do zeros on both. Another recipe's ids can
        // be in doubt too, but most of them agree.
        let is_solid = |tiles: &TilesByLayer| {
            is_most(tiles.intersection(&self.changed).count(), tiles.count())
        };
        let spots = tiles_of(&self.spots, |it| {
            it.is_damage() || it.code == Code::Zeroed || is_solid(&it.tiles)
        });
        let (changed, shared) = (self.changed.without(&spots), shared.without(&spots));
        let moved_land = cells(&changed[Layer::Elevation], size);
        let terrain = Layer::ALL.map(|layer| {
            let count = changed[layer].count();
            if count == 0 || layer.changes_in_play() || self.is_copy && self.is_confirmed {
                return None;
            }
            let tiles = shared[layer].tiles();
            let tiles = tiles.filter(|&tile| stored(theirs, layer, tile).iter().any(|&it| it != 0));
            let telling = TileSet::of(tiles).union(&changed[layer]);
            let [all, hit] =
                [&telling, &changed[layer]].map(|it| (cells(it, size) & !moved_land).count_ones());
            let reason =
                format!("its {layer} differs on {count} of {} tiles that survive", telling.count());
            if layer.is_float() && count as f32 > OTHER_WORLD * telling.count() as f32 {
                return Some(reason);
            }
            let is_spread = hit >= FEWEST_CELLS
                && hit as f32 >= OTHER_RECIPE * all as f32
                && count > FEWEST_CHANGES.max(size.tiles() / FEWEST_SHARE);
            (is_spread && !reference.is_backup).then(|| reason + ", all over the map")
        });
        let later = [Layer::Temperature, Layer::Humidity, Layer::BiomeIds, Layer::RiverMask];
        // The header speaks for layers that are lost.
        let from_header = || match self.sea_levels {
            _ if self.is_copy => None,
            Some((ours, theirs)) if later.into_iter().all(&is_unseen) => {
                Some(format!("its sea level is {theirs}, and the save's is {ours}"))
            }
            _ => (is_unseen(Layer::RiverMask) && misses_crossings(save, reference))
                .then(|| "its river crossings are not the save's".to_owned()),
        };
        self.objection = terrain.iter().flatten().next().cloned().or_else(from_header);
        let agrees = |layer: Layer| {
            self.is_confirmed
                && (layer.is_float() || !layer.changes_in_play() && terrain[0].is_none())
                && !is_unseen(layer)
                && terrain[layer as usize].is_none()
        };
        self.layers =
            Layer::ALL.into_iter().filter(|&it| self.objection.is_none() || agrees(it)).collect();
        self.spots.retain(|spot| self.layers.iter().any(|&layer| !spot.tiles[layer].is_empty()));
    }
}

/// Whether the `agreeing` tiles hold floats in a row that are not all level.
pub(super) fn shares_floats(layers: &Layers, agreeing: &TilesByLayer) -> bool {
    let enough = TELLING_FLOATS.min(layers.size().tiles());
    let mut runs = agreeing.runs().filter(|run| run.layer.is_float() && run.tiles.len() >= enough);
    runs.any(|mut run| {
        let first = stored(layers, run.layer, run.tiles.start);
        enough < TELLING_FLOATS || run.tiles.any(|tile| stored(layers, run.layer, tile) != first)
    })
}

/// A bit for each cell of the map that holds some of `tiles`.
fn cells(tiles: &TileSet, size: Size) -> u64 {
    let cell = Size::new(size.width.div_ceil(CELLS), size.height.div_ceil(CELLS));
    let rows = tiles.iter().flat_map(|run| cut(run.clone(), size.width)).map(|row| {
        let [first, last] = [row.start, row.end - 1].map(|tile| size.point_at(tile));
        let columns = (2 << (last.x / cell.width)) - (1 << (first.x / cell.width));
        columns << (first.y / cell.height * CELLS)
    });
    rows.fold(0, |all, row: u64| all | row)
}

fn misses_crossings(save: &Remains, reference: &Reference) -> bool {
    let crossings = |points: Vec<StrategicPoint>| -> HashSet<_> {
        let crossings = points.iter().filter(|point| point.kind == PointKind::RiverCrossing);
        crossings.map(StrategicPoint::position).collect()
    };
    let ours = save.points().into_iter().filter_map(|json| serde_json::from_str(json).ok());
    let ours = crossings(ours.collect());
    let theirs = crossings(reference.save.header.points().unwrap_or_default());
    ours.len() >= FEWEST_CROSSINGS && MISSED_SHARE * ours.difference(&theirs).count() > ours.len()
}
