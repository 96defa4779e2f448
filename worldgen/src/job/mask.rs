//! One bit a tile, so that 64 tiles are asked about at once.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use sov_savefmt::{Grid, Point, Result, Size, memory, parallel};

use crate::job::{Job, band_height, band_rows, bands};

/// The bits of a word that stand for even columns.
pub(crate) const EVEN_COLUMNS: u64 = 0x5555_5555_5555_5555;

/// A set of tiles. Each row starts a new word, and bits past its end are clear.
pub(crate) struct Mask {
    size: Size,
    words: Vec<u64>,
}

/// For 64 tiles of a row, whether they and their edge neighbours are set. Off the map is clear.
pub(crate) struct Around {
    pub(crate) here: u64,
    pub(crate) north: u64,
    pub(crate) south: u64,
    pub(crate) west: u64,
    pub(crate) east: u64,
}

impl Mask {
    pub(crate) fn empty(size: Size) -> Result<Self> {
        Ok(Self { size, words: memory::zeroed(size.width.div_ceil(64) * size.height)? })
    }

    /// The tiles that pass `test`.
    pub(crate) fn of<T: Copy + Sync>(
        job: &Job,
        grid: &Grid<T>,
        test: impl Fn(T) -> bool + Copy + Send + Sync,
    ) -> Result<Self> {
        Self::on(job.simd, grid, test)
    }

    /// The same, on these vector instructions.
    pub(crate) fn on<T: Copy + Sync>(
        simd: Level,
        grid: &Grid<T>,
        test: impl Fn(T) -> bool + Copy + Send + Sync,
    ) -> Result<Self> {
        let mut mask = Self::empty(grid.size())?;
        parallel::for_each(mask.bands(), |band| {
            for (y, words) in band {
                dispatch!(simd, _ => pack(grid.row(y), words, test));
            }
        });
        Ok(mask)
    }

    /// A mask whose words are `word(y, index)`.
    pub(crate) fn from_words(size: Size, word: impl Fn(usize, usize) -> u64) -> Result<Self> {
        let mut mask = Self::empty(size)?;
        for (y, words) in mask.bands().flatten() {
            for (index, bits) in words.iter_mut().enumerate() {
                *bits = word(y, index) & bits_in(&(0..size.width), index);
            }
        }
        Ok(mask)
    }

    /// All the other tiles.
    pub(crate) fn complement(&self) -> Result<Self> {
        Self::from_words(self.size, |y, index| !self.row(y)[index])
    }

    /// The bands, each of which yields its rows' words with their y.
    pub(crate) fn bands(
        &mut self,
    ) -> impl Iterator<Item = impl Iterator<Item = (usize, &mut [u64])> + Send> {
        let stride = self.stride();
        let chunks = self.words.chunks_mut(band_height(self.size) * stride);
        band_rows(self.size).zip(chunks).map(move |(rows, band)| rows.zip(band.chunks_mut(stride)))
    }

    /// 1 where set, else 0.
    pub(crate) fn to_grid(&self) -> Result<Grid<u8>> {
        let mut grid = Grid::zeroed(self.size)?;
        parallel::for_each(bands(&mut grid), |band| {
            for (y, row) in band {
                self.spans(y).for_each(|span| row[span].fill(1));
            }
        });
        Ok(grid)
    }

    pub(crate) fn size(&self) -> Size {
        self.size
    }

    pub(crate) fn insert(&mut self, at: Point) {
        let word = at.y * self.stride() + at.x / 64;
        self.words[word] |= 1 << (at.x % 64);
    }

    /// Words a row.
    #[inline]
    pub(crate) fn stride(&self) -> usize {
        self.size.width.div_ceil(64)
    }

    #[inline]
    pub(crate) fn row(&self, y: usize) -> &[u64] {
        &self.words[y * self.stride()..][..self.stride()]
    }

    #[inline]
    pub(crate) fn has(&self, x: usize, y: usize) -> bool {
        self.words[y * self.stride() + x / 64] >> (x % 64) & 1 == 1
    }

    pub(crate) fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub(crate) fn around(&self, y: usize, index: usize) -> Around {
        let word = |y: usize, index: usize| {
            let on_map = y < self.size.height && index < self.stride();
            if on_map { self.words[y * self.stride() + index] } else { 0 }
        };
        let here = word(y, index);
        Around {
            here,
            north: word(y.wrapping_sub(1), index),
            south: word(y + 1, index),
            west: here << 1 | word(y, index.wrapping_sub(1)) >> 63,
            east: here >> 1 | word(y, index + 1) << 63,
        }
    }

    /// The bits of a word that are off the map's outer ring.
    #[inline]
    pub(crate) fn inner(&self, y: usize, index: usize) -> u64 {
        let inner_row = y > 0 && y + 1 < self.size.height;
        if inner_row { bits_in(&(1..self.size.width - 1), index) } else { 0 }
    }

    /// The columns that are set in any of `rows`, as far as those are on the map.
    pub(crate) fn union_of(&self, rows: Range<usize>) -> Vec<u64> {
        let mut union = vec![0; self.stride()];
        for y in rows.start..rows.end.min(self.size.height) {
            union.iter_mut().zip(self.row(y)).for_each(|(all, word)| *all |= word);
        }
        union
    }

    /// How many tiles are set within `radius` of `at` in both x and y.
    pub(crate) fn count_within(&self, at: Point, radius: usize) -> usize {
        let columns = within(at.x, radius, self.size.width);
        within(at.y, radius, self.size.height).map(|y| count_in(self.row(y), &columns)).sum()
    }

    /// Every set tile, in reading order.
    #[cfg(feature = "earthlike")]
    pub(crate) fn tiles(&self) -> impl Iterator<Item = Point> {
        (0..self.size.height).flat_map(|y| self.spans(y).flatten().map(move |x| Point::new(x, y)))
    }

    /// The unbroken runs of set tiles in a row.
    pub(crate) fn spans(&self, y: usize) -> impl Iterator<Item = Range<usize>> {
        spans(self.row(y))
    }
}

/// The positions within `radius` of `centre` and below `limit`.
#[inline]
pub(crate) fn within(centre: usize, radius: usize, limit: usize) -> Range<usize> {
    centre.saturating_sub(radius)..limit.min(centre + radius + 1)
}

/// Sets a bit of `words` for each value that passes `test`, and clears the others.
#[inline(always)]
pub(crate) fn pack<T: Copy>(values: &[T], words: &mut [u64], test: impl Fn(T) -> bool) {
    // Multiplying gathers the low bits of eight bytes into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    for (values, word) in values.chunks(64).zip(words) {
        let mut flags = [0_u8; 64];
        for (flag, &value) in flags.iter_mut().zip(values) {
            *flag = u8::from(test(value));
        }
        *word = 0;
        for (index, &eight) in flags.as_chunks().0.iter().enumerate() {
            *word |= u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56 << (8 * index);
        }
    }
}

/// The columns of the set bits of word `index`.
#[inline]
pub(crate) fn ones(mut word: u64, index: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(index * 64 + bit)
    })
}

/// The unbroken runs of set bits.
pub(crate) fn spans(words: &[u64]) -> impl Iterator<Item = Range<usize>> {
    let mut edges = (0..=words.len()).flat_map(|index| {
        let word = |index: usize| words.get(index).copied().unwrap_or(0);
        ones(word(index) ^ (word(index) << 1 | word(index.wrapping_sub(1)) >> 63), index)
    });
    std::iter::from_fn(move || Some(edges.next()?..edges.next()?))
}

/// Joins spans less than `gap` apart, where one long job is cheaper than two short ones.
pub(crate) fn joined(
    spans: impl Iterator<Item = Range<usize>>,
    gap: usize,
) -> impl Iterator<Item = Range<usize>> {
    let mut spans = spans.peekable();
    std::iter::from_fn(move || {
        let mut span = spans.next()?;
        while let Some(next) = spans.next_if(|next| next.start < span.end + gap) {
            span.end = next.end;
        }
        Some(span)
    })
}

/// How many bits are set in `columns`.
#[inline]
pub(crate) fn count_in(words: &[u64], columns: &Range<usize>) -> usize {
    count_among(words, columns, u64::MAX)
}

/// The same, counting only the bits of each word that are in `pattern`.
#[inline]
pub(crate) fn count_among(words: &[u64], columns: &Range<usize>, pattern: u64) -> usize {
    let count = |index: usize| (words[index] & pattern & bits_in(columns, index)).count_ones();
    (columns.start / 64..columns.end.div_ceil(64)).map(count).sum::<u32>() as usize
}

/// The bits of word `index` that lie in `columns`.
#[inline]
fn bits_in(columns: &Range<usize>, index: usize) -> u64 {
    let from = |x: usize| u64::MAX.unbounded_shl(x.saturating_sub(index * 64) as u32);
    from(columns.start) & !from(columns.end)
}
