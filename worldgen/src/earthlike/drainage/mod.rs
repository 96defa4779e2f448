//! Where water goes: every land cell passes it to a neighbour, until the sea or the map's edge.
//!
//! A *surface* is positive on land and 0 at sea.

mod headings;
mod order;
mod passes;
mod pits;

use sov_savefmt::{Grid, Result, parallel};

use self::headings::Headings;
pub(crate) use self::headings::{Link, STEPS};
use self::order::Order;
pub(crate) use self::pits::Pools;
use super::field::{Field, GridRandom};

/// The forest of flow paths over a surface.
pub(crate) struct Drainage {
    headings: Headings,
    order: Order,
}

impl Drainage {
    /// Routes water down `surface`, and out of each hollow by its lowest pass.
    pub fn of(surface: &Field, random: GridRandom) -> Result<(Self, Pools)> {
        let mut headings = Headings::down(surface, random)?;
        let into_pits = Order::of(&headings, parallel::threads())?;
        let pools = pits::drain(&mut headings, into_pits, surface)?;
        Ok((Self { order: Order::of(&headings, parallel::threads())?, headings }, pools))
    }

    #[inline(always)]
    pub fn link(&self, cell: usize) -> Link {
        self.headings.link(cell)
    }

    /// The land cells that are `wanted`, from the mouths up.
    #[inline]
    pub fn upstream_where(
        &self,
        wanted: impl Fn(usize) -> bool + Sync,
    ) -> impl Iterator<Item = Link> {
        let parts = parallel::map(self.order.parts().flat_map(|it| it.chunks(1 << 16)), |cells| {
            cells.iter().copied().filter(|&cell| wanted(cell as usize)).collect::<Vec<_>>()
        });
        parts.concat().into_iter().rev().map(|cell| self.link(cell as usize))
    }

    /// Some tens of thousands of land cells, evenly from the ridges to the mouths.
    pub fn sample(&self) -> impl Iterator<Item = usize> {
        let land: usize = self.order.parts().map(<[u32]>::len).sum();
        self.order.parts().flatten().step_by(land / 50_000 + 1).map(|&cell| cell as usize)
    }

    /// From the mouths up, sets each land cell to `update` of its value and its receiver's.
    #[inline]
    pub fn climb<T: Copy + Send>(
        &self,
        values: &mut Grid<T>,
        update: impl Fn(Link, T, T) -> T + Sync,
    ) {
        self.order.climb(&self.headings, values, update);
    }

    /// Adds to each land cell's amount those of all the cells upstream of it.
    pub fn accumulate(&self, amounts: &mut Field) {
        self.order.accumulate(&self.headings, amounts);
    }
}
