//! Changing a picture's size.

use std::ops::Range;

use bytemuck::Pod;
use sov_savefmt::{Grid, Result, Size, parallel};

use super::color::INVALID;
use super::picture::{Picture, Pixels};
use super::{BAND_ROWS, round_small};

impl Picture {
    /// The picture at another size, each pixel taken from the one under its centre.
    pub(super) fn sampled(&self, size: Size) -> Result<Self> {
        let centres = |from: usize, to: usize| -> Vec<usize> {
            (0..to as u64)
                .map(|at| ((2 * at + 1) * from as u64 / (2 * to as u64)) as usize)
                .collect()
        };
        let from = self.size();
        self.picked(&centres(from.width, size.width), &centres(from.height, size.height))
    }

    /// The picture made of these columns and rows.
    pub(crate) fn picked(&self, columns: &[usize], rows: &[usize]) -> Result<Self> {
        Ok(match &self.pixels {
            Pixels::Indexed { indices, palette } => {
                Self::indexed(pick(indices, columns, rows)?, palette.clone())
            }
            Pixels::Direct(colors) => Self::direct(pick(colors, columns, rows)?),
        })
    }

    /// The picture at a smaller size, each pixel the mean of those that it covers. A palette must
    /// be a ramp, so that the mean of two indices stands for the mean of their colours.
    pub(super) fn averaged(&self, size: Size) -> Result<Self> {
        Ok(match &self.pixels {
            Pixels::Indexed { palette, .. } if palette.contains(&INVALID) => {
                Self::direct(average(&self.converted(|color| color)?, size)?)
            }
            Pixels::Indexed { indices, palette } => {
                Self::indexed(average(indices, size)?, palette.clone())
            }
            Pixels::Direct(colors) => Self::direct(average(colors, size)?),
        })
    }
}

fn pick<T: Pod + Send + Sync>(
    from: &Grid<T>,
    columns: &[usize],
    rows: &[usize],
) -> Result<Grid<T>> {
    let mut picked = Grid::zeroed(Size::new(columns.len(), rows.len()))?;
    let is_one_run = columns.array_windows().all(|&[x, next]| next == x + 1);
    let bands = picked.tiles_mut().chunks_mut(BAND_ROWS * columns.len());
    parallel::for_each(bands.zip(rows.chunks(BAND_ROWS)), |(band, rows)| {
        for (row, &y) in band.chunks_mut(columns.len()).zip(rows) {
            let source = from.row(y);
            match is_one_run {
                true => row.copy_from_slice(&source[columns[0]..][..columns.len()]),
                false => row.iter_mut().zip(columns).for_each(|(pixel, &x)| *pixel = source[x]),
            }
        }
    });
    Ok(picked)
}

/// Averages each byte of a pixel on its own. A pixel has at most four.
fn average<T: Pod + Send + Sync>(from: &Grid<T>, size: Size) -> Result<Grid<T>> {
    let columns = spans(from.size().width, size.width);
    let rows = spans(from.size().height, size.height);
    let mut averaged = Grid::<T>::zeroed(size)?;
    parallel::for_each(averaged.tiles_mut().chunks_mut(size.width).zip(rows), |(row, rows)| {
        let channels = size_of::<T>();
        let mut sums = vec![0u32; from.size().width * channels];
        for y in rows.clone() {
            let bytes: &[u8] = bytemuck::cast_slice(from.row(y));
            sums.iter_mut().zip(bytes).for_each(|(sum, &byte)| *sum += u32::from(byte));
        }
        for (pixel, columns) in row.iter_mut().zip(&columns) {
            let share = 1.0 / (columns.len() * rows.len()) as f32;
            let mut totals = [0i64; 4];
            for sums in
                sums[columns.start * channels..columns.end * channels].chunks_exact(channels)
            {
                totals.iter_mut().zip(sums).for_each(|(total, &sum)| *total += i64::from(sum));
            }
            for (byte, total) in bytemuck::bytes_of_mut(pixel).iter_mut().zip(totals) {
                *byte = round_small(total as f32 * share) as u8;
            }
        }
    });
    Ok(averaged)
}

/// `from` positions, shared out in order among `to`.
fn spans(from: usize, to: usize) -> Vec<Range<usize>> {
    (0..to).map(|at| at * from / to..(at + 1) * from / to).collect()
}
