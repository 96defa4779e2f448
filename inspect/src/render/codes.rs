//! Drawing views that give each tile a numbered colour, with a palette where 256 are enough.

use std::ops::Range;

use sov_savefmt::{Grid, Rect, Result, Rgb, Size, parallel};

use super::BAND_ROWS;
use super::picture::Picture;

/// A view in which each tile gets one of a limited set of colours.
pub(super) trait Coding: Sync {
    /// Writes the code of each tile of a stretch of one row, given by row-major indices.
    fn encode(&self, tiles: Range<usize>, codes: &mut [u16]);

    /// The colour of a code.
    fn color(&self, code: u16) -> Rgb;
}

/// Draws a region of a map, one pixel a tile.
pub(super) fn paint(coding: &dyn Coding, map: Size, region: Rect) -> Result<Picture> {
    let rows = Rows { coding, map, region };
    let mut indices = Grid::zeroed(region.size)?;
    if let Some(highest) = rows.store_if_small(&mut indices) {
        return Ok(Picture::indexed(
            indices,
            (0..=highest).map(|code| coding.color(code)).collect(),
        ));
    }
    let used = rows.used_codes();
    let palette: Vec<Rgb> = used.iter().map(|&code| coding.color(code)).collect();
    if palette.len() <= 256 {
        rows.translate(&mut indices, used.into_iter().zip(0..=u8::MAX));
        return Ok(Picture::indexed(indices, palette));
    }
    drop(indices);
    let mut colors = Grid::zeroed(region.size)?;
    rows.translate(&mut colors, used.into_iter().zip(palette));
    Ok(Picture::direct(colors))
}

/// Codes are cheaper to compute again than to keep, so each pass makes its own.
struct Rows<'a> {
    coding: &'a dyn Coding,
    map: Size,
    region: Rect,
}

const CODES: usize = 1 << 16;
/// Maps are mostly wide patches of one code, so passes take this many tiles at once where they can.
const RUN: usize = 16;

impl Rows<'_> {
    fn encode(&self, y: usize, codes: &mut [u16]) {
        let start = self.map.index_of(self.region.origin) + y * self.map.width;
        self.coding.encode(start..start + codes.len(), codes);
    }

    /// Stores the codes themselves and returns the highest, unless one does not fit a byte.
    fn store_if_small(&self, indices: &mut Grid<u8>) -> Option<u16> {
        let width = self.region.size.width;
        let bands = indices.tiles_mut().chunks_mut(BAND_ROWS * width).enumerate();
        let highest = parallel::map(bands, |(band, indices)| {
            let mut codes = vec![0; width];
            let mut highest = 0;
            for (row, y) in indices.chunks_mut(width).zip(band * BAND_ROWS..) {
                self.encode(y, &mut codes);
                u8::try_from(codes.iter().fold(0, |bits, code| bits | code)).ok()?;
                row.iter_mut().zip(&codes).for_each(|(index, &code)| *index = code as u8);
                highest = row.iter().copied().fold(highest, u8::max);
            }
            Some(highest)
        });
        highest.into_iter().try_fold(0, |all, band| Some(all.max(u16::from(band?))))
    }

    /// The codes that occur, in rising order.
    fn used_codes(&self) -> Vec<u16> {
        let Size { width, height } = self.region.size;
        let bands = parallel::map((0..height).step_by(BAND_ROWS), |top| {
            let (mut seen, mut used) = (vec![false; CODES], Vec::new());
            let mut codes = vec![0; width];
            for y in top..height.min(top + BAND_ROWS) {
                self.encode(y, &mut codes);
                for run in codes.chunks(RUN) {
                    for &code in if is_uniform(run) { &run[..1] } else { run } {
                        if !seen[usize::from(code)] {
                            seen[usize::from(code)] = true;
                            used.push(code);
                        }
                    }
                }
            }
            used
        });
        let mut used = bands.concat();
        used.sort_unstable();
        used.dedup();
        used
    }

    fn translate<T>(&self, pixels: &mut Grid<T>, meanings: impl Iterator<Item = (u16, T)>)
    where
        T: Copy + Default + Send + Sync,
    {
        let mut table = vec![T::default(); CODES].into_boxed_slice();
        meanings.for_each(|(code, pixel)| table[usize::from(code)] = pixel);
        let width = self.region.size.width;
        let bands = pixels.tiles_mut().chunks_mut(BAND_ROWS * width).enumerate();
        parallel::for_each(bands, |(band, pixels)| {
            let table = &table[..CODES];
            let mut codes = vec![0; width];
            for (row, y) in pixels.chunks_mut(width).zip(band * BAND_ROWS..) {
                self.encode(y, &mut codes);
                for (pixels, run) in row.chunks_mut(RUN).zip(codes.chunks(RUN)) {
                    if is_uniform(run) {
                        pixels[..RUN].fill(table[usize::from(run[0])]);
                    } else {
                        pixels
                            .iter_mut()
                            .zip(run)
                            .for_each(|(to, &code)| *to = table[code as usize]);
                    }
                }
            }
        });
    }
}

/// Whether a run is whole and all of one code.
#[inline]
fn is_uniform(run: &[u16]) -> bool {
    <&[u16; RUN]>::try_from(run).is_ok_and(|run| *run == [run[0]; RUN])
}
