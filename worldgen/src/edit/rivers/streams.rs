//! New streams on new ground, where the most rain gathers.

use sov_savefmt::{Point, Result};

use super::course::Course;
use super::network::{Running, is_on_edge, is_river};
use super::search::wobble;
use crate::earthlike::drainage::Drainage;
use crate::earthlike::field::{self, mix};
use crate::earthlike::landform::LOWEST;
use crate::edit::area::{neighbours, on_map};
use crate::edit::map::Map;
use crate::edit::site::Site;

/// Land that rose by more than this is new ground.
const NEW_GROUND: f32 = 0.02;
/// The runoff of a middling climate, in which the recipe's share of the land is river.
const USUAL_RUNOFF: f32 = 0.25;
/// The fewest tiles in a stream, on smooth land and on rough. Smaller maps have shorter ones.
const SHORTEST: (f32, f32) = (32.0, 10.0);
/// A stream follows the ground as it is, and cuts no deeper than this.
const DEEPEST_CUT: f32 = 0.02;

pub(in crate::edit) fn add_streams(map: &mut Map, site: &Site) -> Result<()> {
    let (size, sea, world) = (site.rect.size, map.sea(), &map.world);
    let shortest =
        mix(SHORTEST.0, SHORTEST.1 * map.unit().clamp(0.5, 1.0), site.roughness) as usize;
    let is_new = |at: Point| {
        let (before, now) = (site.before.elevation[at], world.elevation[on_map(site.rect, at)]);
        sea.is_land(now) && (now - before > NEW_GROUND || !sea.is_land(before))
    };
    let new_ground = field::collect_rows(size, |y, tiles| {
        tiles.extend((0..size.width).map(|x| Point::new(x, y)).filter(|&at| is_new(at)));
    });
    if new_ground.len() < shortest * shortest {
        return Ok(());
    }
    // Smooth slopes have no valleys to gather streams, which would run straight and side by side.
    let slope = |&at: &Point| {
        let (tile, size) = (on_map(site.rect, at), world.size());
        neighbours(size, tile)
            .map(|to| world.elevation[tile] - world.elevation[to])
            .fold(0.0, f32::max)
    };
    let sampled = new_ground.iter().step_by(7);
    let bumps = mix(12.0, 1.0, site.roughness) * sampled.clone().map(slope).sum::<f32>()
        / sampled.len() as f32;
    let random = site.random(map, "streams");
    let surface = field::from_cells(size, |at| {
        let tile = on_map(site.rect, at);
        let is_dry = sea.is_land(world.elevation[tile]) && !is_river(world, tile);
        if is_dry {
            sea.rise(world.elevation[tile]).max(LOWEST) + bumps * wobble(random, at)
        } else {
            0.0
        }
    })?;
    let (drainage, _) = Drainage::of(&surface, random)?;
    let mut discharge = field::from_cells(size, |at| {
        let humidity = world.humidity[on_map(site.rect, at)];
        0.03 + humidity * humidity
    })?;
    let runoff = new_ground.iter().map(|&at| discharge[at]).sum::<f32>() / new_ground.len() as f32;
    drainage.accumulate(&mut discharge);

    let share = map.recipe.waterways.share
        * f64::from((runoff / USUAL_RUNOFF).clamp(0.4, 1.3) * mix(0.6, 1.0, site.roughness));
    let gathered: Vec<f32> = new_ground.iter().map(|&at| discharge[at]).collect();
    let least = field::cutoff(&gathered, share);
    let mut sources = new_ground;
    sources.retain(|&at| discharge[at] > least);
    sources.sort_by(|&a, &b| discharge[a].total_cmp(&discharge[b]));

    let mut running = Running::survey(world, site.rect)?;
    for source in sources {
        let Some(way) = way_down(map, site, &drainage, source) else { continue };
        let course = Course::along(&map.world, way);
        if course.tiles().len() >= shortest && course.deepest_cut(&map.world) <= DEEPEST_CUT {
            course.lay(map, site, &mut running, |_| 1.0)?;
        }
    }
    Ok(())
}

/// The tiles from a source to the first water, unless that is out of reach or higher.
fn way_down(map: &Map, site: &Site, drainage: &Drainage, source: Point) -> Option<Vec<Point>> {
    let (world, sea, size) = (&map.world, map.sea(), site.rect.size);
    let (mut cell, mut way) = (size.index_of(source), vec![on_map(site.rect, source)]);
    loop {
        let at = way[way.len() - 1];
        if is_river(world, at) || !sea.is_land(world.elevation[at]) {
            return (world.elevation[at] <= world.elevation[way[0]]).then_some(way);
        }
        let link = drainage.link(cell);
        if !site.reaches(at) || link.leaves_map() {
            return (site.reaches(at) && is_on_edge(world, at)).then_some(way);
        }
        let to = on_map(site.rect, size.point_at(link.receiver));
        if at.x == to.x || at.y == to.y {
            cell = link.receiver;
            way.push(to);
        } else {
            let corners = [Point::new(at.x, to.y), Point::new(to.x, at.y)];
            let lower = usize::from(world.elevation[corners[1]] < world.elevation[corners[0]]);
            way.push(corners[lower]);
        }
    }
}
