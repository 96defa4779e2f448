//! Seas: the open water, divided where it narrows.

use std::collections::HashMap;

use sov_savefmt::{Grid, PlaceKind, Point};

use super::area::Area;
use super::cells::{AROUND, Cells, Zone, clearances, grid_of};
use super::terrain::Terrain;
use super::{Found, Shape};

/// Enclosed water is a sea if its breadth is this share of the map's side, and otherwise a lake.
const INLAND_SEA: f32 = 0.07;
/// The least radius of open water that has a name, as a share of the map's side.
const SMALLEST: f32 = 0.011;
/// The same for an ocean.
const OCEAN: f32 = 0.12;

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
    // Only the water around a sea's own middle decides, so that no distant edit redraws it.
    let mut widest = HashMap::new();
    let stays_apart = |low: Point, _, narrows: f32| {
        // Between islands there is a narrows on every side, so a small sea needs a marked one.
        let most = if field[low] >= 6.0 * smallest { 0.8 } else { 0.62 };
        is_notable(low)
            && (narrows < most * field[low]
                || field[low] >= 4.0 * smallest
                    && *widest.entry(low).or_insert_with(|| is_widest_around(&field, low)))
    };
    let zones = cells.zones(water, &field, stays_apart);
    let enclosures = enclosures(cells, &zones, &field);
    // A small sea's kind of name goes by the whole of it, which changes less than its middle. An
    // ocean's goes by its middle, since an edit on its far shore can change the whole.
    let sea = |(Zone { peak, area }, enclosure): (Zone, f32)| {
        let breadth = area.breadth() / (cells.side() * cells.tiles as f32);
        let forms: &[&str] = match (breadth, enclosure) {
            (..0.13, _) if !is_notable(peak) => &[],
            _ if field[peak] >= OCEAN * cells.side() => &["* Ocean"],
            (0.13.., _) | (_, 1.0.. | ..0.5) => &["* Sea", "Sea of *"],
            (_, ..0.7) => &["* Sound"],
            (0.065.., _) => &["Gulf of *", "* Gulf"],
            _ => &["Bay of *", "* Bay"],
        };
        let at = cells.tile_near(peak, &area);
        Found { kind: PlaceKind::Sea, at, shape: Shape::Area(area), forms }
    };
    zones.into_iter().zip(enclosures).map(sea).collect()
}

/// Whether no water is more open than at `peak`, as far out as its sea is wide. This divides a long
/// stretch of water that never narrows much. Of equals, the first in reading order counts.
fn is_widest_around(radii: &Grid<f32>, peak: Point) -> bool {
    let (size, reach) = (radii.size(), (2.0 * radii[peak]) as usize);
    let around = |at: usize, side: usize| at.saturating_sub(reach)..side.min(at + reach + 1);
    let rows = around(peak.y, size.height);
    let cells = rows.flat_map(|y| around(peak.x, size.width).map(move |x| Point::new(x, y)));
    let mut near = cells.filter(|at| at.squared_distance(peak) <= reach * reach);
    near.all(|at| (radii[at], size.index_of(peak)) <= (radii[peak], size.index_of(at)))
}

/// For each zone, the share of its outline that is shore, and not other water or the map's edge.
fn enclosures(cells: &Cells, zones: &[Zone], radii: &Grid<f32>) -> Vec<f32> {
    let size = cells.size();
    let mut numbers = grid_of(size, std::iter::repeat(None));
    for (number, zone) in zones.iter().enumerate() {
        cells.pieces(&zone.area).for_each(|(cell, _)| numbers[cell] = Some(number));
    }
    let mut outlines = vec![[0.0; 2]; zones.len()];
    for cell in (0..size.tiles()).map(|index| size.point_at(index)) {
        let Some(number) = numbers[cell] else { continue };
        for beside in AROUND.map(|by| size.step(cell, by)) {
            if beside.is_none_or(|it| numbers[it] != Some(number)) {
                outlines[number][usize::from(beside.is_some_and(|it| radii[it] < 0.0))] += 1.0;
            }
        }
    }
    outlines.into_iter().map(|[open, shore]| shore / (open + shore)).collect()
}
