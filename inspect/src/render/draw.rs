//! Shapes and text on a picture. Whatever falls outside it is clipped.

use embedded_graphics::mono_font::{MonoFont, MonoTextStyle, iso_8859_1};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::{self as graphics, Drawable, PointsIter, Primitive};
use embedded_graphics::primitives::{Circle, Line, PrimitiveStyle, Triangle};
use embedded_graphics::text::{Baseline, Text};
use sov_savefmt::{Grid, Point, Rect, Result, Rgb, Size, Vector};

use super::picture::{Picture, Pixels};

/// A fixed-width Latin-1 font. Other characters are drawn as `?`.
#[derive(Clone, Copy, Debug)]
pub struct Font {
    face: &'static MonoFont<'static>,
    zoom: usize,
}

impl Font {
    /// 7×13 pixels a character.
    pub const SMALL: Self = Self { face: &iso_8859_1::FONT_7X13, zoom: 1 };
    /// 10×20 pixels a character.
    pub const LARGE: Self = Self { face: &iso_8859_1::FONT_10X20, zoom: 1 };

    /// The font that can be read when a picture of this size is fitted to a screen.
    pub fn for_picture(size: Size) -> Self {
        match size.width.max(size.height).min(size.height * 3) {
            ..700 => Self::SMALL,
            side => Self { zoom: ((side + 400) / 1000).min(16), ..Self::LARGE },
        }
    }

    /// About half the size, down to [`Self::SMALL`].
    pub(super) fn smaller(self) -> Self {
        if self.zoom == 1 { Self::SMALL } else { Self { zoom: self.zoom / 2, ..self } }
    }

    /// The pixels that one line of text covers.
    pub fn measure(self, text: &str) -> Size {
        let cell = self.face.character_size;
        let width = cell.width as usize * text.chars().count();
        Size::new(width * self.zoom, cell.height as usize * self.zoom)
    }

    /// The height of a line in pixels.
    pub fn height(self) -> usize {
        self.measure("").height
    }
}

/// Draws on a picture in one colour. Positions are in pixels.
pub struct Pen<'a> {
    ink: Ink<'a>,
}

enum Ink<'a> {
    Indexed(&'a mut Grid<u8>, u8),
    Direct(&'a mut Grid<Rgb>, Rgb),
}

impl Picture {
    /// A pen of this colour. It fails only for lack of memory, on outgrowing the palette.
    pub fn pen(&mut self, color: Rgb) -> Result<Pen<'_>> {
        let index = self.index_for(color)?;
        let ink = match &mut self.pixels {
            Pixels::Indexed { indices, .. } => Ink::Indexed(indices, index),
            Pixels::Direct(colors) => Ink::Direct(colors, color),
        };
        Ok(Pen { ink })
    }

    /// Copies another picture onto this one, with its top-left corner at `at`.
    pub fn paste(&mut self, other: &Self, at: Point) -> Result<()> {
        if let Pixels::Indexed { indices: source, palette } = &other.pixels {
            let table: Vec<u8> =
                palette.iter().map(|&color| self.index_for(color)).collect::<Result<_>>()?;
            match &mut self.pixels {
                Pixels::Indexed { indices, .. } => copy(source, indices, at, |i| table[i as usize]),
                Pixels::Direct(colors) => copy(source, colors, at, |i| palette[i as usize]),
            }
            return Ok(());
        }
        self.drop_palette()?;
        if let (Pixels::Direct(source), Pixels::Direct(colors)) = (&other.pixels, &mut self.pixels)
        {
            copy(source, colors, at, |color| color);
        }
        Ok(())
    }

    /// The colour's place in the palette; meaningless if the picture has none afterwards.
    fn index_for(&mut self, color: Rgb) -> Result<u8> {
        let Pixels::Indexed { palette, .. } = &mut self.pixels else { return Ok(0) };
        let index = palette.iter().position(|&known| known == color).unwrap_or(palette.len());
        if index > usize::from(u8::MAX) {
            self.drop_palette()?;
        } else if index == palette.len() {
            palette.push(color);
        }
        Ok(index as u8)
    }

    fn drop_palette(&mut self) -> Result<()> {
        if matches!(self.pixels, Pixels::Indexed { .. }) {
            self.pixels = Pixels::Direct(self.converted(|color| color)?);
        }
        Ok(())
    }
}

fn copy<S: Copy, T>(source: &Grid<S>, target: &mut Grid<T>, at: Point, convert: impl Fn(S) -> T) {
    for (from, to) in (0..source.size().height).zip(at.y..target.size().height) {
        let pixels = target.row_mut(to).iter_mut().skip(at.x);
        pixels.zip(source.row(from)).for_each(|(to, &from)| *to = convert(from));
    }
}

impl Pen<'_> {
    /// Fills a rectangle.
    pub fn rect(&mut self, rect: Rect) {
        match &mut self.ink {
            Ink::Indexed(indices, index) => fill(indices, rect, *index),
            Ink::Direct(colors, color) => fill(colors, rect, *color),
        }
    }

    /// Writes one line of text, with its top-left corner at `at`.
    pub fn text(&mut self, at: Point, text: &str, font: Font) {
        let text = text.replace(char::is_control, "?");
        let style = MonoTextStyle::new(font.face, BinaryColor::On);
        let text = Text::with_baseline(&text, graphics::Point::zero(), style, Baseline::Top);
        let Ok(_) = text.draw(&mut Zoomed { pen: self, origin: at, zoom: font.zoom });
    }

    /// Draws a line that is `width` pixels thick.
    pub fn line(&mut self, from: Point<i32>, to: Point<i32>, width: u32) {
        // The library squares length times width in 32 bits, so a long line is drawn in halves.
        const LONGEST: u32 = 16_000;
        let (width, size) = (width.min(LONGEST), self.size());
        let misses = |a: i32, b: i32, side: usize| {
            a.max(b) < -(width as i32) || i64::from(a.min(b)) > side as i64 + i64::from(width)
        };
        if width == 0 || misses(from.x, to.x, size.width) || misses(from.y, to.y, size.height) {
            return;
        }
        if from.x.abs_diff(to.x).max(from.y.abs_diff(to.y)) > LONGEST / width {
            let middle = Point::new(from.x.midpoint(to.x), from.y.midpoint(to.y));
            self.line(from, middle, width);
            return self.line(middle, to, width);
        }
        let style = PrimitiveStyle::with_stroke(BinaryColor::On, width);
        let line = Line::new(graphics_point(from), graphics_point(to)).into_styled(style);
        self.plot(line.pixels().map(|pixel| pixel.0));
    }

    /// Draws a line with a head at `to`.
    pub fn arrow(&mut self, from: Point<i32>, to: Point<i32>, width: u32) {
        let back = Vector::new((from.x - to.x) as f32, (from.y - to.y) as f32);
        let length = back.x.hypot(back.y).max(1.0);
        let head = (6 + 3 * width) as f32;
        let behind = |along: f32, across: f32| {
            let x = (back.x * along - back.y * across) / length;
            let y = (back.y * along + back.x * across) / length;
            Point::new(to.x + x.round() as i32, to.y + y.round() as i32)
        };
        self.line(from, behind((head / 2.0).min(length), 0.0), width);
        let [left, right] = [-0.4, 0.4].map(|side| graphics_point(behind(head, head * side)));
        self.plot(Triangle::new(graphics_point(to), left, right).points());
    }

    /// Draws the outline of a circle, `width` pixels thick.
    pub fn ring(&mut self, centre: Point<i32>, radius: u32, width: u32) {
        let style = PrimitiveStyle::with_stroke(BinaryColor::On, width);
        let ring = Circle::with_center(graphics_point(centre), 2 * radius + 1).into_styled(style);
        self.plot(ring.pixels().map(|pixel| pixel.0));
    }

    /// Fills the pixels within a Manhattan distance of the centre.
    pub fn diamond(&mut self, centre: Point<i32>, radius: u32) {
        let (x, y, radius) = (i64::from(centre.x), i64::from(centre.y), i64::from(radius));
        for row in (y - radius).max(0)..(y + radius + 1).min(self.size().height as i64) {
            let reach = radius - (row - y).abs();
            let (left, right) = ((x - reach).max(0), (x + reach + 1).max(0));
            self.rect(Rect::new(left as usize, row as usize, (right - left) as usize, 1));
        }
    }

    fn plot(&mut self, points: impl Iterator<Item = graphics::Point>) {
        for point in points.filter(|point| point.x >= 0 && point.y >= 0) {
            self.rect(Rect::new(point.x as usize, point.y as usize, 1, 1));
        }
    }

    fn size(&self) -> Size {
        match &self.ink {
            Ink::Indexed(indices, _) => indices.size(),
            Ink::Direct(colors, _) => colors.size(),
        }
    }
}

fn fill<T: Copy>(grid: &mut Grid<T>, rect: Rect, value: T) {
    let Size { width, height } = grid.size();
    let columns =
        rect.origin.x.min(width)..rect.origin.x.saturating_add(rect.size.width).min(width);
    for y in rect.origin.y..rect.origin.y.saturating_add(rect.size.height).min(height) {
        grid.row_mut(y)[columns.clone()].fill(value);
    }
}

fn graphics_point(point: Point<i32>) -> graphics::Point {
    graphics::Point::new(point.x, point.y)
}

/// Draws each pixel of a glyph as a square.
struct Zoomed<'a, 'b> {
    pen: &'a mut Pen<'b>,
    origin: Point,
    zoom: usize,
}

impl graphics::OriginDimensions for Zoomed<'_, '_> {
    fn size(&self) -> graphics::Size {
        let size = self.pen.size();
        graphics::Size::new(size.width as u32, size.height as u32)
    }
}

impl graphics::DrawTarget for Zoomed<'_, '_> {
    type Color = BinaryColor;
    type Error = std::convert::Infallible;

    fn draw_iter<I>(&mut self, pixels: I) -> Result<(), Self::Error>
    where
        I: IntoIterator<Item = graphics::Pixel<BinaryColor>>,
    {
        for graphics::Pixel(at, _) in pixels {
            let x = self.origin.x.saturating_add(at.x as usize * self.zoom);
            let y = self.origin.y.saturating_add(at.y as usize * self.zoom);
            self.pen.rect(Rect::new(x, y, self.zoom, self.zoom));
        }
        Ok(())
    }
}
