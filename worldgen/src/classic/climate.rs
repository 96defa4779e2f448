//! Temperature and humidity, from noise, latitude, height and the distance inland.

use sov_savefmt::{Grid, Result, parallel};

use super::inland::Inland;
use crate::job::mask::Mask;
use crate::job::{Job, bands};
use crate::recipe::{Humidity, Rivers, Temperature};
use crate::simplex::{Fractal, NearBuffer};
use crate::stages::{Terrain, moisten};
use crate::support::rounding::unit;

/// What the climate is made from.
pub(crate) struct Climate<'a> {
    job: &'a Job<'a>,
    elevation: &'a Grid<f32>,
    inland: Inland,
}

impl<'a> Climate<'a> {
    pub(crate) fn new(job: &'a Job, terrain: &Terrain<'a>) -> Result<Self> {
        Ok(Self { job, elevation: terrain.elevation, inland: Inland::of(job, terrain)? })
    }

    pub(crate) fn temperature(&self) -> Result<Grid<f32>> {
        let settings = &self.job.recipe.temperature;
        let Temperature { latitude_strength, elevation_cooling, .. } = *settings;
        let continental = settings.continental_strength.max(0.0);
        let height = self.job.size().height as f64;
        self.layer(&self.job.noise("temperature", settings.noise()), move |y| {
            let sun = (1.0 - (y as f64 / height * 2.0 - 1.0).abs()) * latitude_strength;
            move |noise, elevation, inland| {
                let mild =
                    unit(sun + noise * (1.0 - latitude_strength) - elevation * elevation_cooling);
                mild + (mild - 0.5) * continental * inland
            }
        })
    }

    pub(crate) fn into_humidity(self, rivers: &Mask) -> Result<Grid<f32>> {
        let Rivers { humidity_boost, humidity_radius, .. } = self.job.recipe.rivers;
        let mut humidity = self.humidity_without_rivers()?;
        moisten(self.job, &mut humidity, rivers, humidity_boost, humidity_radius);
        Ok(humidity)
    }

    fn humidity_without_rivers(&self) -> Result<Grid<f32>> {
        let settings = &self.job.recipe.humidity;
        let Humidity { coastal_influence: coastal, elevation_drying, .. } = *settings;
        self.layer(&self.job.noise("humidity", settings.noise()), move |_| {
            move |noise, elevation, inland| {
                noise * (1.0 - coastal) + (1.0 - inland) * coastal - elevation * elevation_drying
            }
        })
    }

    /// A layer from each row's formula of noise, elevation and distance inland. A formula only rises
    /// or only falls with the noise, so a tile is settled if both ends of its error give one value.
    fn layer<F: Fn(f64, f64, f64) -> f64>(
        &self,
        noise: &Fractal,
        formula_of_row: impl Fn(usize) -> F + Sync,
    ) -> Result<Grid<f32>> {
        let (mut layer, slack) =
            (Grid::zeroed(self.job.size())?, noise.near_error(self.job.size()));
        parallel::for_each(bands(&mut layer), |band| {
            let mut buffer = NearBuffer::default();
            for (y, row) in band {
                let levels = noise.near_levels(0..row.len(), y, &mut buffer);
                let any_doubt = self.job.vectorized(
                    #[inline(always)]
                    || {
                        // Local copies cannot alias the row, which lets the loop be vectorised.
                        let (formula, slack, mut any_doubt) = (formula_of_row(y), slack, false);
                        let inputs =
                            levels.iter().zip(self.elevation.row(y)).zip(self.inland.row(y));
                        for (tile, ((&near, &height), inland)) in row.iter_mut().zip(inputs) {
                            let low = unit(formula(near - slack, height.into(), inland)) as f32;
                            let high = unit(formula(near + slack, height.into(), inland)) as f32;
                            *tile = if low == high { high } else { f32::NAN };
                            any_doubt |= low != high;
                        }
                        any_doubt
                    },
                );
                if any_doubt {
                    let (formula, ground) =
                        (formula_of_row(y), self.elevation.row(y).iter().zip(self.inland.row(y)));
                    for (x, (tile, (&height, inland))) in row.iter_mut().zip(ground).enumerate() {
                        if tile.is_nan() {
                            *tile = unit(formula(
                                noise.level(x as f64, y as f64),
                                height.into(),
                                inland,
                            )) as f32;
                        }
                    }
                }
            }
        });
        Ok(layer)
    }
}
