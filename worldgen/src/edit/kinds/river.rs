//! `river`: a course that winds along a path, and goes on to the sea or another river.

use std::collections::HashSet;

use sov_savefmt::{Error, Point, Result, Vector};

use crate::earthlike::field::{GridRandom, mix, ramp};
use crate::edit::area::{self, Outline, Scale, Spot, in_rect};
use crate::edit::follow::follow;
use crate::edit::map::Map;
use crate::edit::outcome::Outcome;
use crate::edit::rivers::{self, Course, Running, Search, is_on_edge, is_river, wobble};
use crate::edit::rules::is_lake;
use crate::edit::site::Site;

/// The bends: for each, its length and how far it strays, in tiles on a map of 2000×2000.
const MEANDERS: [(f32, f32); 2] = [(34.0, 9.0), (11.0, 4.0)];
/// How many tiles from its winding line the river may look for lower ground.
const CORRIDOR: f32 = 5.0;
/// The rise in the ground that counts as much as being at the corridor's side, and as a bump.
const SIDE: f32 = 0.012;
const BUMPS: f32 = 0.003;
/// A river with no given width gains a tile of it over this many tiles.
const WIDENING: f32 = 220.0;
const WIDEST: f32 = 4.0;

pub(super) fn river(
    map: &mut Map,
    path: &[Spot],
    width: Option<f32>,
    scale: Scale,
    margin: f32,
) -> Result<Outcome> {
    let (world, sea, corners) = (&map.world, map.sea(), scale.corners(path)?);
    let (source, is_land) = (corners[0], |at: Point| sea.is_land(world.elevation[at]));
    if !is_land(source) {
        let message = format!(
            "the river starts at sea, at {source}; its path must begin at the source, on land"
        );
        return Err(Error::unsuitable(message));
    }
    let mut line = area::line_through(&corners);
    let ashore = line.iter().position(|&at| !is_land(at)).unwrap_or(line.len());
    let cut_short = line[ashore..].iter().any(|&at| is_land(at)).then(|| {
        format!("the river ends in the sea at {}, before the end of its path", line[ashore])
    });
    line.truncate(ashore);

    let random = map.random("river");
    let mut search = Search::new(world.size())?;
    let mut way = along_line(map, &winding(map, &line, random), &mut search, random)?;
    let drawn = way.len();
    go_on(map, &mut way, &mut search, random)?;

    let course = Course::along(world, way);
    let widest = width.unwrap_or(WIDEST);
    let outline = Outline::stroke(course.tiles().to_vec(), widest / 2.0 + 1.0, world.size());
    let site = Site::around(map, &outline, margin)?;
    let ran = Running::survey(world, site.rect)?;
    // It widens as it goes, and takes on the width of any river whose water it takes.
    let widths =
        course.tiles().iter().scan(mix(WIDEST - 1.0, 1.0, site.roughness), |grown, &at| {
            let taken = if ran.has(at) { rivers::width_at(world, at) } else { 0.0 };
            *grown = (*grown + 1.0 / WIDENING).max(mix(*grown, taken, 0.3)).min(WIDEST);
            Some(width.unwrap_or(*grown))
        });
    let widths: Vec<f32> = widths.collect();
    let abandoned = abandoned_beds(map, &site, &ran, &course, drawn);
    abandoned.into_iter().for_each(|at| map.world.river_mask[at] = 0);
    let mut running = Running::survey(&map.world, site.rect)?;
    course.lay(map, &site, &mut running, |step| widths[step])?;
    rivers::mend(map, &site, &ran)?;

    let mut outcome = follow(map, &site)?;
    outcome.notes.extend(cut_short);
    Ok(outcome)
}

/// The line with bends in it. Its ends stay where they are, and it stays on land.
fn winding(map: &Map, line: &[Point], random: GridRandom) -> Vec<Point> {
    let (world, sea, unit) = (&map.world, map.sea(), map.unit().clamp(0.3, 1.5));
    let random = random
        .fork((line[0].x * 16 / world.size().width) as u32)
        .fork((line[0].y * 16 / world.size().height) as u32);
    let bent = line.iter().enumerate().map(|(step, &at)| {
        let free = ramp(0.0, 16.0 * unit, step.min(line.len() - 1 - step) as f32);
        let stray = |axis: i32| {
            let bends = (0..).zip(MEANDERS).map(|(bend, (length, reach))| {
                let along = step as f32 / (length * unit);
                let value = |knot: i32| random.unit(knot, 2 * bend + axis) * 2.0 - 1.0;
                mix(value(along as i32), value(along as i32 + 1), ramp(0.0, 1.0, along.fract()))
                    * reach
            });
            (bends.sum::<f32>() * unit * free).round() as isize
        };
        let to = world.size().step(at, Vector::new(stray(0), stray(1)));
        to.filter(|&to| sea.is_land(world.elevation[to])).unwrap_or(at)
    });
    area::line_through(&bent.collect::<Vec<_>>())
}

/// The lowest way over land that keeps near a line, from its start to its end.
fn along_line(
    map: &Map,
    line: &[Point],
    search: &mut Search,
    random: GridRandom,
) -> Result<Vec<Point>> {
    let (world, sea) = (&map.world, map.sea());
    let corridor = Outline::stroke(line.to_vec(), CORRIDOR, world.size());
    let (rect, depths) = (corridor.bounds, corridor.depths(corridor.bounds)?);
    let height = |at: Point| {
        let off = 1.0 - rect.contains(at).then(|| depths[in_rect(rect, at)])? / CORRIDOR;
        let height = world.elevation[at] + SIDE * off * off + BUMPS * wobble(random, at);
        (off <= 1.0 && sea.is_land(world.elevation[at])).then_some(height)
    };
    let way = search.lowest_way(line[0], height, |at| at == line[line.len() - 1]);
    way.ok_or_else(|| {
        Error::unsuitable("the sea cuts across the river's path; draw it further inland")
    })
}

/// Adds the way on to the sea, the map's edge or a running river that is low enough to take the water.
fn go_on(map: &Map, way: &mut Vec<Point>, search: &mut Search, random: GridRandom) -> Result<()> {
    let (world, sea, size) = (&map.world, map.sea(), map.world.size());
    let lowest = way.iter().map(|&at| world.elevation[at]).fold(1.0, f32::min);
    let running = Running::survey(world, size.bounds())?;
    let is_end = |at: Point| {
        let joins = running.has(at) && world.elevation[at] <= lowest;
        joins || !sea.is_land(world.elevation[at]) || is_on_edge(world, at)
    };
    // Tiles beside the way so far cost more but stay open, since a river that was drawn uphill may
    // have walled itself in.
    let taken: HashSet<Point> = way.iter().copied().collect();
    let height = |at: Point| {
        let bumps = if is_river(world, at) { 0.0 } else { BUMPS * (1.0 + wobble(random, at)) };
        let is_beside_way = area::neighbours(size, at).any(|to| taken.contains(&to));
        Some(world.elevation[at] + bumps + if is_beside_way { 1.0 } else { 0.0 })
    };
    for at in search.lowest_way(way[way.len() - 1], height, is_end).unwrap_or_default() {
        match taken.contains(&at).then(|| way.iter().position(|&other| other == at)).flatten() {
            Some(again) => way.truncate(again + 1),
            None => way.push(at),
        }
    }
    Ok(())
}

/// The old beds below the places where the first `drawn` tiles of a course leave a running river.
fn abandoned_beds(
    map: &Map,
    site: &Site,
    ran: &Running,
    course: &Course,
    drawn: usize,
) -> HashSet<Point> {
    let (world, mut beds) = (&map.world, HashSet::new());
    let tiles: HashSet<Point> = course.tiles().iter().copied().collect();
    let last = course.tiles()[course.tiles().len() - 1];
    // The river that the course ends in keeps its bed, from there down.
    let mut onward = HashSet::from([last]);
    rivers::downstream(world, vec![last], |at| site.reaches(at) && onward.insert(at));
    let drawn = &course.tiles()[..drawn.min(course.tiles().len())];
    let left = &drawn[..drawn.iter().rposition(|&at| !ran.has(at)).unwrap_or(0)];
    for &fork in left.iter().filter(|&&at| ran.has(at)) {
        area::spread(world.size(), vec![fork], |_, at| {
            let is_near = site.reaches(at) && site.fade(in_rect(site.rect, at)) == 1.0;
            let is_below = is_near && ran.has(at) && world.elevation[at] < world.elevation[fork];
            is_below
                && !tiles.contains(&at)
                && !onward.contains(&at)
                && !is_lake(world, at)
                && beds.insert(at)
        });
    }
    beds
}
