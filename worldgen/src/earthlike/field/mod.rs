//! Whole-grid arithmetic that the stages share.
//!
//! Everything here adds, multiplies, divides and takes square roots in a fixed order, which IEEE 754
//! makes the same on every machine.

mod random;
mod rank;
mod resample;

use bytemuck::Pod;
use fearless_simd::{Level, dispatch};
use sov_savefmt::{Grid, Point, Result, Size, parallel};

pub(crate) use random::GridRandom;
pub(crate) use rank::{Sample, cutoff, first_over_budget};
pub(crate) use resample::{Bilinear, Enlarged, resample};

use crate::job::mask::Mask;

/// One real number a cell.
pub(crate) type Field = Grid<f32>;

/// Rows in one parallel job.
fn band_height(size: Size) -> usize {
    const TILES_A_JOB: usize = 1 << 15;
    // The small grids have the costliest cells, so they too must give every core some jobs.
    const FEWEST_JOBS: usize = 32;
    TILES_A_JOB.div_ceil(size.width).min(size.height.div_ceil(FEWEST_JOBS))
}

/// Runs plain loops compiled for this processor's vectors, which cannot change their results.
#[inline(always)]
pub(crate) fn vectorized(work: impl FnOnce()) {
    dispatch!(Level::new(), _ => work());
}

/// Calls `work` with the number and the cells of every row, in parallel.
pub(crate) fn update_rows<T: Send>(grid: &mut Grid<T>, work: impl Fn(usize, &mut [T]) + Sync) {
    let (width, rows) = (grid.size().width, band_height(grid.size()));
    parallel::for_each(grid.tiles_mut().chunks_mut(rows * width).enumerate(), |(band, cells)| {
        for (row, cells) in cells.chunks_mut(width).enumerate() {
            vectorized(
                #[inline(always)]
                || work(band * rows + row, cells),
            );
        }
    });
}

/// Calls `work` with the same row of several fields of one size, in parallel.
pub(crate) fn update_together<const N: usize>(
    fields: [&mut Field; N],
    work: impl Fn(usize, [&mut [f32]; N]) + Sync,
) {
    let size = fields[0].size();
    let rows = band_height(size);
    let mut bands = fields.map(|field| field.tiles_mut().chunks_mut(rows * size.width));
    let jobs = (0..size.height)
        .step_by(rows)
        .map(|top| (top, bands.each_mut().map(|bands| bands.next().unwrap_or_default())));
    parallel::for_each(jobs, |(top, mut band)| {
        for row in 0..rows.min(size.height - top) {
            let cells = band.each_mut().map(|band| &mut band[row * size.width..][..size.width]);
            vectorized(
                #[inline(always)]
                || work(top + row, cells),
            );
        }
    });
}

/// A new grid, whose zeroed rows `fill` writes in parallel.
pub(crate) fn from_rows<T: Pod + Send>(
    size: Size,
    fill: impl Fn(usize, &mut [T]) + Sync,
) -> Result<Grid<T>> {
    let mut grid = Grid::zeroed(size)?;
    update_rows(&mut grid, fill);
    Ok(grid)
}

/// A new grid that holds `value` of each cell.
pub(crate) fn from_cells<T: Pod + Send>(
    size: Size,
    value: impl Fn(Point) -> T + Sync,
) -> Result<Grid<T>> {
    from_rows(size, |y, row| {
        row.iter_mut().enumerate().for_each(|(x, cell)| *cell = value(Point::new(x, y)));
    })
}

/// The cells that pass `test`.
pub(crate) fn mask<T: Copy + Sync>(
    grid: &Grid<T>,
    test: impl Fn(T) -> bool + Copy + Send + Sync,
) -> Result<Mask> {
    Mask::on(Level::new(), grid, test)
}

/// What `find` pushes for each row, in row order.
pub(crate) fn collect_rows<T: Send>(
    size: Size,
    find: impl Fn(usize, &mut Vec<T>) + Sync,
) -> Vec<T> {
    let rows = band_height(size);
    let bands = parallel::map((0..size.height).step_by(rows), |top| {
        let mut found = Vec::new();
        (top..size.height.min(top + rows)).for_each(|y| find(y, &mut found));
        found
    });
    bands.into_iter().flatten().collect()
}

/// `field` smoothed over about `radius` cells, equally in all directions.
pub(crate) fn blurred(field: &Field, radius: usize) -> Result<Field> {
    let size = field.size();
    let reach = |side: usize| side.div_ceil(radius);
    let small = resample(field, Size::new(reach(size.width), reach(size.height)))?;
    Enlarged::smooth(&small, size)?.to_field()
}

/// The value `share` of the way from `from` to `to`.
#[inline]
pub(crate) fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// 0 until `value` reaches `from`, 1 once it reaches `to`, and an S-curve between.
#[inline]
pub(crate) fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The broken line through `knots`, which rise along x, at `x`. It is level past both ends.
pub(crate) fn along(knots: &[(f32, f32)], x: f32) -> f32 {
    match knots.iter().position(|knot| x < knot.0) {
        Some(0) => knots[0].1,
        Some(next) => {
            let (from, to) = (knots[next - 1], knots[next]);
            mix(from.1, to.1, (x - from.0) / (to.0 - from.0))
        }
        None => knots[knots.len() - 1].1,
    }
}

/// The side of the square with as many cells as `size`: what lengths scale with.
pub(crate) fn side(size: Size) -> f32 {
    (size.tiles() as f32).sqrt()
}

/// A bell that is 1 at 0 and gone at ±1.
#[inline]
pub(crate) fn bell(distance: f32) -> f32 {
    let inside = (1.0 - distance * distance).clamp(0.0, 1.0);
    inside * inside * inside
}
