//! What is shown of a map, and how large things are in it.

use sov_savefmt::{Point, Rect, Size};

use crate::features::{Area, Position, Territory};

/// A region of the map, shown on some pixels.
#[derive(Clone, Copy, Debug)]
pub struct Viewport {
    /// The tiles.
    pub region: Rect,
    /// The size of the picture.
    pub pixels: Size,
    /// The size of ordinary type in pixels. All other sizes follow it.
    pub type_size: f32,
}

impl Viewport {
    /// With type that can be read when the picture is fitted to a screen or a page.
    pub fn new(region: Rect, pixels: Size) -> Self {
        let type_size = (6.0 + (pixels.tiles() as f32).sqrt() / 170.0).clamp(11.0, 18.0);
        Self { region, pixels, type_size }
    }

    /// Pixels a tile.
    pub fn scale(&self) -> f32 {
        (self.pixels.tiles() as f32 / self.region.size.tiles() as f32).sqrt()
    }

    /// The pixel that shows a position on the map.
    pub fn pixel_of(&self, at: Position) -> Position {
        let Rect { origin, size } = self.region;
        Point::new(
            (at.x - origin.x as f32) * self.pixels.width as f32 / size.width as f32,
            (at.y - origin.y as f32) * self.pixels.height as f32 / size.height as f32,
        )
    }

    /// The position on the map that a pixel shows.
    pub fn position_of(&self, pixel: Position) -> Position {
        let Rect { origin, size } = self.region;
        Point::new(
            origin.x as f32 + pixel.x * size.width as f32 / self.pixels.width as f32,
            origin.y as f32 + pixel.y * size.height as f32 / self.pixels.height as f32,
        )
    }

    /// Whether a nation is too small at this scale to be seen without a mark in its colour.
    pub fn is_tiny(&self, nation: &Territory) -> bool {
        nation.area.breadth() * self.scale() < 1.1 * self.type_size
    }

    /// Whether an area is too small at this scale for a name to lie across it.
    pub(crate) fn is_small(&self, area: &Area) -> bool {
        area.breadth() * self.scale() < 3.3 * self.type_size
    }

    /// The radius in pixels that labels leave free around a nation's capital.
    pub fn capital_radius(&self, nation: &Territory) -> f32 {
        if self.is_tiny(nation) { self.tiny_nation_radius() } else { 0.3 * self.type_size }
    }

    /// Of a resource's or a strategic point's symbol, in pixels.
    pub(crate) fn symbol_radius(&self) -> f32 {
        0.5 * self.type_size
    }

    pub(crate) fn tiny_nation_radius(&self) -> f32 {
        0.55 * self.type_size
    }
}
