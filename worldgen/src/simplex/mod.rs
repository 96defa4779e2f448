//! The game's simplex noise, bit for bit.
//!
//! It comes in four forms: the plain formula for one point, an exact vector form for a row, and two
//! quicker ones with error bounds: a near one for a block, and a rough estimate for points anywhere.

mod clamp;
mod estimate;
mod fractal;
mod near;
mod rows;
#[cfg(test)]
mod tests;

use sov_savefmt::Seed;

pub use fractal::{Fractal, Octaves};
pub(crate) use near::{BLOCK, NearBuffer, Weighted, blocks, near_error};
pub use rows::RowBuffer;

use crate::support::random::Stream;
use crate::support::rounding::low_byte;

const SQRT_3: f64 = 1.732_050_807_568_877_2;
/// Takes the triangular lattice to a square one.
pub(crate) const SKEW: f64 = 0.5 * (SQRT_3 - 1.0);
/// Takes it back.
const UNSKEW: f64 = (3.0 - SQRT_3) / 6.0;
/// Brings the sum of three corners to about ±1.
const GAIN: f64 = 70.0;
/// No value changes faster than this per lattice unit, whatever the gradients.
const MAX_SLOPE: f64 = 10.0;
/// No second derivative along a line is larger than this, whatever the gradients.
const MAX_CURVATURE: f64 = 57.0;
/// The same for a line along x or y.
const MAX_AXIS_CURVATURE: f64 = 44.0;

type Gradient = [f64; 2];

#[rustfmt::skip]
const GRADIENTS: [Gradient; 12] = [
    [1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0],
    [1.0, 0.0], [-1.0, 0.0], [1.0, 0.0], [-1.0, 0.0],
    [0.0, 1.0], [0.0, -1.0], [0.0, 1.0], [0.0, -1.0],
];

/// One noise: a gradient for every point of the lattice.
struct Simplex {
    permutation: [u8; 256],
    gradients: [Gradient; 256],
}

/// The lattice triangle around a point.
#[derive(Clone, Copy)]
struct Triangle {
    /// The first corner, on the square lattice.
    cell: [f64; 2],
    /// The first corner, in the point's own coordinates.
    origin: [f64; 2],
    /// The step from the first corner to the middle one: along x or along y.
    step: [f64; 2],
    gradients: [Gradient; 3],
}

impl Simplex {
    fn new(seed: &Seed, label: &str) -> Self {
        let mut stream = Stream::new(seed, label);
        let mut permutation: [u8; 256] = std::array::from_fn(|index| index as u8);
        for index in 0..255 {
            permutation.swap(index, index + stream.pick(256 - index));
        }
        let gradients = permutation.map(|entry| GRADIENTS[usize::from(entry % 12)]);
        Self { permutation, gradients }
    }

    #[inline(always)]
    fn gradient(&self, i: u8, j: u8) -> Gradient {
        self.gradients[usize::from(i.wrapping_add(self.permutation[usize::from(j)]))]
    }

    #[inline(always)]
    fn triangle(&self, u: f64, v: f64) -> Triangle {
        let skew = (u + v) * SKEW;
        let cell = [(u + skew).floor(), (v + skew).floor()];
        let unskew = (cell[0] + cell[1]) * UNSKEW;
        let origin = [cell[0] - unskew, cell[1] - unskew];
        let along_x = u8::from(u - origin[0] > v - origin[1]);
        let (i, j) = (low_byte(cell[0]), low_byte(cell[1]));
        let gradients = [
            self.gradient(i, j),
            self.gradient(i.wrapping_add(along_x), j.wrapping_add(1 - along_x)),
            self.gradient(i.wrapping_add(1), j.wrapping_add(1)),
        ];
        let step = [[0.0, 1.0], [1.0, 0.0]][usize::from(along_x)];
        Triangle { cell, origin, step, gradients }
    }

    /// The plain formula.
    #[inline(always)]
    fn at(&self, u: f64, v: f64) -> f64 {
        let triangle = self.triangle(u, v);
        let across = offsets(u - triangle.origin[0], triangle.step[0]);
        let down = offsets(v - triangle.origin[1], triangle.step[1]);
        let corner = |index: usize| {
            let (p, q, [gx, gy]) = (across[index], down[index], triangle.gradients[index]);
            let weight = 0.5 - p * p - q * q;
            if weight < 0.0 {
                0.0
            } else {
                (weight * weight) * (weight * weight) * (gx * p + gy * q)
            }
        };
        GAIN * (corner(0) + corner(1) + corner(2))
    }
}

/// A point's offsets from the three corners along one axis, given that from the first.
#[inline(always)]
fn offsets<T>(first: T, step: f64) -> [T; 3]
where
    T: Copy + std::ops::Add<f64, Output = T> + std::ops::Sub<f64, Output = T>,
{
    [first, first - step + UNSKEW, first - 1.0 + 2.0 * UNSKEW]
}
