//! Coasts, lakes, and rivers that taper to their springs.

use std::ops::Range;

use sov_savefmt::{PlaceKind, Rgb, parallel};

use super::Painter;
use super::curves::{Curves, Outline};
use crate::features::line::{Heading, distance};
use crate::features::{Area, Course, Features, Mouth, Place, Position};
use crate::render::drawing::Shape;

pub(super) const WATER_INK: Rgb = [52, 112, 166];
pub(super) const FRESH_WATER: Rgb = [196, 226, 240];
/// A river reaches its full width this many tiles from its spring.
const TAPER: f32 = 45.0;

impl Painter<'_> {
    /// The width of the line along any shore.
    pub(super) fn shore_width(&self) -> f32 {
        0.06 * self.unit() * self.viewport.scale().clamp(0.8, 6.0).sqrt().sqrt()
    }

    /// Every shore is inked first, and the fresh water is then filled over it. No bank crosses a
    /// junction that way, and no coast the mouth of a river.
    pub(super) fn waters(
        &self,
        curves: &Curves,
        features: &Features,
        coasts: &Outline,
    ) -> Vec<Shape> {
        // The game's thinnest rivers break into dashes, which would look like dirt.
        let is_seen = |course: &&Course| {
            course.mouth != Mouth::Land || course.length() * self.viewport.scale() > self.unit()
        };
        let courses = features.of_kind(PlaceKind::River).filter_map(Place::course).filter(is_seen);
        let ribbons = parallel::map(courses, |course| {
            let (pieces, halves) = (course.pieces_within(curves.region), self.half_widths(course));
            let ribbons = |piece: Range<usize>| {
                self.ribbons(curves, &course.line[piece.clone()], &halves[piece])
            };
            Vec::from_iter(pieces.into_iter().map(ribbons))
        });
        let (mut banks, mut rivers) = (Vec::new(), Vec::new());
        for (bank, water) in ribbons.into_iter().flatten() {
            banks.push(Shape::fill(bank, WATER_INK));
            rivers.extend(water.map(|it| Shape::fill(it, FRESH_WATER)));
        }
        // A lake below the sea level is part of the coast.
        let is_on_land = |lake: &&Place| self.scene.terrain().is_land(lake.at);
        let lakes = features.of_kind(PlaceKind::Lake).filter(is_on_land).filter_map(Place::area);
        let mut wide = |areas: Vec<&Area>| {
            let outline = curves.outline(areas, 0.0);
            banks.push(Shape::stroke(outline.lines, WATER_INK, 2.0 * self.shore_width()));
            Shape::Fill { rings: outline.rings, paint: (FRESH_WATER, 1.0) }
        };
        rivers.push(wide(vec![&features.broad_rivers]));
        let lakes = wide(lakes.collect());
        vec![
            Shape::Group { name: "rivers".into(), clip: Some(coasts.rings.clone()), shapes: banks },
            Shape::group(
                "coasts",
                vec![Shape::stroke(coasts.lines.clone(), WATER_INK, self.shore_width())],
            ),
            Shape::group("river-water", rivers),
            Shape::group("lakes", vec![lakes]),
        ]
    }

    /// Half the width in pixels that a river is drawn with, at each of its positions.
    fn half_widths(&self, course: &Course) -> Vec<f32> {
        let (scale, length) = (self.viewport.scale(), course.length());
        let is_stream = course.widths.iter().all(|&width| width < 3.0);
        let mut from_source = 0.0;
        let half = |(index, &width): (usize, &f32)| {
            from_source += distance(course.line[index.saturating_sub(1)], course.line[index]);
            let from_spring = if course.has_spring { from_source } else { f32::INFINITY };
            let to_dry_end =
                if course.mouth == Mouth::Land { length - from_source } else { f32::INFINITY };
            let grown = (from_spring / TAPER).min(1.0);
            // A stream is far narrower than its one tile, and a broad river is as wide as its own.
            let width = width.clamp(1.0, Course::BROAD);
            // A few level tiles at a spring would make a stream broader there than below.
            let width = if is_stream { 1.0 + (width - 1.0) * grown } else { width };
            let narrowing = (0.75 - 0.45 * grown) * ((3.0 - width) / 1.6).clamp(0.0, 1.0);
            let width = (width * (1.0 - narrowing)).min(0.2 + 0.25 * from_spring.min(to_dry_end));
            let finest = self.unit() * (0.03 + 0.05 * grown) * scale.min(1.0).sqrt();
            (width * scale).max(finest) / 2.0
        };
        course.widths.iter().enumerate().map(half).collect()
    }

    /// The outline of a piece of river, and of the water between its banks if that would show.
    fn ribbons(
        &self,
        curves: &Curves,
        line: &[Position],
        halves: &[f32],
    ) -> (Vec<Position>, Option<Vec<Position>>) {
        let (scale, shore, last) = (self.viewport.scale(), self.shore_width(), line.len() - 1);
        let ribbon = |half: &dyn Fn(f32) -> f32| {
            let offset = |index: usize, [ahead, right]: [f32; 2]| {
                let way = Heading::new(
                    line[index],
                    line[index.saturating_sub(1)],
                    line[last.min(index + 1)],
                );
                let tiles = half(halves[index]) / scale;
                way.reach(ahead * tiles, right * tiles)
            };
            let round_end = [[0.5, 0.87], [0.87, 0.5], [1.0, 0.0], [0.87, -0.5], [0.5, -0.87]];
            let mut ring = Vec::from_iter((0..=last).map(|index| offset(index, [0.0, 1.0])));
            ring.extend(round_end.map(|step| offset(last, step)));
            ring.extend((0..=last).rev().map(|index| offset(index, [0.0, -1.0])));
            ring.extend(round_end.map(|step| offset(0, step.map(|it| -it))));
            curves.in_pixels(&ring)
        };
        // The pale water opens gradually, as the river grows too wide for one line.
        let inner = |half: f32| (2.0 * (half - 1.5 * shore)).clamp(0.0, half);
        let is_wide = halves.iter().any(|&half| inner(half) > 0.0);
        (ribbon(&|half| half.max(inner(half) + shore.min(half))), is_wide.then(|| ribbon(&inner)))
    }
}
