//! Lakes as a save holds them: level patches of river tiles, which hold fish or nothing.

use sov_savefmt::{Biome, Point, Resource, Size, Vector};

use super::resources::{fish, richness};
use crate::job::Job;

/// A level patch of fewer tiles than this is only a slow stretch of a river.
const SMALLEST: usize = 6;

/// How many tiles from the one in question [`is_lake`] may look.
pub const LAKE_REACH: usize = SMALLEST - 1;

/// Whether the tile `at` of a map of `size` is part of a lake. `water_level` gives a tile's
/// elevation if it is a river tile.
pub fn is_lake(size: Size, at: Point, water_level: impl Fn(Point) -> Option<f32>) -> bool {
    let Some(level) = water_level(at) else { return false };
    let (mut patch, mut found, mut searched) = ([at; SMALLEST], 1, 0);
    while searched < found {
        let steps = (-1..=1).flat_map(|y| (-1..=1).map(move |x| Vector::new(x, y)));
        let from = patch[searched];
        for next in steps.filter_map(|step| size.step(from, step)) {
            if water_level(next) == Some(level) && !patch[..found].contains(&next) {
                patch[found] = next;
                found += 1;
                if found == SMALLEST {
                    return true;
                }
            }
        }
        searched += 1;
    }
    false
}

/// The rule for what a lake tile holds, given its biome: a resource and its density.
#[cfg_attr(not(feature = "earthlike"), allow(dead_code))]
pub(crate) fn lake_resource(job: &Job) -> impl Fn(Point, Biome) -> (Resource, u8) + Sync + use<> {
    let richness = richness(job);
    move |at, biome| match biome {
        Biome::Glacier | Biome::PolarDesert => (Resource::None, 0),
        _ => (Resource::Fish, fish(richness.level(at.x as f64, at.y as f64)) as u8),
    }
}
