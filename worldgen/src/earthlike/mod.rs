//! The earthlike generator: plate tectonics, then erosion by rivers, then rain carried by winds.
//!
//! Its worlds must be the same on every machine, so it uses only arithmetic that IEEE 754 fixes,
//! the `libm` crate, and random numbers that depend only on position. Any change to a world needs
//! a new [revision](crate::Generator::revision).

pub(crate) mod biomes;
pub(crate) mod climate;
pub(crate) mod coast;
pub(crate) mod drainage;
pub(crate) mod elevation;
mod erosion;
pub(crate) mod field;
mod heightmap;
mod heightmap_land;
mod lakes;
mod land;
pub(crate) mod landform;
mod landmarks;
mod plates;
mod rivers;
pub(crate) mod tectonics;
mod territory;
#[cfg(test)]
mod tests;
pub(crate) mod winds;

use sov_savefmt::{Result, StrategicPoint, World, parallel};

use self::elevation::{Ground, Sea};
use self::field::GridRandom;
pub use self::heightmap::Heightmap;
use self::land::Land;
use crate::Recipe;
use crate::job::Job;
use crate::job::mask::Mask;
use crate::job::progress::{Progress, Stages};
use crate::stages::{self, Terrain};
use crate::support::random::Stream;

const STAGES: [&str; 7] =
    ["continents", "erosion", "drainage", "rivers", "climate", "biomes", "nations"];

pub(crate) fn generate(
    job: &Job,
    heightmap: Option<&Heightmap>,
    progress: Progress,
) -> Result<World> {
    let (recipe, stages) = (job.recipe, Stages::new(&STAGES, progress));
    let random = GridRandom::new(Stream::new(job.seed, "earthlike").pick(1 << 31) as u32);
    stages.begin("continents");
    let Land { mut elevation, weather, mut waters, spare: [mut temperature, mut humidity] } =
        match heightmap {
            Some(heightmap) => heightmap_land::from_heightmap(heightmap, recipe, random, &stages)?,
            None => land::from_plates(recipe, random, &stages)?,
        };

    stages.begin("rivers");
    let (sea_level, waterways) = (recipe.map.sea_level, &recipe.waterways);
    let sea = Sea::at(sea_level);
    let river_mask = rivers::trace(&mut elevation, sea, &mut waters, waterways)?;
    let rivers = Mask::of(job, &river_mask, |river| river != 0)?;
    let (streams, lakes) = waters.into_streams_and_lakes(job)?;
    let (ground, terrain) =
        (Ground { elevation: &elevation, sea }, Terrain::new(job, &elevation, sea_level)?);

    stages.begin("climate");
    let surroundings = ground.surroundings()?;
    let layers = [&mut temperature, &mut humidity];
    weather.write(layers, ground, &surroundings, &recipe.climate, random.fork(6))?;
    stages::moisten(
        job,
        &mut humidity,
        &rivers,
        waterways.humidity_boost,
        waterways.humidity_radius,
    );

    let weather = stages::Weather { temperature: &temperature, humidity: &humidity };
    let biome_ids = stages.run("biomes", || biomes::biomes(job, &terrain, weather))?;

    stages.begin("nations");
    let travel = territory::TravelCosts::over(ground, &surroundings, &river_mask, &lakes)?;
    // Growing the nations takes one thread, so the rest runs beside it.
    let (settled, (resources, points)) = parallel::join(
        || territory::settle(job, &terrain, &rivers, &biome_ids, travel),
        || {
            let resources = stages::resources(job, &terrain, &streams, &biome_ids, &humidity);
            (resources, strategic_points(recipe, &terrain, &rivers))
        },
    );
    let ((nations, ownership), (resource_type, resource_density)) = (settled?, resources?);
    Ok(World {
        sea_level,
        elevation,
        temperature,
        humidity,
        biome_ids,
        river_mask,
        resource_type,
        resource_density,
        ownership,
        points,
        nations,
    })
}

/// The points of any land and rivers. They depend on nothing that a save does not hold.
pub(crate) fn strategic_points(
    recipe: &Recipe,
    terrain: &Terrain,
    rivers: &Mask,
) -> Vec<StrategicPoint> {
    let ground = Ground { elevation: terrain.elevation, sea: Sea::at(terrain.sea) };
    landmarks::find(ground, rivers, recipe)
}
