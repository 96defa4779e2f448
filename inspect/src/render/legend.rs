//! The legend: a panel to the right of the map, so that it hides nothing.

use sov_savefmt::{Point, Rect, Result, Rgb, Size};

use super::color::{PANEL, PANEL_TEXT};
use super::drawing::{Align, Drawing, Font, Fonts, Shape, Text};
use super::legend_entries::Entry;
use super::picture::Picture;

/// A short map is given room for this many lines before a second column starts.
const LINES_A_COLUMN: usize = 36;
const RAMP_LINES: usize = 7;
const OUTLINE: Rgb = [128, 128, 128];

/// The map with its legend beside it.
pub(crate) fn attach(map: &Picture, title: &str, entries: &[Entry]) -> Result<Picture> {
    let fonts = Fonts::default();
    Legend::beside(map.size(), title, entries, &fonts).attach(map, &fonts)
}

pub(super) struct Legend {
    /// The size of the map and the legend together.
    pub page: Size,
    pub shapes: Vec<Shape>,
    font: Font,
    line: usize,
    column: usize,
}

impl Legend {
    pub fn beside(map: Size, title: &str, entries: &[Entry], fonts: &Fonts) -> Self {
        let font = Font::for_picture(map);
        let line = font.height() * 5 / 4;
        let widest = entries.iter().map(|entry| entry.text_width(font, fonts)).max().unwrap_or(0);
        let column = (line + widest).max(font.width(title, fonts));
        let (left, top) = (map.width + line, 2 * line);
        let page = Size::new(0, map.height.max(top));
        let mut legend = Self { page, shapes: Vec::new(), font, line, column };
        legend.write(Point::new(left, line / 2), title, Align::Start);

        let bottom = map.height.max(top + LINES_A_COLUMN * line);
        let mut next = Point::new(left, top);
        for entry in entries {
            if next.y + entry.lines() * line > bottom {
                next = Point::new(next.x + column + line, top);
            }
            legend.add(entry, next);
            next.y += entry.lines() * line;
            legend.page.height = legend.page.height.max(next.y + line / 2);
        }
        legend.page.width = next.x + column + line;
        legend
    }

    pub fn attach(&self, map: &Picture, fonts: &Fonts) -> Result<Picture> {
        let mut picture = Picture::new(self.page, PANEL)?;
        picture.paste(map, Point::default())?;
        // Text comes last, so that its soft edges take only what the samples leave of a palette.
        for shape in &self.shapes {
            if let Shape::Fill { paint, .. } | Shape::Stroke { paint, .. } = shape {
                picture.pen(paint.0)?.shape(shape, fonts);
            }
        }
        let mut pen = picture.pen(PANEL_TEXT)?;
        self.shapes
            .iter()
            .filter(|it| matches!(it, Shape::Text(_)))
            .for_each(|it| pen.shape(it, fonts));
        Ok(picture)
    }

    pub fn add_to(self, drawing: &mut Drawing) {
        let (map, page) = (drawing.size, self.page);
        let right = Rect::new(map.width, 0, page.width - map.width, page.height);
        let below = Rect::new(0, map.height, page.width, page.height - map.height);
        let panel = [right, below].map(|rect| Shape::rect(rect, PANEL));
        let mut legend = Shape::group("legend", panel.into_iter().chain(self.shapes).collect());
        legend.shift(-(drawing.origin.x as f32), -(drawing.origin.y as f32));
        drawing.shapes.push(legend);
        drawing.size = page;
    }

    fn add(&mut self, entry: &Entry, at: Point) {
        let (height, words) = (self.font.height(), Point::new(at.x + self.line, at.y));
        match entry {
            Entry::Swatch { color, label, amount } => {
                let inside = self.outline(at, height);
                self.shapes.push(Shape::rect(inside, *color));
                self.write(words, label, Align::Start);
                self.write(Point::new(at.x + self.column, at.y), amount, Align::End);
            }
            Entry::Symbol(symbol) => {
                let half = height as f32 / 2.0;
                self.shapes.extend(
                    symbol.shapes(Point::new(at.x as f32 + half, at.y as f32 + half), 0.8 * half),
                );
                self.write(words, &symbol.label(), Align::Start);
            }
            // An upright bar with the highest value on top.
            Entry::Ramp { colors, labels } => {
                let travel = (RAMP_LINES - 1) * self.line;
                let bar = self.outline(at, travel + height);
                for (step, y) in bar.rows().rev().enumerate() {
                    let color = colors[step * (colors.len() - 1) / (bar.size.height - 1)];
                    self.shapes
                        .push(Shape::rect(Rect::new(bar.origin.x, y, bar.size.width, 1), color));
                }
                for (step, label) in labels.iter().rev().enumerate() {
                    let y = at.y + step * travel / (labels.len() - 1);
                    self.write(Point::new(words.x, y), label, Align::Start);
                }
            }
        }
    }

    fn write(&mut self, at: Point, text: &str, align: Align) {
        self.shapes.push(Shape::Text(Text { align, ..self.font.text(text, at, PANEL_TEXT) }));
    }

    /// Frames a sample, so that dark ones show on the panel, and returns the inside.
    fn outline(&mut self, at: Point, height: usize) -> Rect {
        let width = self.font.height() - 1;
        self.shapes.push(Shape::rect(Rect::new(at.x, at.y, width, height), OUTLINE));
        Rect::new(at.x + 1, at.y + 1, width - 2, height - 2)
    }
}

impl Entry {
    fn lines(&self) -> usize {
        if matches!(self, Self::Ramp { .. }) { RAMP_LINES } else { 1 }
    }

    fn text_width(&self, font: Font, fonts: &Fonts) -> usize {
        let width = |text: &String| font.width(text, fonts);
        match self {
            Self::Swatch { label, amount, .. } => width(&format!("{label}    {amount}")),
            Self::Symbol(symbol) => width(&symbol.label()),
            Self::Ramp { labels, .. } => labels.iter().map(width).max().unwrap_or(0),
        }
    }
}
