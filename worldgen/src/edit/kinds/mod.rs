//! What each kind of edit does.

mod claim;
mod climate;
mod cover;
mod flood;
mod heights;
mod land;
mod mountains;
mod name;
mod nation;
mod relief;
mod river;
mod sea;

use sov_savefmt::{PlaceName, Result};

pub(super) use self::flood::flood;
pub(super) use self::relief::set_ground;
use super::area::{Area, Scale};
use super::file::{Action, Edit};
use super::map::Map;
use super::outcome::Outcome;
use super::site::Site;

/// How far from its area an edit may change the world, unless it says otherwise.
pub(super) const MARGIN: f64 = 64.0;

pub(super) fn apply(map: &mut Map, edit: &Edit) -> Result<Outcome> {
    let size = map.world.size();
    let scale = Scale { written: edit.size.unwrap_or(size), map: size };
    let margin = edit.margin.map_or(scale.length(MARGIN).min(MARGIN), |it| scale.length(it)) as f32;
    let around = |map: &Map, area: &Area| Site::around(map, &area.on_map(scale)?, margin);
    let outcome = match &edit.action {
        Action::Land { area, height } => {
            land::land(map, &around(map, area)?, *height)?.or_because("there is no sea there")
        }
        Action::Mountains { area, height } => {
            mountains::mountains(map, &around(map, area)?, *height)?.or_because(
                "there is no land there that is lower than that; a `land` edit makes some",
            )
        }
        Action::Sea { area, depth } => {
            sea::sea(map, &around(map, area)?, *depth)?.or_because("there is no land there")
        }
        Action::Heights { picture, at } => heights::heights(map, picture, *at, scale, margin)?
            .or_because("the land there already has those heights"),
        Action::River { path, width } => {
            let width = width.map(|width| scale.length(width) as f32);
            river::river(map, path, width, scale, margin)?.or_because("a river already runs there")
        }
        Action::Biome { area, biome } => cover::biome(map, &around(map, area)?, *biome)?
            .or_because("there is no land there with another biome"),
        Action::Deposit { area, resource, density } => {
            cover::deposit(map, &around(map, area)?, *resource, *density)?.or_because(
                "it is there already, or no tile can hold it: fish need water, and the others land",
            )
        }
        Action::Claim { area, nation, snap } => {
            claim::claim(map, &around(map, area)?, nation.as_ref(), *snap)?
                .or_because("there is no land there with another owner")
        }
        Action::Nation { nation, change } => nation::nation(map, nation, change, scale, margin)?
            .or_because("the nation is already so"),
        Action::Flood { by } => flood(map, *by)?.or_because("the sea stays where it is"),
        Action::Climate { area, warmth, wetness } => {
            let area = area.as_ref().map(|area| around(map, area)).transpose()?;
            climate::climate(map, area, *warmth, *wetness)?
                .or_because("give it a `warmth` or a `wetness`")
        }
        Action::Name { at, name: Some(name), kind } => {
            name::give(map, PlaceName { at: scale.tile(*at)?, name: name.clone(), kind: *kind })
                .or_because("the place already has that name")
        }
        Action::Name { at, name: None, kind } => name::remove(map, scale.tile(*at)?, *kind)
            .or_because("no name was given at that very tile"),
    };
    map.records_nations |= outcome.tiles > 0 && !map.world.nations.is_empty();
    Ok(outcome)
}
