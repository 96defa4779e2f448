//! `nation`: changing one, or founding the next.

use sov_savefmt::{Error, Point, Result, UNCLAIMED};

use crate::edit::area::{self, Outline, Scale, squared_distance};
use crate::edit::file::{NationChange, NationRef};
use crate::edit::follow::settle_capital;
use crate::edit::map::Map;
use crate::edit::outcome::Outcome;
use crate::edit::site::Site;
use crate::next_nation;
use crate::support::suggest;

/// Stands for the next nation, whatever its number is.
const NEW: &str = "new";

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
    let mut capital =
        change.capital.map(|at| checked_seat(map, number, scale.tile(at)?)).transpose()?;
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
    let founded = capital
        .filter(|_| founds)
        .map(|at| format!("nation {number}, {}, is founded at {at}", nation.name));
    let mut outcome = Outcome::without_tiles(false, Vec::from_iter(founded));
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
            let is_meant =
                |(_, other): &(u8, &&str)| other.trim().to_lowercase() == name.to_lowercase();
            let numbers: Vec<u8> =
                (0..UNCLAIMED).zip(&names).filter(is_meant).map(|found| found.0).collect();
            match numbers[..] {
                [number] => Ok(number),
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

fn checked_seat(map: &Map, nation: u8, at: Point) -> Result<Point> {
    let (world, sea) = (&map.world, map.sea());
    if let Some((other, _)) = map.capitals().find(|&(other, there)| other != nation && there == at)
    {
        let name = &world.nations[usize::from(other)].name;
        return Err(Error::unsuitable(format!("{at} is already the capital of {name}")));
    }
    if sea.is_land(world.elevation[at]) {
        return Ok(at);
    }
    let land = area::nearest(world.size(), at, |tile| sea.is_land(world.elevation[tile]));
    let advice = land.map(|land| format!("; the nearest land is at {land}")).unwrap_or_default();
    Err(Error::unsuitable(format!("a capital must be on land, and {at} is at sea{advice}")))
}

/// Where a nation with no given capital settles: on good land that is free, far from the others.
fn remotest_seat(map: &Map) -> Result<Point> {
    let (world, sea, size) = (&map.world, map.sea(), map.world.size());
    let capitals: Vec<Point> = map.capitals().map(|(_, at)| at).collect();
    let step = ((8.0 * map.unit()) as usize).max(1);
    let seats = area::tiles_of(size.bounds()).filter(|at| at.x % step == 0 && at.y % step == 0);
    let seats = seats.filter(|&at| sea.is_land(world.elevation[at]) && !capitals.contains(&at));
    let best = seats.max_by_key(|&at| {
        let biome = sov_savefmt::Biome::from_id(world.biome_ids[at]);
        let is_good = world.river_mask[at] == 0 && biome.and_then(|it| it.appeal()).is_some();
        (
            is_good,
            world.ownership[at] == UNCLAIMED,
            capitals.iter().map(|&other| squared_distance(at, other)).min(),
        )
    });
    best.ok_or_else(|| Error::unsuitable("there is no land to found a nation on"))
}
