//! A world before anyone lives in it: its land, rivers, climate and biomes.

use sov_savefmt::{Biome, Grid, Point, Result, parallel};

use super::biomes::biomes;
use super::climate::CoarseWeather;
use super::elevation::{Ground, Sea};
use super::field::{self, Enlarged, Field, GridRandom};
use super::land::Land;
use super::rivers;
use crate::job::Job;
use crate::job::mask::Mask;
use crate::job::progress::Stages;
use crate::stages::lakes::{is_lake, lake_resource};
use crate::stages::{self, Terrain};

pub(crate) struct Nature {
    pub elevation: Field,
    pub(super) temperature: Field,
    pub(super) humidity: Field,
    pub biome_ids: Grid<u8>,
    pub(super) river_mask: Grid<u8>,
    /// The same tiles as `river_mask`.
    pub rivers: Mask,
    /// Those too small to be rivers as well.
    streams: Mask,
    /// 1 on a lake.
    pub(super) lakes: Grid<u8>,
    pub(super) sea: Sea,
    /// The smoothed rise.
    pub(super) surroundings: Enlarged,
    pub(super) weather: CoarseWeather,
    /// See [`Land::outline`].
    pub(super) outline: Field,
    pub(super) random: GridRandom,
}

impl Nature {
    pub(super) fn on(land: Land, job: &Job, random: GridRandom, stages: &Stages) -> Result<Self> {
        let Land { mut elevation, outline, weather, mut waters, spare } = land;
        stages.begin("rivers");
        let (sea_level, waterways) = (job.recipe.map.sea_level, &job.recipe.waterways);
        let sea = Sea::at(sea_level);
        // Tracing rivers mostly takes one thread, so the climate starts beside it.
        let (river_mask, smooth_weather) = parallel::join(
            || rivers::trace(&mut elevation, sea, &mut waters, waterways),
            || weather.enlarged(job.size(), random.fork(6)),
        );
        let (river_mask, smooth_weather) = (river_mask?, smooth_weather?);
        let rivers = Mask::of(job, &river_mask, |river| river != 0)?;

        stages.begin("climate");
        let ground = Ground { elevation: &elevation, sea };
        let (waters, surroundings) =
            parallel::join(|| waters.into_streams_and_lakes(job), || ground.surroundings());
        let ((streams, lakes), surroundings) = (waters?, surroundings?);
        let [mut temperature, mut humidity] = spare;
        let layers = [&mut temperature, &mut humidity];
        smooth_weather.write(layers, ground, &surroundings, &job.recipe.climate);
        stages::moisten(
            job,
            &mut humidity,
            &rivers,
            waterways.humidity_boost,
            waterways.humidity_radius,
        );

        stages.begin("biomes");
        let climate = stages::Weather { temperature: &temperature, humidity: &humidity };
        let biome_ids = biomes(job, &Terrain::new(job, &elevation, sea_level)?, climate)?;
        Ok(Self {
            elevation,
            temperature,
            humidity,
            biome_ids,
            river_mask,
            rivers,
            streams,
            lakes,
            sea,
            surroundings,
            weather,
            outline,
            random,
        })
    }

    /// The layers of resource types and densities, before any nation is given more.
    pub fn resources(&self, job: &Job, terrain: &Terrain) -> Result<[Grid<u8>; 2]> {
        let (mut kinds, mut densities) =
            stages::resources(job, terrain, &self.streams, &self.biome_ids, &self.humidity)?;
        if job.recipe.revision() > 1 {
            let (size, lake_resource) = (job.size(), lake_resource(job));
            let water_level = |at: Point| (self.river_mask[at] != 0).then(|| self.elevation[at]);
            let in_lakes = field::collect_rows(size, |y, found| {
                for at in self.rivers.spans(y).flatten().map(|x| Point::new(x, y)) {
                    if self.lakes[at] != 0 || is_lake(size, at, water_level) {
                        let biome = Biome::ALL[usize::from(self.biome_ids[at])];
                        found.push((at, lake_resource(at, biome)));
                    }
                }
            });
            for (at, (kind, density)) in in_lakes {
                (kinds[at], densities[at]) = (kind as u8, density);
            }
        }
        Ok([kinds, densities])
    }
}
