//! Noise along a row to within a known error, in half the time of the exact form.
//!
//! The noise is a sum of round bumps, one on each lattice point. Adding them a bump at a time
//! needs no triangles and may fuse its multiplications, but rounds differently from the game.

use std::f64::consts::FRAC_1_SQRT_2;
use std::ops::Range;

use fearless_simd::{dispatch, prelude::*};
use sov_savefmt::Size;

use super::clamp::Zero;
use super::fractal::Octave;
use super::{Fractal, GAIN, MAX_SLOPE, SKEW, Simplex, UNSKEW};
use crate::support::rounding::low_byte;

/// How far a bump reaches.
const RADIUS: f64 = FRAC_1_SQRT_2;
/// Frequencies at which bumps are wide enough to be worth adding one by one.
const FREQUENCIES: Range<f64> = 1e-9..0.06;
/// The most lanes in a vector.
const MOST_LANES: usize = 8;

impl Fractal {
    fn has_wide_bumps(&self) -> bool {
        let suits =
            |it: &Octave| FREQUENCIES.contains(&it.frequency) && (0.0..1e9).contains(&it.amplitude);
        self.octaves.iter().all(suits)
    }

    /// The most that [`Self::near_levels`] differs from [`Self::level`] on a map of `size`.
    pub(crate) fn near_error(&self, size: Size) -> f64 {
        if !self.has_wide_bumps() {
            return 0.0;
        }
        // In roundings of a position: those of both forms' coordinates, and one for each step along
        // a bump. The constant term covers the roundings of the values themselves.
        let roundings = |octave: &Octave| {
            let farthest = (size.width + size.height) as f64 * octave.frequency;
            8.0 * (farthest + 4.0) + (size.width as f64).min(2.0 / octave.frequency) / 8.0
        };
        let weighted: f64 = self.octaves.iter().map(|it| it.amplitude * roundings(it)).sum();
        weighted / self.total_amplitude * MAX_SLOPE * f64::EPSILON
    }

    /// Nearly [`Self::level`] for some columns of row `y`.
    pub(crate) fn near_levels<'a>(
        &self,
        columns: Range<usize>,
        y: usize,
        buffer: &'a mut NearBuffer,
    ) -> &'a [f64] {
        let NearBuffer { levels, exact } = buffer;
        levels.clear();
        if !self.has_wide_bumps() {
            levels.extend(self.levels(columns, y, exact));
            return levels;
        }
        levels.resize(columns.len().next_multiple_of(MOST_LANES), 0.5);
        for &Octave { frequency, amplitude } in &self.octaves {
            let gain = 0.5 * GAIN * amplitude / self.total_amplitude;
            let (first, v) = (columns.start as f64, y as f64 * frequency);
            let row = Row { simplex: &self.simplex, frequency, gain, first, v, zero: Zero::new() };
            dispatch!(self.simd, simd => row.add_bumps(simd, levels));
        }
        &levels[..columns.len()]
    }
}

/// Working space for [`Fractal::near_levels`].
#[derive(Default)]
pub(crate) struct NearBuffer {
    levels: Vec<f64>,
    exact: super::RowBuffer,
}

/// One octave along a row, from the column `first` on.
struct Row<'a> {
    simplex: &'a Simplex,
    frequency: f64,
    gain: f64,
    first: f64,
    v: f64,
    zero: Zero,
}

impl Row<'_> {
    #[inline(always)]
    fn add_bumps<S: Simd>(&self, simd: S, levels: &mut [f64]) {
        let lattice_i = |column: f64, margin: f64| {
            (column * self.frequency + margin) * (1.0 + SKEW) + (self.v + margin) * SKEW
        };
        let (period, last) = (self.frequency.recip(), self.first + levels.len() as f64);
        let (mut i, last_i) = (lattice_i(self.first, -RADIUS).ceil(), lattice_i(last, RADIUS));
        while i <= last_i {
            // Of the points with one `i`, at most two are within reach of the row.
            let j = ((self.v - RADIUS + i * UNSKEW) * (1.0 / (1.0 - UNSKEW))).ceil();
            self.add_bump(simd, [i, j], period, levels);
            self.add_bump(simd, [i, j + 1.0], period, levels);
            i += 1.0;
        }
    }

    #[inline(always)]
    fn add_bump<S: Simd>(&self, simd: S, [i, j]: [f64; 2], period: f64, levels: &mut [f64]) {
        let (lanes, unskew) = (S::f64s::LEN, (i + j) * UNSKEW);
        let (centre, down) = (i - unskew, self.v - (j - unskew));
        let room = 0.5 - down * down;
        if room <= 0.0 {
            return;
        }
        let index = |u: f64| ((u * period - self.first) as i32).max(0) as usize;
        let start = index(centre - room.sqrt()) / lanes * lanes;
        let end = (index(centre + room.sqrt()) + 1).next_multiple_of(lanes).min(levels.len());
        let Some(reached) = levels.get_mut(start..end) else { return };

        let [gradient_x, gradient_y] = self.simplex.gradient(low_byte(i), low_byte(j));
        let splat = |value: f64| S::f64s::splat(simd, value);
        let (slope, offset) = (splat(gradient_x * self.gain), splat(gradient_y * down * self.gain));
        let (less_room, step) = (splat(-room), self.frequency * lanes as f64);
        let columns =
            S::f64s::from_fn(simd, |lane| lane as f64) + (self.first + f64::from(start as i32));
        let mut across = columns * self.frequency - centre;
        for vector in reached.chunks_exact_mut(lanes) {
            let weight = self.zero.min::<S>(across.mul_add(across, less_room));
            let squared = weight * weight;
            let sum = (squared * squared)
                .mul_add(across.mul_add(slope, offset), S::f64s::from_slice(simd, vector));
            sum.store_slice(vector);
            across += step;
        }
    }
}
