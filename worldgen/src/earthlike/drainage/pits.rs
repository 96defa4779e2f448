//! Draining hollows: a priority flood, over whole basins rather than cells so that its queue stays
//! short (after Cordonnier, Bovy and Braun, 2019).

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use sov_savefmt::{Grid, Result};

use super::headings::{Headings, NOWHERE};
use super::order::Order;
use super::passes::{self, OPEN, Pass};
use crate::earthlike::field::{self, Field};

/// Where water would stand if the hollows were filled.
pub(crate) struct Pools {
    /// Each cell's basin: the pit that it drained to.
    basins: Grid<u32>,
    /// Each basin's pool, and the level at which that spills.
    flooded: Vec<(u32, f32)>,
}

impl Pools {
    /// One more than the highest pool number.
    pub fn count(&self) -> usize {
        self.flooded.len()
    }

    /// The pool over a cell of this height, if there is one.
    #[inline]
    pub fn over(&self, cell: usize, height: f32) -> Option<usize> {
        let (pool, level) = self.flooded[self.basins.tiles()[cell] as usize];
        (height < level).then_some(pool as usize)
    }

    /// Whether any of some cells may be under a pool.
    #[inline(always)]
    pub fn may_cover(&self, cells: Range<usize>) -> bool {
        self.basins.tiles()[cells].iter().fold(OPEN, |any, basin| any | basin) != OPEN
    }

    /// Gives up a buffer with a value a cell, which is cheaper than a fresh one.
    pub fn into_scratch(self) -> Field {
        self.basins.cast()
    }
}

/// Turns the path from each pit to its basin's way out around, so that every cell drains.
pub(super) fn drain(headings: &mut Headings, order: Order, surface: &Field) -> Result<Pools> {
    let (basins, count) = label_basins(headings, &order)?;
    let passes = passes::find(&basins, surface);
    let (starts, touching) = passes::by_basin(&passes, count);
    let mut flooded = vec![None; count];
    let mut queue = BinaryHeap::new();
    let mut reached = Some((OPEN, (OPEN, 0.0)));
    while let Some((basin, (pool, level))) = reached.take() {
        flooded[basin as usize] = Some((pool, level));
        for &number in &touching[starts[basin as usize]..starts[basin as usize + 1]] {
            let pass = &passes[number as usize];
            if pass.basins.iter().any(|&side| flooded[side as usize].is_none()) {
                // Heights are positive, so their bits sort as they do.
                queue.push(Reverse(u64::from(pass.height.to_bits()) << 32 | u64::from(number)));
            }
        }
        while let (None, Some(&Reverse(key))) = (reached, queue.peek()) {
            queue.pop();
            reached = cross(&passes[key as u32 as usize], &flooded, headings);
        }
    }
    Ok(Pools { basins, flooded: flooded.into_iter().map(Option::unwrap_or_default).collect() })
}

/// Drains the dry side of a pass, if it has one, and returns that basin with its pool and level.
fn cross(
    pass: &Pass,
    flooded: &[Option<(u32, f32)>],
    headings: &mut Headings,
) -> Option<(u32, (u32, f32))> {
    let cell = pass.cell as usize;
    let (basin, (pool, level)) = match pass.basins.map(|side| flooded[side as usize]) {
        [None, Some(beyond)] => {
            reverse_path(headings, cell, pass.heading);
            (pass.basins[0], beyond)
        }
        [Some(beyond), None] => {
            let across = cell.wrapping_add_signed(headings.offsets[usize::from(pass.heading)]);
            reverse_path(headings, across, opposite(pass.heading));
            (pass.basins[1], beyond)
        }
        _ => return None,
    };
    Some((basin, if pass.height < level { (pool, level) } else { (basin, pass.height) }))
}

fn opposite(heading: u8) -> u8 {
    heading ^ 4
}

fn reverse_path(headings: &mut Headings, mut cell: usize, mut heading: u8) {
    loop {
        let next = headings.link(cell).receiver;
        let old = std::mem::replace(&mut headings.grid.tiles_mut()[cell], heading);
        if old == NOWHERE {
            return;
        }
        (cell, heading) = (next, opposite(old));
    }
}

fn label_basins(headings: &Headings, order: &Order) -> Result<(Grid<u32>, usize)> {
    // Filling it has every thread, and not just this one, wait for the system's fresh pages.
    let mut basins = field::from_rows(headings.size(), |_, row| row.fill(OPEN))?;
    let mut count = OPEN + 1;
    for pit in order.pits() {
        basins.tiles_mut()[pit] = count;
        count += 1;
    }
    order.climb(headings, &mut basins, |_, _, below| below);
    Ok((basins, count as usize))
}
