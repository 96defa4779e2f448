//! `nation`: changing one, or founding the next.

use sov_savefmt::{Biome, Error, Point, Result, UNCLAIMED};

use crate::edit::area::{self, Outline, Scale};
use crate::edit::file::{NationChange, NationRef};
use crate::edit::follow::settle_capital;
use crate::edit::map::Map;
use crate::edit::outcome::Outcome;
use crate::edit::site::Site;
use crate::job::patches::Patches;
use crate::next_nation;
use crate::stages::Terrain;
use crate::support::suggest;

/// Stands for the next nation, whatever its number is.
const NEW: &str = "new";
/// How far a capital at sea moves to reach land, on a map of 2000×2000.
const SHORE_REACH: f32 = 24.0;
/// Land that is less than this share of the map is too small to found a nation on.
const ISLET: f64 = 0.003;

pub(super) fn nation(
    map: &mut Map,
    which: &NationRef,
    change: &NationChange,
    scale: Scale,
    margin: f32,
) -> Result<Outcome> {
    let (before, count) = (map.world.nations.clone(), map.world.nations.len());
    let is_next = match which {
        NationRef::Number(number) => usize::from(*number) == count,
        NationRef::Name(name) => name.eq_ignore_ascii_case(NEW),
    };
    let known = number_of(map, which);
    let founds = is_next && known.is_err();
    if founds && count >= UNCLAIMED.into() {
        return Err(Error::unsuitable(format!("a world has at most {UNCLAIMED} nations")));
    }
    let number = if founds { count as u8 } else { known? };
    let asked = change.capital.map(|at| scale.tile(at)).transpose()?;
    let mut capital = asked.map(|at| checked_seat(map, number, at, margin)).transpose()?;
    let mut notes = Vec::new();
    if let Some((asked, at)) = asked.zip(capital).filter(|(asked, at)| asked != at) {
        notes.push(format!("{asked} is at sea, so the capital is on the shore at {at}"));
    }
    if founds {
        let at = capital.map_or_else(|| remotest_seat(map), Ok)?;
        let nation =
            next_nation(&map.seed, &map.recipe.names, map.world.size(), &map.world.nations, at);
        map.world.nations.push(nation);
        capital = Some(at);
    }

    let nation = &mut map.world.nations[usize::from(number)];
    nation.name = change.name.clone().unwrap_or(nation.name.clone());
    nation.color = change.color.unwrap_or(nation.color);
    nation.government = change.government.unwrap_or(nation.government);
    let name = nation.name.clone();
    notes.extend(
        capital.filter(|_| founds).map(|at| format!("nation {number}, {name}, is founded at {at}")),
    );
    if change.name.is_some() && named(map, &name).len() > 1 {
        notes.push(format!("another nation is named {name} too"));
    }
    let mut outcome = Outcome::without_tiles(false, notes);
    if let Some(at) = capital {
        let site =
            Site::around(map, &Outline::stroke(vec![at], 0.0, map.world.size()), margin.min(8.0))?;
        settle_capital(map, &site, number, at);
        outcome = outcome.and(Outcome::of(map, &site, Vec::new()));
    }
    outcome.changed |= map.world.nations != before;
    map.records_nations |= outcome.changed;
    Ok(outcome)
}

/// The number of a nation that exists.
pub(super) fn number_of(map: &Map, which: &NationRef) -> Result<u8> {
    let names: Vec<&str> = map.world.nations.iter().map(|nation| nation.name.as_str()).collect();
    let found = match which {
        NationRef::Number(number) if usize::from(*number) < names.len() => return Ok(*number),
        NationRef::Number(number) => Err(format!(
            "there is no nation {number}; they are numbered from 0, and the next to be founded is {}",
            names.len()
        )),
        NationRef::Name(name) => {
            let numbers = named(map, name);
            match numbers[..] {
                [number] => Ok(number),
                [] if let Ok(number) = name.parse() => {
                    return number_of(map, &NationRef::Number(number));
                }
                [] if names.is_empty() => {
                    Err(format!("there is no nation {name:?}, nor any other"))
                }
                [] => Err(format!("there is no nation {name:?}; {}", suggest::among(name, &names))),
                _ => Err(format!("the nations {numbers:?} are all named {name:?}; give a number")),
            }
        }
    };
    found.map_err(Error::unsuitable)
}

fn named(map: &Map, name: &str) -> Vec<u8> {
    let nations = (0..UNCLAIMED).zip(&map.world.nations);
    nations
        .filter(|(_, it)| it.name.trim().to_lowercase() == name.to_lowercase())
        .map(|it| it.0)
        .collect()
}

/// The tile asked for, or the shore beside it if the coast has moved since the edit was written.
fn checked_seat(map: &Map, nation: u8, at: Point, margin: f32) -> Result<Point> {
    let (world, sea) = (&map.world, map.sea());
    let land = area::nearest(world.size(), at, |tile| sea.is_land(world.elevation[tile]));
    let reach = (SHORE_REACH * map.unit()).max(4.0).min(margin - 5.0).max(0.0);
    let Some(seat) = land.filter(|&land| land.squared_distance(at) as f32 <= reach * reach) else {
        let advice =
            land.map(|land| format!("; the nearest land is at {land}")).unwrap_or_default();
        return Err(Error::unsuitable(format!(
            "a capital must be on land, and {at} is at sea{advice}"
        )));
    };
    match map.capitals().find(|&(other, there)| other != nation && there == seat) {
        Some((other, _)) => {
            let name = &world.nations[usize::from(other)].name;
            Err(Error::unsuitable(format!("{seat} is already the capital of {name}")))
        }
        None => Ok(seat),
    }
}

/// Where a nation with no given capital settles: on good land that is free, far from the others.
fn remotest_seat(map: &Map) -> Result<Point> {
    let (world, size) = (&map.world, map.world.size());
    let capitals: Vec<Point> = map.capitals().map(|(_, at)| at).collect();
    let step = ((8.0 * map.unit()) as usize).max(1);
    let land = Terrain::new(&map.job(size.bounds()), &world.elevation, world.sea_level)?.land;
    let seats = Patches::of(&land).spans().filter(|span| span.0 % step == 0).flat_map(
        |(y, columns, patch)| {
            columns
                .step_by(step)
                .map(move |x| (Point::new(x, y), patch.tiles as f64 >= ISLET * size.tiles() as f64))
        },
    );
    let best = seats.filter(|(at, _)| !capitals.contains(at)).max_by_key(|&(at, is_roomy)| {
        let appeal = Biome::from_id(world.biome_ids[at]).and_then(Biome::appeal);
        let nearest = capitals.iter().map(|&other| at.squared_distance(other)).min();
        (
            is_roomy,
            world.river_mask[at] == 0 && appeal.is_some(),
            world.ownership[at] == UNCLAIMED,
            nearest,
        )
    });
    best.map(|(at, _)| at).ok_or_else(|| Error::unsuitable("there is no land to found a nation on"))
}
