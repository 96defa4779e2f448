//! Noise at any positions in binary32, with a bound on the error.
//!
//! The bits vary with the instruction set, so an estimate may only settle a comparison that
//! its error bound cannot change.

use fearless_simd::{dispatch, prelude::*};

use super::clamp::Zero;
use super::fractal::Octave;
use super::{Fractal, GAIN, MAX_AXIS_CURVATURE, MAX_CURVATURE, MAX_SLOPE, SKEW, Simplex, UNSKEW};
use crate::support::rounding::low_byte;

impl Fractal {
    /// The lengths given to [`Self::estimate`] are multiples of this.
    pub(crate) const LANES: usize = 16;

    /// Sets `values` to about [`Self::signed`] at each position. Quickest where neighbours are near.
    pub(crate) fn estimate(&self, xs: &[f32], ys: &[f32], values: &mut [f32]) {
        values.fill(0.0);
        self.octaves.iter().for_each(|octave| self.add_octave(octave, 1.0, xs, ys, values));
    }

    /// Adds about `weight` times [`Self::signed`] to `sums`, at the corners of squares of side
    /// `step`. Returns the most that the true value in a square can lie outside its corners' range.
    pub(crate) fn add_sketch(
        &self,
        weight: f64,
        step: f64,
        [xs, ys]: [&[f32]; 2],
        sums: &mut [f32],
    ) -> f64 {
        // How far an octave can stray from a bilinear patch. Past 1, leaving it out is better.
        let bulge = |frequency: f64| MAX_AXIS_CURVATURE * (frequency * step).powi(2) / 4.0;
        for octave in self.octaves.iter().filter(|octave| bulge(octave.frequency) < 1.0) {
            self.add_octave(octave, weight, xs, ys, sums);
        }
        self.weighted(|frequency| bulge(frequency).min(1.0)) * weight.abs()
    }

    fn add_octave(&self, octave: &Octave, weight: f64, xs: &[f32], ys: &[f32], sums: &mut [f32]) {
        debug_assert!(sums.len().is_multiple_of(Self::LANES));
        let weight = (GAIN * weight * octave.amplitude / self.total_amplitude) as f32;
        let sweep = Sweep { simplex: &self.simplex, frequency: octave.frequency, weight };
        dispatch!(self.simd, simd => sweep.add(simd, xs, ys, sums));
    }

    /// The mean over the octaves, by their amplitudes.
    pub(super) fn weighted(&self, of_frequency: impl Fn(f64) -> f64) -> f64 {
        let each = self.octaves.iter().map(|it| it.amplitude * of_frequency(it.frequency.abs()));
        each.sum::<f64>() / self.total_amplitude
    }

    /// The most that the value along a line of this `length` strays from the blend of its ends.
    pub(crate) fn blend_error(&self, length: f64) -> f64 {
        self.weighted(|frequency| MAX_CURVATURE * (frequency * length).powi(2) / 8.0)
    }

    /// The most that an estimate is off, where no coordinate is larger than `reach` and each is
    /// within `drift` of the true one.
    pub(crate) fn estimate_error(&self, reach: f64, drift: f64) -> f64 {
        // Skewing rounds five times, at up to 1.74 times the reach.
        let rounding = 5.0 * reach * f64::from(f32::EPSILON);
        let slope = self.weighted(|frequency| MAX_SLOPE * frequency);
        slope * (rounding + drift) * std::f64::consts::SQRT_2 + 2e-5
    }
}

struct Sweep<'a> {
    simplex: &'a Simplex,
    frequency: f64,
    weight: f32,
}

impl Sweep<'_> {
    #[inline(always)]
    fn add<S: Simd>(&self, simd: S, xs: &[f32], ys: &[f32], sums: &mut [f32]) {
        let (lanes, zero) = (S::f32s::LEN, Zero::new());
        let own = (self.frequency * (1.0 + SKEW)) as f32;
        let other = (self.frequency * SKEW) as f32;
        let mut cell = Cell::new(simd, self.simplex, 0.0, 0.0);
        let positions = xs.chunks_exact(lanes).zip(ys.chunks_exact(lanes));
        for ((x, y), sum) in positions.zip(sums.chunks_exact_mut(lanes)) {
            let (x, y) = (S::f32s::from_slice(simd, x), S::f32s::from_slice(simd, y));
            let (a, b) = (x.mul_add(own, y * other), y.mul_add(own, x * other));
            let (i, j) = (a.floor(), b.floor());
            let (a, b) = (a - i, b - j);
            let mut noise = cell.at(simd, a, b, zero);
            let mut done = cell.holds(i, j);
            while !done.all_true() {
                let lane = done.to_bitmask().trailing_ones() as usize;
                cell = Cell::new(simd, self.simplex, i.as_slice()[lane], j.as_slice()[lane]);
                noise = done.select(noise, cell.at(simd, a, b, zero));
                done |= cell.holds(i, j);
            }
            noise.mul_add(self.weight, S::f32s::from_slice(simd, sum)).store_slice(sum);
        }
    }
}

/// A square of the skewed lattice: two triangles.
struct Cell<S: Simd> {
    i: f32,
    j: f32,
    /// At the first corner, one step along x, one step along y, and the last corner.
    gradients: [[S::f32s; 2]; 4],
}

impl<S: Simd> Cell<S> {
    #[inline(always)]
    fn new(simd: S, simplex: &Simplex, i: f32, j: f32) -> Self {
        let mut gradients = [[S::f32s::splat(simd, 0.0); 2]; 4];
        for (corner, gradient) in (0_u8..).zip(&mut gradients) {
            let [x, y] = simplex.gradient(
                low_byte(i.into()).wrapping_add(corner % 2),
                low_byte(j.into()).wrapping_add(corner / 2),
            );
            *gradient = [S::f32s::splat(simd, x as f32), S::f32s::splat(simd, y as f32)];
        }
        Self { i, j, gradients }
    }

    #[inline(always)]
    fn holds(&self, i: S::f32s, j: S::f32s) -> S::mask32s {
        i.simd_eq(self.i) & j.simd_eq(self.j)
    }

    /// The sum of the corners, at skewed offsets `a` and `b` into the cell.
    #[inline(always)]
    fn at(&self, simd: S, a: S::f32s, b: S::f32s, zero: Zero) -> S::f32s {
        const G: f32 = UNSKEW as f32;
        let unskew = (a + b) * G;
        let (p, q, along_x) = (a - unskew, b - unskew, a.simd_gt(b));
        let [first, by_x, by_y, last] = self.gradients;
        let middle = [along_x.select(by_x[0], by_y[0]), along_x.select(by_x[1], by_y[1])];
        let step = along_x.select(S::f32s::splat(simd, 1.0), S::f32s::splat(simd, 0.0));
        corner::<S>(zero, first, p, q)
            + corner::<S>(zero, middle, p + G - step, q + (G - 1.0) + step)
            + corner::<S>(zero, last, p + (2.0 * G - 1.0), q + (2.0 * G - 1.0))
    }
}

#[inline(always)]
fn corner<S: Simd>(zero: Zero, [gx, gy]: [S::f32s; 2], p: S::f32s, q: S::f32s) -> S::f32s {
    let weight = zero.max_f32::<S>((-q).mul_add(q, (-p).mul_add(p, 0.5)));
    let squared = weight * weight;
    squared * squared * gx.mul_add(p, gy * q)
}
