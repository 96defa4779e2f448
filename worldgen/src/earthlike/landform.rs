//! The land, eroded on a coarse grid and then refined, each grid twice as fine as the last.
//!
//! Every refinement bends the valleys a little and roughens the slopes, and erosion then cuts
//! tributaries at the new scale. That is why no grid shows through in the end.

use sov_savefmt::{Grid, Point, Result, Size, parallel};

use super::coast::Coast;
use super::drainage::Drainage;
use super::erosion::{self, StreamPower};
use super::field::{self, Bilinear, Enlarged, Field, GridRandom};
use super::tectonics::{BASE_SIDE, Tectonics};
use crate::Recipe;

/// The least height of land.
pub(crate) const LOWEST: f32 = 1e-6;
/// Crust below this is open sea, which no refinement will bring to the surface.
const OPEN_SEA: f32 = -0.12;

/// How many cells a refinement may move the land, at the extreme.
const BEND: f32 = 2.2;

/// The land on one grid.
pub(crate) struct Landform {
    /// Positive on land; at sea, more negative the further out.
    pub crust: Field,
    /// Positive on land, and 0 at sea.
    pub height: Field,
    pub uplift: Field,
    /// The share of the map that the grid covers.
    pub share: f64,
}

/// Shapes the land, up to the last step of erosion on a grid of `size`.
pub(crate) fn shape(
    tectonics: &Tectonics,
    coast: Coast,
    recipe: &Recipe,
    size: Size,
    random: GridRandom,
) -> Result<Landform> {
    shape_coarsely(tectonics, coast, recipe, size, random)?.resampled(coast, size)
}

/// The same land on the last grid before `size`.
pub(super) fn shape_coarsely(
    tectonics: &Tectonics,
    coast: Coast,
    recipe: &Recipe,
    size: Size,
    random: GridRandom,
) -> Result<Landform> {
    let base = tectonics.crust.size();
    let half = Size::new(base.width / 2, base.height / 2);
    let mut landform = Landform::uplifted(tectonics, coast, half, None, random.fork(0))?;
    landform.erode(recipe, 16, 1.0, random.fork(1))?;
    landform = Landform::uplifted(tectonics, coast, base, Some(&landform.height), random.fork(2))?;
    landform.erode(recipe, 6, 1.0, random.fork(3))?;
    for level in 1.. {
        let finer = Size::new(base.width << level, base.height << level);
        if finer.tiles() as u64 * 2 > size.tiles() as u64 {
            break;
        }
        landform =
            landform.roughened(recipe, random.fork(level * 2 + 2))?.resampled(coast, finer)?;
        let (steps, duration) = if level == 1 { (3, 1.5) } else { (1, 0.8) };
        landform.erode(recipe, steps, duration, random.fork(level * 2 + 3))?;
    }
    landform.roughened(recipe, random.fork(u32::MAX))
}

impl Landform {
    /// The heights on a grid of `size`, with 0 where it is mostly sea.
    pub fn coarse_height(&self, size: Size) -> Result<Field> {
        let (crust, height) =
            (field::resample(&self.crust, size)?, field::resample(&self.height, size)?);
        field::from_cells(size, |at| if crust[at] > 0.0 { height[at].max(LOWEST) } else { 0.0 })
    }

    /// How many cells of this size the whole map has.
    pub fn cells_on_map(&self) -> usize {
        (self.height.tiles().len() as f64 / self.share) as usize
    }

    /// The tectonic fields at `size`, with the heights of a coarser grid or else a rough guess.
    fn uplifted(
        tectonics: &Tectonics,
        coast: Coast,
        size: Size,
        coarser: Option<&Field>,
        random: GridRandom,
    ) -> Result<Self> {
        let crust = coast.crust(&tectonics.crust, size)?;
        let mut uplift = field::resample(&tectonics.uplift, size)?;
        let rough = random.fractal(size, 4, 1.6)?;
        let mut height = match coarser {
            Some(coarser) => {
                let smooth = field::resample(coarser, size)?;
                field::from_cells(size, |at| smooth[at] + uplift[at] * rough[at] * 0.1)?
            }
            None => field::from_cells(size, |at| crust[at] + uplift[at] * (3.0 + rough[at]))?,
        };
        fit_to_coast(crust.tiles(), height.tiles_mut(), uplift.tiles_mut());
        Ok(Self { crust, height, uplift, share: tectonics.share })
    }

    pub fn erode(
        &mut self,
        recipe: &Recipe,
        steps: u32,
        duration: f64,
        random: GridRandom,
    ) -> Result<()> {
        let law = StreamPower::new(recipe.erosion.concavity, self.cells_on_map(), duration);
        for step in 0..steps {
            let (drainage, pools) = Drainage::of(&self.height, random.fork(step))?;
            let catchment = erosion::catchments(&drainage, pools.into_scratch());
            law.erode(&mut self.height, &self.uplift, &drainage, &catchment, |_| false);
        }
        Ok(())
    }

    pub(super) fn resampled(self, coast: Coast, size: Size) -> Result<Self> {
        // Finding the coast has stretches on one thread, which the other two fill.
        let (crust, (height, uplift)) = parallel::join(
            || coast.crust(&self.crust, size),
            || (Enlarged::fitted(&self.height, size), Enlarged::fitted(&self.uplift, size)),
        );
        let (crust, enlarged) = (crust?, [height?, uplift?]);
        let [mut height, mut uplift] = [Grid::zeroed(size)?, Grid::zeroed(size)?];
        field::update_together(
            [&mut height, &mut uplift],
            #[inline(always)]
            |y, [height, uplift]| {
                enlarged[0].write_row(y, height);
                enlarged[1].write_row(y, uplift);
                fit_to_coast(crust.row(y), height, uplift);
            },
        );
        Ok(Self { crust, height, uplift, ..self })
    }

    /// Warps the land, and gives it detail a cell or two wide.
    fn roughened(self, recipe: &Recipe, random: GridRandom) -> Result<Self> {
        let size = self.height.size();
        let cell = BASE_SIDE as f32 / (self.cells_on_map() as f32).sqrt();
        let ragged = recipe.continents.coast_roughness as f32 * (cell * cell.sqrt()).sqrt();
        let rugged = recipe.erosion.roughness as f32;
        let waves = |axis| random.fork(axis).waves(size, 2.5);
        let (east, south) = parallel::join(|| waves(0), || waves(1));
        let (east, south) = (east?, south?);
        let (coast_random, height_random) = (random.fork(2), random.fork(3));
        let [mut crust, mut height, mut uplift] =
            [Grid::zeroed(size)?, Grid::zeroed(size)?, Grid::zeroed(size)?];
        field::update_together(
            [&mut crust, &mut height, &mut uplift],
            |y, [crust, height, uplift]| {
                crust.copy_from_slice(self.crust.row(y));
                let (east, south) = (east.to_row(y), south.to_row(y));
                for x in 0..size.width {
                    if crust[x] < OPEN_SEA {
                        continue;
                    }
                    let at = Point::new(x, y);
                    let from =
                        Point::new(x as i32 as f32 + east[x] * BEND, y as f32 + south[x] * BEND);
                    let from = Bilinear::new(size, from);
                    let (old, rising) = (from.read(&self.height), from.read(&self.uplift));
                    // Spurs become headlands, and the sea creeps up the valleys between them.
                    let spur = (old / rising).clamp(0.0, 1.5);
                    let draw = height_random.signed(at);
                    crust[x] = from.read(&self.crust)
                        + ragged * (coast_random.signed(at) * 0.022 + spur * 0.02);
                    height[x] = old + rising * rugged * draw * 0.12 * spur.clamp(0.0, 1.0);
                    uplift[x] = rising * (1.0 + draw * 0.25);
                }
            },
        );
        Ok(Self { crust, height, uplift, ..self })
    }
}

/// Makes the heights agree with the crust on what is land.
#[inline(always)]
fn fit_to_coast(crust: &[f32], height: &mut [f32], uplift: &mut [f32]) {
    for ((height, uplift), &crust) in height.iter_mut().zip(uplift).zip(crust) {
        *height = if crust > 0.0 { height.clamp(LOWEST, f32::MAX) } else { 0.0 };
        *uplift = uplift.clamp(0.01, f32::MAX);
    }
}
