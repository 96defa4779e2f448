//! The outlines of areas as smooth lines in pixels.

use sov_savefmt::{PlaceKind, Point, Rect, parallel};

use super::Painter;
use crate::features::line::{between, thinned};
use crate::features::{Area, Features, Place, Position, Ring, Side, Stretch};

/// Shapes are followed this many tiles past the picture, so that its edge does not bend them.
const OVERHANG: usize = 16;
/// How many pixels a drawn line may stray from the true one.
const TOLERANCE: f32 = 0.1;
/// How many times larger than other specks one of unclaimed land in a nation may be.
pub(super) const WASTELAND_SPECK: f32 = 6.0;

pub(super) struct Curves<'a> {
    painter: &'a Painter<'a>,
    /// The tiles whose shapes are drawn.
    pub region: Rect,
    /// Whether outlines keep to the edges of tiles, unsmoothed.
    pub follow_tiles: bool,
}

#[derive(Default)]
pub(super) struct Outline {
    /// For filling.
    pub rings: Vec<Vec<Position>>,
    /// For stroking: all but what lies along the edge of the map.
    pub lines: Vec<Vec<Position>>,
    /// What lies beyond each line.
    pub sides: Vec<Side>,
}

impl<'a> Curves<'a> {
    pub fn new(painter: &'a Painter) -> Self {
        let (shown, map) = (painter.viewport.region, painter.scene.size);
        let [x, y] = [shown.origin.x, shown.origin.y].map(|it| it.saturating_sub(OVERHANG));
        let right = map.width.min(shown.columns().end + OVERHANG);
        let bottom = map.height.min(shown.rows().end + OVERHANG);
        Self { painter, region: Rect::new(x, y, right - x, bottom - y), follow_tiles: false }
    }

    pub fn coasts(&self, features: &Features) -> Outline {
        self.outline(features.of_kind(PlaceKind::Island).filter_map(Place::area), 0.0)
    }

    /// Rings less than `least` pixels across are left out, and so are larger holes of unclaimed land.
    pub fn outline<'b>(&self, areas: impl IntoIterator<Item = &'b Area>, least: f32) -> Outline {
        let mut outline = Outline::default();
        let polygons = parallel::map(areas, |area| self.painter.scene.outline(area, self.region));
        for ring in polygons.iter().flatten().flat_map(|polygon| &polygon.rings) {
            if self.is_speck(ring, least) {
                continue;
            }
            let mut whole = Vec::new();
            for stretch in &ring.stretches {
                let corner = |at: &Point| Point::new(at.x as f32, at.y as f32);
                let curve = match self.follow_tiles {
                    true => stretch.corners.iter().map(corner).collect(),
                    false => stretch.curve(ring.stretches.len() == 1),
                };
                let Some(side) = stretch.beyond else {
                    whole.extend(curve.into_iter().map(|at| self.painter.viewport.pixel_of(at)));
                    continue;
                };
                let line = self.in_pixels(&curve);
                whole.extend(&line);
                outline.lines.push(line);
                outline.sides.push(side);
            }
            outline.rings.push(whole);
        }
        outline
    }

    fn is_speck(&self, ring: &Ring, least: f32) -> bool {
        let is_unclaimed = |it: &Stretch| it.beyond == Some(Side { is_land: true, owner: None });
        let is_wasteland = ring.tiles() < 0 && ring.stretches.iter().all(is_unclaimed);
        let breadth = (ring.tiles().abs() as f32).sqrt() * self.painter.viewport.scale();
        breadth < if is_wasteland { WASTELAND_SPECK * least } else { least }
    }

    /// A line with a position for each tile, with as many as its size in pixels needs.
    pub fn in_pixels(&self, line: &[Position]) -> Vec<Position> {
        let mut line = Vec::from_iter(line.iter().map(|&at| self.painter.viewport.pixel_of(at)));
        if self.follow_tiles {
            return line;
        }
        for _ in [3.0, 10.0, 30.0].into_iter().filter(|&it| self.painter.viewport.scale() > it) {
            let cut =
                |step: &[Position]| [0.25, 0.75].map(|share| between(step[0], step[1], share));
            let (first, last) = (line[0], line[line.len() - 1]);
            let corners = Vec::from_iter(line.windows(2).flat_map(cut));
            line = match first == last {
                true => [&corners[..], &corners[..1]].concat(),
                false => [&[first], &corners[..], &[last]].concat(),
            };
        }
        thinned(&line, TOLERANCE)
    }
}
