//! `biome` and `deposit`: something of the author's choice on the land of an area.

use sov_savefmt::{Biome, Resource, Result};

use crate::earthlike::field::{mix, ramp};
use crate::edit::follow::follow;
use crate::edit::map::Map;
use crate::edit::outcome::Outcome;
use crate::edit::rules::can_hold;
use crate::edit::site::Site;
use crate::edit::slopes::Slopes;

const LOOSENESS: f32 = 0.5;
/// The densities of a deposit at its edge and in its middle, unless the edit gives one.
const DENSITIES: (f32, f32) = (70.0, 220.0);

pub(super) fn biome(map: &mut Map, site: &Site, biome: Biome) -> Result<Outcome> {
    let (sea, slopes) = (map.sea(), Slopes::of(map, &site.before.elevation)?);
    let inside = site.frayed_by(&slopes, map, "biome", LOOSENESS, site.roughness.max(0.5))?;
    site.update(&mut map.world.biome_ids, |at, held| {
        if inside[at] > 0.0 && sea.is_land(site.before.elevation[at]) { biome as u8 } else { held }
    });
    follow(map, site)
}

pub(super) fn deposit(
    map: &mut Map,
    site: &Site,
    resource: Resource,
    density: Option<u8>,
) -> Result<Outcome> {
    let (sea, inside) = (map.sea(), site.frayed(map, "deposit", LOOSENESS, 0.7)?);
    for (at, tile) in site.tiles().filter(|tile| inside[tile.0] > 0.0) {
        if can_hold(&map.world, sea, tile, resource as u8) {
            let usual = mix(DENSITIES.0, DENSITIES.1, ramp(0.0, site.thickness, inside[at])) as u8;
            map.world.resource_type[tile] = resource as u8;
            map.world.resource_density[tile] =
                if resource == Resource::None { 0 } else { density.unwrap_or(usual) };
        }
    }
    Ok(Outcome::of(map, site, Vec::new()))
}
