//! Labelled thumbnails, side by side.

use sov_savefmt::{Point, Result, Size, limits};

use super::color::{PANEL, PANEL_TEXT};
use super::drawing::Font;
use super::picture::Picture;

const GAP: usize = 10;

/// Pictures in a grid, in reading order, each above its label. A label may have several lines.
pub fn contact_sheet(cells: &[(String, Picture)]) -> Result<Picture> {
    let font = Font::SMALL;
    let mut cell = Size::new(1, 1);
    for (label, picture) in cells {
        let widest = label.lines().map(|line| font.measure(line).width).max().unwrap_or(0);
        let text_height = label.lines().count() * font.height();
        cell.width = cell.width.max(picture.size().width.max(widest) + GAP);
        cell.height = cell.height.max(picture.size().height + text_height + GAP * 3 / 2);
    }
    // A little wider than tall, as screens are.
    let columns = (1.5 * (cells.len() * cell.height) as f64 / cell.width as f64).sqrt().ceil();
    let rows = cells.len().div_ceil((columns as usize).max(1)).max(1);
    let columns = cells.len().div_ceil(rows).max(1);
    let size = limits::checked_size(
        (GAP + columns * cell.width) as u64,
        (GAP + rows * cell.height) as u64,
    )?;

    let mut sheet = Picture::new(size, PANEL)?;
    for (index, (label, picture)) in cells.iter().enumerate() {
        let at =
            Point::new(GAP + index % columns * cell.width, GAP + index / columns * cell.height);
        sheet.paste(picture, at)?;
        let mut pen = sheet.pen(PANEL_TEXT)?;
        let tops = (at.y + picture.size().height + GAP / 2..).step_by(font.height());
        for (line, y) in label.lines().zip(tops) {
            pen.text(Point::new(at.x, y), line, font);
        }
    }
    Ok(sheet)
}
