//! `flood`: the sea rises or falls, and the land keeps its elevation.

use sov_savefmt::{Error, Result};

use crate::edit::follow::follow;
use crate::edit::map::Map;
use crate::edit::outcome::Outcome;
use crate::edit::rivers::{self, Running};
use crate::edit::site::Site;
use crate::job::patches::Patches;
use crate::stages::Terrain;

/// A falling sea leaves no water behind that is smaller than this share of the map.
const PUDDLE: f64 = 0.0001;

pub(in crate::edit) fn flood(map: &mut Map, by: f64) -> Result<Outcome> {
    if by == 0.0 {
        return Ok(Outcome::without_tiles(false, Vec::new()));
    }
    // Rounded, so that 0.37 and 0.02 make 0.39.
    let (from, to) = (map.world.sea_level, ((map.world.sea_level + by) * 1e12).round() / 1e12);
    if !(0.0..1.0).contains(&to) {
        return Err(Error::unsuitable(format!(
            "the sea level is {from}, and moving it by {by} would take it outside 0 to 1"
        )));
    }
    let site = Site::everywhere(map)?;
    let ran = Running::survey(&map.world, site.rect)?;
    map.world.sea_level = to;
    let sea = map.sea();
    site.update(&mut map.world.river_mask, |at, river| {
        river & u8::from(sea.is_land(site.before.elevation[at]))
    });
    if to < from {
        silt_up_puddles(map)?;
    }
    rivers::mend(map, &site, &ran)?;
    let mut outcome = follow(map, &site)?;
    outcome.notes.insert(0, format!("the sea level moved from {from} to {to}"));
    Ok(outcome)
}

/// Rivers would end in them, far short of the new coast.
fn silt_up_puddles(map: &mut Map) -> Result<()> {
    let (size, sea) = (map.world.size(), map.sea());
    let water =
        Terrain::new(&map.job(size.bounds()), &map.world.elevation, map.world.sea_level)?.water;
    for (y, columns, patch) in Patches::of(&water).spans() {
        if !patch.touches_edge && (patch.tiles as f64) < PUDDLE * size.tiles() as f64 {
            map.world.elevation.row_mut(y)[columns].fill(sea.lowest_land);
        }
    }
    Ok(())
}
