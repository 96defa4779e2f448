//! `claim`: land changes hands.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use sov_savefmt::{Grid, Point, Result, UNCLAIMED};

use super::nation::number_of;
use crate::earthlike::field::{self, Field};
use crate::earthlike::territory::travel::crossing_cost;
use crate::edit::area::{neighbours, tiles_of};
use crate::edit::file::NationRef;
use crate::edit::follow::rehouse_capitals;
use crate::edit::map::Map;
use crate::edit::outcome::Outcome;
use crate::edit::rules::is_lake;
use crate::edit::site::Site;
use crate::edit::slopes::Slopes;

/// How far the border of a rough area strays. One that the author drew is kept as it is.
const LOOSENESS: f32 = 0.2;
/// How far a border moves to find a river or a ridge, on a map of 2000×2000.
const SNAP: f32 = 32.0;

pub(super) fn claim(
    map: &mut Map,
    site: &Site,
    nation: Option<&NationRef>,
    snap: bool,
) -> Result<Outcome> {
    let owner = nation.map_or(Ok(UNCLAIMED), |nation| number_of(map, nation))?;
    let inside =
        site.frayed(map, "claim", if site.is_drawn && !snap { 0.0 } else { LOOSENESS }, 0.8)?;
    let inside = if snap { snapped(map, site, inside)? } else { inside };
    let sea = map.sea();
    site.update(&mut map.world.ownership, |at, held| {
        if inside[at] > 0.0 && sea.is_land(site.before.elevation[at]) { owner } else { held }
    });
    let notes = rehouse_capitals(map, site)?;
    Ok(Outcome::of(map, site, notes))
}

/// Lets both sides of a border advance over a band around it. As when nations first grow, they
/// meet where the going is slowest.
fn snapped(map: &Map, site: &Site, mut inside: Field) -> Result<Field> {
    let (size, costs) = (site.rect.size, travel_costs(map, site)?);
    let band = (SNAP * map.unit()).max(6.0).min(0.55 * site.thickness).min(0.6 * site.margin);
    let mut settled = field::from_cells(size, |at| u8::from(inside[at].abs() >= band))?;
    let is_at_band =
        |&at: &Point| settled[at] != 0 && neighbours(size, at).any(|to| settled[to] == 0);
    let starts = tiles_of(size.bounds()).filter(is_at_band);
    let mut queue: BinaryHeap<_> = starts.map(|at| Reverse((0, size.index_of(at)))).collect();
    while let Some(Reverse((cost, tile))) = queue.pop() {
        let at = size.point_at(tile);
        for to in neighbours(size, at) {
            if std::mem::replace(&mut settled[to], 1) == 0 {
                inside[to] = inside[at];
                queue.push(Reverse((cost + u32::from(costs[to]), size.index_of(to))));
            }
        }
    }
    Ok(inside)
}

fn travel_costs(map: &Map, site: &Site) -> Result<Grid<u8>> {
    let (before, Slopes { rise, around }) =
        (&site.before, Slopes::of(map, &site.before.elevation)?);
    field::from_cells(site.rect.size, |at| {
        let is_open_water = rise[at] == 0.0 || is_lake(before, at);
        crossing_cost(rise[at], around[at], before.river_mask[at] != 0, is_open_water)
    })
}
