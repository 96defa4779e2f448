//! Peninsulas: land that is mostly surrounded by water, and is more than a speck.

use sov_savefmt::Point;

use super::{Cells, Terrain, on_lattice};
use crate::job::mask::{EVEN_COLUMNS, count_among, count_in, within};
use crate::recipe::Strategic;

/// A peninsula has this many other land tiles within [`FOOTING_RADIUS`].
const FOOTING: usize = 4;
const FOOTING_RADIUS: usize = 3;

pub(super) struct Peninsulas<'a> {
    terrain: &'a Terrain<'a>,
    radius: usize,
    least_water: f64,
    /// The samples are every other tile, both ways, of a disc. For each of its rows, the distance
    /// from the disc's top and how far the samples reach to either side.
    disc: Vec<(usize, usize)>,
    samples: usize,
}

impl<'a> Peninsulas<'a> {
    pub(super) fn new(settings: &Strategic, terrain: &'a Terrain) -> Self {
        let radius = settings.peninsula_radius;
        let row = |down: usize| {
            let room = (radius.pow(2) - down.abs_diff(radius).pow(2)).isqrt();
            Some((down, room.checked_sub((radius - room) % 2)?))
        };
        let disc: Vec<_> = (0..=2 * radius).step_by(2).filter_map(row).collect();
        let samples = disc.iter().map(|(_, reach)| reach + 1).sum();
        Self { terrain, radius, least_water: settings.peninsula_min_ratio, disc, samples }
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
                let at = Point::new(x, y);
                // With no samples this is NaN, which never qualifies.
                let share = self.wet_samples(at) as f64 / self.samples as f64;
                if share >= self.least_water && land.count_within(at, FOOTING_RADIUS) > FOOTING {
                    cells.offer(at, share);
                }
            }
        }
    }

    fn wet_samples(&self, at: Point) -> usize {
        let sampled = EVEN_COLUMNS << ((at.x + self.radius) % 2);
        let in_row = |&(down, reach): &(usize, usize)| {
            let water = self.terrain.water.row(at.y + down - self.radius);
            count_among(water, &(at.x - reach..at.x + reach + 1), sampled)
        };
        self.disc.iter().map(in_row).sum()
    }
}
