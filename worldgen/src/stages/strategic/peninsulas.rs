//! Peninsulas: land that is mostly surrounded by water, and is more than a speck.

use sov_savefmt::Point;

use super::{Cells, Terrain, offsets, on_lattice, share_of};
use crate::mask::{count_in, within};
use crate::recipe::Strategic;

/// A peninsula has this many other land tiles within [`FOOTING_RADIUS`].
const FOOTING: usize = 4;
const FOOTING_RADIUS: usize = 3;

pub(super) struct Peninsulas<'a> {
    terrain: &'a Terrain<'a>,
    radius: usize,
    least_water: f64,
    samples: Vec<(isize, isize)>,
}

impl<'a> Peninsulas<'a> {
    pub(super) fn new(settings: &Strategic, terrain: &'a Terrain) -> Self {
        let radius = settings.peninsula_radius;
        let in_circle = |(dx, dy): &(isize, isize)| dx * dx + dy * dy <= radius.pow(2) as isize;
        let samples = offsets(radius, 2).filter(in_circle).collect();
        Self { terrain, radius, least_water: settings.peninsula_min_ratio, samples }
    }

    pub(super) fn offer(&self, cells: &mut Cells) {
        let Terrain { land, water, .. } = self.terrain;
        let size = self.terrain.size();
        for y in cells.rows(size, self.radius, 3) {
            let wet_columns = water.union_of(within(y, self.radius, size.height));
            for x in land.spans(y).flat_map(|span| on_lattice(span, size.width, self.radius, 3)) {
                let columns = within(x, self.radius, size.width);
                if self.least_water > 0.0 && count_in(&wet_columns, &columns) == 0 {
                    continue;
                }
                let is_water = |&(dx, dy): &(isize, isize)| {
                    water.has(x.wrapping_add_signed(dx), y.wrapping_add_signed(dy))
                };
                let at = Point::new(x, y);
                if let Some(share) = share_of(&self.samples, self.least_water, is_water)
                    && land.count_within(at, FOOTING_RADIUS) > FOOTING
                {
                    cells.offer(at, share);
                }
            }
        }
    }
}
