//! A classic world, stage by stage.

use std::cell::OnceCell;

use sov_savefmt::{Biome, Grid, Nation, Point, PointKind, Result};

use super::{Parts, once, positions};
use crate::classic::climate::Climate;
use crate::classic::{elevation, rivers, sea_level};
use crate::job::Job;
use crate::job::mask::Mask;
use crate::search::measures::follows_from_elevation;
use crate::stages::{self, BiomeTable, Terrain, Weather};

struct Classic<'a> {
    job: &'a Job<'a>,
    terrain: Terrain<'a>,
    rivers: OnceCell<Mask>,
    cover: OnceCell<Cover>,
    resources: OnceCell<Grid<u8>>,
    nations: OnceCell<(Vec<Nation>, Grid<u8>)>,
}

struct Cover {
    humidity: Grid<f32>,
    biome_ids: Grid<u8>,
}

pub(super) fn of_seed<R>(job: &Job, ask: impl FnOnce(&dyn Parts) -> Result<R>) -> Result<R> {
    let elevation = elevation::elevation(job)?;
    let (rivers, cover, resources, nations) = Default::default();
    ask(&Classic {
        job,
        terrain: sea_level::flood(job, &elevation)?,
        rivers,
        cover,
        resources,
        nations,
    })
}

impl Classic<'_> {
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

impl Parts for Classic<'_> {
    fn sea_level(&self) -> f64 {
        self.terrain.sea
    }

    fn land(&self) -> Result<&Mask> {
        Ok(&self.terrain.land)
    }

    fn elevation(&self) -> Result<&Grid<f32>> {
        Ok(self.terrain.elevation)
    }

    fn rivers(&self) -> Result<&Mask> {
        once(&self.rivers, || rivers::rivers(self.job, &self.terrain))
    }

    fn biome(&self, biome: Biome) -> Result<Mask> {
        if !follows_from_elevation(biome) {
            return Mask::of(self.job, &self.cover()?.biome_ids, move |id| id == biome as u8);
        }
        let table = &BiomeTable::new(&self.job.recipe.biomes, self.terrain.sea);
        Mask::of(self.job, self.terrain.elevation, move |height| {
            table.biome(height, 0.0, 0.0) == biome
        })
    }

    fn points(&self, kind: PointKind) -> Result<Vec<Point>> {
        let find = |rivers| {
            positions(&stages::strategic_points(self.job.recipe, &self.terrain, rivers), kind)
        };
        Ok(match kind {
            PointKind::RiverCrossing => find(self.rivers()?),
            _ => find(&Mask::empty(self.terrain.size())?),
        })
    }

    fn resources(&self) -> Result<&Grid<u8>> {
        once(&self.resources, || {
            let (Cover { humidity, biome_ids }, rivers) = (self.cover()?, self.rivers()?);
            Ok(stages::resources(self.job, &self.terrain, rivers, biome_ids, humidity)?.0)
        })
    }

    fn nations(&self) -> Result<(usize, &Grid<u8>)> {
        let (nations, ownership) = once(&self.nations, || {
            let (biome_ids, spacing) =
                (&self.cover()?.biome_ids, self.job.recipe.nations.min_spacing);
            stages::settle(self.job, &self.terrain, self.rivers()?, biome_ids, spacing)
        })?;
        Ok((nations.len(), ownership))
    }
}
