//! Reading a field at another size, or between its cells.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use sov_savefmt::{Point, Result, Size, parallel};

use super::{Field, band_height, from_rows, mix};

/// Four cells along one axis and their weights.
type Taps = ([u32; 4], [f32; 4]);

/// A field enlarged by a cubic, and read a row at a time so that it need never be stored whole.
pub(crate) struct Enlarged {
    /// The source's rows at the full width.
    wide: Field,
    rows: Vec<Taps>,
}

impl Enlarged {
    /// The rows of [`resample`].
    pub fn fitted(source: &Field, size: Size) -> Result<Self> {
        let from = source.size();
        // A cubic reads four cells, which is enough until it has to halve a side.
        let reduced = |from: usize, to: usize| if from >= 2 * to { to } else { from };
        let small = Size::new(reduced(from.width, size.width), reduced(from.height, size.height));
        if small == from {
            Self::sharp(source, size)
        } else {
            Self::sharp(&averaged(source, small)?, size)
        }
    }

    /// Passes through the source's values (Catmull–Rom).
    fn sharp(source: &Field, size: Size) -> Result<Self> {
        Self::new(source, size, |t| {
            let u = 1.0 - t;
            let (near, far) = (1.0 + t * t * (1.5 * t - 2.5), 1.0 + u * u * (1.5 * u - 2.5));
            [-0.5 * t * u * u, near, far, -0.5 * u * t * t]
        })
    }

    /// Stays within the source's range and shows no trace of its grid (B-spline).
    pub fn smooth(source: &Field, size: Size) -> Result<Self> {
        Self::new(source, size, |t| {
            let u = 1.0 - t;
            let inner = |t: f32| 2.0 / 3.0 + t * t * (0.5 * t - 1.0);
            [u * u * u / 6.0, inner(t), inner(u), t * t * t / 6.0]
        })
    }

    fn new(source: &Field, size: Size, weights: fn(f32) -> [f32; 4]) -> Result<Self> {
        let columns = taps(source.size().width, size.width, weights);
        let mut wide = Field::zeroed(Size::new(size.width, source.size().height))?;
        let (from, to) = (source.size().width, size.width);
        let group = band_height(wide.size()).next_multiple_of(LANES);
        let bands =
            source.tiles().chunks(group * from).zip(wide.tiles_mut().chunks_mut(group * to));
        parallel::for_each(bands, |(source, wide)| {
            for (source, wide) in source.chunks(LANES * from).zip(wide.chunks_mut(LANES * to)) {
                dispatch!(Level::new(), simd => widen(simd, source, &columns, wide));
            }
        });
        Ok(Self { wide, rows: taps(source.size().height, size.height, weights) })
    }

    /// The values along row `y`.
    #[inline(always)]
    pub fn row(&self, y: usize) -> impl Iterator<Item = f32> {
        let (at, weights) = self.rows[y];
        let [a, b, c, d] = at.map(|y| self.wide.row(y as usize));
        a.iter().zip(b).zip(c).zip(d).map(move |(((a, b), c), d)| blend([*a, *b, *c, *d], weights))
    }

    /// Writes row `y` into `cells`.
    #[inline(always)]
    pub fn write_row(&self, y: usize, cells: &mut [f32]) {
        cells.iter_mut().zip(self.row(y)).for_each(|(cell, value)| *cell = value);
    }

    /// Row `y`, stored.
    #[inline(always)]
    pub fn to_row(&self, y: usize) -> Vec<f32> {
        let mut cells = vec![0.0; self.wide.size().width];
        self.write_row(y, &mut cells);
        cells
    }

    /// Every row, stored.
    pub fn to_field(&self) -> Result<Field> {
        let size = Size::new(self.wide.size().width, self.rows.len());
        from_rows(size, |y, row| self.write_row(y, row))
    }
}

const LANES: usize = 8;

/// Resamples up to [`LANES`] rows along x. They share their taps, so each takes a lane of a vector.
#[inline(always)]
fn widen<S: Simd>(simd: S, source: &[f32], taps: &[Taps], wide: &mut [f32]) {
    let (to, (whole, rest)) = (taps.len(), taps.as_chunks::<LANES>());
    let from = source.len() / (wide.len() / to);
    let mut columns = vec![[0.0; LANES]; from];
    for (lane, row) in source.chunks_exact(from).enumerate() {
        columns.iter_mut().zip(row).for_each(|(column, &value)| column[lane % LANES] = value);
    }
    for (index, taps) in whole.iter().enumerate() {
        let mut square = [f32x8::splat(simd, 0.0); LANES];
        for (blended, &([a, b, c, d], weights)) in square.iter_mut().zip(taps) {
            let read = |x: u32| f32x8::from_slice(simd, &columns[x as usize]);
            *blended = blend([read(a), read(b), read(c), read(d)], weights);
        }
        // Three rounds of shuffling turn columns into rows.
        for _ in 0..3 {
            let before = square;
            for pair in 0..4 {
                (square[2 * pair], square[2 * pair + 1]) =
                    before[pair].interleave(before[pair + 4]);
            }
        }
        #[expect(clippy::needless_range_loop, reason = "an iterator would keep them in memory")]
        for lane in 0..LANES {
            let start = lane * to + index * LANES;
            if let Some(cells) = wide.get_mut(start..start + LANES) {
                square[lane].store_slice(cells);
            }
        }
    }
    for (source, row) in source.chunks_exact(from).zip(wide.chunks_exact_mut(to)) {
        for (cell, (at, weights)) in row[to - rest.len()..].iter_mut().zip(rest) {
            *cell = blend(at.map(|x| source[x as usize]), *weights);
        }
    }
}

#[inline(always)]
fn blend<T>(values: [T; 4], weights: [f32; 4]) -> T
where
    T: Copy + std::ops::Add<Output = T> + std::ops::Mul<f32, Output = T>,
{
    values[0] * weights[0]
        + values[1] * weights[1]
        + values[2] * weights[2]
        + values[3] * weights[3]
}

fn taps(from: usize, to: usize, weights: fn(f32) -> [f32; 4]) -> Vec<Taps> {
    let tap = |index: usize| {
        let centre = (index as f64 + 0.5) * from as f64 / to as f64 - 0.5;
        let left = centre.floor();
        let cells = [-1, 0, 1, 2].map(|by| (left as i32 + by).clamp(0, from as i32 - 1) as u32);
        (cells, weights((centre - left) as f32))
    };
    (0..to).map(tap).collect()
}

/// `source` at another size: averaged where it shrinks, a sharp cubic where it grows.
pub(crate) fn resample(source: &Field, size: Size) -> Result<Field> {
    Enlarged::fitted(source, size)?.to_field()
}

/// The mean of the source over each cell of a smaller grid.
fn averaged(source: &Field, size: Size) -> Result<Field> {
    let from = source.size();
    let columns: Vec<_> = (0..size.width).map(|x| overlaps(x, from.width, size.width)).collect();
    from_rows(size, |y, row: &mut [f32]| {
        let mut means = vec![0.0; from.width];
        for (y, weight) in overlaps(y, from.height, size.height) {
            means.iter_mut().zip(source.row(y)).for_each(|(mean, value)| *mean += value * weight);
        }
        for (cell, columns) in row.iter_mut().zip(&columns) {
            *cell = columns.iter().map(|&(x, weight)| means[x] * weight).sum();
        }
    })
}

/// The cells of an axis `from` long that lie under one of an axis `to` long, and their shares of it.
fn overlaps(index: usize, from: usize, to: usize) -> Vec<(usize, f32)> {
    let (start, end) = (index * from, (index + 1) * from);
    let share =
        |cell: usize| (end.min((cell + 1) * to) - start.max(cell * to)) as f32 / from as f32;
    (start / to..end.div_ceil(to)).map(|cell| (cell, share(cell))).collect()
}

/// A position between the cells of a grid, or past its edge.
#[derive(Clone, Copy)]
pub(crate) struct Bilinear {
    corners: [usize; 4],
    across: f32,
    down: f32,
}

impl Bilinear {
    #[inline(always)]
    pub fn new(size: Size, at: Point<f32>) -> Self {
        let split = |position: f32, side: usize| {
            let position = position.clamp(0.0, (side as i32 - 1) as f32);
            let cell = position as i32;
            (cell as usize, (cell as usize + 1).min(side - 1), position - cell as f32)
        };
        let (left, right, across) = split(at.x, size.width);
        let (top, bottom, down) = split(at.y, size.height);
        let (top, bottom) = (top * size.width, bottom * size.width);
        Self { corners: [top + left, top + right, bottom + left, bottom + right], across, down }
    }

    /// The value of `field` here, by bilinear interpolation.
    #[inline(always)]
    pub fn read(self, field: &Field) -> f32 {
        let corner = |corner: usize| field.tiles()[self.corners[corner]];
        mix(
            mix(corner(0), corner(1), self.across),
            mix(corner(2), corner(3), self.across),
            self.down,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::earthlike::field::{GridRandom, from_cells};
    use crate::tests::instruction_sets;

    #[test]
    fn every_instruction_set_widens_rows_by_the_plain_formula() {
        for (from, to, rows) in [(1, 1, 1), (5, 7, 3), (13, 64, 8), (40, 29, 7), (9, 101, 8)] {
            let source = GridRandom::new(1).fractal(Size::new(from, rows), 1, 1.0).unwrap();
            let taps = taps(from, to, |t| [0.1 * t, 0.7 - t, t, 0.3]);
            let plain = source.tiles().chunks(from).flat_map(|row| {
                taps.iter().map(|(at, weights)| blend(at.map(|x| row[x as usize]), *weights))
            });
            for level in instruction_sets() {
                let mut wide = vec![0.0; to * rows];
                dispatch!(level, simd => widen(simd, source.tiles(), &taps, &mut wide));
                assert!(plain.clone().eq(wide), "{from} to {to} on {level:?}");
            }
        }
    }

    #[test]
    fn a_slope_stays_the_same_slope_at_any_size() {
        let slope = |size: Size| {
            let (width, height) = (size.width as f32, size.height as f32);
            from_cells(size, |at| (at.x as f32 + 0.5) / width + (at.y as f32 + 0.5) / height)
                .unwrap()
        };
        let source = slope(Size::new(40, 40));
        for size in [Size::new(40, 40), Size::new(130, 77), Size::new(10, 20), Size::new(10, 90)] {
            let at = Point::new(size.width / 3, size.height / 2);
            assert!(
                (resample(&source, size).unwrap()[at] - slope(size)[at]).abs() < 1e-5,
                "{size}"
            );
        }
    }
}
