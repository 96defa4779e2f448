//! Shapes and text as a list, which becomes pixels, SVG, or JSON for a browser to draw.

#[cfg(feature = "drawing")]
mod fonts;
#[cfg(feature = "drawing")]
mod glyphs;
#[cfg(feature = "drawing")]
mod image;
mod json;
#[cfg(feature = "drawing")]
mod pen;
#[cfg(feature = "drawing")]
mod raster;
#[cfg(feature = "drawing")]
mod svg;
mod text;

use sov_savefmt::{Point, Rect, Rgb, Size};

#[cfg(feature = "drawing")]
pub use self::fonts::Fonts;
pub(super) use self::json::Paths;
#[cfg(feature = "drawing")]
pub use self::pen::Font;
#[cfg(feature = "drawing")]
pub(super) use self::svg::is_svg_render;
pub(super) use self::text::{Align, Text};
use super::picture::Picture;
use crate::features::Position;

/// A colour and its opacity, from 0 to 1.
pub(super) type Paint = (Rgb, f32);

/// Everything on a page, from the back to the front. Positions are in pixels.
pub(super) struct Drawing {
    pub size: Size,
    /// The pixel of the page from which positions are measured.
    pub origin: Point,
    pub shapes: Vec<Shape>,
}

pub(super) enum Shape {
    /// The inside of some rings. A ring that turns the other way cuts a hole.
    Fill {
        rings: Vec<Vec<Position>>,
        paint: Paint,
    },
    /// Lines with round ends and corners. `dash` is the lengths of a dash and a gap.
    Stroke {
        lines: Vec<Vec<Position>>,
        paint: Paint,
        width: f32,
        dash: Option<[f32; 2]>,
    },
    Text(Text),
    /// A picture, stretched smoothly from the origin to this size.
    Image(Picture, Size),
    /// Shapes under a name, which show only within the rings of `clip`. Clips do not nest.
    Group {
        name: String,
        clip: Option<Vec<Vec<Position>>>,
        shapes: Vec<Shape>,
    },
}

impl Shape {
    pub fn group(name: impl Into<String>, shapes: Vec<Self>) -> Self {
        Self::Group { name: name.into(), clip: None, shapes }
    }

    pub fn fill(ring: Vec<Position>, color: Rgb) -> Self {
        Self::Fill { rings: vec![ring], paint: (color, 1.0) }
    }

    pub fn stroke(lines: Vec<Vec<Position>>, color: Rgb, width: f32) -> Self {
        Self::Stroke { lines, paint: (color, 1.0), width, dash: None }
    }

    pub fn rect(Rect { origin, size }: Rect, color: Rgb) -> Self {
        let [x, y, width, height] =
            [origin.x, origin.y, size.width, size.height].map(|it| it as f32);
        Self::fill(rectangle(x, y, width, height), color)
    }

    /// Moves all of it but its images and clips.
    pub fn shift(&mut self, right: f32, down: f32) {
        let shift = |at: &mut Position| *at = Point::new(at.x + right, at.y + down);
        match self {
            Self::Fill { rings: lines, .. } | Self::Stroke { lines, .. } => {
                lines.iter_mut().flatten().for_each(shift)
            }
            Self::Text(text) => text.baseline.iter_mut().for_each(shift),
            Self::Group { shapes, .. } => shapes.iter_mut().for_each(|it| it.shift(right, down)),
            Self::Image(..) => {}
        }
    }

    /// Calls `visit` with each text in it.
    pub fn visit_texts<'a>(&'a self, visit: &mut impl FnMut(&'a Text)) {
        match self {
            Self::Text(text) => visit(text),
            Self::Group { shapes, .. } => shapes.iter().for_each(|it| it.visit_texts(visit)),
            _ => {}
        }
    }
}

/// A rectangle as a closed line.
pub(super) fn rectangle(x: f32, y: f32, width: f32, height: f32) -> Vec<Position> {
    let (right, bottom) = (x + width, y + height);
    [(x, y), (right, y), (right, bottom), (x, bottom), (x, y)].map(|(x, y)| Point::new(x, y)).into()
}

/// A circle as a closed line.
pub(super) fn circle(centre: Position, radius: f32) -> Vec<Position> {
    // A turn of a 36th of the circle, so that no platform's sine is needed.
    let (cos, sin) = (0.984_807_7, 0.173_648_18);
    let turned = |&(x, y): &(f32, f32)| Some((x * cos - y * sin, x * sin + y * cos));
    let offsets =
        std::iter::successors(Some((radius, 0.0)), turned).take(36).chain([(radius, 0.0)]);
    offsets.map(|(x, y)| Point::new(centre.x + x, centre.y + y)).collect()
}
