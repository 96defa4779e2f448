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
mod lakes;
mod land;
pub(crate) mod landform;
mod landmarks;
mod nature;
mod plates;
pub(crate) mod rivers;
mod smooth_noise;
pub(crate) mod tectonics;
pub(crate) mod territory;
#[cfg(test)]
mod tests;
pub(crate) mod winds;

use sov_savefmt::{Grid, Nation, Result, StrategicPoint, World, parallel};

use self::coast::Coast;
use self::elevation::{Ground, Sea};
use self::field::GridRandom;
pub(crate) use self::heightmap::Greys;
pub use self::heightmap::Heightmap;
use self::land::{Land, RoughLand};
pub(crate) use self::nature::Nature;
use crate::Recipe;
use crate::job::Job;
use crate::job::mask::Mask;
use crate::job::progress::{Progress, Stages};
use crate::stages::Terrain;

const STAGES: [&str; 7] =
    ["continents", "erosion", "drainage", "rivers", "climate", "biomes", "nations"];

pub(crate) fn generate(
    job: &Job,
    heightmap: Option<&Heightmap>,
    progress: Progress,
) -> Result<World> {
    parallel::in_pool(|| run_stages(job, heightmap, progress))
}

fn run_stages(job: &Job, heightmap: Option<&Heightmap>, progress: Progress) -> Result<World> {
    let (recipe, stages) = (job.recipe, Stages::new(&STAGES, progress));
    stages.begin("continents");
    let land = match heightmap {
        Some(heightmap) => heightmap.land(recipe, random(job), &stages)?,
        None => Draft::reporting_to(job, &stages)?.into_land(job, &stages)?,
    };
    let nature = Nature::on(land, job, random(job), &stages)?;

    stages.begin("nations");
    let sea_level = recipe.map.sea_level;
    let terrain = Terrain::new(job, &nature.elevation, sea_level)?;
    let (peopled, points) = parallel::join(
        || Peopled::of(job, &nature, &terrain),
        || strategic_points(recipe, &terrain, &nature.rivers),
    );
    let Peopled { nations, ownership, resource_type, resource_density } = peopled?;
    let Nature { elevation, temperature, humidity, biome_ids, river_mask, .. } = nature;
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

fn random(job: &Job) -> GridRandom {
    GridRandom::of_seed(job.seed, "earthlike")
}

/// A seed's world, made just far enough to know its coast.
pub(crate) struct Draft(RoughLand);

impl Draft {
    pub fn of(job: &Job) -> Result<Self> {
        Self::reporting_to(job, &Stages::new(&STAGES, &|_| ()))
    }

    /// The tiles that will be land.
    pub fn land(&self, job: &Job) -> Result<Mask> {
        Mask::of(job, &self.0.crust(Self::coast(job), job.size())?, |crust| crust > 0.0)
    }

    pub fn finish(self, job: &Job) -> Result<Nature> {
        let stages = Stages::new(&STAGES, &|_| ());
        Nature::on(self.into_land(job, &stages)?, job, random(job), &stages)
    }

    fn reporting_to(job: &Job, stages: &Stages) -> Result<Self> {
        let base = tectonics::base_size(job.size());
        let tectonics = tectonics::tectonics(job.recipe, base, random(job).fork(0))?;
        RoughLand::over(tectonics, Self::coast(job), job.recipe, random(job), stages).map(Self)
    }

    fn into_land(self, job: &Job, stages: &Stages) -> Result<Land> {
        self.0.finish(Self::coast(job), job.recipe, random(job), stages)
    }

    fn coast(job: &Job) -> Coast<'static> {
        Coast::Share(job.recipe.map.land_ratio)
    }
}

/// The nations, and the resources, which depend on them where they are to start fair.
pub(crate) struct Peopled {
    pub nations: Vec<Nation>,
    pub ownership: Grid<u8>,
    pub resource_type: Grid<u8>,
    resource_density: Grid<u8>,
}

impl Peopled {
    pub fn of(job: &Job, nature: &Nature, terrain: &Terrain) -> Result<Self> {
        // Settling the nations mostly takes one thread, so the rest runs beside it.
        let (settled, resources) = parallel::join(
            || territory::settle(job, nature, terrain),
            || nature.resources(job, terrain),
        );
        let ((nations, ownership), [mut resource_type, mut resource_density]) =
            (settled?, resources?);
        territory::endow(job, nature, &ownership, [&mut resource_type, &mut resource_density]);
        Ok(Self { nations, ownership, resource_type, resource_density })
    }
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
