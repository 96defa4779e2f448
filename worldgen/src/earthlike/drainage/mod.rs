//! Where water goes: every land cell passes it to a neighbour, until the sea or the map's edge.
//!
//! A *surface* is positive on land and 0 at sea.

mod descent;
mod passes;
mod pits;

use sov_savefmt::{Grid, Result, Size, Vector, memory, parallel};

use super::field::{self, Field, GridRandom};
pub(crate) use pits::Pools;

/// The eight neighbours, clockwise from the east, so that odd ones are diagonal.
pub(crate) const STEPS: [Vector; 8] = [
    Vector::new(1, 0),
    Vector::new(1, 1),
    Vector::new(0, 1),
    Vector::new(-1, 1),
    Vector::new(-1, 0),
    Vector::new(-1, -1),
    Vector::new(0, -1),
    Vector::new(1, -1),
];
/// The heading of land with no lower neighbour: a pit, or once those are drained, a way off the map.
const NOWHERE: u8 = 8;
/// The heading of the sea.
const SEA: u8 = 9;

/// The forest of flow paths over a surface.
pub(crate) struct Drainage {
    /// An index into [`STEPS`], or [`NOWHERE`] or [`SEA`].
    headings: Grid<u8>,
    /// What each heading adds to a cell's index.
    offsets: [isize; 16],
    /// The land cells, each before the one that it drains into.
    order: Vec<u32>,
}

/// One land cell's place in the drainage.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub cell: usize,
    /// The cell that takes its water; itself where the water leaves the map.
    pub receiver: usize,
    pub diagonal: bool,
}

impl Link {
    #[inline]
    pub fn leaves_map(self) -> bool {
        self.cell == self.receiver
    }
}

impl Drainage {
    /// Routes water down `surface`, and out of each hollow by its lowest pass.
    pub fn of(surface: &Field, random: GridRandom) -> Result<(Self, Pools)> {
        let mut offsets = [0; 16];
        for (offset, step) in offsets.iter_mut().zip(STEPS) {
            *offset = step.y * surface.size().width as isize + step.x;
        }
        let headings = descent::headings(surface, random)?;
        let land_in =
            |part: &[u8]| part.iter().map(|&heading| u8::from(heading != SEA)).sum::<u8>();
        let land = headings.tiles().chunks(128).map(land_in).map(usize::from).sum();
        let mut drainage = Self { headings, offsets, order: memory::zeroed(land)? };
        drainage.sort()?;
        let pools = pits::drain(&mut drainage, surface)?;
        drainage.sort()?;
        Ok((drainage, pools))
    }

    pub fn size(&self) -> Size {
        self.headings.size()
    }

    #[inline(always)]
    pub fn link(&self, cell: usize) -> Link {
        let heading = self.headings.tiles()[cell];
        let receiver = cell.wrapping_add_signed(self.offsets[usize::from(heading & 15)]);
        Link { cell, receiver, diagonal: heading & 1 == 1 }
    }

    /// Every land cell, from the ridges down.
    #[inline]
    pub fn downstream(&self) -> impl DoubleEndedIterator<Item = Link> {
        self.order.iter().map(|&cell| self.link(cell as usize))
    }

    /// Every land cell, from the mouths up.
    #[inline]
    pub fn upstream(&self) -> impl Iterator<Item = Link> {
        self.downstream().rev()
    }

    /// The land cells that are `wanted`, from the mouths up.
    #[inline]
    pub fn upstream_where(
        &self,
        wanted: impl Fn(usize) -> bool + Sync,
    ) -> impl Iterator<Item = Link> {
        let parts = parallel::map(self.order.chunks(1 << 16), |cells| {
            cells.iter().copied().filter(|&cell| wanted(cell as usize)).collect::<Vec<_>>()
        });
        parts.concat().into_iter().rev().map(|cell| self.link(cell as usize))
    }

    /// Some tens of thousands of land cells, evenly from the ridges to the mouths.
    pub fn sample(&self) -> impl Iterator<Item = usize> {
        self.order.iter().step_by(self.order.len() / 50_000 + 1).map(|&cell| cell as usize)
    }

    /// Adds to each land cell's amount those of all the cells upstream of it.
    pub fn accumulate(&self, amounts: &mut Field) {
        let amounts = amounts.tiles_mut();
        for link in self.downstream().filter(|link| !link.leaves_map()) {
            amounts[link.receiver] += amounts[link.cell];
        }
    }

    /// Kahn's topological sort, without branches: they would be mispredicted half of the time.
    ///
    /// It goes as far as it can from each few rows before it starts on the next, so that every
    /// later walk through the order stays in the cache.
    fn sort(&mut self) -> Result<()> {
        const ROWS: usize = 8;
        /// Replaces a sorted cell's count of 0, so that it is not sorted again.
        const SORTED: u8 = 128;
        let mut donors = self.count_donors()?;
        let (strip, donors) = (ROWS * self.size().width, donors.tiles_mut());
        let mut order = std::mem::take(&mut self.order);
        let (mut next, mut sorted) = (0, 0);
        let offer = |order: &mut [u32], sorted: &mut usize, cell: usize, count: u8| {
            if let Some(slot) = order.get_mut(*sorted) {
                *slot = cell as u32;
            }
            *sorted += usize::from(count == 0);
        };
        for start in (0..donors.len()).step_by(strip) {
            for (cell, &count) in (start..).zip(&donors[start..donors.len().min(start + strip)]) {
                offer(&mut order, &mut sorted, cell, count);
            }
            while next < sorted {
                let link = self.link(order[next] as usize);
                donors[link.cell] = SORTED;
                donors[link.receiver] -= 1;
                offer(&mut order, &mut sorted, link.receiver, donors[link.receiver]);
                next += 1;
            }
        }
        self.order = order;
        Ok(())
    }

    /// How many neighbours drain into each cell. The sea gets one extra, so it is never ready.
    fn count_donors(&self) -> Result<Grid<u8>> {
        let headings = self.headings.tiles();
        field::from_rows(self.size(), |y, row: &mut [u8]| {
            for (count, &heading) in row.iter_mut().zip(self.headings.row(y)) {
                *count = u8::from(heading == SEA);
            }
            // No heading points off the map, so reading past the end of a row finds no false donor.
            for (toward, offset) in (0..NOWHERE).zip(self.offsets) {
                let first = (y * row.len()) as isize - offset;
                let donors = headings.get(first.max(0) as usize..).unwrap_or_default();
                let counts = row.get_mut((-first).max(0) as usize..).unwrap_or_default();
                for (count, &from) in counts.iter_mut().zip(donors) {
                    *count += u8::from(from == toward);
                }
            }
        })
    }
}
