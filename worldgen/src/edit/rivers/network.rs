//! Which river tiles run, and what lies upstream or downstream of them.

use std::collections::HashSet;

use sov_savefmt::{Grid, Point, Rect, Result, World};

use crate::earthlike::elevation::Sea;
use crate::edit::area::{neighbours, spread, tiles_of};
use crate::edit::rules::is_lake;

/// How many steps upstream a river is measured over.
const MEASURED_STEPS: usize = 12;

#[inline]
pub(in crate::edit) fn is_river(world: &World, at: Point) -> bool {
    world.river_mask[at] != 0
}

#[inline]
pub(in crate::edit) fn is_on_edge(world: &World, at: Point) -> bool {
    let size = world.size();
    at.x == 0 || at.y == 0 || at.x + 1 == size.width || at.y + 1 == size.height
}

/// The river tiles of `rect`.
pub(super) fn rivers_in(world: &World, rect: Rect) -> impl Iterator<Item = Point> {
    tiles_of(rect).filter(|&at| is_river(world, at))
}

/// Offers `enter` the river tiles that water reaches from `tiles`, and goes on from those it takes.
pub(in crate::edit) fn downstream(
    world: &World,
    tiles: Vec<Point>,
    mut enter: impl FnMut(Point) -> bool,
) {
    spread(world.size(), tiles, |from, to| {
        is_river(world, to) && world.elevation[to] <= world.elevation[from] && enter(to)
    });
}

/// The tiles a few steps upstream of `at`, and whether the river goes on beyond them.
pub(super) fn stretch_above(world: &World, at: Point) -> (HashSet<Point>, bool) {
    let (mut tiles, mut front) = (HashSet::from([at]), vec![at]);
    for _ in 0..MEASURED_STEPS {
        let above = |from: Point| {
            let feeds = move |&to: &Point| {
                is_river(world, to) && world.elevation[to] >= world.elevation[from]
            };
            neighbours(world.size(), from).filter(feeds)
        };
        front = front.into_iter().flat_map(above).filter(|&to| tiles.insert(to)).collect();
    }
    (tiles, !front.is_empty())
}

/// About how wide the river at a tile is, up to the widest of generated rivers.
pub(in crate::edit) fn width_at(world: &World, at: Point) -> f32 {
    let tiles = stretch_above(world, at).0.into_iter().filter(|&at| !is_lake(world, at));
    (tiles.count() as f32 / MEASURED_STEPS as f32).clamp(1.0, 4.0)
}

/// Which of the river tiles in a rectangle run, and of those downstream of them.
pub(in crate::edit) struct Running(Grid<u8>);

const STRANDED: u8 = 1;
const RUNS: u8 = 2;

impl Running {
    pub fn survey(world: &World, rect: Rect) -> Result<Self> {
        let mut states = Grid::zeroed(world.size())?;
        let mut tiles: Vec<Point> = rivers_in(world, rect).collect();
        tiles.iter().for_each(|&at| states[at] = STRANDED);
        downstream(world, tiles.clone(), |at| {
            let is_new = std::mem::replace(&mut states[at], STRANDED) == 0;
            tiles.extend(is_new.then_some(at));
            is_new
        });
        let sea = Sea::at(world.sea_level);
        let is_sea = |at: Point| !sea.is_land(world.elevation[at]);
        tiles.retain(|&at| is_on_edge(world, at) || neighbours(world.size(), at).any(is_sea));
        let mut running = Self(states);
        running.add(world, tiles);
        Ok(running)
    }

    #[inline]
    pub fn has(&self, at: Point) -> bool {
        self.0[at] == RUNS
    }

    /// Takes in tiles that now run, with all that flows into them.
    pub(super) fn add(&mut self, world: &World, tiles: Vec<Point>) {
        tiles.iter().for_each(|&at| self.0[at] = RUNS);
        spread(world.size(), tiles, |from, to| {
            let is_new = self.0[to] == STRANDED && world.elevation[to] >= world.elevation[from];
            if is_new {
                self.0[to] = RUNS;
            }
            is_new
        });
    }
}
