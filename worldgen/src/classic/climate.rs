//! Temperature and humidity, from noise, latitude, height and the distance inland.

use sov_savefmt::{Grid, Result};

use super::inland::Inland;
use crate::job::mask::Mask;
use crate::job::{Job, from_blocks};
use crate::recipe::{Humidity, Rivers, Temperature};
use crate::simplex::{Fractal, near_error};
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
        self.layer(self.job.noise("temperature", settings.noise()), move |y| {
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
        self.layer(self.job.noise("humidity", settings.noise()), move |_| {
            move |noise, elevation, inland| {
                noise * (1.0 - coastal) + (1.0 - inland) * coastal - elevation * elevation_drying
            }
        })
    }

    /// A layer from each row's formula of noise, elevation and distance inland. A formula only rises
    /// or only falls with the noise, so a tile is settled if both ends of its error give one value.
    fn layer<F: Fn(f64, f64, f64) -> f64>(
        &self,
        noise: Fractal,
        formula_of_row: impl Fn(usize) -> F + Sync,
    ) -> Result<Grid<f32>> {
        let noises = [(noise, 1.0)];
        let slack = near_error(&noises, self.job.size());
        from_blocks(self.job.size(), |block, rows, buffer| {
            for ((y, levels), row) in buffer.sum(&noises, block).zip(rows) {
                let (row, heights) =
                    (&mut row[block.columns()], &self.elevation.row(y)[block.columns()]);
                let any_doubt = self.job.vectorized(
                    #[inline(always)]
                    || {
                        // Local copies cannot alias the row, which lets the loop be vectorised.
                        let (formula, slack, mut any_doubt) = (formula_of_row(y), slack, false);
                        let inputs =
                            levels.iter().zip(heights).zip(self.inland.row(y, block.columns()));
                        for (tile, ((&near, &height), inland)) in row.iter_mut().zip(inputs) {
                            let low = formula(near - slack, height.into(), inland) as f32;
                            let high = formula(near + slack, height.into(), inland) as f32;
                            *tile = if low == high { unit(high) } else { f32::NAN };
                            any_doubt |= low != high;
                        }
                        any_doubt
                    },
                );
                if any_doubt {
                    let ground = heights.iter().zip(self.inland.row(y, block.columns()));
                    for ((x, tile), (&height, inland)) in block.columns().zip(row).zip(ground) {
                        if tile.is_nan() {
                            let level = noises[0].0.level(x as f64, y as f64);
                            *tile = unit(formula_of_row(y)(level, height.into(), inland)) as f32;
                        }
                    }
                }
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use sov_savefmt::Size;

    use super::*;
    use crate::Recipe;

    #[test]
    fn a_formula_that_shows_the_last_bits_of_the_noise_is_exact() {
        let (seed, recipe) = (3.into(), Recipe::classic(Size::new(300, 30)));
        let (job, size) = (Job::new(&seed, &recipe), recipe.size());
        let noise = || job.noise("any", recipe.temperature.noise());
        let (plain, points) = (noise(), (0..size.tiles()).map(|tile| size.point_at(tile)));
        let levels = Vec::from_iter(points.map(|at| plain.level(at.x as f64, at.y as f64)));
        let rounded = Grid::from_vec(size, levels.iter().map(|&it| it as f32).collect()).unwrap();
        let formula = |level: f64, rounded: f64, _| 0.5 + (level - rounded) * 1e7;

        let climate = Climate::new(&job, &Terrain::new(&job, &rounded, 0.5).unwrap()).unwrap();
        let layer = climate.layer(noise(), |_| formula).unwrap();
        for (&tile, level) in layer.tiles().iter().zip(levels) {
            assert_eq!(tile, formula(level, f64::from(level as f32), 0.0) as f32);
        }
    }
}
