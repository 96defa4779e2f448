//! What is drawn over a finished map: strategic points and lost tiles.

use std::ops::Range;

use sov_savefmt::{Rect, Result, Size, StrategicPoint, TileRun};

use super::Scene;
use super::color::{BLACK, INVALID, WHITE};
use super::frame::Frame;
use super::picture::Picture;

/// A white-edged diamond on each strategic point, larger the more it is worth.
pub(super) fn points(picture: &mut Picture, scene: &Scene, frame: &Frame) -> Result<()> {
    for point in scene.points.iter().filter(|point| scene.size.contains(point.position())) {
        let tiles = (point.value.min(StrategicPoint::MAX_VALUE) / 2.5).round().max(2.0);
        let radius = (tiles * frame.scale).round().max(1.0) as u32;
        let edge = (frame.scale / 2.0).round().max(1.0) as u32;
        let centre = frame.centre_of(point.position());
        // An edge around the smallest marker would leave one pixel of its colour.
        let inner = if radius > edge { radius - edge } else { radius };
        picture.pen(WHITE)?.diamond(centre, radius);
        picture.pen(point.kind.color())?.diamond(centre, inner);
    }
    Ok(())
}

/// Hatches lost tiles. However small the scale, one lost tile marks a pixel.
pub(super) fn lost(picture: &mut Picture, lost: &TileRun, map: Size, frame: &Frame) -> Result<()> {
    const PERIOD: usize = 12;
    const STRIPE: usize = 4;
    for tiles in rectangles(lost.tiles.start..lost.tiles.end.min(map.tiles()), map.width) {
        let pixels = frame.pixels_of(tiles);
        picture.pen(INVALID)?.rect(pixels);
        if pixels.size.width <= STRIPE {
            continue;
        }
        let mut pen = picture.pen(BLACK)?;
        for y in pixels.rows() {
            for x in pixels.columns().filter(|x| (x + y) % PERIOD < STRIPE) {
                pen.rect(Rect::new(x, y, 1, 1));
            }
        }
    }
    Ok(())
}

/// A run of row-major indices as the end of a row, whole rows, and the start of a row.
fn rectangles(mut tiles: Range<usize>, width: usize) -> impl Iterator<Item = Rect> {
    std::iter::from_fn(move || {
        let (x, y) = (tiles.start % width, tiles.start / width);
        let rect = match tiles.len() {
            0 => return None,
            left if x == 0 && left >= width => Rect::new(0, y, width, left / width),
            left => Rect::new(x, y, left.min(width - x), 1),
        };
        tiles.start += rect.size.tiles();
        Some(rect)
    })
}
