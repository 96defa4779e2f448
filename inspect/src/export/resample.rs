//! A tent filter that keeps the corners: the first and last samples lie on the first and last tiles.

use bytemuck::Pod;
use sov_savefmt::{Grid, Result, Size, parallel};

const BAND_ROWS: usize = 32;

/// The tiles that make one sample.
struct Taps {
    first: usize,
    /// They sum to 1.
    weights: Vec<f32>,
}

/// Where along an axis, in tiles, each sample lies.
fn positions(tiles: usize, samples: usize) -> impl Iterator<Item = f64> {
    (0..samples).map(move |sample| (sample * (tiles - 1)) as f64 / (samples - 1).max(1) as f64)
}

/// The tile nearest to each sample.
pub(super) fn nearest(tiles: usize, samples: usize) -> Vec<usize> {
    positions(tiles, samples).map(|at| at.round() as usize).collect()
}

/// Linear interpolation when enlarging. When shrinking, the tent widens so that every tile counts.
fn taps(tiles: usize, samples: usize) -> Vec<Taps> {
    let radius = ((tiles - 1) as f64 / (samples - 1).max(1) as f64).max(1.0);
    let around = |centre: f64| {
        let first = ((centre - radius).floor() + 1.0).max(0.0) as usize;
        let end = ((centre + radius).ceil() as usize).min(tiles);
        let tent = (first..end).map(|tile| (radius - (tile as f64 - centre).abs()).max(0.0));
        let total: f64 = tent.clone().sum();
        Taps { first, weights: tent.map(|weight| (weight / total) as f32).collect() }
    };
    positions(tiles, samples).map(around).collect()
}

/// Resamples `N` channels. `add_row(y, weight, sums)` adds a weighted row of tiles to `sums`, and
/// `finish` turns a blend into a sample.
pub(super) fn resample<const N: usize, T: Pod + Send>(
    tiles: Size,
    samples: Size,
    add_row: impl Fn(usize, f32, &mut [[f32; N]]) + Sync,
    finish: impl Fn([f32; N]) -> T + Sync,
) -> Result<Grid<T>> {
    let (columns, rows) = (taps(tiles.width, samples.width), taps(tiles.height, samples.height));
    let mut grid = Grid::zeroed(samples)?;
    let bands = grid.tiles_mut().chunks_mut(BAND_ROWS * samples.width);
    parallel::for_each(bands.zip(rows.chunks(BAND_ROWS)), |(band, rows)| {
        let mut sums = vec![[0.0; N]; tiles.width];
        for (out, row) in band.chunks_mut(samples.width).zip(rows) {
            sums.fill([0.0; N]);
            for (y, &weight) in (row.first..).zip(&row.weights) {
                add_row(y, weight, &mut sums);
            }
            for (sample, column) in out.iter_mut().zip(&columns) {
                let taps = sums[column.first..].iter().zip(&column.weights);
                *sample = finish(taps.fold([0.0; N], |blend, (sum, weight)| {
                    std::array::from_fn(|channel| blend[channel] + sum[channel] * weight)
                }));
            }
        }
    });
    Ok(grid)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn along_a_row(values: &[f32], samples: usize) -> Vec<f32> {
        let add_row = |_, weight: f32, sums: &mut [[f32; 1]]| {
            sums.iter_mut().zip(values).for_each(|([sum], value)| *sum += weight * value);
        };
        let sizes = [values.len(), samples].map(|width| Size::new(width, 1));
        resample(sizes[0], sizes[1], add_row, |[value]| value).unwrap().into_vec()
    }

    #[test]
    fn enlarging_interpolates_between_the_corners() {
        assert_eq!(along_a_row(&[0.0, 1.0, 0.5], 5), [0.0, 0.5, 1.0, 0.75, 0.5]);
        assert_eq!(along_a_row(&[0.25], 3), [0.25; 3]);
    }

    #[test]
    fn the_same_size_changes_nothing() {
        assert_eq!(along_a_row(&[0.1, 0.7, 0.3, 0.9], 4), [0.1, 0.7, 0.3, 0.9]);
    }

    #[test]
    fn shrinking_skips_no_tile() {
        for peak in 0..40 {
            let values: Vec<f32> = (0..40).map(|x| f32::from(x == peak)).collect();
            assert!(along_a_row(&values, 7).iter().sum::<f32>() > 0.1, "peak at {peak}");
        }
    }
}
