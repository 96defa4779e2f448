//! `sea`: land sinks, and the water runs up its valleys.

use sov_savefmt::{Grid, Point, Result};

use super::relief::set_ground;
use crate::earthlike::field::{self, Field, mix, ramp};
use crate::edit::map::Map;
use crate::edit::outcome::Outcome;
use crate::edit::site::Site;
use crate::edit::slopes::Slopes;
use crate::edit::{area, distance};

const LOOSENESS: f32 = 0.5;

pub(super) fn sea(map: &mut Map, site: &Site, depth: Option<f64>) -> Result<Outcome> {
    let (size, sea, roughness) = (site.rect.size, map.sea(), site.roughness);
    let before = &site.before.elevation;
    let slopes = Slopes::of(map, before)?;
    let coast = site.frayed_by(&slopes, map, "sea", LOOSENESS, roughness)?;
    let flooded = flooded(site, &coast)?;
    let from_sunk = distance::to_nearest(size, |at| flooded[at] != 0 && sea.is_land(before[at]))?;
    if !from_sunk.tiles().contains(&0.0) {
        return set_ground(map, site, before);
    }
    let offshore = distance::to_nearest(size, |at| flooded[at] == 0 && sea.is_land(before[at]))?;

    let usual = (0.06 + 0.004 * site.thickness / map.unit()).min(0.4) * mix(0.5, 1.0, roughness);
    let (deepest, slope) =
        (depth.map_or(usual, |depth| depth as f32), site.thickness.min(70.0 * map.unit()).max(1.0));
    let (beach, Slopes { rise, around }) = (sea.beach(&map.recipe) * roughness, &slopes);
    let elevation = field::from_cells(size, |at| {
        if flooded[at] == 0 && sea.is_land(before[at]) {
            // The higher the land, the further inland its fall to the new coast begins.
            let fall = ((14.0 + 110.0 * around[at].max(0.0).sqrt()) * map.unit())
                .max(mix(64.0, 0.0, roughness))
                .min(0.75 * site.margin)
                .max(1.0);
            let near = (1.0 - (from_sunk[at] - 0.5) / fall).max(0.0);
            let above_beach = (rise[at] - beach * (from_sunk[at] / 2.0).min(1.0)).max(0.0);
            let sinking = above_beach * near * near * site.fade(at);
            return if sinking > 0.0 {
                sea.land(rise[at] - sinking).min(before[at])
            } else {
                before[at]
            };
        }
        let out = mix(offshore[at], coast[at].clamp(0.0, 2.0 * offshore[at]), 0.5) / slope;
        let floor = sea.water(deepest * (0.25 * out.min(1.0) + 0.75 * ramp(0.0, 1.0, out)));
        let weight = (1.0 - ramp(0.0, 0.5 * site.margin + 1.0, from_sunk[at])) * site.fade(at);
        if from_sunk[at] == 0.0 { floor } else { mix(before[at], floor.min(before[at]), weight) }
    })?;
    // Smoothing moves the coast, but must leave the middle under water.
    let soft = site.softened(elevation)?;
    let is_middle = |at: Point| flooded[at] != 0 && coast[at] > 0.4 * site.thickness;
    let elevation = field::from_cells(size, |at| {
        if is_middle(at) { soft[at].min(sea.water(0.0)) } else { soft[at] }
    })?;
    set_ground(map, site, &elevation)
}

/// 1 on the tiles inside the `coast` that water from the area can get to.
fn flooded(site: &Site, coast: &Field) -> Result<Grid<u8>> {
    let size = site.rect.size;
    let is_low = |at: Point| coast[at] > 0.0 && site.covers(at);
    let mut flooded = field::from_cells(size, |at| u8::from(is_low(at) && site.depth[at] > 0.0))?;
    let sources = area::tiles_of(size.bounds()).filter(|&at| flooded[at] != 0).collect();
    area::spread(size, sources, |_, to| is_low(to) && std::mem::replace(&mut flooded[to], 1) == 0);
    Ok(flooded)
}
