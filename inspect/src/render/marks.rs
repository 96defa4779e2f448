//! What is drawn over a finished map: strategic points and lost tiles.

use std::ops::Range;

use sov_savefmt::{Rect, Result, StrategicPoint};

use super::color::{BLACK, INVALID, WHITE};
use super::draw::Pen;
use super::frame::Frame;
use super::picture::Picture;
use super::{Scene, View};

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

/// Stripes the tiles that a view lacks a layer for, and says whether there are any. Without its
/// first layer nothing is left to see, so there the gaps between the stripes are black.
pub(super) fn lost(
    picture: &mut Picture,
    scene: &Scene,
    view: View,
    frame: &Frame,
) -> Result<bool> {
    let runs = || scene.lost.runs().filter(|run| view.layers().contains(&run.layer));
    for run in runs() {
        let tiles = run.tiles.start..run.tiles.end.min(scene.size.tiles());
        for pixels in rectangles(tiles, scene.size.width).map(|tiles| frame.pixels_of(tiles)) {
            if run.layer == view.layers()[0] {
                picture.pen(BLACK)?.rect(pixels);
            }
            stripe(&mut picture.pen(INVALID)?, pixels);
        }
    }
    Ok(runs().next().is_some())
}

/// A patch too narrow for stripes is filled, so that even one lost tile shows.
fn stripe(pen: &mut Pen, patch: Rect) {
    const PERIOD: usize = 12;
    const STRIPE: usize = 3;
    if patch.size.width < PERIOD {
        return pen.rect(patch);
    }
    let columns = patch.columns();
    for y in patch.rows() {
        let first_end = columns.start + PERIOD - (columns.start + y) % PERIOD;
        for end in (first_end..columns.end + STRIPE).step_by(PERIOD) {
            let start = end.saturating_sub(STRIPE).max(columns.start);
            pen.rect(Rect::new(start, y, end.min(columns.end) - start, 1));
        }
    }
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
