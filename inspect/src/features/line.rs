//! Lines through positions: measuring, smoothing and thinning them.

use sov_savefmt::{Point, Vector};

/// A position in tiles or in pixels. Tile (0, 0) reaches from (0, 0) to (1, 1).
pub type Position = Point<f32>;

pub(crate) fn centre_of(tile: Point) -> Position {
    Point::new(tile.x as f32 + 0.5, tile.y as f32 + 0.5)
}

pub(crate) fn tile_under(at: Position) -> Point {
    Point::new(at.x as usize, at.y as usize)
}

pub(crate) fn distance(a: Position, b: Position) -> f32 {
    ((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)).sqrt()
}

pub(crate) fn between(from: Position, to: Position, share: f32) -> Position {
    Point::new(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share)
}

pub(crate) fn length(line: &[Position]) -> f32 {
    line.windows(2).map(|step| distance(step[0], step[1])).sum()
}

/// A position and a direction, from which other positions are measured.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Heading {
    pub at: Position,
    /// Of length 1.
    pub direction: Vector<f32>,
}

impl Heading {
    pub fn east(at: Position) -> Self {
        Self { at, direction: Vector::new(1.0, 0.0) }
    }

    /// At `at`, parallel to the way from one position to another.
    pub fn new(at: Position, from: Position, to: Position) -> Self {
        match distance(from, to) {
            ..1e-6 => Self::east(at),
            far => {
                Self { at, direction: Vector::new((to.x - from.x) / far, (to.y - from.y) / far) }
            }
        }
    }

    /// The position this far ahead and to the right. Heading east, the right is below.
    pub fn reach(self, ahead: f32, right: f32) -> Position {
        let Vector { x, y } = self.direction;
        Point::new(self.at.x + x * ahead - y * right, self.at.y + y * ahead + x * right)
    }

    /// How far ahead and to the right a position is.
    pub fn locate(self, position: Position) -> [f32; 2] {
        let (Vector { x, y }, east, south) =
            (self.direction, position.x - self.at.x, position.y - self.at.y);
        [east * x + south * y, south * x - east * y]
    }
}

/// Positions `step` apart along a line, from its start.
pub(crate) fn evenly(line: &[Position], step: f32) -> Vec<Position> {
    let (mut positions, mut next) = (Vec::new(), 0.0);
    for pair in line.windows(2) {
        let far = distance(pair[0], pair[1]);
        while next < far {
            positions.push(between(pair[0], pair[1], next / far));
            next += step;
        }
        next -= far;
    }
    positions
}

/// Takes the steps out of a line through tiles, and moves no position much further than `slack`.
/// A closed line has no position twice, and an open one keeps its ends.
pub(crate) fn smoothed(line: &[Position], is_closed: bool, slack: f32) -> Vec<Position> {
    let mut smooth = line.to_vec();
    // Wide means straighten long stairs, and narrow ones round the corners that the slack leaves.
    for reach in [3, 3, 2, 1, 1] {
        // A small shape would shrink to nothing.
        if line.len() < 10 * reach && (is_closed || reach > 1) {
            continue;
        }
        smooth = (0..line.len()).map(|index| mean_near(&smooth, index, reach, is_closed)).collect();
        if reach > 1 {
            for (at, &original) in smooth.iter_mut().zip(line) {
                *at = between(original, *at, (slack / distance(original, *at)).min(1.0));
            }
        }
    }
    smooth
}

fn mean_near(line: &[Position], index: usize, reach: usize, is_closed: bool) -> Position {
    let count = line.len();
    let reach = if is_closed { reach } else { reach.min(index).min(count - 1 - index) };
    let mut sum = Point::new(0.0, 0.0);
    // Summing offsets keeps the precision far from the origin.
    for by in 1..=reach {
        let before = line[if index >= by { index - by } else { index + count - by }];
        let after = line[if index + by < count { index + by } else { index + by - count }];
        sum.x += (before.x - line[index].x) + (after.x - line[index].x);
        sum.y += (before.y - line[index].y) + (after.y - line[index].y);
    }
    let share = 1.0 / (2 * reach + 1) as f32;
    Point::new(line[index].x + sum.x * share, line[index].y + sum.y * share)
}

/// The line without the positions that it can lose and still stay within `tolerance` of itself.
pub(crate) fn thinned(line: &[Position], tolerance: f32) -> Vec<Position> {
    /// Looking no further ahead keeps the time in step with the length.
    const LONGEST: usize = 256;
    let Some(last) = line.len().checked_sub(1) else { return Vec::new() };
    let mut kept = vec![line[0]];
    let mut spans: Vec<_> =
        (0..last).step_by(LONGEST).rev().map(|from| (from, last.min(from + LONGEST))).collect();
    while let Some((from, to)) = spans.pop() {
        let (chord, far) =
            (Heading::new(line[from], line[from], line[to]), distance(line[from], line[to]));
        let strays = (from + 1..to).map(|index| {
            let [ahead, right] = chord.locate(line[index]);
            (right.abs().max(-ahead).max(ahead - far), index)
        });
        match strays.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((off, index)) if off > tolerance => spans.extend([(index, to), (from, index)]),
            _ => kept.push(line[to]),
        }
    }
    kept
}
