//! Strategic points: the best few of each kind, spread over the map.
//!
//! Lengths follow the map's size, so a world has about as many points at any size.

mod coasts;
mod inland;

use sov_savefmt::{Point, PointKind, StrategicPoint, Vector};

use super::elevation::Ground;
use super::field;
use crate::Recipe;
use crate::job::mask::Mask;

/// Sixteen directions, clockwise from the east.
const COMPASS: [Vector<f32>; 16] = {
    const SINES: [f32; 8] = [0.0, 0.3827, 0.707, 0.9239, 1.0, 0.9239, 0.707, 0.3827];
    const fn sine(point: usize) -> f32 {
        if point % 16 < 8 { SINES[point % 8] } else { -SINES[point % 8] }
    }
    let mut compass = [Vector::new(0.0, 0.0); 16];
    let mut point = 0;
    while point < 16 {
        compass[point] = Vector::new(sine(point + 4), sine(point));
        point += 1;
    }
    compass
};

/// A place that could be a point, and its merit from 0 to 1.
struct Site {
    at: Point,
    merit: f32,
}

/// Reads the ground in lengths that grow with the map's size.
#[derive(Clone, Copy)]
struct MapReader<'a> {
    ground: Ground<'a>,
    /// The unit of length, in tiles: 1 on a 2000×2000 map.
    unit: f32,
}

pub(super) fn find(ground: Ground, rivers: &Mask, recipe: &Recipe) -> Vec<StrategicPoint> {
    let (side, settings) = (field::side(recipe.size()), &recipe.landmarks);
    let map = MapReader { ground, unit: (side / 2000.0).max(0.25) };
    let spacing = (settings.spacing as f32 * side).max(4.0);
    let kinds = [
        (PointKind::RiverCrossing, inland::crossings(map, rivers), settings.crossings),
        (PointKind::MountainPass, inland::passes(map, rivers), settings.passes),
        (PointKind::Strait, coasts::straits(map), settings.straits),
        (PointKind::Peninsula, coasts::peninsulas(map), settings.peninsulas),
    ];
    let points = kinds.into_iter().flat_map(|(kind, sites, most)| {
        best_apart(sites, most, spacing).into_iter().map(move |Site { at, merit }| {
            let value = (1.5 + 9.0 * merit.clamp(0.0, 1.0)).floor().into();
            StrategicPoint { x: at.x, y: at.y, kind, value }
        })
    });
    points.collect()
}

/// The `most` best sites that are `spacing` from any better one, in reading order.
fn best_apart(mut sites: Vec<Site>, most: usize, spacing: f32) -> Vec<Site> {
    sites.sort_by(|a, b| b.merit.total_cmp(&a.merit));
    let mut kept: Vec<Site> = Vec::new();
    for site in sites {
        let is_near = |other: &Site| {
            let (x, y) = (other.at.x.abs_diff(site.at.x), other.at.y.abs_diff(site.at.y));
            ((x * x + y * y) as f32) < spacing * spacing
        };
        if kept.len() < most && !kept.iter().any(is_near) {
            kept.push(site);
        }
    }
    kept.sort_by_key(|site| (site.at.y, site.at.x));
    kept
}

impl MapReader<'_> {
    /// What `judge` makes of tiles about `units` apart, all over the map.
    fn scan(self, units: f32, judge: impl Fn(Point) -> Option<Site> + Sync) -> Vec<Site> {
        let (size, stride) = (self.ground.elevation.size(), self.tiles(units) as usize);
        field::collect_rows(size, |y, sites| {
            if y % stride == 0 {
                sites.extend(
                    (0..size.width).step_by(stride).filter_map(|x| judge(Point::new(x, y))),
                );
            }
        })
    }

    /// A length in tiles, at least one.
    fn tiles(self, units: f32) -> f32 {
        (units * self.unit).max(1.0)
    }

    /// The tile `distance` tiles from `from` toward a point of the compass, if it is on the map.
    #[inline]
    fn toward(self, from: Point, heading: usize, distance: f32) -> Option<Point> {
        self.step(from, offset(heading, distance))
    }

    #[inline]
    fn step(self, from: Point, by: Vector) -> Option<Point> {
        self.ground.elevation.size().step(from, by)
    }

    /// How many tiles on it is to where land turns to sea, or sea to land, if within `reach`.
    fn to_coast(self, from: Point, heading: usize, reach: f32) -> Option<f32> {
        let (on_land, step) = (self.ground.is_land(from), self.tiles(1.5));
        let distances = (1..=(reach / step) as i32).map(|steps| steps as f32 * step);
        distances
            .map_while(|distance| Some((distance, self.toward(from, heading, distance)?)))
            .find(|&(_, at)| self.ground.is_land(at) != on_land)
            .map(|(distance, _)| distance)
    }
}

/// The step of `distance` tiles toward a point of the compass.
#[inline]
fn offset(heading: usize, distance: f32) -> Vector {
    let way = COMPASS[heading % COMPASS.len()];
    let round = |length: f32| (length + 0.5f32.copysign(length)) as i32 as isize;
    Vector::new(round(way.x * distance), round(way.y * distance))
}

/// Those steps toward every point of the compass.
fn ring(distance: f32) -> [Vector; 16] {
    std::array::from_fn(|heading| offset(heading, distance))
}
