//! Exact measures, from only those stages of the generator that they need.

use std::cell::OnceCell;

use sov_savefmt::{Biome, Grid, PointKind, Result, StrategicPoint, World};

use super::Measure;
use super::landmass::landmasses;
use super::measures::follows_from_elevation;
use crate::classic::climate::Climate;
use crate::classic::{elevation, rivers, sea_level};
use crate::job::Job;
use crate::job::mask::Mask;
use crate::stages::{self, BiomeTable, Terrain, Weather};
use crate::support::census::tally;
use crate::{Generator, generate};

/// A landmass is a continent if this many of its size would cover the map.
const CONTINENTS_TO_FILL: usize = 100;

/// A world whose stages are run when first asked for.
pub(super) struct LazyWorld<'a> {
    job: &'a Job<'a>,
    terrain: Terrain<'a>,
    /// The finished world, of a generator that is run whole.
    world: Option<&'a World>,
    landmasses: OnceCell<Vec<usize>>,
    rivers: OnceCell<Mask>,
    cover: OnceCell<Cover>,
    resources: OnceCell<[usize; 256]>,
}

struct Cover {
    humidity: Grid<f32>,
    biome_ids: Grid<u8>,
}

/// Hands a seed's world to `ask`.
pub(super) fn of_seed<R>(job: &Job, ask: impl FnOnce(&LazyWorld) -> Result<R>) -> Result<R> {
    if job.recipe.generator != Generator::Classic {
        return of_world(job, &generate(job.seed, job.recipe, &|_| ())?, ask);
    }
    let elevation = elevation::elevation(job)?;
    ask(&LazyWorld::new(job, sea_level::flood(job, &elevation)?, None))
}

pub(super) fn of_world<R>(
    job: &Job,
    world: &World,
    ask: impl FnOnce(&LazyWorld) -> Result<R>,
) -> Result<R> {
    ask(&LazyWorld::new(job, Terrain::new(job, &world.elevation, world.sea_level)?, Some(world)))
}

impl<'a> LazyWorld<'a> {
    fn new(job: &'a Job, terrain: Terrain<'a>, world: Option<&'a World>) -> Self {
        let (landmasses, rivers, cover, resources) = Default::default();
        Self { job, terrain, world, landmasses, rivers, cover, resources }
    }

    pub(super) fn measure(&self, measure: Measure) -> Result<f64> {
        let (terrain, tiles) = (&self.terrain, self.terrain.size().tiles());
        let share = |count: usize| count as f64 / tiles as f64;
        let masses = || self.landmasses.get_or_init(|| landmasses(terrain)).iter().copied();
        Ok(match measure {
            Measure::Land => share(terrain.land.count()),
            Measure::SeaLevel => terrain.sea,
            Measure::MaxElevation => self.highest().into(),
            Measure::Continents => {
                masses().filter(|&mass| mass >= tiles.div_ceil(CONTINENTS_TO_FILL)).count() as f64
            }
            Measure::LargestLandmass => share(masses().max().unwrap_or(0)),
            Measure::Points(kind) => self.points(kind)? as f64,
            Measure::Biome(biome) => share(self.biome_tiles(biome)?),
            Measure::Nations => self.nations()? as f64,
            Measure::Resource(resource) => self.resources()?[resource as usize] as f64,
        })
    }

    fn highest(&self) -> f32 {
        // Elevations are not negative, and their bits compare as vectors where floats would not.
        let bits = self.terrain.elevation.tiles().iter().map(|height| height.to_bits());
        f32::from_bits(bits.max().unwrap_or(0))
    }

    fn points(&self, kind: PointKind) -> Result<usize> {
        let count = |points: &[StrategicPoint]| points.iter().filter(|it| it.kind == kind).count();
        let find =
            |rivers| count(&stages::strategic_points(self.job.recipe, &self.terrain, rivers));
        Ok(match self.world {
            Some(world) => count(&world.points),
            None if kind == PointKind::RiverCrossing => find(self.rivers()?),
            None => find(&Mask::empty(self.terrain.size())?),
        })
    }

    fn biome_tiles(&self, biome: Biome) -> Result<usize> {
        let ids = match self.world {
            Some(world) => &world.biome_ids,
            None if follows_from_elevation(biome) => {
                let table = BiomeTable::new(&self.job.recipe.biomes, self.terrain.sea);
                let heights = self.terrain.elevation.tiles().iter();
                return Ok(heights
                    .filter(|&&height| table.biome(height, 0.0, 0.0) == biome)
                    .count());
            }
            None => &self.cover()?.biome_ids,
        };
        Ok(tally(ids.tiles())[biome as usize])
    }

    fn nations(&self) -> Result<usize> {
        if let Some(world) = self.world {
            return Ok(world.nations.len());
        }
        let (biome_ids, spacing) = (&self.cover()?.biome_ids, self.job.recipe.nations.min_spacing);
        Ok(stages::settle(self.job, &self.terrain, self.rivers()?, biome_ids, spacing)?.0.len())
    }

    fn resources(&self) -> Result<&[usize; 256]> {
        once(&self.resources, || {
            if let Some(world) = self.world {
                return Ok(tally(world.resource_type.tiles()));
            }
            let (Cover { humidity, biome_ids }, rivers) = (self.cover()?, self.rivers()?);
            let (kinds, _) =
                stages::resources(self.job, &self.terrain, rivers, biome_ids, humidity)?;
            Ok(tally(kinds.tiles()))
        })
    }

    fn rivers(&self) -> Result<&Mask> {
        once(&self.rivers, || rivers::rivers(self.job, &self.terrain))
    }

    fn cover(&self) -> Result<&Cover> {
        once(&self.cover, || {
            let climate = Climate::new(self.job, &self.terrain)?;
            let temperature = climate.temperature()?;
            let humidity = climate.into_humidity(self.rivers()?)?;
            let weather = Weather { temperature: &temperature, humidity: &humidity };
            Ok(Cover { biome_ids: stages::biomes(self.job, &self.terrain, weather)?, humidity })
        })
    }
}

fn once<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(made) => Ok(made),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}
