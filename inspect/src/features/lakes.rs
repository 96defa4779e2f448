//! Lakes. A save marks them as river, and they differ from one by being level.

use sov_savefmt::{Layer, PlaceKind, Point, Vector};
use sov_worldgen::is_lake;

use super::area::{Area, Run};
use super::cells::AROUND;
use super::terrain::Terrain;
use super::{Found, Shape};

/// The lakes among the fresh water.
pub(super) fn level_parts(terrain: &Terrain, wet: &Area) -> Vec<Area> {
    let (map, rivers) = (terrain.size(), terrain.layers.bytes(Layer::RiverMask));
    let level = |at: Point| (rivers[map.index_of(at)] == 1).then(|| terrain.height(at));
    let is_level = |at: Point, by: Vector| map.step(at, by).and_then(level) == level(at);
    // A level stream that leaves a lake is still drawn as a line.
    let is_in_square = |at: Point| {
        AROUND.into_iter().filter(|by| by.x != 0 && by.y != 0).any(|by| {
            [by, Vector::new(by.x, 0), Vector::new(0, by.y)].into_iter().all(|by| is_level(at, by))
        })
    };
    let tiles = wet.points().filter(|&at| is_in_square(at) && is_lake(map, at, level));
    let mut parts = Area::from_iter(tiles.map(|at| Run::new(at.y, at.x..at.x + 1))).parts();
    // A broad river over a plain is level here and there, too, but never far across.
    parts.retain(|part| {
        let inner = part.points().filter(|&at| AROUND.into_iter().all(|by| is_level(at, by)));
        10 * inner.count() >= part.tiles()
    });
    parts
}

pub(super) fn lake(terrain: &Terrain, area: Area) -> Found {
    let is_notable = area.breadth() >= (0.004 * terrain.side()).max(3.0);
    let forms: &[&str] = if is_notable { &["Lake *"] } else { &[] };
    Found { kind: PlaceKind::Lake, at: area.first_tile(), shape: Shape::Area(area), forms }
}
