//! Sums of octaves.

use fearless_simd::Level;
use sov_savefmt::{Point, Seed};

use super::Simplex;

/// The frequencies and amplitudes of a [`Fractal`].
#[derive(Clone, Copy, Debug)]
pub struct Octaves {
    /// The first octave's frequency, in lattice units a tile.
    pub scale: f64,
    /// How many octaves there are.
    pub count: usize,
    /// Each amplitude over the one before.
    pub persistence: f64,
    /// Each frequency over the one before.
    pub lacunarity: f64,
}

#[derive(Clone, Copy)]
pub(crate) struct Octave {
    pub(crate) frequency: f64,
    pub(crate) amplitude: f64,
}

impl Octaves {
    /// One octave.
    pub const fn single(scale: f64) -> Self {
        Self { scale, count: 1, persistence: 1.0, lacunarity: 1.0 }
    }

    pub(crate) fn each(self) -> impl Iterator<Item = Octave> {
        let next = move |last: &Octave| {
            let frequency = last.frequency * self.lacunarity;
            Some(Octave { frequency, amplitude: last.amplitude * self.persistence })
        };
        let first = Octave { frequency: self.scale, amplitude: 1.0 };
        std::iter::successors(Some(first), next).take(self.count)
    }
}

/// A labelled noise, summed over octaves.
pub struct Fractal {
    pub(super) simplex: Simplex,
    pub(super) octaves: Vec<Octave>,
    pub(super) total_amplitude: f64,
    pub(super) simd: Level,
    pub(super) corner: Point,
}

impl Fractal {
    /// The game's noise for this seed and label.
    pub fn new(seed: &Seed, label: &str, octaves: Octaves) -> Self {
        let octaves: Vec<Octave> = octaves.each().collect();
        let total_amplitude = octaves.iter().map(|octave| octave.amplitude).sum();
        let (simplex, corner) = (Simplex::new(seed, label), Point::default());
        Self { simplex, octaves, total_amplitude, simd: Level::new(), corner }
    }

    /// The same noise on other vector instructions.
    pub(crate) fn on(self, simd: Level) -> Self {
        Self { simd, ..self }
    }

    /// The same noise, with positions counted from `corner`. Estimates ignore the corner.
    pub(crate) fn counted_from(self, corner: Point) -> Self {
        Self { corner, ..self }
    }

    /// The value at a position, from 0 to 1.
    pub fn level(&self, x: f64, y: f64) -> f64 {
        self.mean(x, y, |noise| (noise + 1.0) * 0.5)
    }

    /// The value at a position, from −1 to 1.
    pub fn signed(&self, x: f64, y: f64) -> f64 {
        self.mean(x, y, |noise| noise)
    }

    fn mean(&self, x: f64, y: f64, shape: impl Fn(f64) -> f64) -> f64 {
        let (x, y) = (x + self.corner.x as f64, y + self.corner.y as f64);
        let add = |sum, &Octave { frequency, amplitude }| {
            sum + shape(self.simplex.at(x * frequency, y * frequency)) * amplitude
        };
        self.octaves.iter().fold(0.0, add) / self.total_amplitude
    }
}
