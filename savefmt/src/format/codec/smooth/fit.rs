//! Chooses a band's predictors by least squares on a sample of its tiles.
//!
//! None of this is part of the format. It uses only the four exactly rounded operations, in a
//! fixed order, so that every machine still writes the same bytes.

use fearless_simd::{Level, dispatch};

use super::predictor::{EDGE_ROWS, Predictor, Predictors, TAPS, WEIGHT_SCALE, taps_in};
use super::{STRIP_ROWS, Tile, level};

/// Where a sample keeps the twist to be predicted, after those of its taps.
const TARGET: usize = TAPS.len();
/// A sample's length, rounded up to whole vectors.
const TERMS: usize = (TARGET + 1).next_multiple_of(4);
/// How many columns the twists of the taps depend on, to the left and to the right.
const REACH: (usize, usize) = (4, 2);
const SPAN: usize = REACH.0 + 1 + REACH.1;
const EDGE_SAMPLES: usize = 96;
const INNER_SAMPLES: usize = 768;

type Sample = [f64; TERMS];
type Weights = [f64; TAPS.len()];

pub(super) fn predictors(width: usize, tiles: &[Tile]) -> Predictors {
    Predictors(std::array::from_fn(|row| {
        let samples = dispatch!(Level::new(), _ => samples(width, tiles, row));
        if samples.is_empty() {
            return Predictor::default();
        }
        dispatch!(Level::new(), _ => fit(&samples, taps_in(row)))
    }))
}

/// Evenly scattered tiles from the rows that use the predictor of `row`, flat ones aside.
#[inline(always)]
fn samples(width: usize, tiles: &[Tile], row: usize) -> Vec<Sample> {
    let uses_it = |y: &usize| (y % STRIP_ROWS).min(EDGE_ROWS) == row;
    let rows: Vec<usize> = (0..tiles.len() / width).filter(uses_it).collect();
    let columns = width.saturating_sub(SPAN - 1);
    let count =
        (rows.len() * columns).min(if row < EDGE_ROWS { EDGE_SAMPLES } else { INNER_SAMPLES });
    let mut samples = Vec::with_capacity(count);
    for index in 0..count {
        let (left, y) = (index * columns / count, rows[index * 37 % rows.len()]);
        let sample = sample_at(&tiles[left..], width, y);
        if sample[TARGET] != 0.0 || sample[..TARGET].iter().any(|&twist| twist != 0.0) {
            samples.push(sample);
        }
    }
    samples
}

/// The sample in row `y` whose leftmost column is the first of `tiles`.
#[inline(always)]
fn sample_at(tiles: &[Tile], width: usize, y: usize) -> Sample {
    let mut twists = [[0.0; SPAN]; EDGE_ROWS];
    let mut below = levels(tiles, y * width);
    for (up, twists) in twists.iter_mut().enumerate().take(y % STRIP_ROWS + 1) {
        let above =
            if up < y % STRIP_ROWS { levels(tiles, (y - up - 1) * width) } else { [0.0; SPAN] };
        for x in 1..SPAN {
            twists[x] = (below[x] - below[x - 1]) - (above[x] - above[x - 1]);
        }
        below = above;
    }
    let twist = |(right, up): (isize, usize)| twists[up][REACH.0.wrapping_add_signed(right)].into();
    let mut sample = [0.0; TERMS];
    for tap in 0..TAPS.len() {
        sample[tap] = twist(TAPS[tap]);
    }
    sample[TARGET] = twist((0, 0));
    sample
}

#[inline(always)]
fn levels(tiles: &[Tile], start: usize) -> [f32; SPAN] {
    let (tiles, mut levels) = (&tiles[start..start + SPAN], [0.0; SPAN]);
    for x in 0..SPAN {
        levels[x] = level(u32::from_le_bytes(tiles[x]));
    }
    levels
}

/// Creases would dominate a plain fit, so a sample counts for less the rougher it is.
#[inline(always)]
fn fit(samples: &[Sample], taps: usize) -> Predictor {
    let roughness: Vec<f64> = samples.iter().map(|sample| roughness(sample, taps)).collect();
    let tolerated = 3.0 * median(roughness.clone());
    let trust = |roughness: &f64| {
        let ratio = roughness / tolerated;
        1.0 / ((1.0 + ratio * ratio) * (1.0 + ratio * ratio))
    };
    let weights = least_squares(samples, &roughness.iter().map(trust).collect::<Vec<_>>(), taps);
    Predictor::new(rounded(&weights[..taps]), crease(samples, &weights) as f32)
}

/// How sharply a sample's twists bend along its rows.
#[inline(always)]
fn roughness(sample: &Sample, taps: usize) -> f64 {
    let bend = |a: f64, b: f64, c: f64| (a - 2.0 * b + c).abs();
    let in_one_row = (2..taps).filter(|&tap| TAPS[tap - 2].1 == TAPS[tap].1);
    let bends = in_one_row.map(|tap| bend(sample[tap - 2], sample[tap - 1], sample[tap]));
    bend(sample[TARGET], sample[0], sample[1]) + bends.sum::<f64>()
}

/// Never quite 0, so that it can divide.
fn median(mut values: Vec<f64>) -> f64 {
    let middle = values.len() / 2;
    *values.select_nth_unstable_by(middle, f64::total_cmp).1 + 1e-12
}

/// The size of twist above which the samples are best predicted without it.
#[inline(always)]
fn crease(samples: &[Sample], weights: &Weights) -> f64 {
    let mut size = median(samples.iter().map(|sample| sample[TARGET].abs()).collect());
    let sizes = [2.5, 1.25, 1.25, 1.25, 1.3, 1.4, 1.5, 2.0, 4.0, 8.0].map(|step| {
        size *= step;
        size
    });
    let mut savings = sizes.map(|_| 0);
    for sample in samples {
        let peak = sample[..TARGET].iter().fold(0, |peak, twist| twist.abs().to_bits().max(peak));
        if peak > sizes[0].to_bits() {
            let plain = cost(sample, weights, f64::MAX);
            for (saving, &size) in savings.iter_mut().zip(&sizes) {
                *saving +=
                    if peak > size.to_bits() { plain - cost(sample, weights, size) } else { 0 };
            }
        }
    }
    let best = savings.into_iter().zip(sizes).max_by_key(|&(saving, _)| saving);
    best.filter(|&(saving, _)| saving > 0).map_or(2.0, |(_, size)| size)
}

/// The logarithm of the error left when twists above `crease` are ignored.
#[inline(always)]
fn cost(sample: &Sample, weights: &Weights, crease: f64) -> i64 {
    let mut parts = [0.0; 2];
    for (tap, (twist, weight)) in sample.iter().zip(weights).enumerate() {
        parts[tap % 2] += if twist.abs() > crease { 0.0 } else { twist * weight };
    }
    (((sample[TARGET] - parts[0] - parts[1]).abs() + 1e-8).to_bits() >> 48) as i64
}

#[inline(always)]
fn least_squares(samples: &[Sample], trust: &[f64], taps: usize) -> Weights {
    let mut equations = [[0.0; TERMS]; TAPS.len()];
    for (samples, trust) in samples.chunks(64).zip(trust.chunks(64)) {
        for (tap, equation) in equations.iter_mut().enumerate().take(taps) {
            let mut sums = *equation;
            for (sample, trust) in samples.iter().zip(trust) {
                let factor = trust * sample[tap];
                for term in 0..TERMS {
                    sums[term] += factor * sample[term];
                }
            }
            *equation = sums;
        }
    }
    solve(&mut equations[..taps])
}

/// Gauss-Jordan elimination. A slightly heavier diagonal keeps it sound without pivoting.
#[inline(always)]
fn solve(equations: &mut [Sample]) -> Weights {
    for (tap, equation) in equations.iter_mut().enumerate() {
        equation[tap] += equation[tap] * 1e-12 + 1e-24;
    }
    for tap in 0..equations.len() {
        let pivot = equations[tap].map(|term| term / equations[tap][tap]);
        for equation in equations.iter_mut() {
            let factor = equation[tap];
            for term in 0..TERMS {
                equation[term] -= factor * pivot[term];
            }
        }
        equations[tap] = pivot;
    }
    std::array::from_fn(|tap| equations.get(tap).map_or(0.0, |equation| equation[TARGET]))
}

/// Carries each rounding error to the next weight: their sum matters far more than any one.
fn rounded(weights: &[f64]) -> [i16; TAPS.len()] {
    let mut whole = [0; TAPS.len()];
    let mut carried = 0.0;
    for (whole, weight) in whole.iter_mut().zip(weights) {
        let wanted = weight * f64::from(WEIGHT_SCALE) + carried;
        *whole = wanted.round() as i16;
        carried = wanted - f64::from(*whole);
    }
    whole
}
