//! Keeping each capital on its nation's land.

use std::collections::HashSet;

use sov_savefmt::{Biome, Error, PlaceKind, PlaceName, Point, Result, UNCLAIMED};

use crate::edit::area::{self, nearest};
use crate::edit::map::Map;
use crate::edit::site::Site;
use crate::stages::nations::HOMELAND_RADIUS;

/// Moves the capitals that an edit drowned or gave away, and says where to.
pub(in crate::edit) fn rehouse_capitals(map: &mut Map, site: &Site) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    let capitals: Vec<_> = map.capitals().filter(|&(_, at)| site.reaches(at)).collect();
    for (nation, at) in capitals {
        let (world, there) = (&map.world, area::in_rect(site.rect, at));
        let drowned = site.sea_before().is_land(site.before.elevation[there])
            && !map.sea().is_land(world.elevation[at]);
        let given_away = site.before.ownership[there] == nation && world.ownership[at] != nation;
        let name = &world.nations[usize::from(nation)].name;
        let (new, note) = if drowned {
            let owners = [Some(nation), Some(UNCLAIMED), None];
            let new = owners.into_iter().find_map(|owner| {
                seat_near(map, at, |tile| owner.is_none_or(|owner| world.ownership[tile] == owner))
            });
            let new = new.ok_or_else(|| {
                Error::unsuitable(format!("it leaves no land for the capital of {name}"))
            })?;
            (new, format!("the capital of {name} drowned, and moved from {at} to {new}"))
        } else if !given_away {
            continue;
        } else if let Some(new) =
            seat_near(map, at, |tile| site.reaches(tile) && world.ownership[tile] == nation)
        {
            (new, format!("the capital of {name} moved from {at} to {new}, to stay on its land"))
        } else {
            (
                at,
                format!(
                    "{name} keeps the tile of its capital at {at}; a `nation` edit can move that"
                ),
            )
        };
        map.world.ownership[new] = nation;
        move_capital(map, nation, new);
        notes.push(note);
    }
    Ok(notes)
}

/// A capital takes along the name that an author gave it: the nearest, and of those the last.
fn move_capital(map: &mut Map, nation: u8, to: Point) {
    let capitals = Vec::from_iter(map.capitals());
    let from = capitals[usize::from(nation)].1;
    if from == to {
        return;
    }
    let is_its = |name: &PlaceName| name.capital_among(capitals.iter().copied()) == Some(nation);
    let its_names = map.names.iter().rev().filter(|name| is_its(name));
    if let Some(name) = its_names.min_by_key(|name| name.at.squared_distance(from)).cloned() {
        let moved = PlaceName { at: to, kind: Some(PlaceKind::Capital), ..name };
        map.names.retain(|it| !is_its(it) && (it.at, it.kind) != (moved.at, moved.kind));
        map.names.push(moved);
    }
    map.world.nations[usize::from(nation)].capital = map.world.size().index_of(to);
}

/// The nearest land that is `allowed` and no capital yet, clear of beaches and rivers if it can be.
fn seat_near(map: &Map, at: Point, allowed: impl Fn(Point) -> bool) -> Option<Point> {
    let (world, sea) = (&map.world, map.sea());
    let taken: HashSet<Point> = map.capitals().map(|(_, at)| at).collect();
    let is_free =
        |tile: Point| sea.is_land(world.elevation[tile]) && allowed(tile) && !taken.contains(&tile);
    let is_dry =
        |tile: Point| world.biome_ids[tile] > Biome::Shore as u8 && world.river_mask[tile] == 0;
    let any = nearest(world.size(), at, is_free)?;
    nearest(world.size(), any, |tile| is_dry(tile) && is_free(tile)).or(Some(any))
}

/// Makes a tile a nation's capital. On land that is not its own, it gets the tiles that the game
/// gives a new nation, as far as the site reaches.
pub(in crate::edit) fn settle_capital(map: &mut Map, site: &Site, nation: u8, at: Point) {
    move_capital(map, nation, at);
    if map.world.ownership[at] == nation {
        return;
    }
    let (sea, taken): (_, HashSet<Point>) = (map.sea(), map.capitals().map(|(_, at)| at).collect());
    for tile in area::tiles_of(area::square_around(at, HOMELAND_RADIUS, map.world.size())) {
        if tile == at
            || site.reaches(tile)
                && sea.is_land(map.world.elevation[tile])
                && !taken.contains(&tile)
        {
            map.world.ownership[tile] = nation;
        }
    }
}
