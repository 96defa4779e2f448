//! The low places on the divides between basins.

use sov_savefmt::{Grid, Point, parallel};

use super::headings::{NOWHERE, STEPS};
use crate::earthlike::field::{self, Field};

/// The basin of all that already drains, the sea and what is off the map included.
pub(super) const OPEN: u32 = 0;
const BAND_ROWS: usize = 64;

/// A step from a cell of one basin into another basin.
#[derive(Clone, Copy)]
pub(super) struct Pass {
    pub basins: [u32; 2],
    pub height: f32,
    pub cell: u32,
    pub heading: u8,
}

/// Passes between neighbouring basins and off the map's edge, the lowest of each pair among them.
pub(super) fn find(basins: &Grid<u32>, surface: &Field) -> Vec<Pass> {
    let height = basins.size().height;
    let bands = parallel::map((0..height).step_by(BAND_ROWS), |top| {
        let mut finder = PassFinder { basins, surface, passes: Vec::new(), recent: [0; RECENT] };
        (top..height.min(top + BAND_ROWS)).for_each(|y| {
            field::vectorized(
                #[inline(always)]
                || finder.row(y),
            )
        });
        finder.passes
    });
    bands.concat()
}

const BLOCK: usize = 32;
const RECENT: usize = 1 << 12;

struct PassFinder<'a> {
    basins: &'a Grid<u32>,
    surface: &'a Field,
    passes: Vec<Pass>,
    /// By a hash of two basins, where the last pass between them probably is.
    recent: [u32; RECENT],
}

impl PassFinder<'_> {
    #[inline(always)]
    fn row(&mut self, y: usize) {
        let size = self.basins.size();
        if y == 0 || y == size.height - 1 || size.width < 3 {
            return (0..size.width).for_each(|x| self.edge_cell(Point::new(x, y)));
        }
        self.edge_cell(Point::new(0, y));
        self.edge_cell(Point::new(size.width - 1, y));
        let (here, south) = (self.basins.row(y), self.basins.row(y + 1));
        // The neighbours in the order of their headings, for the columns from 1 on.
        let (inner, ahead) =
            (&here[1..size.width - 1], [&here[2..], &south[2..], &south[1..], south]);
        let offsets = [1, size.width + 1, size.width, size.width - 1];
        for (heading, (ahead, offset)) in (0..).zip(ahead.into_iter().zip(offsets)) {
            for (block, (inner, ahead)) in inner.chunks(BLOCK).zip(ahead.chunks(BLOCK)).enumerate()
            {
                let mut divides = differences(inner, ahead);
                while divides != 0 {
                    let x = divides.trailing_zeros() as usize;
                    let cell = y * size.width + 1 + block * BLOCK + x;
                    self.offer(cell, heading, cell + offset, ahead[x]);
                    divides &= divides - 1;
                }
            }
        }
    }

    fn edge_cell(&mut self, at: Point) {
        let size = self.basins.size();
        let (basin, cell) = (self.basins[at], size.index_of(at));
        for (heading, step) in (0..4).zip(STEPS) {
            if let Some(to) = size.step(at, step).filter(|&to| self.basins[to] != basin) {
                self.offer(cell, heading, size.index_of(to), self.basins[to]);
            }
        }
        if basin != OPEN {
            self.offer(cell, NOWHERE, cell, OPEN);
        }
    }

    #[inline(always)]
    fn offer(&mut self, cell: usize, heading: u8, beyond: usize, other: u32) {
        let (here, there) = (self.surface.tiles()[cell], self.surface.tiles()[beyond]);
        let basin = self.basins.tiles()[cell];
        let height = if here > there { here } else { there };
        let pass = Pass { basins: [basin, other], height, cell: cell as u32, heading };
        let pair = |[a, b]: [u32; 2]| (a.min(b), a.max(b));
        let (low, high) = pair(pass.basins);
        let slot = &mut self.recent[low.wrapping_mul(1021).wrapping_add(high) as usize % RECENT];
        match self.passes.get_mut(*slot as usize) {
            Some(known) if pair(known.basins) == (low, high) => {
                if height < known.height {
                    *known = pass;
                }
            }
            _ => {
                *slot = self.passes.len() as u32;
                self.passes.push(pass);
            }
        }
    }
}

/// A bit for each place at which two blocks differ.
#[inline(always)]
fn differences(a: &[u32], b: &[u32]) -> u32 {
    if a.iter().zip(b).fold(0, |any, (a, b)| any | (a ^ b)) == 0 {
        return 0;
    }
    a.iter().zip(b).enumerate().fold(0, |bits, (x, (a, b))| bits | u32::from(a != b) << x)
}

/// For each basin, where its run starts in a list of pass numbers; and that list.
pub(super) fn by_basin(passes: &[Pass], count: usize) -> (Vec<usize>, Vec<u32>) {
    let mut starts = vec![0; count + 1];
    passes.iter().flat_map(|pass| pass.basins).for_each(|basin| starts[basin as usize] += 1);
    (0..count).for_each(|basin| starts[basin + 1] += starts[basin]);
    let mut touching = vec![0; passes.len() * 2];
    for (number, pass) in (0..).zip(passes) {
        for basin in pass.basins {
            starts[basin as usize] -= 1;
            touching[starts[basin as usize]] = number;
        }
    }
    (starts, touching)
}
