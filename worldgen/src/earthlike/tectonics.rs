//! The planet before erosion: crust, uplift and sea floor.
//!
//! This is worked out on one grid whatever the map's size, so a seed keeps its continents.

use noise::core::worley::{ReturnType, distance_functions::euclidean, worley_2d};
use noise::permutationtable::PermutationTable;
use noise::{Fbm, MultiFractal, NoiseFn, RidgedMulti, Simplex};
use sov_savefmt::{Grid, Point, Result, Size};

use super::field::{self, Field, GridRandom, mix, ramp};
use super::plates::{Lithosphere, Strain};
use crate::Recipe;

/// The side of the tectonic grid under a square map.
pub(crate) const BASE_SIDE: usize = 250;

pub(crate) struct Tectonics {
    /// Land is where this is highest.
    pub crust: Field,
    /// How fast the land rises, about 1 in a great range.
    pub uplift: Field,
    /// Ridges (positive) and trenches (negative) of the deep sea.
    pub sea_floor: Field,
    /// The share of the map that these cover: 1, unless an edit raises a part of it.
    pub share: f64,
}

/// The grid that has a map's shape and the tectonic grid's number of cells.
pub(super) fn base_size(map: Size) -> Size {
    let stretch = (map.width as f64 / map.height as f64).sqrt().clamp(0.25, 4.0);
    let side = |cells: f64| (cells + 0.5) as usize;
    Size::new(side(BASE_SIDE as f64 * stretch), side(BASE_SIDE as f64 / stretch))
}

pub(super) fn tectonics(recipe: &Recipe, size: Size, random: GridRandom) -> Result<Tectonics> {
    let side = BASE_SIDE as f32;
    let extent = Size::new(size.width as f32 / side, size.height as f32 / side);
    let planet = Planet::new(recipe, extent, random);
    let [mut crust, mut uplift, mut sea_floor] =
        [Grid::zeroed(size)?, Grid::zeroed(size)?, Grid::zeroed(size)?];
    field::update_together(
        [&mut crust, &mut uplift, &mut sea_floor],
        |y, [crust, uplift, floor]| {
            let mut scratch = Vec::new();
            let place = |cell: usize, extent: f32| (cell as f32 + 0.5) / side - extent / 2.0;
            for x in 0..size.width {
                let at = Point::new(place(x, extent.width), place(y, extent.height));
                [crust[x], uplift[x], floor[x]] = planet.sample(at, &mut scratch);
            }
        },
    );
    Ok(Tectonics { crust, uplift, sea_floor, share: 1.0 })
}

struct Planet<'a> {
    recipe: &'a Recipe,
    extent: Size<f32>,
    plates: Lithosphere,
    warp: [Fbm<Simplex>; 2],
    continents: Fbm<Simplex>,
    islands: Fbm<Simplex>,
    /// Breaks ranges into massifs and parallel chains.
    folds: RidgedMulti<Simplex>,
    /// Worn-down ranges, far from today's boundaries.
    old_ranges: RidgedMulti<Simplex>,
    /// High where the land is hilly, volcanic and broken into islands.
    vigour: Fbm<Simplex>,
    /// The cells whose centres are volcanoes.
    hot_spots: PermutationTable,
}

impl<'a> Planet<'a> {
    fn new(recipe: &'a Recipe, extent: Size<f32>, random: GridRandom) -> Self {
        // Persistence stays at a power of two: `noise` takes its powers from the platform.
        let smooth = |number, frequency, octaves| {
            let noise = Fbm::new(random.fork(number).noise_seed()).set_octaves(octaves);
            noise.set_frequency(frequency)
        };
        let ridged = |number, frequency, octaves| {
            let noise = RidgedMulti::new(random.fork(number).noise_seed()).set_octaves(octaves);
            noise.set_frequency(frequency).set_persistence(0.5)
        };
        Self {
            recipe,
            extent,
            plates: Lithosphere::new(&recipe.plates, extent, random.fork(0)),
            warp: [smooth(1, 2.2, 4), smooth(2, 2.2, 4)],
            continents: smooth(3, recipe.continents.frequency, 5),
            islands: smooth(8, 15.0, 3),
            folds: ridged(4, 11.0, 2),
            old_ranges: ridged(5, 3.5, 3),
            vigour: smooth(6, 4.0, 3),
            hot_spots: PermutationTable::new(random.fork(7).noise_seed()),
        }
    }

    /// Crust, uplift and sea floor at a place.
    fn sample(&self, at: Point<f32>, scratch: &mut Vec<(usize, f32)>) -> [f32; 3] {
        let bend = self.recipe.plates.warp as f32;
        let [east, south] = [0, 1].map(|axis| read(&self.warp[axis], at) * bend);
        let warped = Point::new(at.x + east, at.y + south);
        let half_warped = Point::new(at.x + east * 0.5, at.y + south * 0.5);
        let vigour = read(&self.vigour, at);
        let mut strain = self.plates.strain(warped, 1.0 + vigour.clamp(-0.6, 0.6), scratch);
        let folds = ramp(-0.8, 0.9, read(&self.folds, warped));
        strain.range *= mix(0.45, 1.0, folds);
        let old_range = ramp(-0.1, 1.1, read(&self.old_ranges, warped)) * ramp(-0.25, 0.3, -vigour);
        let volcano = self.volcano(half_warped) * ramp(0.0, 0.3, vigour);

        let crust = self.crust(at, half_warped, &strain) + 0.08 * old_range + 0.3 * volcano;
        // Where `vigour` is high, coasts break up into bays and islands.
        let broken = 0.03 + 0.12 * ramp(-0.15, 0.3, vigour) + 0.05 * strain.swell;
        let crust = crust
            + read(&self.islands, half_warped) * broken * self.recipe.continents.islands as f32;
        let hills = 0.1 * ramp(-0.1, 0.5, vigour) * folds + 0.3 * old_range + 0.3 * volcano;
        let uplift = 0.025 + hills * self.recipe.mountains.hills as f32;
        let uplift = uplift + strain.range + 0.2 * strain.swell * mix(0.4, 1.0, folds);
        [
            crust,
            uplift,
            0.6 * strain.rift * strain.rift * folds + 0.5 * volcano - 0.55 * strain.trench,
        ]
    }

    fn crust(&self, at: Point<f32>, warped: Point<f32>, strain: &Strain) -> f32 {
        let continents = &self.recipe.continents;
        let plates = strain.buoyancy * continents.plate_strength as f32;
        let boundaries = 0.16 * strain.range + 0.14 * strain.swell - 0.14 * strain.rift;
        let (x, y) = (warped.x / self.extent.width * 2.0, warped.y / self.extent.height * 2.0);
        let gathering = (x * x + y * y) * continents.gathering as f32;
        // A wide, wandering slope turns coasts away before they can run along the frame.
        let rim =
            0.45 * self.nearness_of_edge(warped, 0.3) + 0.55 * self.nearness_of_edge(at, 0.07);
        let rim = rim * continents.ocean_rim as f32;
        read(&self.continents, warped) + plates + boundaries - gathering - rim
    }

    /// 1 at the map's edge, and 0 from `reach` inside it.
    fn nearness_of_edge(&self, at: Point<f32>, reach: f32) -> f32 {
        let near =
            |position: f32, side: f32| (1.0 - (side / 2.0 - position.abs()) / reach).max(0.0);
        let (x, y) = (near(at.x, self.extent.width), near(at.y, self.extent.height));
        x * x + y * y
    }

    /// 1 at a hot spot, and 0 a little way off.
    fn volcano(&self, at: Point<f32>) -> f32 {
        let at = [f64::from(at.x) * 9.0, f64::from(at.y) * 9.0];
        let distance = worley_2d(&self.hot_spots, euclidean, ReturnType::Distance, at.into());
        let cone = (1.0 - (distance as f32 + 1.0) * 2.0).clamp(0.0, 1.0);
        cone * cone
    }
}

fn read(noise: &impl NoiseFn<f64, 2>, at: Point<f32>) -> f32 {
    // Every octave is 0 at the origin, so keep that off the map.
    noise.get([f64::from(at.x) + 17.3, f64::from(at.y) + 9.1]) as f32
}
