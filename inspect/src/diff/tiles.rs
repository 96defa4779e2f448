//! The tiles of a layer that differ.

use std::ops::Range;

use serde::Serialize;
use sov_savefmt::{Float, Layer, Layers, Point, Rect, Size, TileSet};

use crate::support::tile_scan::MarkedTiles;
use crate::support::wording::value_at;

/// How a layer differs.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LayerChange {
    /// The layer.
    pub layer: Layer,
    /// How many tiles differ.
    pub count: usize,
    /// Their bounding box.
    pub area: Rect,
    /// The first of the tiles that differ most.
    pub largest: LargestChange,
}

/// One tile's change. A change to or from NaN is larger than any other.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct LargestChange {
    /// The tile.
    #[serde(flatten)]
    pub at: Point,
    /// What it held.
    pub before: f32,
    /// What it holds.
    pub after: f32,
    /// The distance between the two.
    pub change: f32,
}

impl LayerChange {
    pub(super) fn of(sides: [&Layers; 2], layer: Layer, tolerance: Option<f64>) -> Option<Self> {
        let size = overlap(sides);
        let changed = changed_tiles(sides, layer, tolerance, &TileSet::all(size))?;
        let at = size.point_at(changed.peak);
        let [before, after] = sides.map(|side| value_at(side, layer, at));
        let largest = LargestChange { at, before, after, change: (after - before).abs() };
        Some(Self { layer, count: changed.count, area: changed.area, largest })
    }
}

/// The extent that both maps cover.
pub(super) fn overlap(sides: [&Layers; 2]) -> Size {
    let [a, b] = sides.map(Layers::size);
    Size::new(a.width.min(b.width), a.height.min(b.height))
}

/// The tiles that differ, of those `within` the maps' overlap.
pub(crate) fn changed_tiles(
    sides: [&Layers; 2],
    layer: Layer,
    tolerance: Option<f64>,
    within: &[Range<usize>],
) -> Option<MarkedTiles> {
    let (size, pair) = (overlap(sides), Pair::new(sides, layer, tolerance));
    match layer.is_float() {
        true => MarkedTiles::of(size, within, |tiles| pair.float_changes(tiles)),
        false => MarkedTiles::of(size, within, |tiles| pair.byte_changes(tiles)),
    }
}

/// One layer of two maps. Tiles are counted row by row over the overlap.
pub(super) struct Pair<'p> {
    sides: [&'p Layers<'p>; 2],
    layer: Layer,
    overlap: Size,
    /// The greatest [`distance`] that is no difference.
    tolerated: u32,
}

impl<'p> Pair<'p> {
    pub fn new(sides: [&'p Layers<'p>; 2], layer: Layer, tolerance: Option<f64>) -> Self {
        // Rounded as the tiles are, so that a change of 0.1 is within a tolerance of 0.1.
        let tolerance = tolerance.filter(|&tolerance| tolerance >= 0.0);
        let tolerated = tolerance.map_or(0, |tolerance| distance(tolerance as f32));
        Self { sides, layer, overlap: overlap(sides), tolerated }
    }

    /// Both sides' bytes for a part of one row.
    pub fn bytes(&self, tiles: Range<usize>) -> [&'p [u8]; 2] {
        let (first, width) = (self.overlap.point_at(tiles.start), self.layer.tile_bytes());
        self.sides.map(|side| {
            let rest = side.bytes(self.layer).get(side.size().index_of(first) * width..);
            &rest.unwrap_or_default()[..tiles.len() * width]
        })
    }

    /// Most rows are equal, and comparing their bytes is the quickest way to find out.
    fn unless_equal(&self, tiles: Range<usize>) -> [&'p [u8]; 2] {
        let [before, after] = self.bytes(tiles);
        if before == after { [&[], &[]] } else { [before, after] }
    }

    /// For each tile of a part of one row: 0, or a number that grows with its change. It is empty
    /// if no tile differs.
    pub fn float_changes(
        &self,
        tiles: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = u32> + ExactSizeIterator + use<'p> {
        let [before, after] = self.unless_equal(tiles).map(|bytes| bytes.as_chunks().0);
        let tolerated = self.tolerated;
        before.iter().zip(after).map(move |(before, after): (&Float, &Float)| {
            let (before, after) = (f32::from_le_bytes(*before), f32::from_le_bytes(*after));
            let distance = distance(after - before);
            if (before.to_bits() != after.to_bits()) & (distance > tolerated) {
                distance
            } else {
                0
            }
        })
    }

    /// As [`Self::float_changes`], for a layer of bytes.
    pub fn byte_changes(
        &self,
        tiles: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = u8> + ExactSizeIterator + use<'p> {
        let [before, after] = self.unless_equal(tiles);
        before.iter().zip(after).map(|(before, after)| before.abs_diff(*after))
    }
}

/// A number that grows with the change, and is greatest for NaN. It is at least 1, so that 0
/// against −0 is a change too.
#[inline]
fn distance(change: f32) -> u32 {
    change.abs().to_bits() + 1
}
