//! Biomes: a table of elevation, temperature and humidity, with noise to fray its edges.

use sov_savefmt::Biome::{self, *};
use sov_savefmt::{Grid, Result};

use super::Terrain;
use crate::job::{Job, from_blocks};
use crate::recipe::Biomes;
use crate::simplex::{BLOCK, near_error};
use crate::support::rounding::{between, narrow_down, narrow_up, unit};

#[derive(Clone, Copy)]
pub(crate) struct Weather<'a> {
    pub(crate) temperature: &'a Grid<f32>,
    pub(crate) humidity: &'a Grid<f32>,
}

/// Near noise and a look-up settle nearly every tile, and the plain formula the rest.
pub(crate) fn biomes(job: &Job, terrain: &Terrain, weather: Weather) -> Result<Grid<u8>> {
    let variation = [(job.noise("biome-variation", job.recipe.biome_noise.noise()), 1.0)];
    let Biomes { temp_jitter, humidity_jitter, .. } = job.recipe.biomes;
    let table = BiomeTable::new(&job.recipe.biomes, terrain.sea);
    let jitter = temp_jitter.abs().max(humidity_jitter.abs());
    // The second term covers the roundings of the look-up, which works in binary32.
    let error = near_error(&variation, terrain.size()) * jitter
        + 4.0 * f64::from(f32::EPSILON) * (1.0 + jitter);
    let lookup = Lookup::new(&table, [temp_jitter, humidity_jitter], error);
    from_blocks(terrain.size(), |block, rows, buffer| {
        let inputs = |y| {
            [terrain.elevation, weather.temperature, weather.humidity]
                .map(|layer| &layer.row(y)[block.columns()])
        };
        let is_all_sea = job.vectorized(
            #[inline(always)]
            || {
                block
                    .rows()
                    .zip(&mut *rows)
                    .all(|(y, row)| table.fill_sea(inputs(y)[0], &mut row[block.columns()]))
            },
        );
        if is_all_sea {
            return;
        }
        for ((y, levels), row) in buffer.sum(&variation, block).zip(rows) {
            let (ids, [heights, warmth, moisture]) = (&mut row[block.columns()], inputs(y));
            job.vectorized(
                #[inline(always)]
                || lookup.fill(levels, [heights, warmth, moisture], ids),
            );
            if !ids.contains(&IN_DOUBT) {
                continue;
            }
            for (index, id) in ids.iter_mut().enumerate().filter(|(_, id)| **id == IN_DOUBT) {
                let level = variation[0].0.level((block.origin.x + index) as f64, y as f64);
                let jitter = f64::from(level as f32) - 0.5;
                let warmth = unit(f64::from(warmth[index]) + jitter * temp_jitter);
                let moisture = unit(f64::from(moisture[index]) + jitter * humidity_jitter);
                *id = table.biome(heights[index], warmth, moisture) as u8;
            }
        }
    })
}

/// No biome has this id.
const IN_DOUBT: u8 = u8::MAX;
/// Every limit of warmth in the table is a whole number of twentieths, and of moisture hundredths.
const STEPS: [usize; 2] = [20, 100];

/// The table's answer for each band of height, step of warmth and step of moisture.
struct Lookup {
    /// Where each band but the lowest begins.
    heights: [f32; 7],
    jitters: [f32; 2],
    /// How far from the middle of a step a value is sure to be in it.
    sure_within: f32,
    /// The last is [`IN_DOUBT`].
    ids: Vec<u8>,
}

impl Lookup {
    /// `error` is how far off a warmth or a moisture can be.
    fn new(table: &BiomeTable, jitters: [f64; 2], error: f64) -> Self {
        let BiomeTable { deep, sea, shore, marsh, highland, alpine, mountain } = *table;
        let mut heights =
            [deep, sea, shore, marsh, highland.next_up(), alpine.next_up(), mountain.next_up()];
        heights.sort_by(f32::total_cmp);
        let middles = |steps: usize| (0..steps).map(move |it| (it as f64 + 0.5) / steps as f64);
        let mut ids = Vec::new();
        for height in [f32::NEG_INFINITY].into_iter().chain(heights) {
            for warmth in middles(STEPS[0]) {
                ids.extend(middles(STEPS[1]).map(|wet| table.biome(height, warmth, wet) as u8));
            }
        }
        ids.push(IN_DOUBT);
        let sure_within = (0.5 - error * STEPS[1] as f64) as f32;
        Self { heights, jitters: jitters.map(|it| it as f32), sure_within, ids }
    }

    #[inline(always)]
    fn fill(&self, levels: &[f64], [heights, warmth, moisture]: [&[f32]; 3], ids: &mut [u8]) {
        /// Adding this leaves the nearest whole number in the lowest bits of the sum.
        const ROUNDER: f32 = (3 << 22) as f32;
        let Self { heights: limits, jitters, sure_within, .. } = *self;
        let (mut indices, last) = ([0_u32; BLOCK.width], self.ids.len() - 1);
        let inputs = levels.iter().zip(heights).zip(warmth.iter().zip(moisture));
        for (index, ((&level, &height), (&warmth, &moisture))) in indices.iter_mut().zip(inputs) {
            let step = |value: f32, axis: usize| {
                let (value, steps) =
                    (value + (level as f32 - 0.5) * jitters[axis], STEPS[axis] as f32);
                let place = between(0.0, steps - 1.0, value * steps - 0.5);
                let nearest = place + ROUNDER;
                (nearest.to_bits() & 0xff, (place - (nearest - ROUNDER)).abs() < sure_within)
            };
            let (warmth, moisture) = (step(warmth, 0), step(moisture, 1));
            let band: u32 = limits.iter().map(|&limit| u32::from(height >= limit)).sum();
            let found = (band * STEPS[0] as u32 + warmth.0) * STEPS[1] as u32 + moisture.0;
            *index = if warmth.1 & moisture.1 { found } else { last as u32 };
        }
        for (id, &index) in ids.iter_mut().zip(&indices) {
            *id = self.ids[index as usize];
        }
    }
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

    /// Gives every tile a biome of the sea, and says whether that is right for them all.
    #[inline(always)]
    fn fill_sea(self, heights: &[f32], ids: &mut [u8]) -> bool {
        let mut is_all_sea = true;
        for (id, &height) in ids.iter_mut().zip(heights) {
            *id = self.at_sea(height) as u8;
            is_all_sea &= height < self.sea;
        }
        is_all_sea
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

#[cfg(test)]
mod tests {
    use sov_savefmt::Size;

    use super::*;
    use crate::Recipe;
    use crate::support::random::Stream;

    #[test]
    fn the_look_up_agrees_with_the_table_on_both_sides_of_every_limit() {
        for jitter in [0.0, 0.1, -1.7, 40.0] {
            let (seed, mut recipe) = (2.into(), Recipe::classic(Size::new(300, 200)));
            (recipe.biomes.temp_jitter, recipe.biomes.humidity_jitter) = (jitter, jitter);
            let (job, size) = (Job::new(&seed, &recipe), recipe.size());
            let variation = job.noise("biome-variation", recipe.biome_noise.noise());
            let shifts = Vec::from_iter((0..size.tiles()).map(|tile| {
                let at = size.point_at(tile);
                (f64::from(variation.level(at.x as f64, at.y as f64) as f32) - 0.5) * jitter
            }));
            let mut random = Stream::new(&seed, "tiles");
            let mut around = |limit: &dyn Fn(&mut Stream, f64) -> f64| {
                let tiles = shifts.iter().map(|&shift| {
                    let limit = limit(&mut random, shift) as f32;
                    [limit.next_down(), limit, limit.next_up(), random.draw() as f32]
                        [random.pick(4)]
                });
                Grid::from_vec(size, tiles.collect()).unwrap()
            };
            let limits = [0.37 * 0.55, 0.37, 0.378, 0.42, 0.74, 0.78, 0.85];
            let heights = around(&|random, _| *random.choose(&limits));
            let [temperature, humidity] = STEPS.map(|steps| {
                around(&|random, shift| random.pick(steps + 1) as f64 / steps as f64 - shift)
            });

            let weather = Weather { temperature: &temperature, humidity: &humidity };
            let ids = biomes(&job, &Terrain::new(&job, &heights, 0.37).unwrap(), weather).unwrap();
            let table = BiomeTable::new(&recipe.biomes, 0.37);
            for (tile, shift) in shifts.iter().enumerate() {
                let shifted = |layer: &Grid<f32>| unit(f64::from(layer.tiles()[tile]) + shift);
                let biome =
                    table.biome(heights.tiles()[tile], shifted(&temperature), shifted(&humidity));
                assert_eq!(ids.tiles()[tile], biome as u8, "tile {tile} with {jitter}");
            }
        }
    }
}
