//! A tent filter that keeps the corners: the outer samples lie on the outer tiles.

use std::ops::{Add, Mul};

use bytemuck::Pod;
use sov_savefmt::{Grid, Result, Size, parallel};

const BAND_ROWS: usize = 32;

/// A value that can be weighted and summed.
pub(super) trait Blend:
    Copy + Default + Send + Sync + Add<Output = Self> + Mul<Output = Self>
{
    /// A sample's weights along x (axis 0) or y (1), from shares that sum to 1.
    fn weights(shares: &[f64], axis: usize) -> Vec<Self>;
}

impl Blend for f32 {
    fn weights(shares: &[f64], _: usize) -> Vec<Self> {
        shares.iter().map(|&share| share as f32).collect()
    }
}

/// Eight shares of 255, a byte each. The axes' weights sum to 17 and 15, so that ones blend into
/// bytes that sum to exactly 255.
impl Blend for u64 {
    fn weights(shares: &[f64], axis: usize) -> Vec<Self> {
        let (mut total, mut given) = (0.0, 0);
        let weight = |share: &f64| {
            total += share * [17.0, 15.0][axis];
            let due = total.round() as u64;
            due - std::mem::replace(&mut given, due)
        };
        shares.iter().map(weight).collect()
    }
}

/// Which tiles make each sample along an axis. Every sample takes `count` consecutive ones.
struct Taps<B> {
    count: usize,
    firsts: Vec<usize>,
    weights: Vec<B>,
}

/// Where along an axis, in tiles, each sample lies.
fn positions(tiles: usize, samples: usize) -> impl Iterator<Item = f64> {
    (0..samples).map(move |sample| (sample * (tiles - 1)) as f64 / (samples - 1).max(1) as f64)
}

/// The tile nearest to each sample.
pub(super) fn nearest(tiles: usize, samples: usize) -> Vec<usize> {
    positions(tiles, samples).map(|at| at.round() as usize).collect()
}

impl<B: Blend> Taps<B> {
    /// Linear interpolation when enlarging. When shrinking, the tent widens to skip no tile.
    fn new(tiles: usize, samples: usize, axis: usize) -> Self {
        let radius = ((tiles - 1) as f64 / (samples - 1).max(1) as f64).max(1.0);
        let count = ((2.0 * radius).ceil() as usize).min(tiles);
        let mut taps = Self { count, firsts: Vec::new(), weights: Vec::new() };
        for centre in positions(tiles, samples) {
            let first = (((centre - radius).floor() + 1.0).max(0.0) as usize).min(tiles - count);
            let tent =
                (first..first + count).map(|at| (radius - (at as f64 - centre).abs()).max(0.0));
            let total: f64 = tent.clone().sum();
            taps.firsts.push(first);
            taps.weights.extend(B::weights(&Vec::from_iter(tent.map(|it| it / total)), axis));
        }
        taps
    }

    /// The first tile and the weights of each sample, from the sample `start` on.
    fn starting_at(&self, start: usize) -> impl Iterator<Item = (&usize, &[B])> {
        self.firsts[start..].iter().zip(self.weights[start * self.count..].chunks_exact(self.count))
    }
}

/// Resamples a grid. `add_row(y, weight, sums)` adds a weighted row of its tiles to `sums`, and
/// `finish` turns a blend into a sample.
pub(super) fn resample<B: Blend, T: Pod + Send>(
    tiles: Size,
    samples: Size,
    add_row: impl Fn(usize, B, &mut [B]) + Sync,
    finish: impl Fn(B) -> T + Sync,
) -> Result<Grid<T>> {
    let columns = Taps::<B>::new(tiles.width, samples.width, 0);
    let rows = Taps::<B>::new(tiles.height, samples.height, 1);
    let mut grid = Grid::zeroed(samples)?;
    let bands = grid.tiles_mut().chunks_mut(BAND_ROWS * samples.width).enumerate();
    parallel::for_each(bands, |(number, band)| {
        let mut sums = vec![B::default(); tiles.width];
        for (row, (&top, weights)) in
            band.chunks_mut(samples.width).zip(rows.starting_at(number * BAND_ROWS))
        {
            sums.fill(B::default());
            (top..).zip(weights).for_each(|(y, &weight)| add_row(y, weight, &mut sums));
            for (sample, (&left, weights)) in row.iter_mut().zip(columns.starting_at(0)) {
                let taps = sums[left..][..weights.len()].iter().zip(weights);
                *sample = finish(match *weights {
                    // Nearly every export enlarges, and a loop of two would take twice as long.
                    [west, east] => sums[left] * west + sums[left + 1] * east,
                    _ => taps.fold(B::default(), |blend, (&sum, &weight)| blend + sum * weight),
                });
            }
        }
    });
    Ok(grid)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn along_a_row(values: &[f32], samples: usize) -> Vec<f32> {
        let add_row = |_, weight: f32, sums: &mut [f32]| {
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
        };
        let sizes = [values.len(), samples].map(|width| Size::new(width, 1));
        resample(sizes[0], sizes[1], add_row, |value| value).unwrap().into_vec()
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
    fn whole_weights_sum_to_255_at_any_ratio() {
        let add_row =
            |_, weight: u64, sums: &mut [u64]| sums.iter_mut().for_each(|sum| *sum += weight);
        for (tiles, samples) in [(1, 9), (7, 33), (33, 33), (50, 33), (300, 17)] {
            let sizes = [tiles, samples].map(|side| Size::new(side, side));
            let blends = resample(sizes[0], sizes[1], add_row, |blend| blend).unwrap();
            assert!(blends.tiles().iter().all(|&blend| blend == 255), "{tiles} to {samples}");
        }
    }

    #[test]
    fn shrinking_skips_no_tile() {
        for peak in 0..40 {
            let values: Vec<f32> = (0..40).map(|x| f32::from(x == peak)).collect();
            assert!(along_a_row(&values, 7).iter().sum::<f32>() > 0.1, "peak at {peak}");
        }
    }
}
