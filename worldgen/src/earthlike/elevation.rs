//! From the landform's own units to the elevation layer, with the sea floor under it.

use sov_savefmt::{Point, Result, Size};

use super::field::{self, Enlarged, Field, GridRandom, ramp};
use super::tectonics::Tectonics;
use crate::Recipe;
use crate::support::rounding::{between, narrow_down, narrow_up};

/// The share of the land that lies low enough to be beach.
const BEACHES: f64 = 0.008;

/// The sea's level, as the binary32 elevations on either side of it.
#[derive(Clone, Copy)]
pub(crate) struct Sea {
    pub level: f32,
    /// The highest elevation that every stage takes for water.
    highest_water: f32,
    pub lowest_land: f32,
}

impl Sea {
    pub fn at(level: f64) -> Self {
        let highest_water = narrow_up(level).next_down().max(0.0);
        Self { level: level as f32, highest_water, lowest_land: narrow_down(level).next_up() }
    }

    #[inline]
    pub fn is_land(self, elevation: f32) -> bool {
        elevation >= self.lowest_land
    }

    /// How far an elevation is from the sea (0) to the top of the scale (1).
    #[inline]
    pub fn rise(self, elevation: f32) -> f32 {
        (elevation - self.level) * (1.0 / (1.0 - self.level).max(f32::EPSILON))
    }

    /// The rise at which the shore's biome ends.
    pub fn beach(self, recipe: &Recipe) -> f32 {
        self.rise(self.level + recipe.biomes.shore_band as f32).clamp(0.0, 0.05)
    }

    /// The elevation of land at `rise`.
    #[inline]
    pub fn land(self, rise: f32) -> f32 {
        between(self.lowest_land, 1.0, self.level + rise * (1.0 - self.level))
    }

    /// The elevation of the sea floor at `depth`, from 0 to 1.
    #[inline]
    pub fn water(self, depth: f32) -> f32 {
        between(0.0, self.highest_water, self.level * (1.0 - depth))
    }
}

/// The finished elevation, as the later stages read it.
#[derive(Clone, Copy)]
pub(crate) struct Ground<'a> {
    pub elevation: &'a Field,
    pub sea: Sea,
}

impl Ground<'_> {
    #[inline]
    pub fn is_land(self, at: Point) -> bool {
        self.sea.is_land(self.elevation[at])
    }

    #[inline]
    pub fn rise(self, at: Point) -> f32 {
        self.sea.rise(self.elevation[at])
    }

    /// The mean rise of the land within a hundredth of the map or so, to measure ridges against.
    pub fn surroundings(self) -> Result<Enlarged> {
        let size = self.elevation.size();
        let cell = (field::side(size) / 160.0).max(2.0);
        let cells = |side: usize| ((side as f32 / cell) as usize).max(1);
        let mut rise =
            field::resample(self.elevation, Size::new(cells(size.width), cells(size.height)))?;
        rise.tiles_mut().iter_mut().for_each(|cell| *cell = self.sea.rise(*cell).max(0.0));
        Enlarged::smooth(&rise, size)
    }
}

/// Turns heights into rises. It never reverses two heights, so rivers still run downhill.
#[derive(Clone, Copy)]
pub(super) struct Hypsometry {
    /// The rise at which the beach ends, and the height that is lifted to it.
    beach: (f32, f32),
    /// The rise at which mountains begin, and the rise to a unit of height until there.
    knee: f32,
    gain: f32,
    /// Flattens the mountains just enough that the highest fits under the top of the scale.
    peak_gain: f32,
}

impl Hypsometry {
    /// Fits `height` so that the recipe's share of the land is mountain.
    pub fn fitted(height: &Field, recipe: &Recipe) -> Self {
        let mut sample = field::Sample::of(height.tiles(), 0.0);
        let mut exceeded_by = |share| sample.exceeded_by(share).unwrap_or(1.0);
        let sea = Sea::at(recipe.map.sea_level);
        let knee = sea.rise(recipe.biomes.mountain_elevation as f32).clamp(0.1, 0.95);
        let beach = sea.beach(recipe);
        let gain = (knee - beach) / exceeded_by(recipe.mountains.share);
        let summit = exceeded_by(0.0) * 1.05 * gain + beach;
        let peak_gain = ((1.0 - knee) / (summit - knee)).min(1.0);
        Self { beach: (beach, exceeded_by(1.0 - BEACHES)), knee, gain, peak_gain }
    }

    #[inline]
    pub fn rise(&self, height: f32) -> f32 {
        let rise = height * self.gain + self.beach.0 * (height / self.beach.1).clamp(0.0, 1.0);
        let peak = self.knee + (rise - self.knee) * self.peak_gain;
        if rise > self.knee { peak } else { rise }
    }
}

/// Rewrites `height` as elevations: the land by its hypsometry, and a shelf, a slope and an abyss.
pub(super) fn write(
    height: &mut Field,
    crust: &Field,
    tectonics: &Tectonics,
    recipe: &Recipe,
    random: GridRandom,
) -> Result<()> {
    let (sea, land) = (Sea::at(recipe.map.sea_level), Hypsometry::fitted(height, recipe));
    let floor = Enlarged::smooth(&deep_floor(tectonics, recipe, random)?, height.size())?;
    let steepness = field::from_cells(tectonics.uplift.size(), |at| {
        // Where mountains meet the sea there is hardly a shelf.
        (1.0 + 3.0 * tectonics.uplift[at]) / (0.075 * recipe.continents.shelf as f32).max(1e-4)
    })?;
    let steepness = Enlarged::smooth(&steepness, height.size())?;
    field::update_rows(
        height,
        #[inline(always)]
        |y, row| {
            // Local copies cannot alias the row, which lets the loop be vectorised.
            let (sea, land, floor, steepness) = (sea, land, floor.to_row(y), steepness.to_row(y));
            let sea_bed = crust.row(y).iter().zip(floor.iter().zip(&steepness));
            for (cell, (&crust, (&floor, &steepness))) in row.iter_mut().zip(sea_bed) {
                let out = -crust * steepness;
                let depth = 0.1 * out.clamp(0.0, 1.0) + (floor - 0.1) * ramp(0.6, 2.2, out);
                let (dry, wet) = (sea.land(land.rise(*cell)), sea.water(depth));
                *cell = std::hint::select_unpredictable(crust > 0.0, dry, wet);
            }
        },
    );
    Ok(())
}

/// The depth of the sea beyond the shelves, on the tectonic grid.
fn deep_floor(tectonics: &Tectonics, recipe: &Recipe, random: GridRandom) -> Result<Field> {
    let size = tectonics.crust.size();
    let coast = field::cutoff(tectonics.crust.tiles(), recipe.map.land_ratio.min(0.99));
    let hills = random.fractal(size, 4, 1.5)?;
    field::from_cells(size, |at| {
        let out = (coast - tectonics.crust[at]).max(0.0);
        let plain = 0.36 + 0.5 * out / (out + 0.3);
        (plain - 0.3 * tectonics.sea_floor[at] + 0.02 * hills[at]).clamp(0.12, 0.98)
    })
}
