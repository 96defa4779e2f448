//! The layers that follow a change: climate, biomes, resources, owners, points and capitals.
//!
//! A value that the rules gave before the change gets what they give after it. Any other value was
//! set by an author or in play, and stays unless the change makes it impossible.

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
    let has_new_rivers = climate::humidity_follows_rivers(map, site)?;
    let part = (site.rect.size != map.world.size()).then(|| map.part(site.rect)).transpose()?;
    let now = part.as_ref().unwrap_or(&map.world);
    let has_new_ground = has_new_rivers
        || now.sea_level != site.before.sea_level
        || now.elevation != site.before.elevation;
    let (old, new) = (Rules::of(map, site.rect, &site.before)?, Rules::of(map, site.rect, now)?);
    let cover = cover::Cover::following(site, now, [&old, &new])?;
    let points = has_new_ground.then(|| points::following(map, site, [&old, &new])).transpose()?;

    cover.write(site, &mut map.world);
    if let Some(points) = points {
        map.world.points = points;
    }
    let notes = rehouse_capitals(map, site)?;
    Ok(Outcome::of(map, site, notes))
}
