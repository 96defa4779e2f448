//! Elevation: local relief, plus continents, minus oceans.

use sov_savefmt::{Grid, Point, Result, Seed, Size};

use super::pow;
use crate::Recipe;
use crate::job::{Job, from_blocks};
use crate::simplex::{BLOCK, Weighted, near_error};
use crate::support::rounding::unit;

pub(crate) fn elevation(job: &Job) -> Result<Grid<f32>> {
    let relief = Relief::new(job);
    from_blocks(job.size(), |block, rows, buffer| {
        for ((y, sums), row) in buffer.sum(&relief.noises, block).zip(rows) {
            relief.shape(Point::new(block.origin.x, y), sums, &mut row[block.columns()]);
        }
    })
}

/// Whether the game could have given a tile of a classic world the elevation `saved`.
///
/// JavaScript leaves the last bit of `pow` to the engine, which on rare tiles changes the rounding.
/// The recipe must have passed [`Recipe::check`].
pub fn elevation_could_be(seed: &Seed, recipe: &Recipe, at: Point, saved: f32) -> bool {
    if !recipe.size().contains(at) {
        return false;
    }
    let (relief, power) =
        (Relief::new(&Job::new(seed, recipe)), recipe.elevation.redistribution_power);
    let falloff = relief.falloff(at.x as f64, at.y as f64);
    pow::on_any_engine(relief.exact_sum(at), power, falloff).contains(&saved)
}

/// The elevation of any part of a world.
pub(crate) struct Relief<'a> {
    job: Job<'a>,
    /// Local relief, continents and oceans.
    pub(crate) noises: [Weighted; 3],
    /// How far their near sum can be from the exact one.
    slack: f64,
}

impl<'a> Relief<'a> {
    pub(crate) fn new(job: &Job<'a>) -> Self {
        let settings = &job.recipe.elevation;
        let noises = [
            (job.noise("elevation", settings.noise()), 1.0 - settings.continent_strength),
            (job.noise("continent", settings.continent_noise()), settings.continent_strength),
            (job.noise("ocean", settings.ocean_noise()), -settings.ocean_strength),
        ];
        Self { job: *job, slack: near_error(&noises, job.size()), noises }
    }

    /// Sets `tiles`, a block's row that begins at `start`, from the near `sums` of the noises. They
    /// settle nearly every tile, and the plain formula the rest.
    pub(crate) fn shape(&self, start: Point, sums: &[f64], tiles: &mut [f32]) {
        let (power, slack) = (self.job.recipe.elevation.redistribution_power, self.slack);
        let any_doubt = self.job.vectorized(
            #[inline(always)]
            || {
                // Short loops let the processor work on more tiles at once than one long one does.
                let mut exponents = [0.0; BLOCK.width];
                for (exponent, &sum) in exponents.iter_mut().zip(sums) {
                    *exponent = pow::exponent(unit(sum), power);
                }
                let mut falloffs = [1.0; BLOCK.width];
                if self.job.recipe.map.island_mode {
                    for (x, falloff) in (start.x as i32..).zip(&mut falloffs[..sums.len()]) {
                        *falloff = island_falloff(self.job.size(), x.into(), start.y as f64);
                    }
                }
                let mut any_doubt = false;
                let inputs = sums.iter().zip(exponents.iter().zip(&falloffs));
                for (tile, (&sum, (&exponent, &falloff))) in tiles.iter_mut().zip(inputs) {
                    *tile = pow::quick(unit(sum), slack, power, exponent, falloff);
                    any_doubt |= tile.is_nan();
                }
                any_doubt
            },
        );
        if !any_doubt {
            return;
        }
        for ((x, tile), &sum) in (start.x..).zip(tiles).zip(sums).filter(|it| it.0.1.is_nan()) {
            let is_clamped = sum <= -slack || sum >= 1.0 + slack;
            let base = if is_clamped { unit(sum) } else { self.exact_sum(Point::new(x, start.y)) };
            *tile = pow::exact(base, power, self.falloff(x as f64, start.y as f64));
        }
    }

    fn exact_sum(&self, at: Point) -> f64 {
        let weighted = |(noise, weight): &Weighted| noise.level(at.x as f64, at.y as f64) * weight;
        let [local, continent, ocean] = self.noises.each_ref().map(weighted);
        unit(local + continent + ocean)
    }

    fn falloff(&self, x: f64, y: f64) -> f64 {
        if self.job.recipe.map.island_mode { island_falloff(self.job.size(), x, y) } else { 1.0 }
    }
}

/// 1 at the map's centre, and 0 from the middles of its edges outward.
#[inline(always)]
pub(crate) fn island_falloff(size: Size, x: f64, y: f64) -> f64 {
    let across = x / size.width as f64 * 2.0 - 1.0;
    let down = y / size.height as f64 * 2.0 - 1.0;
    unit(1.0 - (across * across + down * down).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_sums_within_the_slack_give_the_exact_tiles() {
        let (seed, mut recipe) = (3.into(), Recipe::classic(Size::new(BLOCK.width, 40)));
        // Sums from below 0 to above 1.
        (recipe.elevation.scale, recipe.elevation.continent_strength) = (0.03, -2.0);
        let job = Job::new(&seed, &recipe);
        let expected = elevation(&job).unwrap();
        assert!(expected.tiles().contains(&0.0) && expected.tiles().contains(&1.0));
        for (y, slack) in (0..40).zip([1e-9, 1e-8, 0.1].into_iter().cycle()) {
            let relief = Relief { slack, ..Relief::new(&job) };
            let sums: [f64; BLOCK.width] = std::array::from_fn(|x| {
                let levels = relief.noises.iter().map(|it| it.0.level(x as f64, y as f64) * it.1);
                levels.sum::<f64>() + slack * [-0.99, 0.99][x % 2]
            });
            let mut row = [0.0; BLOCK.width];
            relief.shape(Point::new(0, y), &sums, &mut row);
            assert_eq!(row, expected.row(y), "row {y}");
        }
    }
}
