//! The way that water takes: down into each hollow, and out of it by the lowest pass.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use sov_savefmt::{Grid, Point, Result, Size};

use crate::earthlike::field::{GridRandom, mix, ramp};
use crate::edit::area::neighbours;

/// Room for any number of searches on one map.
pub(in crate::edit) struct Search {
    /// For each tile that was reached, one more than the side that it was reached from.
    reached: Grid<u8>,
}

impl Search {
    pub fn new(size: Size) -> Result<Self> {
        Ok(Self { reached: Grid::zeroed(size)? })
    }

    /// The tiles from `start` to the first that `is_end`, always going on from the lowest tile so
    /// far. A tile with no `height` is closed.
    pub fn lowest_way(
        &mut self,
        start: Point,
        height: impl Fn(Point) -> Option<f32>,
        is_end: impl Fn(Point) -> bool,
    ) -> Option<Vec<Point>> {
        let size = self.reached.size();
        // Adding 1 makes every height positive, so that their bits sort as they do.
        let entry = |height: f32, number: usize| Reverse(((height + 1.0).to_bits(), number as u32));
        let (mut tiles, mut queue) = (vec![start], BinaryHeap::from([entry(0.0, 0)]));
        self.reached[start] = u8::MAX;
        let end = loop {
            let Some(Reverse((_, number))) = queue.pop() else { break None };
            let at = tiles[number as usize];
            if is_end(at) {
                break Some(at);
            }
            for to in neighbours(size, at) {
                if self.reached[to] == 0
                    && let Some(height) = height(to)
                {
                    let side = neighbours(size, to).position(|back| back == at).unwrap_or(0);
                    self.reached[to] = side as u8 + 1;
                    queue.push(entry(height, tiles.len()));
                    tiles.push(to);
                }
            }
        };
        let back = |&at: &Point| neighbours(size, at).nth(usize::from(self.reached[at]) - 1);
        let mut way: Vec<Point> = std::iter::successors(end, back).collect();
        way.reverse();
        tiles.into_iter().for_each(|at| self.reached[at] = 0);
        end.map(|_| way)
    }
}

/// Noise from 0 to 1 with bumps a few tiles wide, which keeps water from following the grid.
#[inline]
pub(in crate::edit) fn wobble(random: GridRandom, at: Point) -> f32 {
    const CELL: usize = 6;
    let (x, y) = ((at.x / CELL) as i32, (at.y / CELL) as i32);
    let [across, down] = [at.x, at.y].map(|tile| ramp(0.0, CELL as f32, (tile % CELL) as f32));
    let row = |y| mix(random.unit(x, y), random.unit(x + 1, y), across);
    mix(mix(row(y), row(y + 1), down), random.unit(!(at.x as i32), at.y as i32), 0.2)
}
