//! What the generator's own stages give for a part of the map.
//!
//! A tile that holds another value was changed by an author or in play.

use sov_savefmt::{Biome, Grid, Point, Rect, Resource, Result, StrategicPoint, World};

use super::area;
use super::map::Map;
use crate::earthlike::elevation::Sea;
use crate::generate::points_on;
use crate::job::Job;
use crate::job::mask::Mask;
use crate::stages::lakes::lake_resource;
use crate::stages::{self, Terrain, Weather};
use crate::{Generator, earthlike};

pub(super) struct Rules<'a> {
    job: Job<'a>,
    world: &'a World,
    terrain: Terrain<'a>,
    rivers: Mask,
}

impl<'a> Rules<'a> {
    /// The rules for `world`, which holds the tiles of `rect`.
    pub fn of(map: &'a Map, rect: Rect, world: &'a World) -> Result<Self> {
        let job = map.job(rect);
        let terrain = Terrain::new(&job, &world.elevation, world.sea_level)?;
        let rivers = Mask::of(&job, &world.river_mask, |river| river != 0)?;
        Ok(Self { job, world, terrain, rivers })
    }

    pub fn biomes(&self) -> Result<Grid<u8>> {
        let World { temperature, humidity, .. } = self.world;
        let weather = Weather { temperature, humidity };
        match self.job.recipe.generator {
            Generator::Classic => stages::biomes(&self.job, &self.terrain, weather),
            Generator::Earthlike => earthlike::biomes::biomes(&self.job, &self.terrain, weather),
        }
    }

    /// The kinds and densities of resource that go with these biomes, on land that `held` others.
    pub fn resources(&self, biomes: &Grid<u8>, held: &Grid<u8>) -> Result<(Grid<u8>, Grid<u8>)> {
        let (job, world) = (&self.job, self.world);
        let beside =
            |rivers| stages::resources(job, &self.terrain, rivers, biomes, &world.humidity);
        let (mut kinds, mut densities) = beside(&self.rivers)?;
        if job.recipe.generator == Generator::Classic {
            return Ok((kinds, densities));
        }
        // Earthlike pans gold in streams too small for a save to hold, so gold stands for a stream.
        let gold = Mask::of(job, held, |kind| kind == Resource::Gold as u8)?;
        if gold.count() > 0 {
            let panned = beside(&gold)?;
            gold.tiles().for_each(|at| (kinds[at], densities[at]) = (panned.0[at], panned.1[at]));
        }
        let in_lake = lake_resource(job);
        for at in self.rivers.tiles().filter(|&at| is_lake(world, at)) {
            let (kind, density) = in_lake(at, Biome::ALL[usize::from(biomes[at])]);
            (kinds[at], densities[at]) = (kind as u8, density);
        }
        Ok((kinds, densities))
    }

    /// The strategic points, with their positions on the map.
    pub fn points(&self) -> Result<Vec<StrategicPoint>> {
        let (corner, points) =
            (self.job.corner, points_on(self.job.recipe, &self.terrain, &self.rivers)?);
        let on_map = |point: StrategicPoint| StrategicPoint {
            x: point.x + corner.x,
            y: point.y + corner.y,
            ..point
        };
        Ok(points.into_iter().map(on_map).collect())
    }
}

#[inline]
pub(super) fn is_land_biome(id: u8) -> bool {
    id > Biome::Ocean as u8
}

#[inline]
pub(super) fn is_lake(world: &World, at: Point) -> bool {
    crate::is_lake(world.size(), at, |at| (world.river_mask[at] != 0).then(|| world.elevation[at]))
}

/// Whether an author may put a resource on a tile: fish by the water, and the others on dry land.
pub(super) fn can_hold(world: &World, sea: Sea, at: Point, resource: u8) -> bool {
    let is_land = |at: Point| sea.is_land(world.elevation[at]);
    let is_wet = |at: Point| !is_land(at) || world.river_mask[at] != 0;
    match Resource::from_id(resource) {
        Some(Resource::None) => true,
        Some(Resource::Fish) => {
            is_land(at) && (is_wet(at) || area::neighbours(world.size(), at).any(is_wet))
        }
        _ => is_land(at) && !is_lake(world, at),
    }
}
