//! The atlas's key: a sample of each thing on the map, in rows.

use std::collections::BTreeSet;
use std::ops::Range;

use sov_savefmt::{Point, Result, Rgb};

use super::Painter;
use super::borders::{band, softened, unclaimed_sample, veils_unclaimed_land};
use super::lettering::capital_mark;
use super::margin::FAINT_INK;
use super::waters::{FRESH_WATER, WATER_INK};
use crate::features::Position;
use crate::features::labels::Face;
use crate::render::color::{INK, INVALID, WHITE};
use crate::render::drawing::{Shape, Text, circle, rectangle};
use crate::render::relief::atlas_scales;
use crate::render::symbols::Symbol;

enum Sample {
    Capital(Rgb),
    Border(Rgb),
    River,
    Lake,
    Symbol(Symbol),
    Colors(Vec<Rgb>),
}

impl Sample {
    /// As a multiple of the size of type.
    fn width(&self) -> f32 {
        match self {
            Self::Colors(colors) if colors.len() > 1 => 6.0,
            Self::Border(_) | Self::River => 2.4,
            _ => 1.2,
        }
    }
}

impl Painter<'_> {
    /// The key between two columns, from `top` down, and where it ends.
    pub(super) fn key(
        &self,
        columns: Range<f32>,
        top: f32,
        symbols: &BTreeSet<Symbol>,
    ) -> Result<(Vec<Shape>, f32)> {
        let mut samples = Vec::new();
        let nations = &self.scene.features()?.nations;
        if let Some(large) = nations.iter().find(|it| !self.viewport.is_tiny(it)) {
            samples.push((Sample::Capital(WHITE), "capital".to_owned()));
            samples.push((Sample::Border(softened(large.color)), "border".into()));
        }
        if let Some(tiny) = nations.iter().find(|it| self.viewport.is_tiny(it)) {
            samples.push((Sample::Capital(tiny.color), "small nation".into()));
        }
        if veils_unclaimed_land(self.scene.features()?) {
            samples.push((Sample::Colors(vec![unclaimed_sample()]), "unclaimed".into()));
        }
        samples.extend([(Sample::River, "river".into()), (Sample::Lake, "lake".into())]);
        samples
            .extend(atlas_scales().map(|(colors, label)| (Sample::Colors(colors), label.into())));
        samples.extend(symbols.iter().map(|&it| (Sample::Symbol(it), it.label())));
        if self.scene.has_lost_tiles(self.view) {
            samples.push((Sample::Colors(vec![INVALID]), "lost (hatched)".into()));
        }

        let (unit, mut shapes) = (self.unit(), Vec::new());
        let (size, mut at) = (0.85 * unit, Point::new(columns.start, top + 0.5 * unit));
        for (sample, label) in samples {
            let indent = (sample.width() + 0.45) * unit;
            let width = indent + size * (self.measure)(&label, Face::Regular);
            if at.x + width > columns.end {
                at = Point::new(columns.start, at.y + 1.7 * unit);
            }
            shapes.extend(self.sample(&sample, at));
            let baseline = Point::new(at.x + indent, at.y + 0.3 * size);
            shapes.push(Shape::Text(Text::new(&label, baseline, Face::Regular, size, INK)));
            at.x += width + 1.6 * unit;
        }
        Ok((shapes, at.y + 0.5 * unit))
    }

    /// `at` is the middle of the sample's left edge.
    fn sample(&self, sample: &Sample, at: Position) -> Vec<Shape> {
        let (unit, width) = (self.unit(), sample.width() * self.unit());
        let place = |share: f32, below: f32| Point::new(at.x + share * width, at.y + below * unit);
        let middle = place(0.5, 0.0);
        match sample {
            Sample::Capital(WHITE) => capital_mark(middle, 0.3 * unit, WHITE).into(),
            Sample::Capital(color) => {
                capital_mark(middle, self.viewport.tiny_nation_radius(), *color).into()
            }
            Sample::Border(color) => {
                let line = vec![vec![place(0.15, 0.0), place(0.85, 0.0)]];
                band(line.clone(), *color, 0.4 * unit)
                    .into_iter()
                    .chain(self.border_line(line))
                    .collect()
            }
            Sample::River => {
                let wave = |step: u8| f32::from(step) / 8.0 - 1.0;
                let line =
                    (0..=16).map(wave).map(|t| place(0.5 + t / 2.0, 0.5 * t * (1.0 - t * t)));
                vec![Shape::stroke(vec![line.collect()], WATER_INK, 0.1 * unit)]
            }
            Sample::Lake => {
                let disc = |radius, color| Shape::fill(circle(middle, radius), color);
                vec![
                    disc(0.5 * unit, WATER_INK),
                    disc(0.5 * unit - self.shore_width(), FRESH_WATER),
                ]
            }
            Sample::Symbol(symbol) => symbol.shapes(middle, self.viewport.symbol_radius()).into(),
            Sample::Colors(colors) => {
                let from = |share: f32| {
                    let corner = place(share, -0.42);
                    rectangle(corner.x, corner.y, (1.0 - share) * width, 0.84 * unit)
                };
                let steps = colors.iter().enumerate();
                let steps = steps
                    .map(|(step, &it)| Shape::fill(from(step as f32 / colors.len() as f32), it));
                steps.chain([Shape::stroke(vec![from(0.0)], FAINT_INK, 0.7)]).collect()
            }
        }
    }
}
