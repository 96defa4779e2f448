//! Changing a picture's size.

use std::ops::Range;

use bytemuck::Pod;
use sov_savefmt::{Grid, Result, Rgb, Size, parallel};

use super::BAND_ROWS;
use super::picture::{Picture, Pixels};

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

    /// The picture at a smaller size, each pixel the mean of those that it covers.
    pub(super) fn averaged(&self, size: Size) -> Result<Self> {
        Ok(Self::direct(match &self.pixels {
            Pixels::Indexed { indices, palette } => {
                average(indices, size, |i| palette[i as usize])?
            }
            Pixels::Direct(colors) => average(colors, size, |color| color)?,
        }))
    }
}

fn pick<T: Pod + Send + Sync>(
    from: &Grid<T>,
    columns: &[usize],
    rows: &[usize],
) -> Result<Grid<T>> {
    let mut picked = Grid::zeroed(Size::new(columns.len(), rows.len()))?;
    let bands = picked.tiles_mut().chunks_mut(BAND_ROWS * columns.len());
    parallel::for_each(bands.zip(rows.chunks(BAND_ROWS)), |(band, rows)| {
        for (row, &y) in band.chunks_mut(columns.len()).zip(rows) {
            let source = from.row(y);
            row.iter_mut().zip(columns).for_each(|(pixel, &x)| *pixel = source[x]);
        }
    });
    Ok(picked)
}

fn average<T: Copy + Sync>(
    from: &Grid<T>,
    size: Size,
    color: impl Fn(T) -> Rgb + Sync,
) -> Result<Grid<Rgb>> {
    let spans = |from: usize, to: usize| -> Vec<Range<usize>> {
        (0..to).map(|at| at * from / to..(at + 1) * from / to).collect()
    };
    let columns = spans(from.size().width, size.width);
    let rows = spans(from.size().height, size.height);
    let mut averaged = Grid::<Rgb>::zeroed(size)?;
    parallel::for_each(averaged.tiles_mut().chunks_mut(size.width).zip(rows), |(row, rows)| {
        let mut sums = vec![[0u32; 3]; from.size().width];
        for y in rows.clone() {
            for (sum, &pixel) in sums.iter_mut().zip(from.row(y)) {
                sum.iter_mut()
                    .zip(color(pixel))
                    .for_each(|(sum, channel)| *sum += u32::from(channel));
            }
        }
        for (pixel, columns) in row.iter_mut().zip(&columns) {
            let share = 1.0 / (columns.len() * rows.len()) as f32;
            *pixel = std::array::from_fn(|channel| {
                let total: u64 = sums[columns.clone()].iter().map(|s| u64::from(s[channel])).sum();
                (total as f32 * share + 0.5) as u8
            });
        }
    });
    Ok(averaged)
}
