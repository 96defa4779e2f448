//! The outline of a line of text.

use skrifa::{DrawMemory, PathSink, ScalerFont};
use tiny_skia::{Path, PathBuilder};

use super::fonts::Fonts;
use super::text::Text;
use crate::features::line::{Heading, Position};

impl Text {
    pub(super) fn outline(&self, fonts: &Fonts) -> Option<Path> {
        let glyphs = fonts.glyphs(&self.text, self.face);
        // An accent takes no room of its own.
        let room =
            |advance: f32| if advance > 0.0 { advance * self.size + self.spacing } else { 0.0 };
        let width = glyphs.iter().map(|glyph| room(glyph.advance)).sum::<f32>() - self.spacing;
        let mut ahead = -width * f32::from(self.align as u8) / 2.0;
        let mut path = PathBuilder::new();
        for glyph in glyphs {
            let half = glyph.advance * self.size / 2.0;
            let middle = self.heading(ahead + half);
            let back = half + if half > 0.0 { 0.0 } else { self.spacing };
            let at = middle.reach(glyph.offset.x * self.size - back, glyph.offset.y * self.size);
            let scale = self.size / f32::from(glyph.font.units_per_em());
            let mut sink = Placed { path: &mut path, origin: Heading { at, ..middle }, scale };
            if let Some(outline) = ScalerFont::unhinted(glyph.font.clone(), None).outline(glyph.id)
            {
                // What can be read of a damaged glyph is drawn.
                let _ = outline.draw(DrawMemory::Scratch, &mut sink);
            }
            ahead += room(glyph.advance);
        }
        path.finish()
    }
}

/// Moves a glyph from its font's units to its place.
struct Placed<'a> {
    path: &'a mut PathBuilder,
    origin: Heading,
    scale: f32,
}

impl Placed<'_> {
    fn at(&self, x: f32, y: f32) -> Position {
        self.origin.reach(x * self.scale, -y * self.scale)
    }
}

impl PathSink for Placed<'_> {
    fn move_to(&mut self, x: f32, y: f32) {
        let to = self.at(x, y);
        self.path.move_to(to.x, to.y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let to = self.at(x, y);
        self.path.line_to(to.x, to.y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let (via, to) = (self.at(x1, y1), self.at(x, y));
        self.path.quad_to(via.x, via.y, to.x, to.y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let (first, second, to) = (self.at(x1, y1), self.at(x2, y2), self.at(x, y));
        self.path.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
