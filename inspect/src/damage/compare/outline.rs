//! How the differences of a run lie on the map.

use std::ops::Range;

use sov_savefmt::{Layer, TileRun, TileSet, TilesByLayer};

use super::runs::{Run, Sides};
use crate::damage::payload::{is_most, value};
use crate::support::tile_scan::area_of;

/// Fewer tiles than this have no outline to judge by.
pub(super) const FEWEST_TILES: usize = 16;
/// A field that an edit takes down to zero is below this in the next row.
const NEAR_ZERO: f32 = 0.05;
/// A change has faded in a row that has less than this part of the usual row's.
const FADED: f32 = 0.5;

/// From the most like an edit to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Outline {
    /// They go on in the rows around them, or fade out towards those.
    PartOfAShape,
    /// A line, whole rows, any other rectangle, or too small to tell.
    Drawable,
    /// They cross the map between two straight edges, with a step where the run starts or ends.
    Stepped,
}

impl Sides<'_> {
    /// The run can be of one shape with those differences that are `beside` it.
    pub(super) fn outline(
        &self,
        run: &Run,
        layer: Layer,
        beside: &TilesByLayer,
    ) -> Option<Outline> {
        let (offsets, tiles) = (self.save.offsets, &run.tiles[layer]);
        let (size, width, area) = (offsets.size, offsets.size.width, area_of(tiles, offsets.size)?);
        let span @ Range { start, end } = &(tiles.first()?.start..tiles.last()?.end);
        // The tiles of the first and the last row, but for those on the map's own edge.
        let edges = [
            (width.max(*start)..start + width, width.wrapping_neg()),
            (end.saturating_sub(width)..(size.tiles() - width).min(*end), width),
        ];
        let edges = edges.map(|(row, outward)| (TileSet::from(row).intersection(tiles), outward));

        let is_alike = |tile: usize| {
            !span.contains(&tile)
                && beside[layer].has(tile)
                && (!run.is_zeros || value(&self.save.layers, layer, tile) < Some(NEAR_ZERO))
        };
        let goes_on = edges.iter().any(|(edge, outward)| {
            let outside = edge.tiles().map(|tile| tile.wrapping_add(*outward));
            let alike = outside.filter(|&it| (it.saturating_sub(1)..=it + 1).any(is_alike));
            is_most(alike.count(), edge.count())
        });
        let fades_out = || {
            let usual = self.change(layer, tiles) / (span.len() as f32 / width as f32).max(1.0);
            edges.iter().all(|(edge, _)| self.change(layer, edge) < FADED * usual)
        };
        // A foreign block can be near the true values at its ends, by chance.
        let may_fade = layer.is_float() && !run.is_zeros && run.aligned_ends < 2;
        if goes_on || may_fade && fades_out() {
            return Some(Outline::PartOfAShape);
        }
        let corners =
            size.index_of(area.origin)..(area.rows().end - 1) * width + area.columns().end;
        let mut in_reach = offsets.tiles(run.reach.clone()).filter(|it| it.layer == layer);
        let holds =
            |TileRun { tiles, .. }| tiles.start <= corners.start && corners.end <= tiles.end;
        let is_small = is_most(width - area.size.width, width) || tiles.count() < FEWEST_TILES;
        Some(if is_small || in_reach.any(holds) { Outline::Drawable } else { Outline::Stepped })
    }

    /// How far the valid ones of some floats are from the reference's in all.
    fn change(&self, layer: Layer, tiles: &TileSet) -> f32 {
        let change = |tile| {
            Some((value(&self.save.layers, layer, tile)? - value(self.theirs, layer, tile)?).abs())
        };
        tiles.without(&self.save.flaws.bad[layer]).tiles().filter_map(change).sum()
    }
}
