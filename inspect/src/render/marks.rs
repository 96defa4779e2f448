//! What is drawn over a finished map: strategic points, nations' names and lost tiles.

use std::ops::Range;

use sov_savefmt::{Point, Rect, Result, Size, StrategicPoint, TileRun};

use super::color::{BLACK, INVALID, PANEL, PANEL_TEXT, WHITE};
use super::draw::Font;
use super::frame::Frame;
use super::picture::Picture;
use super::{Scene, shortened};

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

/// A ring around each capital, with the nation's name. A young nation is too small to find without.
pub(super) fn capitals(picture: &mut Picture, scene: &Scene, frame: &Frame) -> Result<()> {
    let font = Font::for_picture(frame.pixels);
    let radius = (font.height() / 3).max((frame.scale * 4.0).min(60.0) as usize);
    for capital in scene.capitals().iter().filter(|capital| frame.region.contains(capital.tile)) {
        let nation = scene.banner(capital.owner);
        let centre = frame.centre_of(capital.tile);
        let stroke = (font.height() / 10).max(2) as u32;
        picture.pen(WHITE)?.ring(centre, radius as u32, stroke + 2);
        picture.pen(nation.color)?.ring(centre, radius as u32, stroke);

        let name = shortened(&nation.name);
        let size = font.measure(&name);
        let x = (centre.x as usize).saturating_sub(size.width / 2);
        let below = centre.y as usize + radius + 4;
        let fits_below = below + size.height <= frame.pixels.height;
        let origin = Point::new(
            x.min(frame.pixels.width.saturating_sub(size.width)),
            if fits_below { below } else { below.saturating_sub(2 * (radius + 4) + size.height) },
        );
        picture.pen(PANEL)?.rect(Rect { origin, size });
        picture.pen(PANEL_TEXT)?.text(origin, &name, font);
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
