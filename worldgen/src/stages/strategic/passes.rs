//! Mountain passes: high ground that is mostly surrounded by higher.

use std::ops::Range;

use sov_savefmt::Point;

use super::{Cells, Terrain, on_lattice};
use crate::Recipe;

/// How much higher the surroundings must be, and what share of them.
const WALL_HEIGHT: f64 = 0.03;
const WALL_SHARE: f64 = 0.55;

/// No pass lies below this elevation.
pub(crate) fn lowest_pass(recipe: &Recipe) -> f64 {
    recipe.biomes.highland_elevation * 0.85
}

pub(super) struct Passes<'a> {
    terrain: &'a Terrain<'a>,
    radius: usize,
    heights: Range<f64>,
    /// The samples, as differences of tile indices.
    samples: Vec<isize>,
}

impl<'a> Passes<'a> {
    pub(super) fn new(recipe: &Recipe, terrain: &'a Terrain) -> Self {
        let (radius, width) = (recipe.strategic.mountain_pass_radius, terrain.size().width);
        let line = || (-(radius as isize)..=radius as isize).step_by(3);
        let square = line().flat_map(|dy| line().map(move |dx| (dx, dy)));
        let around = square.filter(|&offset| offset != (0, 0));
        let samples = around.map(|(dx, dy)| dy * width as isize + dx).collect();
        let heights = lowest_pass(recipe)..recipe.biomes.mountain_elevation;
        Self { terrain, radius, heights, samples }
    }

    pub(super) fn offer(&self, cells: &mut Cells) {
        let size = self.terrain.size();
        for y in cells.rows(size, self.radius, 2) {
            for land in self.terrain.land.spans(y) {
                for at in on_lattice(land, size.width, self.radius, 2).map(|x| Point::new(x, y)) {
                    let height = f64::from(self.terrain.elevation[at]);
                    if self.heights.contains(&height)
                        && let Some(share) = self.walled_share(size.index_of(at), height)
                    {
                        cells.offer(at, share * (height / self.heights.end));
                    }
                }
            }
        }
    }

    /// The share of the samples that are walls, unless it is too small. Stops once it must be.
    fn walled_share(&self, index: usize, height: f64) -> Option<f64> {
        let (tiles, total) = (self.terrain.elevation.tiles(), self.samples.len());
        let is_open = |&&offset: &&isize| {
            let is_wall =
                f64::from(tiles[index.wrapping_add_signed(offset)]) > height + WALL_HEIGHT;
            !is_wall
        };
        let mut open = 0;
        for group in self.samples.chunks(6) {
            open += group.iter().filter(is_open).count();
            if 2 * open > total {
                return None;
            }
        }
        Some((total - open) as f64 / total as f64).filter(|&share| share >= WALL_SHARE)
    }
}
