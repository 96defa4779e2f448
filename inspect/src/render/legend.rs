//! The legend: a panel to the right of the map, so that it hides nothing.

use sov_savefmt::{Point, Rect, Result, Rgb, Size};

use super::color::{PANEL, PANEL_TEXT};
use super::draw::Font;
use super::legend_entries::Entry;
use super::picture::Picture;

/// A short map is given room for this many lines before a second column starts.
const LINES_A_COLUMN: usize = 36;
const RAMP_LINES: usize = 7;
const OUTLINE: Rgb = [128, 128, 128];

/// The map with its legend beside it.
pub(crate) fn attach(map: &Picture, title: &str, entries: &[Entry]) -> Result<Picture> {
    let font = Font::for_picture(map.size());
    let line = font.height() * 5 / 4;
    let widest = entries.iter().map(|entry| entry.text_width(font)).max().unwrap_or(0);
    let panel = Panel { font, line, column: (line + widest).max(font.measure(title).width) };

    let (left, top) = (map.size().width + line, 2 * line);
    let bottom = map.size().height.max(top + LINES_A_COLUMN * line);
    let mut next = Point::new(left, top);
    let mut size = Size::new(0, map.size().height.max(top));
    let mut places = Vec::new();
    for entry in entries {
        if next.y + entry.lines() * line > bottom {
            next = Point::new(next.x + panel.column + line, top);
        }
        places.push(next);
        next.y += entry.lines() * line;
        size.height = size.height.max(next.y + line / 2);
    }
    size.width = next.x + panel.column + line;

    let mut picture = Picture::new(size, PANEL)?;
    picture.paste(map, Point::default())?;
    picture.pen(PANEL_TEXT)?.text(Point::new(left, line / 2), title, font);
    for (entry, at) in entries.iter().zip(places) {
        match entry {
            Entry::Swatch { color, label, amount } => {
                panel.swatch(&mut picture, at, *color, label, amount)?;
            }
            Entry::Ramp { colors, labels } => panel.ramp(&mut picture, at, colors, labels)?,
        }
    }
    Ok(picture)
}

impl Entry {
    fn lines(&self) -> usize {
        if matches!(self, Self::Ramp { .. }) { RAMP_LINES } else { 1 }
    }

    fn text_width(&self, font: Font) -> usize {
        match self {
            Self::Swatch { label, amount, .. } => font.measure(&format!("{label}  {amount}")).width,
            Self::Ramp { labels, .. } => {
                labels.iter().map(|label| font.measure(label).width).max().unwrap_or(0)
            }
        }
    }
}

/// The measures of a legend, in pixels.
struct Panel {
    font: Font,
    line: usize,
    column: usize,
}

impl Panel {
    fn swatch(
        &self,
        picture: &mut Picture,
        at: Point,
        color: Rgb,
        label: &str,
        amount: &str,
    ) -> Result<()> {
        let inside = self.outline(picture, at, self.font.height())?;
        picture.pen(color)?.rect(inside);
        let mut pen = picture.pen(PANEL_TEXT)?;
        pen.text(Point::new(at.x + self.line, at.y), label, self.font);
        let right = at.x + self.column - self.font.measure(amount).width;
        pen.text(Point::new(right, at.y), amount, self.font);
        Ok(())
    }

    /// An upright bar with the highest value on top.
    fn ramp(
        &self,
        picture: &mut Picture,
        at: Point,
        colors: &[Rgb],
        labels: &[String],
    ) -> Result<()> {
        let travel = (RAMP_LINES - 1) * self.line;
        let bar = self.outline(picture, at, travel + self.font.height())?;
        for (step, y) in bar.rows().rev().enumerate() {
            let color = colors[step * (colors.len() - 1) / (bar.size.height - 1)];
            picture.pen(color)?.rect(Rect::new(bar.origin.x, y, bar.size.width, 1));
        }
        let mut pen = picture.pen(PANEL_TEXT)?;
        for (step, label) in labels.iter().rev().enumerate() {
            let y = at.y + step * travel / (labels.len() - 1);
            pen.text(Point::new(at.x + self.line, y), label, self.font);
        }
        Ok(())
    }

    /// Frames a sample, so that dark ones show on the panel, and returns the inside.
    fn outline(&self, picture: &mut Picture, at: Point, height: usize) -> Result<Rect> {
        let width = self.font.height() - 1;
        picture.pen(OUTLINE)?.rect(Rect::new(at.x, at.y, width, height));
        Ok(Rect::new(at.x + 1, at.y + 1, width - 2, height - 2))
    }
}
