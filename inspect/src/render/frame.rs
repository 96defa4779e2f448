//! Which tiles a picture shows, and on which pixels.

use std::ops::Range;

use sov_savefmt::limits::{MAX_SIDE, MAX_TILES};
use sov_savefmt::{Error, Point, Rect, Result, Size};

/// Whether a region has any tiles, and all of them are on the map.
pub(super) fn region_fits(Rect { origin, size }: Rect, map: Size) -> bool {
    let fits = |start: usize, length: usize, side: usize| {
        length > 0 && start.checked_add(length).is_some_and(|end| end <= side)
    };
    fits(origin.x, size.width, map.width) && fits(origin.y, size.height, map.height)
}

/// A region of the map, and the size of its picture.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub(super) region: Rect,
    pub(super) pixels: Size,
    pub(super) scale: f64,
}

impl Frame {
    /// A region at `scale` pixels a tile, unless that is past the limits of a picture.
    pub fn new(region: Rect, scale: f64) -> Result<Self> {
        if !region_fits(region, Size::new(usize::MAX, usize::MAX)) {
            return Err(Error::Misuse(format!(
                "a region of {} tiles cannot be drawn",
                region.size
            )));
        }
        if !(scale > 0.0 && scale.is_finite()) {
            let message = format!("expected a scale above 0, such as 0.25 or 4, found {scale}");
            return Err(Error::Misuse(message));
        }
        let [width, height] = [region.size.width, region.size.height]
            .map(|tiles| (tiles as f64 * scale).round().max(1.0));
        if width.max(height) > MAX_SIDE as f64 || width * height > MAX_TILES as f64 {
            return Err(Error::Misuse(format!(
                "{} tiles at scale {scale:?} are past the limit of a picture, {MAX_SIDE} pixels a \
                 side and {MAX_TILES} in all; try a smaller scale or region",
                region.size
            )));
        }
        Ok(Self { region, pixels: Size::new(width as usize, height as usize), scale })
    }

    /// The pixel in the middle of a tile, which may lie outside the picture.
    pub fn centre_of(&self, tile: Point) -> Point<i32> {
        let along = |tile: usize, start: usize, tiles: usize, pixels: usize| {
            ((tile as f64 - start as f64 + 0.5) * pixels as f64 / tiles as f64).floor() as i32
        };
        let Rect { origin, size } = self.region;
        Point::new(
            along(tile.x, origin.x, size.width, self.pixels.width),
            along(tile.y, origin.y, size.height, self.pixels.height),
        )
    }

    /// Every pixel that shows any part of these tiles.
    pub fn pixels_of(&self, tiles: Rect) -> Rect {
        let along = |tiles: Range<usize>, shown: Range<usize>, pixels: usize| {
            let within = |tile: usize| tile.clamp(shown.start, shown.end) - shown.start;
            let (start, end) = (within(tiles.start), within(tiles.end));
            let first = start * pixels / shown.len();
            (first, if start < end { (end * pixels).div_ceil(shown.len()) - first } else { 0 })
        };
        let (x, width) = along(tiles.columns(), self.region.columns(), self.pixels.width);
        let (y, height) = along(tiles.rows(), self.region.rows(), self.pixels.height);
        Rect::new(x, y, width, height)
    }
}
