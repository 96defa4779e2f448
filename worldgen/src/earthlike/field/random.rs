//! Random numbers that depend only on position, so the order of work cannot change them.

use sov_savefmt::{Point, Result, Seed, Size};

use super::{Enlarged, Field, from_cells};
use crate::support::random::Stream;

/// A random number for every whole-numbered position.
#[derive(Clone, Copy)]
pub(crate) struct GridRandom(u32);

impl GridRandom {
    pub fn new(key: u32) -> Self {
        Self(scramble(key))
    }

    /// A seed's numbers for one purpose.
    pub fn of_seed(seed: &Seed, label: &str) -> Self {
        Self::new(Stream::new(seed, label).pick(1 << 31) as u32)
    }

    /// Other numbers, unrelated to these and to those of any other `number`.
    pub fn fork(self, number: u32) -> Self {
        Self::new(self.0 ^ scramble(number.wrapping_add(0x9e37_79b9)))
    }

    /// A seed for the `noise` crate, which adds the octave's number to it.
    pub fn noise_seed(self) -> u32 {
        self.0 >> 1
    }

    /// The number at (`x`, `y`), from 0 up to 1.
    #[inline(always)]
    pub fn unit(self, x: i32, y: i32) -> f32 {
        let bits = scramble(scramble(self.0.wrapping_add(y as u32)).wrapping_add(x as u32));
        (bits >> 8) as i32 as f32 / (1 << 24) as f32
    }

    /// The number at a cell, from -1 up to 1.
    #[inline(always)]
    pub fn signed(self, at: Point) -> f32 {
        self.unit(at.x as i32, at.y as i32) * 2.0 - 1.0
    }

    /// Smooth noise, mostly within ±0.5, with a new random value every `spacing` cells.
    pub fn waves(self, size: Size, spacing: f32) -> Result<Enlarged> {
        let values = |side: usize| ((side as f32 / spacing) as usize).clamp(1, side);
        let coarse = Size::new(values(size.width), values(size.height));
        Enlarged::smooth(&from_cells(coarse, |at| self.signed(at))?, size)
    }

    /// Noise on `size` with `octaves` scales, each twice as wide as the last and `gain` times as
    /// strong. The finest changes from cell to cell and lies within ±1.
    pub fn fractal(self, size: Size, octaves: u32, gain: f32) -> Result<Field> {
        if octaves <= 1 {
            return from_cells(size, |at| self.signed(at));
        }
        let half = Size::new(size.width.div_ceil(2), size.height.div_ceil(2));
        let wider = Enlarged::smooth(&self.fork(0).fractal(half, octaves - 1, gain)?, size)?;
        super::from_rows(size, |y, row| {
            for (x, (cell, wider)) in row.iter_mut().zip(wider.row(y)).enumerate() {
                *cell = self.signed(Point::new(x, y)) + wider * gain;
            }
        })
    }
}

/// Chris Wellons's `lowbias32` integer hash.
#[inline(always)]
fn scramble(mut bits: u32) -> u32 {
    bits = (bits ^ (bits >> 16)).wrapping_mul(0x7feb_352d);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
    bits ^ (bits >> 16)
}
