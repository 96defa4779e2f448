//! Noise over a block of tiles to within a known error, several times faster than the exact form.
//!
//! The noise is a sum of round bumps, one on each lattice point. Adding them a bump at a time
//! needs no triangles and may fuse its multiplications, but rounds differently from the game.

use std::f64::consts::FRAC_1_SQRT_2;
use std::ops::Range;

use fearless_simd::{dispatch, prelude::*};
use sov_savefmt::{Rect, Size};

use super::clamp::Zero;
use super::fractal::Octave;
use super::{Fractal, GAIN, MAX_SLOPE, RowBuffer, SKEW, Simplex, UNSKEW};
use crate::support::rounding::low_byte;

/// The largest block. Its rows share the work of finding a bump, and it fits the nearest cache.
pub(crate) const BLOCK: Size = Size::new(256, ROWS);
const ROWS: usize = 4;
/// How far a bump reaches.
const RADIUS: f64 = FRAC_1_SQRT_2;
/// Frequencies at which bumps are wide enough to be worth adding one by one.
const FREQUENCIES: Range<f64> = 1e-9..0.05;
// `find_bumps` tries two lattice points in each column of the lattice, so no third may be in reach.
const _: () = assert!(2.0 * RADIUS + (ROWS - 1) as f64 * FREQUENCIES.end < 2.0 * (1.0 - UNSKEW));
/// The most lanes in a vector.
const MOST_LANES: usize = 8;

/// A noise, and its weight in a sum.
pub(crate) type Weighted = (Fractal, f64);

/// The blocks that cover `area`, in reading order.
pub(crate) fn blocks(area: Rect) -> impl Iterator<Item = Rect> {
    let (right, bottom) = (area.columns().end, area.rows().end);
    area.rows().step_by(BLOCK.height).flat_map(move |y| {
        let block = move |x| Rect::new(x, y, BLOCK.width.min(right - x), ROWS.min(bottom - y));
        area.columns().step_by(BLOCK.width).map(block)
    })
}

/// The most that [`NearBuffer::sum`] differs from the exact sum on a map of `size`.
pub(crate) fn near_error(noises: &[Weighted], size: Size) -> f64 {
    let error = |(noise, weight): &Weighted| {
        // In roundings of a position: those of both forms' coordinates, and one for each step along
        // a bump. The constant term covers the roundings of the values themselves.
        let extent = (size.width + size.height + noise.corner.x + noise.corner.y) as f64;
        let roundings = |frequency: f64| 8.0 * (extent * frequency + 16.0);
        let positions = if noise.has_wide_bumps() { noise.weighted(roundings) } else { 0.0 };
        weight.abs() * (positions * MAX_SLOPE + 16.0) * f64::EPSILON
    };
    noises.iter().map(error).sum()
}

impl Fractal {
    fn has_wide_bumps(&self) -> bool {
        let suits =
            |it: &Octave| FREQUENCIES.contains(&it.frequency) && (0.0..1e9).contains(&it.amplitude);
        self.octaves.iter().all(suits)
    }
}

/// Working space for near noise.
pub(crate) struct NearBuffer {
    /// A vector of each row in turn, then the next columns likewise.
    interleaved: Aligned<[f64; ROWS * BLOCK.width]>,
    rows: Aligned<[[f64; BLOCK.width]; ROWS]>,
    bumps: Vec<Bump>,
    exact: RowBuffer,
}

#[repr(align(64))]
struct Aligned<T>(T);

impl Default for NearBuffer {
    fn default() -> Self {
        let (interleaved, rows) = (Aligned([0.0; _]), Aligned([[0.0; _]; _]));
        Self { interleaved, rows, bumps: Vec::new(), exact: RowBuffer::default() }
    }
}

impl NearBuffer {
    /// Each row of a [block](blocks), with nearly the weighted sum of the noises' levels along it.
    // A browser optimises WebAssembly between calls, so hot code must not be in one long call.
    #[inline(never)]
    pub(crate) fn sum(
        &mut self,
        noises: &[Weighted],
        block: Rect,
    ) -> impl Iterator<Item = (usize, &[f64])> + use<'_> {
        let (wide, narrow) = [true, false]
            .map(|is_wide| noises.iter().filter(move |it| it.0.has_wide_bumps() == is_wide))
            .into();
        dispatch!(noises[0].0.simd, simd => self.sum_bumps(simd, wide, block));
        for (noise, weight) in narrow {
            for (y, sums) in block.rows().zip(&mut self.rows.0) {
                let levels = noise.levels(block.columns(), y, &mut self.exact);
                sums.iter_mut().zip(levels).for_each(|(sum, level)| *sum += level * weight);
            }
        }
        block.rows().zip(self.rows.0.iter().map(move |row| &row[..block.size.width]))
    }

    #[inline(always)]
    fn sum_bumps<'a, S: Simd>(
        &mut self,
        simd: S,
        noises: impl Iterator<Item = &'a Weighted>,
        block: Rect,
    ) {
        let (lanes, width) = (S::f64s::LEN, block.size.width.next_multiple_of(MOST_LANES));
        // Listing the bumps first lets the long chains of steps that find them overlap.
        self.bumps.clear();
        let mut covering = [[0.0; ROWS]; TERMS];
        for (noise, weight) in noises {
            let (x, y) = (block.origin.x + noise.corner.x, block.origin.y + noise.corner.y);
            covering[0] = covering[0].map(|constant| constant + 0.5 * weight);
            for &Octave { frequency, amplitude } in &noise.octaves {
                let gain = 0.5 * GAIN * weight * amplitude / noise.total_amplitude;
                let us = [x, x + width].map(|x| f64::from(x as i32) * frequency);
                let vs = std::array::from_fn(|row| f64::from((y + row) as i32) * frequency);
                let view = View { simplex: &noise.simplex, frequency, gain, us, vs, width };
                view.find_bumps(&mut self.bumps, &mut covering);
            }
        }
        let sums = &mut self.interleaved.0[..ROWS * width];
        evaluate(simd, &covering, sums);
        let zero = Zero::new();
        for bump in &self.bumps {
            bump.add(simd, zero, sums);
        }
        for (index, vectors) in sums.chunks_exact(ROWS * lanes).enumerate() {
            for (row, vector) in self.rows.0.iter_mut().zip(vectors.chunks_exact(lanes)) {
                row[index * lanes..][..lanes].copy_from_slice(vector);
            }
        }
    }
}

/// One octave as a block sees it.
struct View<'a> {
    simplex: &'a Simplex,
    frequency: f64,
    gain: f64,
    /// The lattice positions of the block's two ends, and of its rows.
    us: [f64; 2],
    vs: [f64; ROWS],
    width: usize,
}

impl View<'_> {
    /// Lists the bumps that end within the block, and adds those that cover it to `covering`.
    #[inline(always)]
    fn find_bumps(&self, bumps: &mut Vec<Bump>, covering: &mut Polynomials) {
        let lattice_i =
            |u: f64, v: f64, margin: f64| (u + margin) * (1.0 + SKEW) + (v + margin) * SKEW;
        let mut i = lattice_i(self.us[0], self.vs[0], -RADIUS).ceil();
        let (last_i, period) =
            (lattice_i(self.us[1], self.vs[ROWS - 1], RADIUS), self.frequency.recip());
        while i <= last_i {
            // Of the points with one `i`, at most two are within reach of the rows.
            let j = ((self.vs[0] - RADIUS + i * UNSKEW) * (1.0 / (1.0 - UNSKEW))).ceil();
            for j in [j, j + 1.0] {
                let unskew = (i + j) * UNSKEW;
                let downs = self.vs.map(|v| v - (j - unskew));
                let row_terms = downs.map(|down| down * down - 0.5);
                let least = row_terms.into_iter().fold(0.0, |a, b| if b < a { b } else { a });
                let (across, reach) = (self.us[0] - (i - unskew), f64::sqrt(-least));
                let column = |u: f64| (((u - across) * period) as i32).max(0) as usize;
                if least == 0.0 || across >= reach || column(-reach) >= self.width {
                    continue;
                }
                let [gradient_x, gradient_y] = self.simplex.gradient(low_byte(i), low_byte(j));
                let bump = Bump {
                    columns: column(-reach)..self.width.min(column(reach) + 1),
                    across,
                    frequency: self.frequency,
                    row_terms,
                    slope: gradient_x * self.gain,
                    offsets: downs.map(|down| gradient_y * self.gain * down),
                };
                let end = across + BLOCK.width as f64 * self.frequency;
                let farthest = if across * across > end * end { across } else { end };
                if farthest * farthest + row_terms[0].max(row_terms[ROWS - 1]) < 0.0 {
                    bump.expand(covering);
                } else {
                    bumps.push(bump);
                }
            }
            i += 1.0;
        }
    }
}

/// At a distance `a` across from its centre, a bump adds `min(a² + row_term, 0)⁴ · (slope·a + offset)`.
struct Bump {
    /// The block's columns that it reaches.
    columns: Range<usize>,
    /// The distance at the block's first column.
    across: f64,
    frequency: f64,
    /// For each row, its squared distance from the centre less the squared radius.
    row_terms: [f64; ROWS],
    slope: f64,
    offsets: [f64; ROWS],
}

/// A bump is a polynomial of degree nine.
const TERMS: usize = 10;
/// For each power of the distance in tiles from the middle of a whole block, each row's coefficient.
type Polynomials = [[f64; ROWS]; TERMS];
const MIDDLE: f64 = (BLOCK.width / 2) as f64;

impl Bump {
    #[inline(always)]
    fn add<S: Simd>(&self, simd: S, zero: Zero, sums: &mut [f64]) {
        let lanes = S::f64s::LEN;
        let (start, end) = (self.columns.start / lanes, self.columns.end.div_ceil(lanes));
        let columns = S::f64s::from_fn(simd, |lane| lane as f64) + (start * lanes) as i32 as f64;
        let mut across = columns * self.frequency + self.across;
        let Self { row_terms, slope, offsets, frequency, .. } = *self;
        for vectors in sums[start * ROWS * lanes..end * ROWS * lanes].chunks_exact_mut(ROWS * lanes)
        {
            let (across_squared, sloped) = (across * across, across * slope);
            for (row, vector) in vectors.chunks_exact_mut(lanes).enumerate() {
                let weight = zero.min::<S>(across_squared + row_terms[row]);
                let (squared, sum) = (weight * weight, S::f64s::from_slice(simd, vector));
                (squared * squared).mul_add(sloped + offsets[row], sum).store_slice(vector);
            }
            across += frequency * lanes as f64;
        }
    }

    /// A bump that covers a block is a polynomial there, and any number of those cost as one.
    #[inline(always)]
    fn expand(&self, sums: &mut Polynomials) {
        let (step, middle) = (self.frequency, self.across + MIDDLE * self.frequency);
        let constant = self.row_terms.map(|row_term| middle * middle + row_term);
        let weight = [constant, [2.0 * middle * step; ROWS], [step * step; ROWS]];
        let line = [self.offsets.map(|it| it + self.slope * middle), [self.slope * step; ROWS]];
        let (mut squared, mut fourth) = ([[0.0; ROWS]; 5], [[0.0; ROWS]; 9]);
        add_product(&weight, &weight, &mut squared);
        add_product(&squared, &squared, &mut fourth);
        add_product(&fourth, &line, sums);
    }
}

#[inline(always)]
fn add_product(a: &[[f64; ROWS]], b: &[[f64; ROWS]], sums: &mut [[f64; ROWS]]) {
    for (first, a) in a.iter().enumerate() {
        for (b, sum) in b.iter().zip(&mut sums[first..]) {
            *sum = std::array::from_fn(|row| sum[row] + a[row] * b[row]);
        }
    }
}

/// Sets the interleaved `sums` to the polynomials' values, by Horner's rule.
#[inline(always)]
fn evaluate<S: Simd>(simd: S, polynomials: &Polynomials, sums: &mut [f64]) {
    let lanes = S::f64s::LEN;
    let mut distance = S::f64s::from_fn(simd, |lane| lane as f64 - MIDDLE);
    for vectors in sums.chunks_exact_mut(ROWS * lanes) {
        let mut values = polynomials[TERMS - 1].map(|highest| S::f64s::splat(simd, highest));
        for coefficients in polynomials[..TERMS - 1].iter().rev() {
            for (value, &coefficient) in values.iter_mut().zip(coefficients) {
                *value = value.mul_add(distance, coefficient);
            }
        }
        for (value, vector) in values.into_iter().zip(vectors.chunks_exact_mut(lanes)) {
            value.store_slice(vector);
        }
        distance += lanes as f64;
    }
}
