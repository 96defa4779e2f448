//! The parameters of prediction, as a band stores them.

use crate::format::codec::entropy::{BitReader, Fields};

/// The neighbours whose twists predict a tile's: columns to the right, and rows up.
#[rustfmt::skip]
pub(super) const TAPS: [(isize, usize); 18] = [
    (-1, 0), (-2, 0), (-3, 0),
    (2, 1), (1, 1), (0, 1), (-1, 1), (-2, 1), (-3, 1),
    (2, 2), (1, 2), (0, 2), (-1, 2), (-2, 2),
    (2, 3), (1, 3), (0, 3), (-1, 3),
];
/// A strip's first rows lack some neighbours, so each has a predictor of its own.
pub(super) const EDGE_ROWS: usize = 4;
/// Weights are whole multiples of one over this.
pub(super) const WEIGHT_SCALE: f32 = 2048.0;
const CREASE_BITS: u32 = 14;

/// How many of [`TAPS`] lie inside a strip, seen from `row`.
pub(super) fn taps_in(row: usize) -> usize {
    TAPS.partition_point(|&(_, up)| up <= row)
}

#[derive(Clone, Copy, Default)]
pub(super) struct Predictor {
    pub weights: [i16; TAPS.len()],
    /// The upper half of the bits of [`Predictor::crease`], less the two that are always 0.
    crease: u32,
}

impl Predictor {
    pub fn new(weights: [i16; TAPS.len()], crease: f32) -> Self {
        Self { weights, crease: (crease.to_bits() >> 16).min((1 << CREASE_BITS) - 1) }
    }

    /// A twist larger than this is a crease or a river bank. It says nothing of the ground around
    /// it, so it is remembered as what was expected instead.
    pub fn crease(&self) -> f32 {
        f32::from_bits(self.crease << 16)
    }
}

/// One predictor for each edge row, and one for all the rest.
pub(super) struct Predictors(pub [Predictor; EDGE_ROWS + 1]);

impl Predictors {
    pub fn of_row(&self, row: usize) -> &Predictor {
        &self.0[row.min(EDGE_ROWS)]
    }

    pub fn write(&self, fields: &mut Fields) {
        for (row, predictor) in self.0.iter().enumerate() {
            fields.push(predictor.crease, CREASE_BITS);
            for &weight in &predictor.weights[..taps_in(row)] {
                fields.push(weight.cast_unsigned().into(), 16);
            }
        }
    }

    pub fn read(bits: &mut BitReader) -> Self {
        Self(std::array::from_fn(|row| {
            let mut predictor =
                Predictor { crease: bits.read(CREASE_BITS), ..Predictor::default() };
            predictor.weights[..taps_in(row)].fill_with(|| bits.read(16) as i16);
            predictor
        }))
    }
}
