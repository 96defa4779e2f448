//! Exact noise along a row.
//!
//! A row stays inside one triangle for many tiles. Over such a run the gradients and everything
//! that depends on y are constants, so the tiles fill vectors with no table look-ups.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*};

use super::clamp::Zero;
use super::fractal::Octave;
use super::{Fractal, GAIN, SKEW, Simplex, Triangle, offsets};

/// A run's last vector may spill this far past its end, where the next run overwrites it.
const SPILL: usize = 8;
/// Frequencies at which runs can be found and are worth finding.
const RUN_FREQUENCIES: Range<f64> = 1e-12..0.5;

/// Working space for [`Fractal::levels`].
#[derive(Default)]
pub struct RowBuffer {
    /// The sums of the octaves so far, and the same with the next one.
    sums: [Vec<f64>; 2],
}

impl Fractal {
    /// Exactly [`Self::level`] for some columns of row `y`, many times faster.
    pub fn levels<'a>(
        &self,
        columns: Range<usize>,
        y: usize,
        buffer: &'a mut RowBuffer,
    ) -> &'a [f64] {
        let (corner, length) = (self.corner, columns.len());
        let (columns, y) = (columns.start + corner.x..columns.end + corner.x, y + corner.y);
        let [sums, next] = &mut buffer.sums;
        sums.clear();
        sums.resize(length + SPILL, 0.0);
        next.resize(length + SPILL, 0.0);
        dispatch!(self.simd, simd => {
            for &octave in &self.octaves {
                Line::new(&self.simplex, octave, y, columns.clone()).add(simd, sums, next);
                std::mem::swap(sums, next);
            }
            let total = self.total_amplitude;
            if total != 1.0 {
                sums.iter_mut().for_each(|sum| *sum /= total);
            }
        });
        &sums[..length]
    }
}

/// One octave along part of one row.
struct Line<'a> {
    simplex: &'a Simplex,
    frequency: f64,
    half_amplitude: f64,
    v: f64,
    columns: Range<usize>,
    period: f64,
    zero: Zero,
}

impl<'a> Line<'a> {
    #[inline(always)]
    fn new(simplex: &'a Simplex, octave: Octave, y: usize, columns: Range<usize>) -> Self {
        let Octave { frequency, amplitude } = octave;
        let (v, period) = (y as f64 * frequency, frequency.recip());
        Self {
            simplex,
            frequency,
            half_amplitude: 0.5 * amplitude,
            v,
            columns,
            period,
            zero: Zero::new(),
        }
    }

    /// Sets `next` to `sums` with this octave added.
    #[inline(always)]
    fn add<S: Simd>(&self, simd: S, sums: &[f64], next: &mut [f64]) {
        if !RUN_FREQUENCIES.contains(&self.frequency) {
            for (x, (next, sum)) in self.columns.clone().zip(next.iter_mut().zip(sums)) {
                let noise = self.simplex.at(x as f64 * self.frequency, self.v);
                *next = sum + (noise + 1.0) * self.half_amplitude;
            }
            return;
        }
        let mut start = self.columns.start;
        let (mut triangle, mut end) = self.run_from(start);
        while start < self.columns.end {
            // Finding a run is a long chain of dependent steps, so it starts a run ahead.
            let following = self.run_from(end);
            let whole_vectors = (end - start).next_multiple_of(S::f64s::LEN);
            let at = start - self.columns.start;
            self.fill_run(simd, &triangle, start, &sums[at..], &mut next[at..at + whole_vectors]);
            start = end;
            (triangle, end) = following;
        }
    }

    /// The triangle at column `x`, and a column before which the row surely stays in it.
    #[inline(always)]
    fn run_from(&self, x: usize) -> (Triangle, usize) {
        let triangle = self.simplex.triangle(f64::from(x as i32) * self.frequency, self.v);
        let Triangle { cell: [i, j], step, .. } = triangle;
        let next_i = (i + (1.0 - self.v * SKEW)) * (1.0 / (1.0 + SKEW));
        let next_j = (j + (1.0 - self.v * (1.0 + SKEW))) * (1.0 / SKEW);
        // Past the diagonal, the next one lies beyond the cell's edge.
        let diagonal = (i - j) + (self.v + step[0]);
        let least = |a: f64, b: f64| if a < b { a } else { b };
        // The slack is far more than rounding can move an edge. At worst it cuts a run short.
        let slack = 1e-6 + 1e-13 * self.period;
        let edge = least(least(next_i, next_j), diagonal) * self.period - slack;
        let last = (edge as i32).max(x as i32) as usize;
        (triangle, (last + 1).min(self.columns.end))
    }

    #[inline(always)]
    fn fill_run<S: Simd>(
        &self,
        simd: S,
        triangle: &Triangle,
        start: usize,
        sums: &[f64],
        run: &mut [f64],
    ) {
        let lanes = S::f64s::LEN;
        let down = offsets(self.v - triangle.origin[1], triangle.step[1]);
        let first = Corner::new(simd, triangle.gradients[0], down[0]);
        let middle = Corner::new(simd, triangle.gradients[1], down[1]);
        let last = Corner::new(simd, triangle.gradients[2], down[2]);
        let mut x = S::f64s::from_fn(simd, |lane| lane as f64) + f64::from(start as i32);
        for (vector, sum) in run.chunks_exact_mut(lanes).zip(sums.chunks_exact(lanes)) {
            let across = offsets(x * self.frequency - triangle.origin[0], triangle.step[0]);
            let corners = first.at(across[0], self.zero) + middle.at(across[1], self.zero);
            let noise = (corners + last.at(across[2], self.zero)) * GAIN;
            ((noise + 1.0) * self.half_amplitude + S::f64s::from_slice(simd, sum))
                .store_slice(vector);
            x += lanes as f64;
        }
    }
}

/// What a corner contributes along a row.
struct Corner<S: Simd> {
    gradient_x: S::f64s,
    down_squared: S::f64s,
    down_slope: S::f64s,
}

impl<S: Simd> Corner<S> {
    #[inline(always)]
    fn new(simd: S, [gradient_x, gradient_y]: [f64; 2], down: f64) -> Self {
        Self {
            gradient_x: S::f64s::splat(simd, gradient_x),
            down_squared: S::f64s::splat(simd, down * down),
            down_slope: S::f64s::splat(simd, gradient_y * down),
        }
    }

    #[inline(always)]
    fn at(&self, across: S::f64s, zero: Zero) -> S::f64s {
        let weight = zero.max::<S>(-(across * across) + 0.5 - self.down_squared);
        let squared = weight * weight;
        // A gradient is −1, 0 or 1, so the product is exact and fusing it changes nothing.
        squared * squared * self.gradient_x.mul_add(across, self.down_slope)
    }
}
