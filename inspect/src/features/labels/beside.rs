//! A level name next to something that is too small to hold it.

use std::f32::consts::PI;

use sov_savefmt::{PlaceKind, Point, Rect, Size};

use super::curve::Curve;
use super::styles::Style;
use super::{Block, Placer};
use crate::features::line::{Heading, Position, centre_of, tile_under};
use crate::features::{Area, Place};

/// East and south, the best first.
#[rustfmt::skip]
const SIDES: [(f32, f32); 8] = [
    (1.0, 0.0), (-1.0, 0.0), (0.0, -1.0), (0.0, 1.0),
    (1.0, -1.0), (1.0, 1.0), (-1.0, -1.0), (-1.0, 1.0),
];

/// Whether a name on this tile would seem to belong to something else.
pub(super) type Misleads<'a> = &'a dyn Fn(Point) -> bool;

impl Placer<'_> {
    /// Next to a tile, at least `reach` pixels from its middle.
    pub(super) fn beside(
        &self,
        name: &str,
        style: &Style,
        tile: Point,
        reach: f32,
        misleads: Misleads,
    ) -> Option<(Block, Curve)> {
        let around =
            || self.around(name, style, centre_of(tile), Size::new(reach, reach), misleads);
        self.viewport.region.contains(tile).then(around).flatten()
    }

    /// An island's name goes on the sea if it can, and any other on the land.
    pub(super) fn beside_area(
        &self,
        name: &str,
        style: &Style,
        kind: PlaceKind,
        area: &Area,
    ) -> Option<(Block, Curve)> {
        let shown = area.within(self.viewport.region);
        let Rect { origin, size } = shown.bounds();
        let [width, height] = [size.width, size.height].map(|tiles| tiles as f32 / 2.0);
        let middle = Point::new(origin.x as f32 + width, origin.y as f32 + height);
        // An oval with as many tiles keeps nearer to a ragged shore than the box around it does.
        let fullness = (shown.tiles() as f32 / (PI * width * height)).sqrt().clamp(0.85, 1.0);
        let [width, height] = [width, height].map(|it| it * fullness * self.viewport.scale());
        let reach = Size::new(width, height);
        // A long shore may be far from any oval.
        if size.tiles() == 0 || reach.width.max(reach.height) > 5.0 * self.viewport.type_size {
            return None;
        }
        let seas = Vec::from_iter(self.features.of_kind(PlaceKind::Sea).filter_map(Place::area));
        let is_sea = |at| seas.iter().any(|sea| sea.bounds().contains(at) && sea.contains(at));
        let misleads = |at| is_sea(at) != (kind == PlaceKind::Island);
        // Mostly on the wrong side of a shore, it would name something else.
        let is_clear = |(block, curve): &(Block, Curve)| {
            5 * self.letters_where(block, *curve, &misleads) <= block.discs(*curve).count()
        };
        self.around(name, style, middle, reach, &misleads).filter(is_clear)
    }

    fn letters_where(&self, block: &Block, curve: Curve, holds: Misleads) -> usize {
        block.discs(curve).filter(|&it| holds(tile_under(self.viewport.position_of(it)))).count()
    }

    /// Next to an oval that reaches this many pixels from a position on the map.
    fn around(
        &self,
        name: &str,
        style: &Style,
        at: Position,
        reach: Size<f32>,
        misleads: Misleads,
    ) -> Option<(Block, Curve)> {
        let at = self.viewport.pixel_of(at);
        let best_side = |block: Block| {
            let curves = SIDES.map(|(east, south)| {
                let share = if east * south == 0.0 { 1.0 } else { 0.75 };
                let x = share * (reach.width + 0.45 * block.size) + block.width() / 2.0;
                let y = share * (reach.height + 0.3 * block.size) + block.height() / 2.0;
                Curve {
                    middle: Heading::east(Point::new(at.x + east * x, at.y + south * y)),
                    bend: 0.0,
                }
            });
            let astray = |&curve: &Curve| {
                let misled = self.letters_where(&block, curve, misleads);
                let crossed = (10.0 * self.boundaries.share_crossed(&block, curve)) as usize;
                // A name that is level with its place is the least likely to be taken for another's.
                misled + crossed + if curve.middle.at.y == at.y { 0 } else { 1 }
            };
            let curve =
                curves.into_iter().filter(|&it| self.has_room(&block, it)).min_by_key(astray)?;
            Some((block, curve))
        };
        self.blocks(name, style, style.sizes[0], style.tracking / 3.0)
            .into_iter()
            .find_map(best_side)
    }
}
