//! The earthlike generator: plates raise the land, rivers wear it down, and winds water it.
//!
//! Its worlds must be the same on every machine, so it uses only arithmetic that IEEE 754 fixes,
//! the `libm` crate, and random numbers that belong to places. Any change to a world needs a new
//! [`REVISION`].

mod climate;
mod coast;
mod cover;
mod drainage;
mod drawn;
mod elevation;
mod erosion;
mod field;
mod heightmap;
mod lakes;
mod land;
mod landmarks;
mod plates;
mod rivers;
mod tectonics;
mod terrain;
mod territory;
#[cfg(test)]
mod tests;
mod winds;

use sov_savefmt::{Result, StrategicPoint, World, parallel};

use self::elevation::{Ground, Sea};
use self::field::Dice;
pub use self::heightmap::Heightmap;
use self::land::Land;
use crate::Recipe;
use crate::job::Job;
use crate::mask::Mask;
use crate::progress::{Progress, Stages};
use crate::stages::{self, Terrain};
use crate::stream::Stream;

/// Saves record this, and are only made again by the revision that made them.
pub(crate) const REVISION: u32 = 1;

const STAGES: [&str; 7] =
    ["continents", "erosion", "drainage", "rivers", "climate", "biomes", "nations"];

pub(crate) fn generate(job: &Job, progress: Progress) -> Result<World> {
    let (recipe, stages) = (job.recipe, Stages::new(&STAGES, progress));
    let dice = Dice::new(Stream::new(job.seed, "earthlike").pick(1 << 31) as u32);
    stages.begin("continents");
    let Land { mut elevation, weather, mut waters, spare: [mut temperature, mut humidity] } =
        match job.heightmap {
            Some(heightmap) => drawn::from_heightmap(heightmap, recipe, dice, &stages)?,
            None => land::from_plates(recipe, dice, &stages)?,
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
    weather.write(layers, ground, &surroundings, &recipe.climate, dice.fork(6))?;
    stages::moisten(
        job,
        &mut humidity,
        &rivers,
        waterways.humidity_boost,
        waterways.humidity_radius,
    );

    let weather = stages::Weather { temperature: &temperature, humidity: &humidity };
    let biome_ids = stages.run("biomes", || cover::biomes(job, &terrain, weather))?;

    stages.begin("nations");
    let travel = territory::Travel::over(ground, &surroundings, &river_mask, &lakes)?;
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
    landmarks::find(ground, rivers, &recipe.landmarks)
}
