//! Keeping rivers running when the ground under them changes.

use std::collections::HashSet;

use sov_savefmt::{Point, Result};

use super::course::Course;
use super::network::{Running, is_on_edge, is_river, rivers_in, stretch_above, width_at};
use super::search::{Search, wobble};
use crate::earthlike::field::Field;
use crate::edit::area::{self, in_rect};
use crate::edit::map::Map;
use crate::edit::site::Site;

/// A river is gone from ground that rises by more than this.
const BURYING_RISE: f32 = 0.02;
/// How much lower an old bed seems than it is, so that a river keeps to it where it can.
const OLD_BED: f32 = 0.004;
/// The height of the bumps that water winds around.
const BUMPS: f32 = 0.0025;
/// The radius of what is left of an inland sea that rivers end in.
const REMNANT: usize = 4;

/// Gives a site this elevation, and mends the rivers.
pub(in crate::edit) fn reshape(map: &mut Map, site: &Site, elevation: &Field) -> Result<()> {
    let (ran, sea) = (Running::survey(&map.world, site.rect)?, map.sea());
    let world = &mut map.world;
    for (at, tile) in site.tiles() {
        let rise = elevation[at] - std::mem::replace(&mut world.elevation[tile], elevation[at]);
        if rise > BURYING_RISE || rise != 0.0 && !sea.is_land(elevation[at]) {
            world.river_mask[tile] = 0;
        }
    }
    mend(map, site, &ran)
}

/// Finds a new way for the rivers that `ran` and no longer do, and removes what is left dry.
///
/// A new course starts from a tile that kept its elevation, so the place where its water used to
/// leave the site is still low enough. The lowest go first, and the others can then join them.
pub(in crate::edit) fn mend(map: &mut Map, site: &Site, ran: &Running) -> Result<()> {
    let mut running = Running::survey(&map.world, site.rect)?;
    let is_stranded = |&at: &Point| ran.has(at) && !running.has(at);
    let mut stranded: Vec<Point> = rivers_in(&map.world, site.rect).filter(is_stranded).collect();
    // A few tiles of a classic river can run by chance. They stay with the rest of it.
    let mut apart: HashSet<Point> = stranded.iter().copied().collect();
    let still = rivers_in(&map.world, site.rect).filter(|&at| !ran.has(at) && !running.has(at));
    area::spread(map.world.size(), still.collect(), |_, to| apart.remove(&to));
    stranded.retain(|at| apart.contains(at));
    if stranded.is_empty() {
        return Ok(());
    }
    let old_level = |at: Point| site.before.elevation[in_rect(site.rect, at)];
    let mut starts = stranded.clone();
    starts.retain(|&at| map.world.elevation[at] == old_level(at));
    starts.sort_by(|&a, &b| old_level(a).total_cmp(&old_level(b)));

    let mut search = Search::new(map.world.size())?;
    // A lake can get its way out only once a level one further down has, so this goes on while it helps.
    loop {
        let count = starts.len();
        for start in std::mem::take(&mut starts) {
            if !running.has(start) {
                match way_out(map, site, &running, &mut search, start) {
                    Some(way) => {
                        let width = width_at(&map.world, start);
                        Course::along(&map.world, way).lay(map, site, &mut running, |_| width)?;
                    }
                    None => starts.push(start),
                }
            }
        }
        if starts.len() == count {
            break;
        }
    }
    for at in stranded.into_iter().filter(|&at| !running.has(at) && site.reaches(at)) {
        map.world.river_mask[at] = 0;
    }
    Ok(())
}

/// The way on from `start`, unless there is none or the river is a scrap that is better removed.
fn way_out(
    map: &mut Map,
    site: &Site,
    running: &Running,
    search: &mut Search,
    start: Point,
) -> Option<Vec<Point>> {
    let (stretch, goes_on) = stretch_above(&map.world, start);
    if !goes_on && stretch.into_iter().all(|at| site.reaches(at)) {
        return None;
    }
    let (world, sea, random) = (&map.world, map.sea(), site.random(map, "rivers"));
    let is_water = |at: Point| {
        !sea.is_land(world.elevation[at])
            || running.has(at) && world.elevation[at] <= world.elevation[start]
    };
    let height = |at: Point| {
        let bumps = if is_river(world, at) { -OLD_BED } else { BUMPS * wobble(random, at) };
        (site.reaches(at) || is_water(at)).then(|| world.elevation[at] + bumps)
    };
    let was_sea = |at: Point| {
        site.reaches(at)
            && !site.sea_before().is_land(site.before.elevation[in_rect(site.rect, at)])
    };
    if let Some(way) = search.lowest_way(start, height, |at| is_water(at) || is_on_edge(world, at))
    {
        return Some(way);
    }
    let way = search.lowest_way(start, height, was_sea)?;
    restore_sea(map, site, way[way.len() - 1]);
    Some(way)
}

/// Leaves a little of a sea that was filled in whole, since its rivers have nowhere else to go.
fn restore_sea(map: &mut Map, site: &Site, mouth: Point) {
    let (sea, around) = (map.sea(), area::square_around(mouth, REMNANT, map.world.size()));
    let is_near =
        |&tile: &Point| site.reaches(tile) && tile.squared_distance(mouth) <= REMNANT * REMNANT;
    for tile in area::tiles_of(around).filter(is_near) {
        let before = site.before.elevation[in_rect(site.rect, tile)];
        if !sea.is_land(before) {
            (map.world.elevation[tile], map.world.river_mask[tile]) = (before, 0);
        }
    }
}
