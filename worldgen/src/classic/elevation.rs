//! Elevation: local relief, plus continents, minus oceans.

use std::ops::Range;

use sov_savefmt::{Grid, Point, Result, Seed, Size, parallel};

use super::pow;
use crate::Recipe;
use crate::job::{Job, bands};
use crate::simplex::{Fractal, NearBuffer, RowBuffer};
use crate::support::rounding::unit;

pub(crate) fn elevation(job: &Job) -> Result<Grid<f32>> {
    let relief = Relief::new(job);
    let mut elevation = Grid::zeroed(job.size())?;
    parallel::for_each(bands(&mut elevation), |band| {
        let mut scratch = Scratch::default();
        for (y, row) in band {
            relief.fill(0..row.len(), y, row, &mut scratch);
        }
    });
    Ok(elevation)
}

/// Whether the game could have given a tile of a classic world the elevation `saved`.
///
/// JavaScript leaves the last bit of `pow` to the engine, which on rare tiles changes the rounding.
/// The recipe must have passed [`Recipe::check`].
pub fn elevation_could_be(seed: &Seed, recipe: &Recipe, at: Point, saved: f32) -> bool {
    if !recipe.size().contains(at) {
        return false;
    }
    let (relief, mut scratch) = (Relief::new(&Job::new(seed, recipe)), Scratch::default());
    relief.fill_exactly(at.x..at.x + 1, at.y, &mut [0.0], &mut scratch);
    let power = recipe.elevation.redistribution_power;
    pow::on_any_engine(scratch.raw[0], power, scratch.falloff[0]).contains(&saved)
}

/// The elevation of any part of a world.
pub(crate) struct Relief<'a> {
    job: Job<'a>,
    /// Local relief, continents and oceans, each with its weight in the sum.
    pub(crate) noises: [(Fractal, f64); 3],
    /// How far the mix of their near levels can be from the exact one.
    slack: f64,
}

#[derive(Default)]
pub(crate) struct Scratch {
    near: [NearBuffer; 3],
    exact: [RowBuffer; 3],
    raw: Vec<f64>,
    falloff: Vec<f64>,
}

impl<'a> Relief<'a> {
    pub(crate) fn new(job: &Job<'a>) -> Self {
        let settings = &job.recipe.elevation;
        let noises = [
            (job.noise("elevation", settings.noise()), 1.0 - settings.continent_strength),
            (job.noise("continent", settings.continent_noise()), settings.continent_strength),
            (job.noise("ocean", settings.ocean_noise()), -settings.ocean_strength),
        ];
        let error = |(noise, weight): &(Fractal, f64)| {
            weight.abs() * (noise.near_error(job.size()) + 4.0 * f64::EPSILON)
        };
        Self { job: *job, slack: noises.iter().map(error).sum(), noises }
    }

    /// Sets `tiles` to the elevation of some columns of row `y`. Near noise settles nearly every
    /// tile, and exact noise the rest.
    pub(crate) fn fill(
        &self,
        columns: Range<usize>,
        y: usize,
        tiles: &mut [f32],
        scratch: &mut Scratch,
    ) {
        let Scratch { near: [first, second, third], raw, .. } = scratch;
        let [(local, _), (continents, _), (oceans, _)] = &self.noises;
        let noises = [(local, first), (continents, second), (oceans, third)];
        let levels = noises.map(|(noise, buffer)| noise.near_levels(columns.clone(), y, buffer));
        self.mix(levels.map(|levels| levels.iter().copied()), columns.len(), raw);
        if !self.shape(columns.clone(), y, self.slack, tiles, scratch) {
            return;
        }
        let mut start = columns.start;
        for run in tiles[..columns.len()].chunk_by_mut(|a, b| a.is_nan() == b.is_nan()) {
            if run[0].is_nan() {
                self.fill_exactly(start..start + run.len(), y, run, scratch);
            }
            start += run.len();
        }
    }

    fn fill_exactly(
        &self,
        columns: Range<usize>,
        y: usize,
        tiles: &mut [f32],
        scratch: &mut Scratch,
    ) {
        let Scratch { exact: [first, second, third], raw, .. } = scratch;
        let [(local, _), (continents, _), (oceans, _)] = &self.noises;
        let noises = [(local, first), (continents, second), (oceans, third)];
        self.mix(
            noises.map(|(noise, buffer)| noise.levels(columns.clone(), y, buffer)),
            columns.len(),
            raw,
        );
        self.shape(columns, y, 0.0, tiles, scratch);
        let power = self.job.recipe.elevation.redistribution_power;
        for (index, tile) in tiles.iter_mut().enumerate().filter(|(_, tile)| tile.is_nan()) {
            *tile = pow::exact(scratch.raw[index], power, scratch.falloff[index]);
        }
    }

    fn mix(
        &self,
        [local, continents, oceans]: [impl Iterator<Item = f64>; 3],
        length: usize,
        raw: &mut Vec<f64>,
    ) {
        let weights = self.noises.each_ref().map(|(_, weight)| *weight);
        raw.resize(length, 0.0);
        let (raw, levels) = (&mut raw[..], local.zip(continents).zip(oceans));
        self.job.vectorized(
            #[inline(always)]
            move || {
                for (raw, ((local, continent), ocean)) in raw.iter_mut().zip(levels) {
                    *raw = unit(local * weights[0] + continent * weights[1] + ocean * weights[2]);
                }
            },
        );
    }

    /// Turns mixed noise that may be off by `slack` into tiles. It leaves NaN where the rounding is
    /// in doubt, and says whether it did.
    fn shape(
        &self,
        columns: Range<usize>,
        y: usize,
        slack: f64,
        tiles: &mut [f32],
        scratch: &mut Scratch,
    ) -> bool {
        scratch.falloff.resize(columns.len(), 1.0);
        let power = self.job.recipe.elevation.redistribution_power;
        let (size, Scratch { raw, falloff, .. }) = (self.job.size(), scratch);
        self.job.vectorized(
            #[inline(always)]
            || {
                if self.job.recipe.map.island_mode {
                    for (x, falloff) in (columns.start as i32..).zip(falloff.iter_mut()) {
                        *falloff = island_falloff(size, x.into(), y as f64);
                    }
                }
                let mut any_doubt = false;
                for ((tile, &raw), &falloff) in tiles.iter_mut().zip(&*raw).zip(&*falloff) {
                    *tile = pow::quick(raw, slack, power, falloff);
                    any_doubt |= tile.is_nan();
                }
                any_doubt
            },
        )
    }
}

/// 1 at the map's centre, and 0 from the middles of its edges outward.
#[inline(always)]
pub(crate) fn island_falloff(size: Size, x: f64, y: f64) -> f64 {
    let across = x / size.width as f64 * 2.0 - 1.0;
    let down = y / size.height as f64 * 2.0 - 1.0;
    unit(1.0 - (across * across + down * down).sqrt())
}
