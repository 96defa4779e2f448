//! What is drawn over a finished map: strategic points, things too small to see, and lost tiles.

use std::collections::BTreeMap;
use std::ops::Range;

use sov_savefmt::{Layer, Point, Rect, Resource, Result, StrategicPoint};

use super::color::{BLACK, INVALID, WHITE, resource_color};
use super::frame::Frame;
use super::pen::Pen;
use super::picture::Picture;
use super::{Scene, View};
use crate::features::labels::Viewport;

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

/// The radius of a mark that can be seen when the picture is fitted to a screen. A picture too
/// small to need marks has none.
fn mark_radius(frame: &Frame) -> Option<u32> {
    let radius = (frame.pixels.tiles().isqrt() / 130).min(16) as u32;
    (radius >= 2).then_some(radius + 2)
}

/// A disc in the colour of each nation that is smaller than the disc.
pub(super) fn tiny_nations(picture: &mut Picture, scene: &Scene, frame: &Frame) -> Result<()> {
    let Some(radius) = mark_radius(frame) else { return Ok(()) };
    // Labels put a capital's mark on the same spot, and leave no more room than that takes.
    let radius = radius.min(Viewport::new(frame.region, frame.pixels).tiny_nation_radius() as u32);
    for (owner, area) in (0..=u8::MAX).zip(scene.territories()) {
        let is_tiny = f64::from(area.breadth()) * frame.scale < radius.into();
        if is_tiny && let Some(tile) = area.middle() {
            picture.pen(BLACK)?.disc(frame.centre_of(tile), radius);
            picture
                .pen(scene.nation_style(owner).color)?
                .disc(frame.centre_of(tile), radius - radius.div_ceil(6));
        }
    }
    Ok(())
}

/// A diamond in each square of the picture that has gold, but less than the diamond would cover.
pub(super) fn gold(picture: &mut Picture, scene: &Scene, frame: &Frame) -> Result<()> {
    let Some(radius) = mark_radius(frame) else { return Ok(()) };
    let side = (f64::from(3 * radius) / frame.scale).ceil() as usize;
    let mut squares = BTreeMap::<_, Vec<Point>>::new();
    for y in frame.region.rows() {
        let row = &scene.bytes(Layer::ResourceType)[scene.row_tiles(frame.region, y)];
        for x in memchr::memchr_iter(Resource::Gold as u8, row).map(|x| frame.region.origin.x + x) {
            squares.entry((y / side, x / side)).or_default().push(Point::new(x, y));
        }
    }
    let is_small = |tiles: &&Vec<Point>| frame.scale < 3.0 && 4 * tiles.len() < side * side;
    let centres = squares.values().filter(is_small).map(|it| frame.centre_of(it[it.len() / 2]));
    let mut marked: Vec<Point<i32>> = Vec::new();
    for centre in centres {
        let is_near =
            |it: &Point<i32>| it.x.abs_diff(centre.x) + it.y.abs_diff(centre.y) < 2 * radius;
        let mut recent = marked.iter().rev().take_while(|it| it.y.abs_diff(centre.y) < 6 * radius);
        if recent.any(is_near) {
            continue;
        }
        marked.push(centre);
        picture.pen(BLACK)?.diamond(centre, radius);
        picture.pen(resource_color(Resource::Gold))?.diamond(centre, radius - radius.div_ceil(5));
    }
    Ok(())
}

/// Stripes the tiles that a view lacks a layer for. Without its
/// first layer nothing is left to see, so there the gaps between the stripes are black.
pub(super) fn lost(picture: &mut Picture, scene: &Scene, view: View, frame: &Frame) -> Result<()> {
    for run in scene.lost.runs().filter(|run| view.layers().contains(&run.layer)) {
        let tiles = run.tiles.start..run.tiles.end.min(scene.size.tiles());
        for pixels in rectangles(tiles, scene.size.width).map(|tiles| frame.pixels_of(tiles)) {
            if run.layer == view.layers()[0] {
                picture.pen(BLACK)?.rect(pixels);
            }
            stripe(&mut picture.pen(INVALID)?, pixels);
        }
    }
    Ok(())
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
