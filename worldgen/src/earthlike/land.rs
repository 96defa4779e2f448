//! The finished ground, with the weather over it and the way that its water runs.

use sov_savefmt::{Grid, Result, Size, parallel};

use super::climate::CoarseWeather;
use super::coast::Coast;
use super::drainage::Drainage;
use super::elevation::{self, Hypsometry};
use super::erosion::{self, StreamPower};
use super::field::{self, Field, GridRandom};
use super::lakes;
use super::landform::{self, Landform};
use super::tectonics::Tectonics;
use crate::Recipe;
use crate::job::Job;
use crate::job::mask::Mask;
use crate::job::progress::Stages;

/// The share of the land that lakes may cover, unless an author drew their hollows.
const MOST_LAKE: f64 = 0.02;

pub(super) struct Land {
    pub elevation: Field,
    /// The land on the tectonic grid, where this is positive. It is the same at any size of map.
    pub outline: Field,
    pub weather: CoarseWeather,
    pub waters: Waters,
    /// Map-sized buffers that are done with. Allocating new ones takes as long as most stages.
    pub spare: [Field; 2],
}

/// How water flows over the land.
pub(super) struct Waters {
    pub drainage: Drainage,
    /// The rain that passes through each tile.
    pub discharge: Field,
    /// 1 on a lake.
    pub lakes: Grid<u8>,
}

impl Waters {
    /// The mountain streams, too small to be rivers but enough to pan for gold in; and the lakes.
    pub fn into_streams_and_lakes(self, job: &Job) -> Result<(Mask, Grid<u8>)> {
        let least = self.discharge_of(0.2);
        Ok((Mask::of(job, &self.discharge, move |discharge| discharge >= least)?, self.lakes))
    }

    /// The discharge that `share` of the land reaches.
    pub fn discharge_of(&self, share: f64) -> f32 {
        let sample: Vec<f32> =
            self.drainage.sample().map(|cell| self.discharge.tiles()[cell]).collect();
        field::Sample::of(&sample, 0.0)
            .exceeded_by(share)
            .filter(|_| share > 0.0)
            .unwrap_or(f32::MAX)
    }
}

/// Land raised by plates and worn by rivers, on the last grid before the map's own.
pub(super) struct RoughLand {
    tectonics: Tectonics,
    landform: Landform,
}

impl RoughLand {
    pub fn over(
        tectonics: Tectonics,
        coast: Coast,
        recipe: &Recipe,
        random: GridRandom,
        stages: &Stages,
    ) -> Result<Self> {
        stages.begin("erosion");
        let landform =
            landform::shape_coarsely(&tectonics, coast, recipe, recipe.size(), random.fork(1))?;
        Ok(Self { tectonics, landform })
    }

    /// Positive exactly where a map of `size` will have land.
    pub fn crust(&self, coast: Coast, size: Size) -> Result<Field> {
        coast.crust(&self.landform.crust, size)
    }

    pub fn finish(
        self,
        coast: Coast,
        recipe: &Recipe,
        random: GridRandom,
        stages: &Stages,
    ) -> Result<Land> {
        let Self { tectonics, landform } = self;
        let (size, base) = (recipe.size(), tectonics.crust.size());
        let mut landform = landform.resampled(coast, size)?;
        let mut rise = landform.coarse_height(base)?;
        let hypsometry = Hypsometry::fitted(&rise, recipe);
        rise.tiles_mut().iter_mut().for_each(|cell| *cell = hypsometry.rise(*cell));
        let weather = CoarseWeather::over(&rise, &recipe.climate, random.fork(2))?;
        let count = recipe.waterways.lakes;
        lakes::sink_basins(&mut landform.height, &rise, &weather.humidity, count, random.fork(3))?;

        stages.begin("drainage");
        let law = StreamPower::new(recipe.erosion.concavity, size.tiles(), 0.25);
        let most_lake = (size.tiles() as f64 * recipe.map.land_ratio * MOST_LAKE) as usize;
        let Landform { crust, height: mut elevation, uplift, .. } = landform;
        let (waters, spare) =
            carve(&mut elevation, uplift, &law, &weather, most_lake, random.fork(4))?;
        let (written, outline) = parallel::join(
            || elevation::write(&mut elevation, &crust, &tectonics, recipe, random.fork(5)),
            || coast.crust(&tectonics.crust, base),
        );
        let outline = written.and(outline)?;
        Ok(Land { elevation, outline, weather, waters, spare: [crust, spare] })
    }
}

/// Routes the water at full size, and erodes once more so that it all runs downhill.
/// Lakes get `most_lake` tiles at most. Also returns a spare buffer.
pub(super) fn carve(
    height: &mut Field,
    uplift: Field,
    law: &StreamPower,
    weather: &CoarseWeather,
    most_lake: usize,
    random: GridRandom,
) -> Result<(Waters, Field)> {
    let (drainage, pools) = Drainage::of(height, random)?;
    let lakes = lakes::lasting(&pools, height, most_lake)?;
    let catchment = erosion::catchments(&drainage, pools.into_scratch());
    let is_lake = |cell: usize| lakes.tiles()[cell] != 0;
    law.erode(height, &uplift, &drainage, &catchment, is_lake);
    let mut discharge = uplift;
    weather.write_runoff(&mut discharge)?;
    drainage.accumulate(&mut discharge);
    Ok((Waters { drainage, discharge, lakes }, catchment))
}
