//! `land`: a ragged coast with a shelf around it, and hills behind it.

use sov_savefmt::{Grid, Point, Result};

use super::relief::{Relief, set_ground};
use crate::earthlike::field::{self, Field, mix, ramp};
use crate::edit::area::{self, on_map};
use crate::edit::map::Map;
use crate::edit::outcome::Outcome;
use crate::edit::site::Site;
use crate::edit::{distance, rivers};

/// How far the coast strays from the area's edge, as a share of its thickness.
const LOOSENESS: f32 = 0.5;
/// The depth of a shelf's outer edge, as a share of the greatest depth.
const SHELF_DEPTH: f32 = 0.1;
/// How much new land rises with each tile from the sea, before it has hills. Rivers follow this.
const FIRST_SLOPE: f32 = 2e-4;
/// Sea that is cut off is filled too, if it is smaller than this share of the new land.
const LAGOON: f32 = 0.15;

/// What a tile is: one that becomes land, or sea that was looked at and stays.
const NEW: u8 = 1;
const SEA: u8 = 2;

pub(super) fn land(map: &mut Map, site: &Site, height: Option<f64>) -> Result<Outcome> {
    let (size, sea, roughness) = (site.rect.size, map.sea(), site.roughness);
    let (before, coast) = (&site.before.elevation, site.frayed(map, "land", LOOSENESS, roughness)?);
    let new_land = new_land(map, site, &coast)?;
    let is_new = |at: Point| new_land[at] == NEW;
    let from_new = distance::to_nearest(size, is_new)?;
    if !from_new.tiles().contains(&0.0) {
        return set_ground(map, site, before);
    }
    let inland = distance::to_nearest(size, |at| !is_new(at) && !sea.is_land(before[at]))?;
    let hills = site.noise(map, "hills", 0.8 * site.thickness, 0.6 * roughness)?;

    let shelf = (mix(26.0, 11.0, roughness) * map.unit()).min(0.22 * site.margin).max(0.5);
    let plain = field::from_cells(size, |at| {
        if is_new(at) {
            return sea.land((FIRST_SLOPE * inland[at]).min(0.02));
        }
        let out = mix(-coast[at], from_new[at], 0.4).min(1.4 * from_new[at]).max(0.3)
            / (shelf * (1.0 + 0.4 * hills[at].clamp(-1.0, 1.0)));
        let floor = sea.water(SHELF_DEPTH * out.min(1.0));
        let weight = (1.0 - ramp(0.6, 3.0, out)) * site.fade(at);
        if floor > before[at] { mix(before[at], floor, weight).min(floor) } else { before[at] }
    })?;
    let soft =
        site.softened(field::from_cells(size, |at| plain[at].min(sea.level).max(before[at]))?)?;
    let plain = field::from_cells(size, |at| match sea.is_land(plain[at]) || roughness == 1.0 {
        true => plain[at],
        false => soft[at].min(sea.water(0.0)),
    })?;
    // Rivers cross the new land before it has hills, so that their valleys form around them.
    rivers::reshape(map, site, &plain)?;

    let overlap = (0.6 * site.thickness).min(0.5 * site.margin).max(1.0);
    let uplift = field::from_cells(size, |at| {
        let hilly =
            0.2 + 0.8 * ramp(-0.6, 0.9, hills[at]) * ramp(0.0, 0.5 * site.thickness, inland[at]);
        hilly * (1.0 - ramp(0.0, overlap, from_new[at])) * site.fade(at)
    })?;
    let usual = (0.08 + 0.003 * site.thickness / map.unit()).min(0.33) * mix(0.45, 1.0, roughness);
    let relief = Relief { uplift, summit: height.map_or(usual, |height| height as f32) };
    let elevation =
        relief.raised(map, site, |at| rivers::is_river(&map.world, on_map(site.rect, at)))?;
    set_ground(map, site, &elevation)
}

/// Marks the sea inside the `coast` as [`NEW`], with the scraps of sea that this cuts off.
fn new_land(map: &Map, site: &Site, coast: &Field) -> Result<Grid<u8>> {
    let (size, sea) = (site.rect.size, map.sea());
    let was_sea = |at: Point| !sea.is_land(site.before.elevation[at]);
    let mut marks =
        field::from_cells(size, |at| u8::from(coast[at] > 0.0 && site.covers(at) && was_sea(at)))?;
    let new: Vec<Point> = area::tiles_of(size.bounds()).filter(|&at| marks[at] == NEW).collect();
    for start in new.iter().flat_map(|&at| area::neighbours(size, at)) {
        if marks[start] != 0 || !was_sea(start) {
            continue;
        }
        let mut water = vec![start];
        marks[start] = SEA;
        area::spread(size, vec![start], |_, to| {
            let is_more = marks[to] == 0 && was_sea(to);
            if is_more {
                marks[to] = SEA;
                water.push(to);
            }
            is_more
        });
        if (water.len() as f32) < LAGOON * new.len() as f32
            && water.iter().all(|&at| site.covers(at))
        {
            water.into_iter().for_each(|at| marks[at] = NEW);
        }
    }
    Ok(marks)
}
