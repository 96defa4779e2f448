//! Distance inland: the Manhattan distance to water, as a share of the largest.

use std::ops::Range;

use sov_savefmt::{Grid, Result, parallel};

use crate::job::{Job, bands};
use crate::stages::Terrain;

/// More than the width and height of any map together.
const NO_WATER: u16 = u16::MAX;

pub(super) struct Inland {
    distances: Grid<u16>,
    largest: f32,
}

impl Inland {
    pub(super) fn of(job: &Job, terrain: &Terrain) -> Result<Self> {
        let mut distances = Grid::zeroed(job.size())?;
        if terrain.water.count() == 0 {
            return Ok(Self { distances, largest: 1.0 });
        }
        parallel::for_each(bands(&mut distances), |band| {
            band.for_each(|(y, row)| along_row(terrain, y, row));
        });
        let width = job.size().width;
        let largest = job.vectorized(
            #[inline(always)]
            || {
                sweep(distances.tiles_mut().chunks_exact_mut(width));
                sweep(distances.tiles_mut().chunks_exact_mut(width).rev())
            },
        );
        Ok(Self { distances, largest: largest.max(1).into() })
    }

    /// From 0 at the water to 1.
    #[inline(always)]
    pub(super) fn row(&self, y: usize, columns: Range<usize>) -> impl Iterator<Item = f64> {
        // A binary32 quotient equals the rounded binary64 one.
        let largest = self.largest;
        self.distances.row(y)[columns]
            .iter()
            .map(move |&tiles| f64::from(f32::from(tiles) / largest))
    }
}

fn along_row(terrain: &Terrain, y: usize, row: &mut [u16]) {
    for span in terrain.land.spans(y) {
        let west = if span.start == 0 { NO_WATER } else { 1 };
        let east = if span.end == row.len() { NO_WATER } else { 1 };
        let last = (span.len() - 1) as u16;
        for (step, tile) in row[span].iter_mut().enumerate() {
            *tile = west.saturating_add(step as u16).min(east.saturating_add(last - step as u16));
        }
    }
}

/// Lets each row reach water through the one before it. Returns the largest distance left.
#[inline(always)]
fn sweep<'a>(mut rows: impl Iterator<Item = &'a mut [u16]>) -> u16 {
    let Some(mut before) = rows.next() else { return 0 };
    let mut largest = before.iter().copied().max().unwrap_or(0);
    for row in rows {
        for (tile, before) in row.iter_mut().zip(&*before) {
            *tile = before.saturating_add(1).min(*tile);
            largest = largest.max(*tile);
        }
        before = row;
    }
    largest
}
