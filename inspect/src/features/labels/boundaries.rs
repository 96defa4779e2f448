//! Where borders and shores run. A name is hard to read on one, so labels keep off them if they can.

use sov_savefmt::{Grid, PlaceKind, Point, Size};

use super::Viewport;
use super::block::Block;
use super::curve::Curve;
use crate::features::cells::grid_of;
use crate::features::line::{Position, centre_of, tile_under};
use crate::features::{Area, Features, Place};

const SEA: u16 = 256;
const UNCLAIMED_LAND: u16 = 257;

/// The picture in small cells, each with the number of its nation or what else is there.
pub(super) struct Boundaries {
    /// The side of a cell in pixels.
    cell: f32,
    sides: Grid<u16>,
}

impl Boundaries {
    pub fn of(features: &Features, viewport: &Viewport) -> Self {
        let cell = viewport.type_size / 3.0;
        let cells = |pixels: usize| (pixels as f32 / cell).ceil() as usize;
        let size = Size::new(cells(viewport.pixels.width), cells(viewport.pixels.height));
        let tile = |x, y| {
            let at = centre_of(Point::new(x, y));
            tile_under(viewport.position_of(Point::new(at.x * cell, at.y * cell)))
        };
        let columns = Vec::from_iter((0..size.width).map(|x| tile(x, 0).x));
        let rows = Vec::from_iter((0..size.height).map(|y| tile(0, y).y));
        let of_kind =
            |kind, side| features.of_kind(kind).filter_map(Place::area).map(move |it| (it, side));
        // A name may cover a pond.
        let is_large = |lake: &Area| lake.breadth() * viewport.scale() > viewport.type_size;
        let areas = of_kind(PlaceKind::Island, UNCLAIMED_LAND)
            .chain(features.nations.iter().map(|it| (&it.area, it.number.into())))
            .chain(of_kind(PlaceKind::Lake, SEA).filter(|it| is_large(it.0)));
        let mut sides = grid_of(size, std::iter::repeat(SEA));
        areas.for_each(|(area, side)| area.mark(&mut sides, [&columns, &rows], side));
        Self { cell, sides }
    }

    /// The share of a block's letters that a line runs through.
    pub fn share_crossed(&self, block: &Block, curve: Curve) -> f32 {
        let side = |at: Position, [east, south]: [f32; 2]| {
            let [x, y] = [at.x + east, at.y + south].map(|it| (it / self.cell) as usize);
            let size = self.sides.size();
            self.sides[Point::new(x.min(size.width - 1), y.min(size.height - 1))]
        };
        let reach = block.radius();
        let is_crossed = |&at: &Position| {
            let steps = [[reach, 0.0], [-reach, 0.0], [0.0, reach], [0.0, -reach]];
            steps.into_iter().any(|step| side(at, step) != side(at, [0.0; 2]))
        };
        block.discs(curve).filter(is_crossed).count() as f32 / block.discs(curve).count() as f32
    }
}
