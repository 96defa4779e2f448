//! The layers that follow a change: climate, biomes, resources, owners, points and capitals.
//!
//! A value that the rules gave before the change gets what they give after it. Any other value is
//! hand work, and stays unless the change makes it impossible.

mod capitals;
mod climate;
mod cover;
mod points;

use sov_savefmt::Result;

pub(super) use self::capitals::{rehouse_capitals, settle_capital};
pub(super) use self::climate::weather_follows_relief;
use super::map::Map;
use super::outcome::Outcome;
use super::rules::Rules;
use super::site::Site;

/// Brings the rest of a site in line with its ground, rivers, climate and biomes.
pub(super) fn follow(map: &mut Map, site: &Site) -> Result<Outcome> {
    let mut now = map.part(site.rect)?;
    let has_new_rivers = now.river_mask != site.before.river_mask;
    let has_new_ground = has_new_rivers
        || now.sea_level != site.before.sea_level
        || now.elevation != site.before.elevation;
    let old = Rules::of(map, site.rect, &site.before)?;
    if has_new_rivers {
        let gains = [old.river_humidity()?, Rules::of(map, site.rect, &now)?.river_humidity()?];
        climate::humidity_follows_rivers(site, &mut now.humidity, &gains);
    }
    let new = Rules::of(map, site.rect, &now)?;
    let cover = cover::Cover::following(site, &now, [&old, &new])?;
    let points = has_new_ground.then(|| points::following(map, site, [&old, &new])).transpose()?;

    site.update(&mut map.world.humidity, |at, _| now.humidity[at]);
    cover.write(site, &mut map.world);
    if let Some(points) = points {
        map.world.points = points;
    }
    let notes = rehouse_capitals(map, site)?;
    Ok(Outcome::of(map, site, notes))
}
