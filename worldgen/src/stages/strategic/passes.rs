//! Mountain passes: high ground that is mostly surrounded by higher.

use std::ops::Range;

use sov_savefmt::Point;

use super::{Cells, Terrain, offsets, on_lattice, share_of};
use crate::Recipe;

/// How much higher the surroundings must be, and what share of them.
const WALL_HEIGHT: f64 = 0.03;
const WALL_SHARE: f64 = 0.55;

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
        let around = offsets(radius, 3).filter(|&offset| offset != (0, 0));
        let samples = around.map(|(dx, dy)| dy * width as isize + dx).collect();
        let heights = recipe.biomes.highland_elevation * 0.85..recipe.biomes.mountain_elevation;
        Self { terrain, radius, heights, samples }
    }

    pub(super) fn offer(&self, cells: &mut Cells) {
        let (size, tiles) = (self.terrain.size(), self.terrain.elevation.tiles());
        for y in cells.rows(size, self.radius, 2) {
            for land in self.terrain.land.spans(y) {
                for x in on_lattice(land, size.width, self.radius, 2) {
                    let index = y * size.width + x;
                    let height = f64::from(tiles[index]);
                    if !self.heights.contains(&height) {
                        continue;
                    }
                    let is_wall = |&offset: &isize| {
                        f64::from(tiles[index.wrapping_add_signed(offset)]) > height + WALL_HEIGHT
                    };
                    if let Some(share) = share_of(&self.samples, WALL_SHARE, is_wall) {
                        cells.offer(Point::new(x, y), share * (height / self.heights.end));
                    }
                }
            }
        }
    }
}
