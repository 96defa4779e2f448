//! A tent filter. A sample depends only on its place on the map, so terrains that meet agree.

use std::ops::{Add, Mul, Range};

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

/// Where a picture's samples lie along one axis of the map.
pub(super) struct Axis {
    /// The map's length.
    pub tiles: usize,
    /// Each sample's place. Past the last tile, that tile goes on.
    pub positions: Vec<f64>,
    /// The tiles from one sample to the next.
    pub step: f64,
}

impl Axis {
    fn on_the_map(&self) -> impl Iterator<Item = f64> {
        self.positions.iter().map(|at| at.min((self.tiles - 1) as f64))
    }

    /// The tiles that are nearest to the samples, and each sample's number among them.
    pub fn nearest(&self) -> (Range<usize>, Vec<usize>) {
        counted_from_least(self.on_the_map().map(|at| at.round() as usize).collect(), 1)
    }
}

/// The range that holds runs of `length` from all these starts, and the starts within it.
fn counted_from_least(mut starts: Vec<usize>, length: usize) -> (Range<usize>, Vec<usize>) {
    let [least, most] = [starts.iter().min(), starts.iter().max()].map(|it| *it.unwrap_or(&0));
    starts.iter_mut().for_each(|start| *start -= least);
    (least..most + length, starts)
}

/// Which tiles make each sample along an axis. Every sample takes `count` consecutive ones.
struct Taps<B> {
    /// All the tiles that are read. `firsts` count from its start.
    tiles: Range<usize>,
    count: usize,
    firsts: Vec<usize>,
    weights: Vec<B>,
}

impl<B: Blend> Taps<B> {
    /// Linear interpolation when enlarging. When shrinking, the tent widens to skip no tile.
    fn new(axis: &Axis, number: usize) -> Self {
        let radius = axis.step.max(1.0);
        let count = ((2.0 * radius).ceil() as usize).min(axis.tiles);
        let (mut firsts, mut weights) = (Vec::new(), Vec::new());
        for centre in axis.on_the_map() {
            let first =
                (((centre - radius).floor() + 1.0).max(0.0) as usize).min(axis.tiles - count);
            let tent =
                (first..first + count).map(|at| (radius - (at as f64 - centre).abs()).max(0.0));
            let total: f64 = tent.clone().sum();
            firsts.push(first);
            weights.extend(B::weights(&Vec::from_iter(tent.map(|it| it / total)), number));
        }
        let (tiles, firsts) = counted_from_least(firsts, count);
        Self { tiles, count, firsts, weights }
    }

    /// The first tile and the weights of each sample, from the sample `start` on.
    fn starting_at(&self, start: usize) -> impl Iterator<Item = (&usize, &[B])> {
        self.firsts[start..].iter().zip(self.weights[start * self.count..].chunks_exact(self.count))
    }
}

/// Samples a map. `add_row(indices, weight, sums)` adds the weighted tiles of a part of a row to
/// `sums`, and `finish` turns a blend into a sample.
pub(super) fn resample<B: Blend, T: Pod + Send>(
    [east, south]: &[Axis; 2],
    add_row: impl Fn(Range<usize>, B, &mut [B]) + Sync,
    finish: impl Fn(B) -> T + Sync,
) -> Result<Grid<T>> {
    let (columns, rows) = (Taps::<B>::new(east, 0), Taps::<B>::new(south, 1));
    let samples = Size::new(east.positions.len(), south.positions.len());
    let mut grid = Grid::zeroed(samples)?;
    let bands = grid.tiles_mut().chunks_mut(BAND_ROWS * samples.width).enumerate();
    parallel::for_each(bands, |(number, band)| {
        let mut sums = vec![B::default(); columns.tiles.len()];
        for (row, (&top, weights)) in
            band.chunks_mut(samples.width).zip(rows.starting_at(number * BAND_ROWS))
        {
            sums.fill(B::default());
            for (y, &weight) in (rows.tiles.start + top..).zip(weights) {
                let start = y * east.tiles + columns.tiles.start;
                add_row(start..start + sums.len(), weight, &mut sums);
            }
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

    fn corner_to_corner(tiles: usize, samples: usize) -> Axis {
        let step = (tiles - 1) as f64 / (samples - 1).max(1) as f64;
        Axis { tiles, positions: (0..samples).map(|it| it as f64 * step).collect(), step }
    }

    fn along_a_row(values: &[f32], samples: usize) -> Vec<f32> {
        let add_row = |tiles: Range<usize>, weight: f32, sums: &mut [f32]| {
            sums.iter_mut().zip(&values[tiles]).for_each(|(sum, value)| *sum += weight * value);
        };
        let axes = [corner_to_corner(values.len(), samples), corner_to_corner(1, 1)];
        resample(&axes, add_row, |value| value).unwrap().into_vec()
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
            let axes = [(); 2].map(|()| corner_to_corner(tiles, samples));
            let blends = resample(&axes, add_row, |blend| blend).unwrap();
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
