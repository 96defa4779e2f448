//! What every stage is given, and how stages share out their work.

pub(crate) mod mask;
pub(crate) mod patches;
pub(crate) mod progress;

use std::ops::Range;

use bytemuck::Pod;
use fearless_simd::{Level, dispatch};
use sov_savefmt::{Grid, Point, Rect, Result, Seed, Size, parallel};

use crate::Recipe;
use crate::simplex::{BLOCK, Fractal, NearBuffer, Octaves, blocks};

/// The making of one world.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub(crate) seed: &'a Seed,
    pub(crate) recipe: &'a Recipe,
    /// Where the grids that a stage is given begin on the map. An edit works on a part of it.
    pub(crate) corner: Point,
    /// The vector instructions to use. Results never depend on it.
    pub(crate) simd: Level,
}

impl<'a> Job<'a> {
    pub(crate) fn new(seed: &'a Seed, recipe: &'a Recipe) -> Self {
        Self { seed, recipe, corner: Point::default(), simd: Level::new() }
    }

    pub(crate) fn size(&self) -> Size {
        self.recipe.size()
    }

    pub(crate) fn noise(&self, label: &str, octaves: Octaves) -> Fractal {
        Fractal::new(self.seed, label, octaves).on(self.simd).counted_from(self.corner)
    }

    /// Runs plain loops compiled for the job's instructions. Mark `work` `#[inline(always)]`.
    #[inline(always)]
    pub(crate) fn vectorized<R>(&self, work: impl FnOnce() -> R) -> R {
        dispatch!(self.simd, _ => work())
    }
}

/// How many rows make one task for a thread.
pub(crate) fn band_height(size: Size) -> usize {
    (1_usize << 16).div_ceil(size.width).next_multiple_of(BLOCK.height)
}

/// The rows of each band.
pub(crate) fn band_rows(size: Size) -> impl Iterator<Item = Range<usize>> {
    let height = band_height(size);
    (0..size.height).step_by(height).map(move |top| top..size.height.min(top + height))
}

/// A grid's bands, each of which yields its rows with their y.
pub(crate) fn bands<T: Send>(
    grid: &mut Grid<T>,
) -> impl Iterator<Item = impl Iterator<Item = (usize, &mut [T])> + Send> {
    let size = grid.size();
    let chunks = grid.tiles_mut().chunks_mut(band_height(size) * size.width);
    band_rows(size).zip(chunks).map(move |(rows, band)| rows.zip(band.chunks_mut(size.width)))
}

/// A new grid, made in the blocks of near noise. `fill` is given each block, and its rows whole.
pub(crate) fn from_blocks<T: Pod + Send>(
    size: Size,
    fill: impl Fn(Rect, &mut [&mut [T]], &mut NearBuffer) + Sync,
) -> Result<Grid<T>> {
    let mut grid = Grid::zeroed(size)?;
    parallel::for_each(band_rows(size).zip(bands(&mut grid)), |(span, band)| {
        let (mut rows, mut buffer) = (Vec::from_iter(band.map(|row| row.1)), NearBuffer::default());
        for block in blocks(Rect::new(0, span.start, size.width, span.len())) {
            fill(block, &mut rows[block.origin.y - span.start..][..block.size.height], &mut buffer);
        }
    });
    Ok(grid)
}
