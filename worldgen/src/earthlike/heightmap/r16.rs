//! Bare 16-bit numbers, as terrain engines take them. Such a file does not say how wide it is.

use sov_savefmt::{Error, Result, Size, limits};

use super::Heightmap;

/// A width is looked for only among shapes up to this many times as long as they are wide.
const MOST_OBLONG: usize = 16;
const SAMPLES: usize = 10_000;

impl Heightmap {
    /// Reads little-endian 16-bit shades, top row first, with `columns` in a row. If that is 0, it
    /// takes the width at which each row is most like the next.
    pub fn from_r16(file: &[u8], columns: usize) -> Result<Self> {
        let (samples, odd) = file.as_chunks::<2>();
        let sample = |index: usize| u16::from_le_bytes(samples[index]);
        let count = samples.len();
        let width = match columns {
            0 => likeliest_width(count, sample),
            columns => Some(columns).filter(|&columns| count > 0 && count.is_multiple_of(columns)),
        };
        let Some(width) = width.filter(|_| odd.is_empty()) else {
            return Err(Error::unsuitable(format!(
                "expected whole rows of 16-bit numbers, found {} bytes; \
                 if the file is not cut short, set heightmap.columns to its width",
                file.len()
            )));
        };
        let size: Size = limits::checked_size(width as u64, (count / width) as u64)?;
        Self::of_pixels(size, 1, u16::MAX.into(), |index| sample(index).into())
    }
}

fn likeliest_width(count: usize, sample: impl Fn(usize) -> u16) -> Option<usize> {
    let widths = (count / MOST_OBLONG).isqrt().max(1)..=count.saturating_mul(MOST_OBLONG).isqrt();
    // The mean difference between a sample and the one `lag` after it.
    let roughness = |lag: usize| {
        let pairs = (0..count.saturating_sub(lag)).step_by((count / SAMPLES) | 1);
        let sum: f64 =
            pairs.clone().map(|at| f64::from(sample(at).abs_diff(sample(at + lag)))).sum();
        sum / pairs.len().max(1) as f64
    };
    let squareness = |width: usize| width.abs_diff(count / width);
    let widths = widths.filter(|&width| count.is_multiple_of(width) && width < count);
    let ranked = widths.map(|width| (roughness(width), squareness(width), width));
    ranked.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).map(|(.., width)| width)
}
