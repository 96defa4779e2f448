//! Biomes: a table of elevation, temperature and humidity, with noise to fray its edges.

use sov_savefmt::Biome::{self, *};
use sov_savefmt::{Grid, Result, parallel};

use super::Terrain;
use crate::job::mask::{joined, pack, spans};
use crate::job::{Job, bands};
use crate::recipe::Biomes;
use crate::simplex::RowBuffer;
use crate::support::rounding::{narrow_down, unit};

#[derive(Clone, Copy)]
pub(crate) struct Weather<'a> {
    pub(crate) temperature: &'a Grid<f32>,
    pub(crate) humidity: &'a Grid<f32>,
}

pub(crate) fn biomes(job: &Job, terrain: &Terrain, weather: Weather) -> Result<Grid<u8>> {
    let variation = job.noise("biome-variation", job.recipe.biome_noise.noise());
    let Biomes { temp_jitter, humidity_jitter, .. } = job.recipe.biomes;
    let table = BiomeTable::new(&job.recipe.biomes, terrain.sea);
    let mut ids = Grid::zeroed(terrain.size())?;
    parallel::for_each(bands(&mut ids), |band| {
        let (mut buffer, mut ashore) = (RowBuffer::default(), vec![0; terrain.land.stride()]);
        for (y, row) in band {
            let heights = terrain.elevation.row(y);
            job.vectorized(
                #[inline(always)]
                || {
                    #[expect(clippy::redundant_locals, reason = "a copy can stay in registers")]
                    let table = table;
                    for (id, &height) in row.iter_mut().zip(heights) {
                        *id = table.at_sea(height) as u8;
                    }
                    pack(heights, &mut ashore, |height| height >= table.sea);
                },
            );
            for span in joined(spans(&ashore), 8) {
                let climate = weather.temperature.row(y)[span.clone()].iter();
                let climate = climate.zip(&weather.humidity.row(y)[span.clone()]);
                let inputs = variation.levels(span.clone(), y, &mut buffer).zip(climate);
                let tiles = row[span.clone()].iter_mut().zip(&heights[span]);
                job.vectorized(
                    #[inline(always)]
                    move || {
                        for ((id, &height), (noise, (&warmth, &moisture))) in tiles.zip(inputs) {
                            let jitter = f64::from(noise as f32) - 0.5;
                            let warmth = unit(f64::from(warmth) + jitter * temp_jitter);
                            let moisture = unit(f64::from(moisture) + jitter * humidity_jitter);
                            *id = table.biome(height, warmth, moisture) as u8;
                        }
                    },
                );
            }
        }
    });
    Ok(ids)
}

/// The table's elevations, rounded so that comparing in binary32 gives binary64's answers.
#[derive(Clone, Copy)]
pub(crate) struct BiomeTable {
    deep: f32,
    sea: f32,
    shore: f32,
    marsh: f32,
    highland: f32,
    alpine: f32,
    mountain: f32,
}

impl BiomeTable {
    pub(crate) fn new(settings: &Biomes, sea: f64) -> Self {
        let narrow_up = |value: f64| -narrow_down(-value);
        Self {
            deep: narrow_up(sea * settings.deep_ocean_factor),
            sea: narrow_up(sea),
            shore: narrow_up(sea + settings.shore_band),
            marsh: narrow_up(sea + 0.05),
            highland: narrow_down(settings.highland_elevation),
            alpine: narrow_down(settings.alpine_elevation),
            mountain: narrow_down(settings.mountain_elevation),
        }
    }

    #[inline(always)]
    fn at_sea(&self, height: f32) -> Biome {
        if height < self.deep { DeepOcean } else { Ocean }
    }

    #[inline(always)]
    pub(crate) fn biome(&self, height: f32, warmth: f64, moisture: f64) -> Biome {
        if height < self.sea {
            self.at_sea(height)
        } else if height < self.shore {
            Shore
        } else if height > self.mountain {
            Mountain
        } else if height > self.alpine && warmth < 0.45 {
            Alpine
        } else if height > self.highland {
            Highland
        } else {
            lowland(warmth, moisture, if height < self.marsh { Swamp } else { Wetland })
        }
    }
}

#[inline(always)]
#[rustfmt::skip]
fn lowland(warmth: f64, moisture: f64, marsh: Biome) -> Biome {
    if warmth < 0.2 {
        first_above(moisture, [(0.25, PolarDesert), (0.55, Tundra), (0.8, Taiga)], Tundra)
    } else if warmth < 0.4 {
        first_above(moisture, [(0.2, ColdSteppe), (0.45, Taiga), (0.7, BorealForest)], Swamp)
    } else if warmth < 0.7 {
        first_above(moisture, [
            (0.18, TemperateDesert), (0.32, Steppe), (0.5, Grassland), (0.68, Woodland),
            (0.82, TemperateForest),
        ], marsh)
    } else {
        first_above(moisture, [
            (0.18, Desert), (0.3, Badlands), (0.45, Savanna), (0.6, Chaparral),
            (0.78, TropicalForest), (0.9, Rainforest),
        ], Mangrove)
    }
}

#[inline(always)]
fn first_above<const N: usize>(moisture: f64, limits: [(f64, Biome); N], wettest: Biome) -> Biome {
    for (limit, biome) in limits {
        if moisture < limit {
            return biome;
        }
    }
    wettest
}
