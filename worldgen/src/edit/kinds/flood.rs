//! `flood`: the sea rises or falls, and the land keeps its elevation.

use sov_savefmt::{Error, Result};

use crate::edit::follow::follow;
use crate::edit::map::Map;
use crate::edit::outcome::Outcome;
use crate::edit::rivers::{self, Running};
use crate::edit::site::Site;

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
    rivers::mend(map, &site, &ran)?;
    let mut outcome = follow(map, &site)?;
    outcome.notes.insert(0, format!("the sea level moved from {from} to {to}"));
    Ok(outcome)
}
