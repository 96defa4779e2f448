//! Sure bounds on a classic world's elevation, square by square, from a coarse sample.

use sov_savefmt::{Point, Rect, Size};

use super::interval::Interval;
use crate::Recipe;
use crate::classic::elevation::{Relief, island_falloff};
use crate::simplex::{BLOCK, Fractal, NearBuffer, blocks};
use crate::support::rounding::narrow_down;

/// How finely the curve from raw noise to elevation is tabulated.
const CURVE_STEPS: usize = 4096;
/// More than any rounding moves an elevation.
const ROUNDING: f32 = 1e-6;
/// Corners are listed in strips this many rows high, so that a vector's lanes lie close together.
const STRIP: usize = 4;

/// Squares laid over the map, with all that does not depend on the seed.
pub(super) struct Mesh {
    step: usize,
    columns: usize,
    size: Size,
    corners: [Vec<f32>; 2],
    /// The island's falloff in each square, if there is one.
    falloffs: Vec<Interval<f32>>,
    curve: Vec<f32>,
}

impl Mesh {
    pub(super) fn new(recipe: &Recipe, step: usize) -> Self {
        let size = recipe.size();
        let (columns, rows) = (size.width.div_ceil(step), size.height.div_ceil(step));
        let count =
            ((columns + 1) * (rows + 1).next_multiple_of(STRIP)).next_multiple_of(Fractal::LANES);
        let x = |index: usize| index / STRIP % (columns + 1);
        let y = |index: usize| index / STRIP / (columns + 1) * STRIP + index % STRIP;
        let along =
            |cell: &dyn Fn(usize) -> usize| (0..count).map(|it| (cell(it) * step) as f32).collect();
        let power = recipe.elevation.redistribution_power;
        let curve =
            (0..=CURVE_STEPS).map(|raw| libm::pow(raw as f64 / CURVE_STEPS as f64, power) as f32);
        let (corners, curve) = ([along(&x), along(&y)], curve.collect());
        let mut mesh = Self { step, columns, size, corners, falloffs: Vec::new(), curve };
        if recipe.map.island_mode {
            mesh.falloffs = mesh.squares().map(|square| falloff_in(square, size)).collect();
        }
        mesh
    }

    /// The squares in row-major order, cut off at the map's edges.
    pub(super) fn squares(&self) -> impl Iterator<Item = Rect> {
        let (Size { width, height }, step) = (self.size, self.step);
        (0..height).step_by(step).flat_map(move |y| {
            let square = move |x| Rect::new(x, y, step.min(width - x), step.min(height - y));
            (0..width).step_by(step).map(square)
        })
    }

    /// Bounds on the elevation of every tile in each square.
    pub(super) fn sketch(&self, relief: &Relief) -> Vec<Interval<f32>> {
        let (raw, error) = self.raw_corners(relief);
        let strip = STRIP * (self.columns + 1);
        let row = |y: usize| &raw[y / STRIP * strip + y % STRIP..];
        let (rows, scale) = (self.size.height.div_ceil(self.step), CURVE_STEPS as f32);
        let mut heights = Vec::with_capacity(rows * self.columns);
        for (top, bottom) in (0..rows).map(|y| (row(y), row(y + 1))) {
            heights.extend((0..self.columns).map(|x| {
                let (left, right) = (x * STRIP, (x + 1) * STRIP);
                let [a, b, c, d] = [top[left], top[right], bottom[left], bottom[right]];
                let low = ((a.min(b).min(c.min(d)) - error) * scale) as u32 as usize;
                let high = ((a.max(b).max(c.max(d)) + error) * scale + 1.0) as u32 as usize;
                Interval {
                    low: self.curve[low.min(CURVE_STEPS)] - ROUNDING,
                    high: self.curve[high.min(CURVE_STEPS)] + ROUNDING,
                }
            }));
        }
        for (height, falloff) in heights.iter_mut().zip(&self.falloffs) {
            height.low = height.low * falloff.low - ROUNDING;
            height.high = height.high * falloff.high + ROUNDING;
        }
        heights
    }

    /// The sum of the noises at each corner, and how far a square's tiles can lie outside their range.
    fn raw_corners(&self, relief: &Relief) -> (Vec<f32>, f32) {
        let [xs, ys] = &self.corners;
        // A level is half of a signed noise, plus a half.
        let middle: f64 = relief.noises.iter().map(|(_, weight)| weight / 2.0).sum();
        let reach = (self.size.width.max(self.size.height) + self.step) as f64;
        let (mut raw, mut error) = (vec![middle as f32; xs.len()], 0.0);
        for (noise, weight) in &relief.noises {
            error += noise.add_sketch(weight / 2.0, self.step as f64, [xs, ys], &mut raw);
            error += noise.estimate_error(reach, 0.0) * weight.abs();
        }
        (raw, error as f32)
    }

    /// Exactly how many tiles are above `sea`. Only the squares that straddle it are generated.
    pub(super) fn count_land(&self, relief: &Relief, heights: &[Interval<f32>], sea: f64) -> usize {
        let (waterline, mut land) = (narrow_down(sea), 0);
        let mut coasts: Vec<Rect> = Vec::new();
        for (square, height) in self.squares().zip(heights) {
            if height.low > waterline {
                land += square.size.tiles();
            } else if height.high > waterline {
                match coasts.last_mut() {
                    Some(last) if adjoins(*last, square) => *last = last.union(square),
                    _ => coasts.push(square),
                }
            }
        }
        let (mut buffer, mut row) = (NearBuffer::default(), [0.0; BLOCK.width]);
        for block in coasts.into_iter().flat_map(blocks) {
            for (y, sums) in buffer.sum(&relief.noises, block) {
                let row = &mut row[..sums.len()];
                relief.shape(Point::new(block.origin.x, y), sums, row);
                land += row.iter().filter(|&&height| height > waterline).count();
            }
        }
        land
    }
}

fn adjoins(left: Rect, right: Rect) -> bool {
    left.origin.y == right.origin.y && left.columns().end == right.origin.x
}

fn falloff_in(square: Rect, size: Size) -> Interval<f32> {
    let nearest_and_farthest = |span: std::ops::Range<usize>, side: usize| {
        let (first, last, centre) = (span.start as f64, (span.end - 1) as f64, side as f64 / 2.0);
        (centre.clamp(first, last), if centre - first > last - centre { first } else { last })
    };
    let x = nearest_and_farthest(square.columns(), size.width);
    let y = nearest_and_farthest(square.rows(), size.height);
    Interval {
        low: island_falloff(size, x.1, y.1) as f32,
        high: island_falloff(size, x.0, y.0) as f32,
    }
}
