//! The outlines of areas, along the edges of their tiles.
//!
//! An outline is cut into stretches wherever three sides meet. Two neighbours therefore trace the
//! same stretch, corner for corner, and smoothing it gives both the same curve.

use serde::Serialize;
use sov_savefmt::{Point, Rect, Vector};

use super::area::Area;
use super::line::{Position, between, smoothed};
use super::terrain::Terrain;

/// One piece of an area. No ring crosses or touches itself.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Polygon {
    /// The outer ring, then the holes. On the map, the inside is to the left of each.
    pub rings: Vec<Ring>,
}

/// A closed line.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ring {
    /// Each starts where the one before it ends.
    pub stretches: Vec<Stretch>,
}

/// A part of a ring along which neither side changes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Stretch {
    /// What lies outside, or `None` along the edge of the map or region.
    pub beyond: Option<Side>,
    /// Its ends and its turns. Corner (x, y) is the top left of that tile.
    pub corners: Vec<Point>,
}

/// What lies on one side of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Side {
    /// Whether it is above the sea level.
    pub is_land: bool,
    /// The nation that holds it.
    pub owner: Option<u8>,
}

impl Terrain<'_> {
    /// The polygons of the part of an area that lies in a region.
    pub fn outline(&self, area: &Area, region: Rect) -> Vec<Polygon> {
        let polygon = |part: &Area| {
            let mut tracer =
                Tracer { terrain: self, region, part, passed: vec![false; part.runs().len()] };
            // Every ring passes the left end of some run, and the outer one that of the first.
            Polygon { rings: (0..part.runs().len()).filter_map(|run| tracer.ring(run)).collect() }
        };
        area.within(region).parts().iter().map(polygon).collect()
    }
}

struct Tracer<'a> {
    terrain: &'a Terrain<'a>,
    region: Rect,
    part: &'a Area,
    /// For each run, whether a ring has passed its left end.
    passed: Vec<bool>,
}

const SOUTH: Vector = Vector::new(0, 1);

fn left_of(way: Vector) -> Vector {
    Vector::new(way.y, -way.x)
}

fn right_of(way: Vector) -> Vector {
    Vector::new(-way.y, way.x)
}

/// The tile on the left of the edge that leaves a corner this way. It may be off the map.
fn tile_left_of(corner: Point, way: Vector) -> Point {
    let (west, north) = (way.x < 0 || way.y < 0, way.x > 0 || way.y < 0);
    Point::new(corner.x.wrapping_sub(west.into()), corner.y.wrapping_sub(north.into()))
}

impl Tracer<'_> {
    fn side(&self, tile: Point) -> Option<Side> {
        let side = || Side { is_land: self.terrain.is_land(tile), owner: self.terrain.owner(tile) };
        self.region.contains(tile).then(side)
    }

    /// The ring that goes down the left end of a run, unless it has been traced.
    fn ring(&mut self, run: usize) -> Option<Ring> {
        if self.passed[run] {
            return None;
        }
        let run = self.part.runs()[run];
        let start = Point::new(run.start as usize, run.y as usize);
        let (mut at, mut way) = (start, SOUTH);
        let beyond = self.side(tile_left_of(at, right_of(way)));
        let (mut stretches, mut open) = (Vec::new(), Stretch { beyond, corners: vec![at] });
        loop {
            if way == SOUTH {
                self.passed[self.part.run_at(at).expect("the inside is on the left")] = true;
            }
            at = Point::new(at.x.wrapping_add_signed(way.x), at.y.wrapping_add_signed(way.y));
            // Turning right where the piece meets itself at a corner keeps each ring simple.
            let turns = [right_of(way), way, left_of(way)];
            let is_along_inside = |&turn: &Vector| self.part.contains(tile_left_of(at, turn));
            let next = turns[..2].iter().copied().find(is_along_inside).unwrap_or(turns[2]);
            let around = [turns[0], turns[1], turns[2], left_of(turns[2])]
                .map(|turn| self.side(tile_left_of(at, turn)));
            let beyond = self.side(tile_left_of(at, right_of(next)));
            let changes = (0..4).filter(|&index| around[index] != around[(index + 1) % 4]).count();
            let is_junction = changes > 2 || beyond != open.beyond;
            let is_done = (at, next) == (start, SOUTH);
            if is_junction || is_done || next != way {
                open.corners.push(at);
            }
            if is_done {
                match stretches.first_mut() {
                    Some(Stretch { corners, .. }) if !is_junction => {
                        open.corners.pop();
                        corners.splice(..0, open.corners);
                    }
                    _ => stretches.push(open),
                }
                return Some(Ring { stretches });
            }
            if is_junction {
                stretches.push(std::mem::replace(&mut open, Stretch { beyond, corners: vec![at] }));
            }
            way = next;
        }
    }
}

impl Polygon {
    /// The stretches of all its rings.
    pub fn stretches(&self) -> impl Iterator<Item = &Stretch> {
        self.rings.iter().flat_map(|ring| &ring.stretches)
    }
}

impl Ring {
    /// How many tiles it encloses. For a hole the number is negative.
    pub fn tiles(&self) -> i64 {
        let steps = self.stretches.iter().flat_map(|stretch| stretch.corners.windows(2));
        steps.map(|step| step[0].x as i64 * (step[0].y as i64 - step[1].y as i64)).sum()
    }

    /// Its corners, with the first again at the end.
    pub fn corners(&self) -> impl Iterator<Item = Point> {
        let rest = self.stretches.iter().flat_map(|stretch| &stretch.corners[1..]);
        self.stretches[0].corners[..1].iter().chain(rest).copied()
    }
}

impl Stretch {
    /// How many edges of tiles it follows.
    pub fn length(&self) -> usize {
        self.corners.windows(2).map(edges_between).sum()
    }

    /// The curve to draw, which stays within a tile of the stretch. `is_ring` says that the
    /// stretch is all of its ring, so that the curve need not keep its ends.
    pub fn curve(&self, is_ring: bool) -> Vec<Position> {
        let position = |corner: &Point| Point::new(corner.x as f32, corner.y as f32);
        if self.beyond.is_none() {
            return self.corners.iter().map(position).collect();
        }
        let middles = self.corners.windows(2).flat_map(|pair| {
            let (from, to, edges) = (position(&pair[0]), position(&pair[1]), edges_between(pair));
            (0..edges).map(move |edge| between(from, to, (edge as f32 + 0.5) / edges as f32))
        });
        let end = |corner: Option<&Point>| corner.filter(|_| !is_ring).map(position);
        let (first, last) = (end(self.corners.first()), end(self.corners.last()));
        let line: Vec<Position> = first.into_iter().chain(middles).chain(last).collect();
        let mut curve = smoothed(&line, is_ring, 0.55);
        curve.extend(is_ring.then(|| curve[0]));
        curve
    }
}

fn edges_between(corners: &[Point]) -> usize {
    corners[0].x.abs_diff(corners[1].x) + corners[0].y.abs_diff(corners[1].y)
}
