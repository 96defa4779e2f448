//! The values of the `noise` crate's `Fbm<Simplex>`, for many places at once.
//!
//! The crate takes one place at a time, which cannot become vector code.

use std::f64::consts::{FRAC_1_SQRT_2, PI};

use noise::permutationtable::{NoiseHasher, PermutationTable};

use crate::support::rounding::low_byte;

/// How many places are worked on at once.
pub(super) const LANES: usize = 32;
pub(super) type Lanes<T> = [T; LANES];

const LACUNARITY: f64 = PI * 2.0 / 3.0;
const SQRT_3: f64 = 1.732_050_807_568_877_2;
const SKEW: f64 = (SQRT_3 - 1.0) / 2.0;
const UNSKEW: f64 = (1.0 - 1.0 / SQRT_3) / 2.0;
const GRADIENTS: [[f64; 2]; 8] = {
    const D: f64 = FRAC_1_SQRT_2;
    [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0], [D, D], [-D, D], [D, -D], [-D, -D]]
};

pub(super) struct SmoothNoise {
    frequency: f64,
    /// Each octave's permutation.
    octaves: Vec<[u8; 256]>,
}

impl SmoothNoise {
    pub fn new(seed: u32, frequency: f64, octaves: u32) -> Self {
        let permutation = |octave| {
            let table = PermutationTable::new(seed + octave);
            std::array::from_fn(|index| table.hash(&[index as isize]) as u8)
        };
        Self { frequency, octaves: (0..octaves).map(permutation).collect() }
    }

    /// The values at some places, given their xs and their ys.
    #[inline(always)]
    pub fn at(&self, mut places: [Lanes<f64>; 2]) -> Lanes<f64> {
        let (mut sums, mut scale, mut amplitude) = ([0.0; LANES], self.frequency, 1.0);
        for permutation in &self.octaves {
            places.as_flattened_mut().iter_mut().for_each(|place| *place *= scale);
            (scale, amplitude) = (LACUNARITY, amplitude * 0.5);
            add_octave(permutation, &places, amplitude, &mut sums);
        }
        sums.iter_mut().for_each(|sum| *sum *= 1.0 / (1.0 - amplitude));
        sums
    }
}

/// Only the middle loop looks anything up, so the other two become vector code.
#[inline(always)]
fn add_octave(
    permutation: &[u8; 256],
    [xs, ys]: &[Lanes<f64>; 2],
    amplitude: f64,
    sums: &mut Lanes<f64>,
) {
    let (mut cells, mut offsets) = ([0_u32; LANES], [[0.0; LANES]; 2]);
    for lane in 0..LANES {
        // The crate's own floor, which puts 0 and the whole numbers below it one too low.
        let floor = |value: f64| if value > 0.0 { value.floor() } else { value.ceil() - 1.0 };
        let skew = (xs[lane] + ys[lane]) * SKEW;
        let (i, j) = (floor(xs[lane] + skew), floor(ys[lane] + skew));
        let unskew = (i + j) * UNSKEW;
        let (x, y) = (xs[lane] - (i - unskew), ys[lane] - (j - unskew));
        (offsets[0][lane], offsets[1][lane]) = (x, y);
        cells[lane] = u32::from(low_byte(i)) | u32::from(low_byte(j)) << 8 | u32::from(x > y) << 16;
    }
    let mut gradients = [[[0.0; LANES]; 2]; 3];
    for (lane, [i, j, along_x, _]) in cells.iter().map(|cell| cell.to_le_bytes()).enumerate() {
        for (gradients, [across, down]) in
            gradients.iter_mut().zip([[0, 0], [along_x, 1 ^ along_x], [1, 1]])
        {
            let row = permutation[usize::from(i.wrapping_add(across))];
            let hash = permutation[usize::from(row ^ j.wrapping_add(down))];
            [gradients[0][lane], gradients[1][lane]] = GRADIENTS[usize::from(hash % 8)];
        }
    }
    for lane in 0..LANES {
        let corner = |index: usize, x: f64, y: f64| {
            let weight = 1.0 - (x * x + y * y) * 2.0;
            let (squared, [across, down]) = (weight * weight, &gradients[index]);
            let value = (2.0 * squared + squared * squared) * (x * across[lane] + y * down[lane]);
            if weight > 0.0 { value } else { 0.0 }
        };
        let (x, y) = (offsets[0][lane], offsets[1][lane]);
        let along_x = if x > y { 1.0 } else { 0.0 };
        let middle = corner(1, x - along_x + UNSKEW, y - (1.0 - along_x) + UNSKEW);
        let last = corner(2, x - 1.0 + 2.0 * UNSKEW, y - 1.0 + 2.0 * UNSKEW);
        sums[lane] += (corner(0, x, y) + middle + last) * amplitude;
    }
}

#[cfg(test)]
mod tests {
    use noise::{Fbm, MultiFractal, NoiseFn, Simplex};

    use super::*;
    use crate::support::random::Stream;

    #[test]
    fn the_values_are_the_crates_to_the_bit() {
        let mut random = Stream::new(&1.into(), "places");
        for seed in 0..200 {
            let (frequency, octaves) =
                (random.above(-5.0, 30.0) * f64::from(seed % 9).min(1.0), 1 + seed % 5);
            let theirs =
                Fbm::<Simplex>::new(seed).set_octaves(octaves as usize).set_frequency(frequency);
            let [xs, ys] = [(); 2].map(|()| [(); LANES].map(|()| random.above(-20.0, 40.0)));
            let ours = SmoothNoise::new(seed, frequency, octaves).at([xs, ys]);
            assert_eq!(ours, std::array::from_fn(|lane| theirs.get([xs[lane], ys[lane]])));
        }
    }
}
