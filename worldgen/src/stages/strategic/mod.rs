//! Strategic points: four detectors, each of which keeps its best tile in every square cell.

mod crossings;
mod passes;
mod peninsulas;
mod straits;

use std::ops::Range;

use sov_savefmt::{Point, PointKind, Size, StrategicPoint, parallel};

pub(crate) use self::passes::lowest_pass;
use super::Terrain;
use crate::Recipe;
use crate::job::mask::Mask;
use crate::support::rounding::round;

pub(crate) fn strategic_points(
    recipe: &Recipe,
    terrain: &Terrain,
    rivers: &Mask,
) -> Vec<StrategicPoint> {
    let (size, settings) = (terrain.size(), &recipe.strategic);
    let passes = passes::Passes::new(recipe, terrain);
    let peninsulas = peninsulas::Peninsulas::new(settings, terrain);
    [
        detect(PointKind::RiverCrossing, size, 3 * settings.river_crossing_radius, &|cells| {
            crossings::offer(terrain, rivers, cells)
        }),
        detect(PointKind::MountainPass, size, 4 * settings.mountain_pass_radius, &|cells| {
            passes.offer(cells)
        }),
        detect(PointKind::Strait, size, 4 * settings.strait_max_width, &|cells| {
            straits::offer(terrain, settings.strait_max_width, cells)
        }),
        detect(PointKind::Peninsula, size, 5 * settings.peninsula_radius, &|cells| {
            peninsulas.offer(cells)
        }),
    ]
    .concat()
}

/// Rows of cells do not affect each other, so each is a task of its own.
fn detect(
    kind: PointKind,
    size: Size,
    side: usize,
    detector: &(dyn Fn(&mut Cells) + Sync),
) -> Vec<StrategicPoint> {
    let point = |(at, score): (Point, f32)| {
        let value = match kind {
            PointKind::RiverCrossing | PointKind::Strait => f64::from(score) * 8.0 + 2.0,
            PointKind::MountainPass | PointKind::Peninsula => f64::from(score) * 10.0,
        };
        StrategicPoint { x: at.x, y: at.y, kind, value: round(value).clamp(1.0, 10.0) }
    };
    let rows_of_points = parallel::map((0..size.height).step_by(side), |top| {
        let rows = top..size.height.min(top + side);
        let mut cells = Cells { rows, side, best: vec![None; size.width.div_ceil(side)] };
        detector(&mut cells);
        cells.best.into_iter().flatten().map(point).collect::<Vec<_>>()
    });
    rows_of_points.concat()
}

/// One row of cells.
struct Cells {
    rows: Range<usize>,
    side: usize,
    best: Vec<Option<(Point, f32)>>,
}

impl Cells {
    /// The game rounds a cell's best score to binary32, so an equal score can replace it.
    #[inline]
    fn offer(&mut self, at: Point, score: f64) {
        let best = &mut self.best[(at.x as u32 / self.side as u32) as usize];
        if best.is_none_or(|(_, held)| score > held.into()) {
            *best = Some((at, score as f32));
        }
    }

    /// The cells' rows among every `step`th of the map's, `margin` in from its top and bottom.
    fn rows(&self, size: Size, margin: usize, step: usize) -> impl Iterator<Item = usize> + use<> {
        on_lattice(self.rows.clone(), size.height, margin, step)
    }
}

/// The part of `span` among every `step`th position from `margin` to `margin` before `limit`.
fn on_lattice(
    span: Range<usize>,
    limit: usize,
    margin: usize,
    step: usize,
) -> impl Iterator<Item = usize> {
    let first = margin + span.start.saturating_sub(margin).next_multiple_of(step);
    (first..span.end.min(limit.saturating_sub(margin))).step_by(step)
}
