//! Walks a strip along a slanted front, each row a few tiles behind the one above.
//!
//! No tile of a front depends on another, so one step is plain arithmetic on arrays with a lane
//! for each row, which the compiler turns into vector code. The operations and their order are
//! part of the format.

use std::ops::Range;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::predictor::{Predictors, TAPS, WEIGHT_SCALE};
use super::{STRIP_ROWS, level};

/// How many tiles each row lags behind the one above.
const LAG: usize = 3;
/// How many contexts there are.
pub(super) const CONTEXTS: usize = 22;

/// One value for each row of a strip.
pub(super) type Lanes<T> = [T; STRIP_ROWS];

const VECTOR: usize = 8;
/// How many vectors of sums stay in registers, which in WebAssembly are half a vector wide.
const SUMS: usize = if cfg!(target_family = "wasm") { 4 } else { STRIP_ROWS / VECTOR };
/// Lanes of zeros that stand for the rows above the strip: enough to keep the rest aligned.
const MARGIN: usize = VECTOR;

/// The last `STEPS` fronts' values. Whatever lies outside the strip is zero.
#[repr(align(32))]
struct History<T, const STEPS: usize>([[T; MARGIN + STRIP_ROWS]; STEPS]);

impl<T: Copy + Default, const STEPS: usize> History<T, STEPS> {
    fn new() -> Self {
        Self([[T::default(); MARGIN + STRIP_ROWS]; STEPS])
    }

    /// For each tile of front `step`, the value `right` columns over and `up` rows above.
    #[inline(always)]
    fn at(&self, step: usize, (right, up): (isize, usize)) -> &Lanes<T> {
        let front = &self.0[step.wrapping_add_signed(right).wrapping_sub(LAG * up) % STEPS];
        front[MARGIN - up % MARGIN..].first_chunk().expect("a front has a lane for each row")
    }

    #[inline(always)]
    fn set(&mut self, step: usize, values: &Lanes<T>) {
        self.0[step % STEPS][MARGIN..].copy_from_slice(values);
    }

    fn clear_outside(&mut self, step: usize, rows: &Range<usize>) {
        let lanes = &mut self.0[step % STEPS][MARGIN..];
        lanes[..rows.start].fill(T::default());
        lanes[rows.end..].fill(T::default());
    }
}

const WEST: (isize, usize) = (-1, 0);
const NORTH: (isize, usize) = (0, 1);
const NORTH_WEST: (isize, usize) = (-1, 1);

#[repr(C, align(32))]
pub(super) struct Wavefront {
    /// Each tap's weight in the first rows. The last of them holds for all the rest.
    weights: [[f32; VECTOR]; TAPS.len()],
    creases: Lanes<f32>,
    /// The twists predicted for this front.
    expected: Lanes<f32>,
    levels: History<f32, 4>,
    twists: History<f32, 16>,
    tokens: History<u16, 8>,
    width: usize,
    height: usize,
    step: usize,
}

impl Wavefront {
    pub fn new(predictors: &Predictors, width: usize, height: usize) -> Self {
        let weight =
            |tap: usize, row| f32::from(predictors.of_row(row).weights[tap]) / WEIGHT_SCALE;
        Self {
            weights: std::array::from_fn(|tap| std::array::from_fn(|row| weight(tap, row))),
            creases: std::array::from_fn(|row| predictors.of_row(row).crease()),
            expected: [0.0; STRIP_ROWS],
            levels: History::new(),
            twists: History::new(),
            tokens: History::new(),
            width,
            height,
            step: 0,
        }
    }

    /// The rows that have a tile in this front, until the strip is done.
    #[inline(always)]
    pub fn rows(&self) -> Option<Range<usize>> {
        let first = (self.step + 1).saturating_sub(self.width).div_ceil(LAG);
        (first < self.height).then(|| first..self.height.min(self.step / LAG + 1))
    }

    /// Where in the strip this front's tiles are, from `row` down.
    #[inline(always)]
    pub fn indices(&self, row: usize) -> impl Iterator<Item = usize> + use<> {
        let (step, stride) = (self.step, self.width.wrapping_sub(LAG));
        (row..STRIP_ROWS).map(move |row| step.wrapping_add(row.wrapping_mul(stride)))
    }

    /// The bit pattern expected in each row.
    #[inline(always)]
    pub fn predict<S: Simd>(&mut self, simd: S) -> Lanes<u32> {
        self.expect_twists(simd);
        let (west, north, north_west) = self.corner();
        let mut predictions = [0; STRIP_ROWS];
        for row in 0..STRIP_ROWS {
            let expected = west[row] + ((north[row] - north_west[row]) + self.expected[row]);
            // As signed integers, negative floats are below zero and the rest keep their order.
            predictions[row] = (expected.to_bits() as i32).clamp(0, 1f32.to_bits() as i32) as u32;
        }
        predictions
    }

    #[inline(always)]
    fn expect_twists<S: Simd>(&mut self, simd: S) {
        for first in (0..STRIP_ROWS / VECTOR).step_by(SUMS) {
            let mut sums = [f32x8::splat(simd, 0.0); SUMS];
            for (&tap, weights) in TAPS.iter().zip(&self.weights) {
                let (neighbours, _) = self.twists.at(self.step, tap).as_chunks::<VECTOR>();
                let usual = f32x8::splat(simd, weights[VECTOR - 1]);
                let mut weight =
                    if first == 0 { f32x8::load_array_ref(simd, weights) } else { usual };
                for (sum, neighbours) in sums.iter_mut().zip(&neighbours[first..]) {
                    *sum += weight * f32x8::load_array_ref(simd, neighbours);
                    weight = usual;
                }
            }
            for (sum, expected) in sums.iter().zip(&mut self.expected.as_chunks_mut().0[first..]) {
                sum.store_array(expected);
            }
        }
    }

    /// Grades how badly each row's neighbours were predicted: finely while they were close.
    #[inline(always)]
    pub fn contexts(&self) -> Lanes<u16> {
        let at = |offset| self.tokens.at(self.step, offset);
        let (west, north) = (at(WEST), at(NORTH));
        let others = [at((1, 1)), at((2, 1)), at((-2, 0)), at((0, 2))];
        let mut contexts = [0; STRIP_ROWS];
        for row in 0..STRIP_ROWS {
            let farther = others[0][row] + others[1][row] + others[2][row] + others[3][row];
            let sum = 2 * (west[row] + north[row]) + farther;
            contexts[row] = ((sum + 7) >> 3).min(sum / 32 + 6);
        }
        contexts
    }

    /// Takes in this front's tiles and the tokens of their misses, and moves to the next front.
    #[inline(always)]
    pub fn advance(&mut self, rows: Range<usize>, tiles: &Lanes<u32>, tokens: &Lanes<u16>) {
        let (west, north, north_west) = self.corner();
        let (mut levels, mut twists) = ([0.0; STRIP_ROWS], [0.0; STRIP_ROWS]);
        for row in 0..STRIP_ROWS {
            levels[row] = level(tiles[row]);
            let twist = (levels[row] - west[row]) - (north[row] - north_west[row]);
            let (crease, expected) = (self.creases[row], self.expected[row]);
            let size = if expected.abs() < crease { expected.abs() } else { crease };
            twists[row] = if twist.abs() > crease { size.copysign(expected) } else { twist };
        }
        self.levels.set(self.step, &levels);
        self.twists.set(self.step, &twists);
        self.tokens.set(self.step, tokens);
        if rows.len() < STRIP_ROWS {
            self.levels.clear_outside(self.step, &rows);
            self.twists.clear_outside(self.step, &rows);
            self.tokens.clear_outside(self.step, &rows);
        }
        self.step += 1;
    }

    #[inline(always)]
    fn corner(&self) -> (&Lanes<f32>, &Lanes<f32>, &Lanes<f32>) {
        let at = |offset| self.levels.at(self.step, offset);
        (at(WEST), at(NORTH), at(NORTH_WEST))
    }
}
