//! Seas: the open water, divided where it narrows.

use sov_savefmt::{Grid, PlaceKind, Point, Vector};

use super::area::Area;
use super::cells::{AROUND, Cells, Zone, clearances, grid_of};
use super::line::{centre_of, distance};
use super::terrain::Terrain;
use super::{Found, Shape};

/// Enclosed water is a sea if its breadth is this share of the map's side, and otherwise a lake.
const INLAND_SEA: f32 = 0.07;
/// The least radius of open water that has a name, as a share of the map's side.
const SMALLEST: f32 = 0.011;

/// The water below the sea level: all the seas together, and each lake.
pub(super) fn split_water(terrain: &Terrain, land: &Area) -> (Area, Vec<Area>) {
    let map = terrain.size();
    let is_sea = |water: &Area| {
        let bounds = water.bounds();
        bounds.origin.x.min(bounds.origin.y) == 0
            || bounds.columns().end == map.width
            || bounds.rows().end == map.height
            || water.breadth() >= INLAND_SEA * terrain.side()
    };
    let (seas, lakes): (Vec<_>, _) =
        land.complement(map.bounds()).parts().into_iter().partition(is_sea);
    (Area::union(&seas), lakes)
}

pub(super) fn find(cells: &Cells, water: &Area) -> Vec<Found> {
    let size = cells.size();
    let mut wet = grid_of(size, std::iter::repeat(0));
    cells.pieces(water).for_each(|(cell, run)| wet[cell] += run.columns().len());
    let is_open = |&wet: &usize| 2 * wet > cells.tiles * cells.tiles;
    let radii = clearances(size, wet.tiles().iter().map(is_open));
    let field = radii.tiles().iter().zip(wet.tiles());
    let field = grid_of(size, field.map(|(&radius, &wet)| if wet > 0 { radius } else { -1.0 }));

    let smallest = (SMALLEST * cells.side()).max(2.5);
    // The strip between a coast and the map's edge only seems to be enclosed.
    let is_notable = |peak: Point| {
        let to_edge =
            (peak.x + 1).min(peak.y + 1).min(size.width - peak.x).min(size.height - peak.y);
        field[peak] >= if to_edge as f32 <= field[peak] + 1.0 { 4.0 * smallest } else { smallest }
    };
    let stays_apart = |low: Point, high: Point, narrows: f32| {
        let is_far = distance(centre_of(low), centre_of(high)) > 1.7 * (field[low] + field[high]);
        // Between islands there is a narrows on every side, so a small sea needs a marked one.
        let most = if field[low] >= 6.0 * smallest { 0.8 } else { 0.62 };
        is_notable(low) && (narrows < most * field[low] || is_far && field[low] >= 4.0 * smallest)
    };
    let sea = |Zone { peak, area }| {
        let shores = shores_around(&field, peak);
        let forms: &[&str] = match (field[peak] / cells.side(), shores) {
            _ if !is_notable(peak)
                && area.breadth() < 12.0 * SMALLEST * cells.side() * cells.tiles as f32 =>
            {
                &[]
            }
            (0.125.., _) => &["* Ocean"],
            (0.05.., _) | (0.03.., ..6) => &["* Sea", "Sea of *"],
            (0.022.., 6..) => &["Gulf of *", "* Gulf"],
            (_, 6..) => &["* Bay", "Bay of *"],
            (_, 4..) => &["* Sound"],
            _ => &["* Sea"],
        };
        let at = cells.tile_near(peak, &area);
        Found { kind: PlaceKind::Sea, at, shape: Shape::Area(area), forms }
    };
    cells.zones(water, &field, stays_apart).into_iter().map(sea).collect()
}

/// In how many of eight directions land is near.
fn shores_around(radii: &Grid<f32>, from: Point) -> usize {
    let meets_land = |way: &&Vector| {
        let reach = radii[from] * if way.x == 0 || way.y == 0 { 3.5 } else { 2.5 };
        let step = |far| radii.size().step(from, Vector::new(way.x * far, way.y * far));
        (1..=reach as isize).map_while(step).any(|cell| radii[cell] < 0.0)
    };
    AROUND.iter().filter(meets_land).count()
}
