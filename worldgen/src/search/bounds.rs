//! Sure bounds on a classic world's measures, from a sketch of its elevation.

use sov_savefmt::{Biome, PointKind, Resource};

use super::interval::{Estimate, Interval};
use super::sketch::Mesh;
use super::{Measure, Test};
use crate::Recipe;
use crate::recipe::derived::SAMPLE_STEP;
use crate::stages::lowest_pass;

/// Elevations are tallied in this many steps.
const STEPS: usize = 1024;

pub(super) struct Bounds<'a> {
    recipe: &'a Recipe,
    /// For each step, how many tiles are surely above it, and how many may be above the one before.
    above: Vec<Interval<u32>>,
    highest: Interval,
    pub(super) sea: Interval,
}

impl<'a> Bounds<'a> {
    pub(super) fn new(recipe: &'a Recipe, mesh: &Mesh, heights: &[Interval<f32>]) -> Self {
        let mut above = vec![Interval { low: 0, high: 0 }; STEPS + 2];
        // Entry 0 is below every elevation, and entry n + 1 starts at n steps.
        let entry = |height: f32| ((height * STEPS as f32 + 1.0) as u32 as usize).min(STEPS + 1);
        let mut heights = heights.iter();
        mesh.squares().for_each(|square| {
            let height = heights.next().expect("a sketch covers every square");
            above[entry(height.low)].low += square.size.tiles() as u32;
            above[entry(height.high)].high += square.size.tiles() as u32;
        });
        for index in (0..=STEPS).rev() {
            above[index].low += above[index + 1].low;
            above[index].high += above[index + 1].high;
        }
        let mut bounds =
            Self { recipe, above, highest: Interval::up_to(1.0), sea: Interval::up_to(1.0) };
        bounds.highest = bounds.height_of(Interval::exactly(1.0));
        bounds.sea = bounds.sea_level();
        bounds
    }

    /// How many tiles are above an elevation. The bounds hold for "at or above" as well.
    fn tiles_above(&self, height: Interval) -> Interval {
        // The margin allows for the rounding in `entry`.
        let entry = |height: f64, margin: f64| (height * STEPS as f64 + margin).max(0.0) as usize;
        let tiles = |entry| self.above.get(entry).copied().unwrap_or(Interval { low: 0, high: 0 });
        let (low, high) =
            (tiles(entry(height.high, 2.001)).low, tiles(entry(height.low, 0.999)).high);
        Interval { low: low.into(), high: high.into() }
    }

    /// The elevation of a tile that is in this place, counting from 1 at the highest.
    fn height_of(&self, place: Interval) -> Interval {
        let surely = self.above.partition_point(|tiles| f64::from(tiles.low) >= place.high);
        let perhaps = self.above.partition_point(|tiles| f64::from(tiles.high) >= place.low);
        let height = |steps: f64| (steps / STEPS as f64).clamp(0.0, 1.0);
        Interval { low: height(surely as f64 - 2.001), high: height(perhaps as f64 - 0.999) }
    }

    fn sea_level(&self) -> Interval {
        let map = &self.recipe.map;
        let (land, needed) =
            (self.tiles_above(Interval::exactly(map.sea_level)), map.min_land_tiles());
        if land.low >= needed as f64 {
            return Interval::exactly(map.sea_level);
        }
        // One tile in four of a square is a sample, give or take one a row at the map's east edge.
        let (place, slack) = ((map.sea_samples() - map.sea_rank()) as f64, map.height as f64);
        let places = Interval { low: place - slack, high: place + slack };
        let ranked = self.height_of(places.map(|place| place * SAMPLE_STEP as f64));
        let lowered = ranked.map(|height| map.lowered_sea(height));
        if land.high < needed as f64 { lowered } else { lowered.including(map.sea_level) }
    }

    /// What is known of a test's measure, if the seed is likely to fail the test.
    pub(super) fn likely_failure(&self, test: &Test) -> Option<Estimate> {
        let (bounds, map) = (self.of(test.measure), &self.recipe.map);
        let likely = match test.measure {
            // Bounds on a lowered sea are loose, but the lowering aims at a known share.
            Measure::Land => {
                let tiles = self.tiles_above(Interval::exactly(map.sea_level)).middle();
                bounds.nearest(map.min_land_ratio.max(tiles / self.recipe.size().tiles() as f64))
            }
            Measure::SeaLevel | Measure::MaxElevation => bounds.middle(),
            _ if test.may_hold(bounds) => return None,
            _ => bounds.middle(),
        };
        (!test.holds(likely)).then_some(Estimate { bounds, likely })
    }

    pub(super) fn of(&self, measure: Measure) -> Interval {
        let (tiles, biomes) = (self.recipe.size().tiles() as f64, &self.recipe.biomes);
        let land = self.tiles_above(self.sea);
        let at_most_above =
            |height: f64| Interval::up_to(self.tiles_above(Interval::exactly(height)).high);
        let share = |count: Interval| count.map(|count| count / tiles);
        match measure {
            Measure::Land => share(land),
            Measure::SeaLevel => self.sea,
            Measure::MaxElevation => self.highest,
            Measure::LargestLandmass => share(Interval::up_to(land.high)),
            Measure::Continents => Interval::up_to((land.high * 100.0 / tiles).floor()),
            Measure::Biome(biome) => share(match biome {
                Biome::DeepOcean | Biome::Ocean => Interval::up_to(tiles - land.low),
                Biome::Mountain => at_most_above(biomes.mountain_elevation),
                Biome::Highland => at_most_above(biomes.highland_elevation),
                Biome::Alpine => at_most_above(biomes.alpine_elevation),
                _ => Interval::up_to(land.high),
            }),
            Measure::Resource(Resource::None) => Interval::up_to(tiles),
            Measure::Resource(Resource::Gold) => {
                at_most_above(biomes.highland_elevation.min(biomes.mountain_elevation))
            }
            Measure::Resource(_) => Interval::up_to(land.high),
            Measure::Points(PointKind::MountainPass) => at_most_above(lowest_pass(self.recipe)),
            Measure::Points(_) => Interval::up_to(tiles),
            Measure::Nations | Measure::NationsWith(_) => {
                Interval::up_to(self.recipe.nations.count as f64)
            }
            Measure::Islands | Measure::InlandSeas | Measure::Lakes => Interval::up_to(tiles),
            Measure::NationAreaRatio | Measure::Distance(..) => Interval::up_to(f64::INFINITY),
        }
    }
}
