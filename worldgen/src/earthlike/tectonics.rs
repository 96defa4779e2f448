//! The planet before erosion: crust, uplift and sea floor.
//!
//! This is worked out on one grid whatever the map's size, so a seed keeps its continents.

use std::array::from_fn;

use noise::core::worley::{ReturnType, distance_functions::euclidean, worley_2d};
use noise::permutationtable::PermutationTable;
use noise::{MultiFractal, NoiseFn, RidgedMulti, Simplex};
use sov_savefmt::{Grid, Point, Result, Size};

use super::field::{self, Field, GridRandom, mix, ramp};
use super::plates::{Lithosphere, Strain};
use super::smooth_noise::{LANES, Lanes, SmoothNoise};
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
        #[inline(always)]
        |y, [crust, uplift, floor]| {
            let place = |cell: usize, extent: f32| (cell as f32 + 0.5) / side - extent / 2.0;
            for first in (0..size.width).step_by(LANES) {
                let at =
                    |lane| Point::new(place(first + lane, extent.width), place(y, extent.height));
                for (x, site) in (first..size.width).zip(planet.sites(from_fn(at))) {
                    [crust[x], uplift[x], floor[x]] = planet.sample(site);
                }
            }
        },
    );
    Ok(Tectonics { crust, uplift, sea_floor, share: 1.0 })
}

struct Planet<'a> {
    recipe: &'a Recipe,
    extent: Size<f32>,
    plates: Lithosphere,
    warp: [SmoothNoise; 2],
    continents: SmoothNoise,
    islands: SmoothNoise,
    /// Breaks ranges into massifs and parallel chains.
    folds: RidgedMulti<Simplex>,
    /// Worn-down ranges, far from today's boundaries.
    old_ranges: RidgedMulti<Simplex>,
    /// High where the land is hilly, volcanic and broken into islands.
    vigour: SmoothNoise,
    /// The cells whose centres are volcanoes.
    hot_spots: PermutationTable,
}

/// A place, with the parts of its making that are worked out for many places at once.
struct Site {
    at: Point<f32>,
    warped: Point<f32>,
    half_warped: Point<f32>,
    vigour: f32,
    continents: f32,
    islands: f32,
    strain: Strain,
}

impl<'a> Planet<'a> {
    fn new(recipe: &'a Recipe, extent: Size<f32>, random: GridRandom) -> Self {
        let smooth = |number, frequency, octaves| {
            SmoothNoise::new(random.fork(number).noise_seed(), frequency, octaves)
        };
        // Persistence stays at a power of two: `noise` takes its powers from the platform.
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

    #[inline(always)]
    fn sites(&self, at: Lanes<Point<f32>>) -> Lanes<Site> {
        let bend = self.recipe.plates.warp as f32;
        let (east, south) = (read_all(&self.warp[0], &at), read_all(&self.warp[1], &at));
        let [warped, half_warped] = [1.0, 0.5].map(|share| {
            from_fn(|lane| {
                Point::new(
                    at[lane].x + east[lane] * bend * share,
                    at[lane].y + south[lane] * bend * share,
                )
            })
        });
        let vigour = read_all(&self.vigour, &at);
        let strains = self.plates.strains(&warped, vigour.map(|it| 1.0 + it.clamp(-0.6, 0.6)));
        let continents = read_all(&self.continents, &half_warped);
        let islands = read_all(&self.islands, &half_warped);
        from_fn(|lane| Site {
            at: at[lane],
            warped: warped[lane],
            half_warped: half_warped[lane],
            vigour: vigour[lane],
            continents: continents[lane],
            islands: islands[lane],
            strain: strains[lane],
        })
    }

    /// Crust, uplift and sea floor at a site.
    #[inline(always)]
    fn sample(&self, site: Site) -> [f32; 3] {
        let Site { at, warped, half_warped, vigour, continents, islands, mut strain } = site;
        let folds = ramp(-0.8, 0.9, read(&self.folds, warped));
        strain.range *= mix(0.45, 1.0, folds);
        let (calm, volcanic) = (ramp(-0.25, 0.3, -vigour), ramp(0.0, 0.3, vigour));
        let old_range =
            if calm > 0.0 { ramp(-0.1, 1.1, read(&self.old_ranges, warped)) * calm } else { 0.0 };
        let volcano = if volcanic > 0.0 { self.volcano(half_warped) * volcanic } else { 0.0 };

        let crust =
            self.crust(at, half_warped, continents, &strain) + 0.08 * old_range + 0.3 * volcano;
        // Where `vigour` is high, coasts break up into bays and islands.
        let broken = 0.03 + 0.12 * ramp(-0.15, 0.3, vigour) + 0.05 * strain.swell;
        let crust = crust + islands * broken * self.recipe.continents.islands as f32;
        let hills = 0.1 * ramp(-0.1, 0.5, vigour) * folds + 0.3 * old_range + 0.3 * volcano;
        let uplift = 0.025 + hills * self.recipe.mountains.hills as f32;
        let uplift = uplift + strain.range + 0.2 * strain.swell * mix(0.4, 1.0, folds);
        [
            crust,
            uplift,
            0.6 * strain.rift * strain.rift * folds + 0.5 * volcano - 0.55 * strain.trench,
        ]
    }

    fn crust(&self, at: Point<f32>, warped: Point<f32>, noise: f32, strain: &Strain) -> f32 {
        let continents = &self.recipe.continents;
        let plates = strain.buoyancy * continents.plate_strength as f32;
        let boundaries = 0.16 * strain.range + 0.14 * strain.swell - 0.14 * strain.rift;
        let (x, y) = (warped.x / self.extent.width * 2.0, warped.y / self.extent.height * 2.0);
        let gathering = (x * x + y * y) * continents.gathering as f32;
        // A wide, wandering slope turns coasts away before they can run along the frame.
        let rim =
            0.45 * self.nearness_of_edge(warped, 0.3) + 0.55 * self.nearness_of_edge(at, 0.07);
        let rim = rim * continents.ocean_rim as f32;
        noise + plates + boundaries - gathering - rim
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
    noise.get(off_origin(at)) as f32
}

#[inline(always)]
fn read_all(noise: &SmoothNoise, at: &Lanes<Point<f32>>) -> Lanes<f32> {
    noise.at([0, 1].map(|axis| at.map(|at| off_origin(at)[axis]))).map(|value| value as f32)
}

/// Every octave is 0 at the origin, so this keeps that off the map.
#[inline(always)]
fn off_origin(at: Point<f32>) -> [f64; 2] {
    [f64::from(at.x) + 17.3, f64::from(at.y) + 9.1]
}
