//! Ranges: high ground, divided at its low passes.

use sov_savefmt::{PlaceKind, Point};

use super::area::Area;
use super::cells::{AROUND, Cells, Zone, grid_of};
use super::line::{centre_of, distance};
use super::terrain::Terrain;
use super::{Found, Shape};

/// High ground starts at this share of the way from the sea level to the greatest elevation.
const FOOT: f32 = 0.27;
/// Summits further apart than this share of the map's side may be of two ranges.
const LONGEST: f32 = 0.11;

pub(super) fn find(terrain: &Terrain, cells: &Cells, land: &Area) -> Vec<Found> {
    let size = cells.size();
    // The mean with the cells around bridges the valleys within a range.
    let above_foot = |cell: Point| {
        let rise = |by| cells.rise[size.step(cell, by).unwrap_or(cell)].max(0.0);
        (AROUND.map(rise).iter().sum::<f32>() + cells.rise[cell]) / 9.0 - FOOT
    };
    let field = grid_of(size, (0..size.tiles()).map(|cell| above_foot(size.point_at(cell))));
    let stays_apart = |low: Point, high: Point, pass: f32| {
        let is_far = distance(centre_of(low), centre_of(high)) > LONGEST * cells.side();
        is_far && field[low] - pass > 0.06
    };
    let range = |Zone { peak, area }: Zone| {
        let forms: &[&str] = match FOOT + field[peak] {
            _ if area.breadth() < (0.018 * terrain.side()).max(6.0) => &[],
            0.5.. => &["* Mountains", "* Range"],
            0.4.. => &["* Highlands", "* Heights"],
            _ => &["* Hills"],
        };
        let at = cells.tile_near(peak, &area);
        Found { kind: PlaceKind::Range, at, shape: Shape::Area(area), forms }
    };
    cells.zones(land, &field, stays_apart).into_iter().map(range).collect()
}
