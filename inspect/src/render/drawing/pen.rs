//! Text and smooth shapes straight onto a picture, which keeps its palette.

use sov_savefmt::{Point, Size};
use tiny_skia::{FillRule, Mask, Transform};

use super::fonts::Fonts;
use super::raster::Step;
use super::text::Text;
use super::{Shape, circle};
use crate::features::labels::Face;
use crate::features::line::{Heading, Position, between, distance};
use crate::render::color::BLACK;
use crate::render::pen::Pen;

/// A size of the font that legends and captions are written in.
#[derive(Clone, Copy, Debug)]
pub struct Font {
    height: usize,
}

impl Font {
    /// 14 pixels a line.
    pub const SMALL: Self = Self { height: 14 };
    /// 20 pixels a line.
    pub const LARGE: Self = Self { height: 20 };

    /// The font that can be read when a picture of this size is fitted to a screen.
    pub fn for_picture(size: Size) -> Self {
        let side = size.width.max(size.height).min(size.height * 3);
        Self { height: (side / 56).clamp(Self::SMALL.height, 320) }
    }

    /// The pixels that one line of text covers.
    pub fn measure(self, text: &str) -> Size {
        Size::new(self.width(text, &Fonts::default()), self.height)
    }

    /// The height of a line in pixels.
    pub fn height(self) -> usize {
        self.height
    }

    pub(in crate::render) fn width(self, text: &str, fonts: &Fonts) -> usize {
        let text = self.text(text, Point::default(), BLACK);
        (fonts.width(&text.text, text.face) * text.size).ceil() as usize
    }

    /// A line with its top-left corner at `at`.
    pub(in crate::render) fn text(self, text: &str, at: Point, color: [u8; 3]) -> Text {
        let baseline = Point::new(at.x as f32, (at.y + self.height * 4 / 5) as f32);
        Text::new(text, baseline, Face::Sans, self.height as f32 * 0.9, color)
    }
}

fn middle_of(pixel: Point<i32>) -> Position {
    Point::new(pixel.x as f32 + 0.5, pixel.y as f32 + 0.5)
}

impl Pen<'_> {
    /// Writes one line of text, with its top-left corner at `at`.
    pub fn text(&mut self, at: Point, text: &str, font: Font) {
        self.shape(&Shape::Text(font.text(text, at, BLACK)), &Fonts::default());
    }

    /// Draws a line that is `width` pixels thick.
    pub fn line(&mut self, from: Point<i32>, to: Point<i32>, width: u32) {
        /// A shape costs as much as the box around it, so a long line is drawn in halves.
        const LONGEST: u32 = 64;
        let (reach, size) = (i64::from(width), self.size());
        let misses = |a: i32, b: i32, side: usize| {
            i64::from(a.max(b)) < -reach || i64::from(a.min(b)) > side as i64 + reach
        };
        let mut pieces = vec![(0.0, 1.0)];
        while let Some((start, end)) = pieces.pop() {
            let along = |from: i32, to: i32, share: f64| {
                f64::from(from) + (f64::from(to) - f64::from(from)) * share
            };
            let [a, b] =
                [start, end].map(|it| Point::new(along(from.x, to.x, it), along(from.y, to.y, it)));
            if misses(a.x as i32, b.x as i32, size.width)
                || misses(a.y as i32, b.y as i32, size.height)
            {
                continue;
            }
            if (a.x - b.x).abs().max((a.y - b.y).abs()) > LONGEST.max(width).into() {
                pieces.extend([(start, start.midpoint(end)), (start.midpoint(end), end)]);
                continue;
            }
            let line = [a, b].map(|it| Point::new(it.x as f32 + 0.5, it.y as f32 + 0.5));
            self.shape(&Shape::stroke(vec![line.into()], BLACK, width as f32), &Fonts::default());
        }
    }

    /// Draws a line with a head at `to`.
    pub fn arrow(&mut self, from: Point<i32>, to: Point<i32>, width: u32) {
        let (tail, tip, head) = (middle_of(from), middle_of(to), 6.0 + 3.0 * width as f32);
        let neck = between(tip, tail, (head / 2.0 / distance(tip, tail)).min(1.0));
        self.line(from, Point::new(neck.x.floor() as i32, neck.y.floor() as i32), width);
        let [left, right] =
            [-0.4, 0.4].map(|side| Heading::new(tip, tip, tail).reach(head, head * side));
        self.shape(&Shape::fill(vec![tip, left, right], BLACK), &Fonts::default());
    }

    /// Draws the outline of a circle, `width` pixels thick.
    pub fn ring(&mut self, centre: Point<i32>, radius: u32, width: u32) {
        let line = circle(middle_of(centre), radius as f32);
        self.shape(&Shape::stroke(vec![line], BLACK, width as f32), &Fonts::default());
    }

    /// Draws a shape in the pen's colour, whatever its own.
    pub(in crate::render) fn shape(&mut self, shape: &Shape, fonts: &Fonts) {
        for step in shape.steps(fonts) {
            let Step::Fill(path, _) = step else { continue };
            let (bounds, size) = (path.bounds(), self.size());
            let corner = Point::new(bounds.left() as usize, bounds.top() as usize);
            let width = (bounds.right().ceil() as usize).min(size.width).saturating_sub(corner.x);
            let height =
                (bounds.bottom().ceil() as usize).min(size.height).saturating_sub(corner.y);
            let Some(mut mask) = Mask::new(width as u32, height as u32) else { continue };
            let shift = Transform::from_translate(-(corner.x as f32), -(corner.y as f32));
            mask.fill_path(&path, FillRule::Winding, true, shift);
            for (y, covers) in (corner.y..).zip(mask.data().chunks(width)) {
                for (x, &cover) in (corner.x..).zip(covers).filter(|it| *it.1 > 0) {
                    self.tint(Point::new(x, y), cover);
                }
            }
        }
    }
}
