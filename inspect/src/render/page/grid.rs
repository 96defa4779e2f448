//! The grid, from which an author reads the positions of tiles.

use std::ops::Range;

use sov_savefmt::Point;

use super::Painter;
use crate::features::labels::{Face, Space};
use crate::render::View;
use crate::render::color::{HALO, INK, WHITE};
use crate::render::drawing::{Align, Shape, Text};

/// 1, 2, 5, 10, 20 and so on.
pub(super) fn round_numbers() -> impl Iterator<Item = usize> {
    (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10usize.pow(power)))
}

impl Painter<'_> {
    /// The columns and the rows that have a line before them, each with its pixel.
    fn grid(&self) -> [Vec<(usize, f32)>; 2] {
        let (region, pixels) = (self.viewport.region, self.viewport.pixels);
        let is_wide = |&step: &usize| step as f32 * self.viewport.scale() >= 5.0 * self.unit();
        let step = round_numbers().find(is_wide).unwrap_or(usize::MAX / 2);
        let lines = |tiles: Range<usize>, pixels: usize| {
            let pixel = |at: usize| ((at - tiles.start) * pixels / tiles.len()) as f32 + 0.5;
            (tiles.start.next_multiple_of(step)..tiles.end)
                .step_by(step)
                .map(|at| (at, pixel(at)))
                .collect()
        };
        [lines(region.columns(), pixels.width), lines(region.rows(), pixels.height)]
    }

    pub(super) fn grid_lines(&self, space: &mut Space) -> Shape {
        let ([columns, rows], unit) = (self.grid(), self.unit());
        let (right, bottom) =
            (self.viewport.pixels.width as f32, self.viewport.pixels.height as f32);
        let upright = columns.iter().map(|&(_, x)| vec![Point::new(x, 0.0), Point::new(x, bottom)]);
        let level = rows.iter().map(|&(_, y)| vec![Point::new(0.0, y), Point::new(right, y)]);
        let lines = Vec::from_iter(upright.chain(level));
        let stroke =
            |paint, width| Shape::Stroke { lines: lines.clone(), paint, width, dash: None };
        if self.view == View::Atlas {
            return Shape::group("grid", vec![stroke((INK, 0.35), 1.0)]);
        }
        for step in [0.6 * unit, 1.6 * unit] {
            columns
                .iter()
                .for_each(|&(_, x)| space.take(Point::new(x + step, 0.6 * unit), 0.6 * unit));
            rows.iter()
                .for_each(|&(_, y)| space.take(Point::new(step, y + 0.6 * unit), 0.6 * unit));
        }
        // Dark on light shows on any ground.
        Shape::group("grid", vec![stroke((WHITE, 0.3), 3.0), stroke((INK, 0.6), 1.0)])
    }

    /// In the atlas's margin, and otherwise just inside the map.
    pub(super) fn grid_numbers(&self) -> Shape {
        let ([columns, rows], unit) = (self.grid(), self.unit());
        let text = |number: usize, x, y| {
            Text::new(&number.to_string(), Point::new(x, y), Face::Sans, 0.8 * unit, INK)
        };
        let inside = |number, x: f32, y: f32| Text {
            halo: Some((HALO, 0.95)),
            ..text(number, x + 3.0, y + 0.9 * unit)
        };
        let is_atlas = self.view == View::Atlas;
        let columns = columns.into_iter().map(|(number, x)| match is_atlas {
            true => Text { align: Align::Middle, ..text(number, x, -0.75 * unit) },
            false => inside(number, x, 0.0),
        });
        // Inside, the corner belongs to the first column.
        let rows =
            rows.into_iter().filter(|row| is_atlas || row.1 > unit).map(
                |(number, y)| match is_atlas {
                    true => {
                        Text { align: Align::End, ..text(number, -0.65 * unit, y + 0.28 * unit) }
                    }
                    false => inside(number, 0.0, y),
                },
            );
        Shape::group("grid-numbers", columns.chain(rows).map(Shape::Text).collect())
    }
}
