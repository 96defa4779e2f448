//! The paper around an atlas's map: a frame, and below it the title, the scale bar and the key.

use std::collections::BTreeSet;

use sov_savefmt::{Meta, PlaceKind, Point, Result, Rgb, Size};

use super::Painter;
use super::grid::round_numbers;
use crate::features::labels::{Face, on_one_line};
use crate::features::{Position, made_up_word};
use crate::render::color::INK;
use crate::render::drawing::{Align, Drawing, Shape, Text, rectangle};
use crate::render::shortened;
use crate::render::symbols::Symbol;

const PAPER: Rgb = [248, 244, 233];
pub(super) const FAINT_INK: Rgb = [84, 76, 74];

impl Painter<'_> {
    pub(super) fn add_margin(
        &self,
        drawing: &mut Drawing,
        title: Option<&str>,
        symbols: &BTreeSet<Symbol>,
    ) -> Result<()> {
        let (map, unit) = (self.viewport.pixels, self.unit());
        let (width, height) = (map.width as f32, map.height as f32);
        // The foot of a narrow map is wider than the map.
        let (margin, overhang) =
            ((3.0 * unit).ceil(), ((40.0 * unit - width) / 2.0).ceil().max(0.0));
        let (left, right) = (-overhang, width + overhang);
        // A large page is read from further away.
        let large = unit * (width / (75.0 * unit)).clamp(1.0, 1.5);

        let (bar, bar_width) = self.scale_bar(Point::new(right, height + 2.6 * large), large);
        let title = self.title(
            title,
            Point::new(left, height + 3.0 * large),
            right - left - bar_width - 2.0 * unit,
            large,
        );
        let (key, bottom) = self.key(left..right, height + 5.6 * large, symbols)?;

        let origin = Point::new((margin + overhang) as usize, margin as usize);
        let size = Size::new(map.width + 2 * origin.x, (margin + bottom + 1.6 * unit) as usize);
        let page = rectangle(left - margin, -margin, size.width as f32, size.height as f32);
        let hole = rectangle(0.0, 0.0, width, height).into_iter().rev().collect();
        let line = |out: f32, weight| {
            Shape::stroke(
                vec![rectangle(-out, -out, width + 2.0 * out, height + 2.0 * out)],
                INK,
                weight,
            )
        };
        let paper = Shape::Fill { rings: vec![page, hole], paint: (PAPER, 1.0) };
        drawing.shapes.extend([
            Shape::group("frame", vec![paper, line(0.5, 1.0), line((0.3 * unit).round(), 2.0)]),
            Shape::group("title", title),
            Shape::group("scale-bar", bar),
            Shape::group("key", key),
        ]);
        (drawing.origin, drawing.size) = (origin, size);
        Ok(())
    }

    /// A save that nobody has named gets a name from its seed.
    fn title(&self, given: Option<&str>, at: Position, room: f32, unit: f32) -> Vec<Shape> {
        let (scene, region) = (self.scene, self.viewport.region);
        let is_chosen = |name: &&str| *name != Meta::DEFAULT_NAME && !name.trim().is_empty();
        let title = given.or(scene.name.as_deref().filter(is_chosen)).map_or_else(
            || {
                let (seed, corner) = (scene.seed.as_ref(), Point::default());
                let word = made_up_word(seed, scene.size, corner, PlaceKind::Point, 0);
                format!("The World of {word}")
            },
            |name| on_one_line(name, 120),
        );
        let mut facts = format!("{} × {} tiles", region.size.width, region.size.height);
        if region.size != scene.size {
            facts += &format!(" from {}, {}", region.origin.x, region.origin.y);
        }
        if let Some(seed) = &scene.seed {
            facts += &format!(" · seed {}", shortened(&seed.to_string()));
        }
        let fitted = |text: &str, at, face, size: f32, color| {
            let text = Text::new(text, at, face, size, color);
            Shape::Text(Text { size: size.min(room / (self.measure)(&text.text, face)), ..text })
        };
        vec![
            fitted(&title, at, Face::Bold, 2.0 * unit, INK),
            fitted(
                &facts,
                Point::new(at.x, at.y + 1.4 * unit),
                Face::Italic,
                0.85 * unit,
                FAINT_INK,
            ),
        ]
    }

    /// A bar that ends near `end`, and the width that it takes.
    fn scale_bar(&self, end: Position, unit: f32) -> (Vec<Shape>, f32) {
        let scale = self.viewport.pixels.width as f32 / self.viewport.region.size.width as f32;
        let longest = (0.28 * self.viewport.pixels.width as f32).clamp(12.0 * unit, 28.0 * unit);
        let tiles =
            round_numbers().take_while(|&it| it as f32 * scale <= longest).last().unwrap_or(1);
        let parts = [5, 4, 2, 1].into_iter().find(|parts| tiles % parts == 0).unwrap_or(1);
        let parts = if tiles.to_string().starts_with('2') && tiles > 2 { 4 } else { parts };
        let (length, height) = (tiles as f32 * scale, 0.4 * unit);
        let (left, step) = (end.x - 2.4 * unit - length, length / parts as f32);

        let text =
            |text: &str, x, y| Text::new(text, Point::new(x, y), Face::Regular, 0.78 * unit, INK);
        let mut shapes =
            vec![Shape::stroke(vec![rectangle(left, end.y, length, height)], INK, 1.0)];
        for part in 0..=parts {
            let x = left + part as f32 * step;
            if part < parts && part % 2 == 0 {
                shapes.push(Shape::fill(rectangle(x, end.y, step, height), INK));
            }
            if part % parts == 0 || step > 2.2 * unit {
                let number = text(&(tiles / parts * part).to_string(), x, end.y - 0.4 * unit);
                shapes.push(Shape::Text(Text { align: Align::Middle, ..number }));
            }
        }
        let noun = if tiles == 1 { "tile" } else { "tiles" };
        shapes.push(Shape::Text(text(noun, left + length + 0.6 * unit, end.y + 1.1 * height)));
        (shapes, (length + 2.4 * unit).min(longest + 2.4 * unit))
    }
}
