//! Resources: ore in the heights, fish on the coast, and elsewhere what the biome yields.

use std::ops::Range;

use sov_savefmt::{Biome, Grid, Point, Resource, Result, parallel};

use super::Terrain;
use crate::job::mask::{Around, Mask, ones};
use crate::job::{Job, bands};
use crate::recipe::Resources;
use crate::simplex::{Fractal, Octaves, RowBuffer};
use crate::support::census::run_length;
use crate::support::rounding::{low_byte, round};

/// Gold is panned, so it needs a river this near.
const GOLD_REACH: usize = 2;

/// The layers of resource types and densities.
pub(crate) fn resources(
    job: &Job,
    terrain: &Terrain,
    rivers: &Mask,
    biome_ids: &Grid<u8>,
    humidity: &Grid<f32>,
) -> Result<(Grid<u8>, Grid<u8>)> {
    let ore = job.noise("ore", Octaves::single(job.recipe.resources.ore_scale));
    let placer = Placer { job, terrain, rivers, biome_ids, humidity, ore, richness: richness(job) };
    let (mut kinds, mut densities) = (Grid::zeroed(terrain.size())?, Grid::zeroed(terrain.size())?);
    parallel::for_each(bands(&mut kinds).zip(bands(&mut densities)), |(kinds, densities)| {
        let mut buffer = RowBuffer::default();
        for ((y, kinds), (_, densities)) in kinds.zip(densities) {
            placer.fill(&mut Row { y, kinds, densities }, &mut buffer);
        }
    });
    Ok((kinds, densities))
}

/// The noise that decides how dense a harvest or a catch is.
pub(super) fn richness(job: &Job) -> Fractal {
    job.noise("res-density", Octaves::single(0.01))
}

/// The density of fish where the richness noise has this level.
pub(super) fn fish(richness: f64) -> f64 {
    round(richness * 150.0 + 60.0)
}

struct Placer<'a> {
    job: &'a Job<'a>,
    terrain: &'a Terrain<'a>,
    rivers: &'a Mask,
    biome_ids: &'a Grid<u8>,
    humidity: &'a Grid<f32>,
    ore: Fractal,
    richness: Fractal,
}

struct Row<'a> {
    y: usize,
    kinds: &'a mut [u8],
    densities: &'a mut [u8],
}

impl Row<'_> {
    fn set(&mut self, x: usize, kind: Resource, density: f64) {
        (self.kinds[x], self.densities[x]) = (kind as u8, round(density) as u8);
    }
}

impl Placer<'_> {
    /// Works in runs of one biome, so that noise is made only where it can matter.
    fn fill(&self, row: &mut Row, buffer: &mut RowBuffer) {
        let ids = self.biome_ids.row(row.y);
        for land in self.terrain.land.spans(row.y) {
            let mut start = land.start;
            while start < land.end {
                let run = start..start + run_length(&ids[start..land.end]);
                let biome = Biome::ALL[usize::from(ids[start])];
                start = run.end;
                if biome.resource() != Resource::None {
                    self.harvest(biome.resource(), run.clone(), row, buffer);
                }
                if matches!(biome, Biome::Mountain | Biome::Highland | Biome::Badlands) {
                    self.mine(biome, run, row, buffer);
                }
            }
        }
        self.fish(row);
    }

    fn harvest(&self, kind: Resource, run: Range<usize>, row: &mut Row, buffer: &mut RowBuffer) {
        let min_density = self.job.recipe.resources.min_density;
        let humidity = &self.humidity.row(row.y)[run.clone()];
        let inputs = self.richness.levels(run.clone(), row.y, buffer).iter().zip(humidity);
        let tiles = row.kinds[run.clone()].iter_mut().zip(&mut row.densities[run]);
        self.job.vectorized(
            #[inline(always)]
            move || {
                for ((tile, density), (&richness, &humidity)) in tiles.zip(inputs) {
                    let dry = round(richness * 180.0 + 40.0);
                    let watered = round(dry * (0.5 + f64::from(humidity) * 0.5));
                    let amount = low_byte(if kind == Resource::Fertile { watered } else { dry });
                    (*tile, *density) =
                        if dry >= min_density { (kind as u8, amount) } else { (0, 0) };
                }
            },
        );
    }

    fn mine(&self, biome: Biome, run: Range<usize>, row: &mut Row, buffer: &mut RowBuffer) {
        let Resources { gold_rarity: gold, iron_rarity: iron, .. } = self.job.recipe.resources;
        let y = row.y;
        let by_river = |x| self.rivers.count_within(Point::new(x, y), GOLD_REACH) > 0;
        for (x, &ore) in run.clone().zip(self.ore.levels(run, y, buffer)) {
            if ore > gold && biome != Biome::Badlands && by_river(x) {
                row.set(x, Resource::Gold, (ore - gold) / (1.0 - gold) * 180.0 + 50.0);
            } else if ore > iron {
                row.set(x, Resource::Iron, (ore - iron) / (1.0 - iron) * 200.0 + 40.0);
            }
        }
    }

    fn fish(&self, row: &mut Row) {
        const FROZEN: [u8; 2] = [Biome::Glacier as u8, Biome::PolarDesert as u8];
        const MINED: [u8; 2] = [Resource::Iron as u8, Resource::Gold as u8];
        let ids = self.biome_ids.row(row.y);
        for (index, land) in self.terrain.land.row(row.y).iter().enumerate() {
            let Around { north, south, west, east, .. } = self.terrain.water.around(row.y, index);
            for x in ones(land & (north | south | west | east), index) {
                if !FROZEN.contains(&ids[x]) && !MINED.contains(&row.kinds[x]) {
                    let richness = self.richness.level(x as f64, row.y as f64);
                    row.set(x, Resource::Fish, fish(richness));
                }
            }
        }
    }
}
