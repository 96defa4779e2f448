//! The land cells in the order that water passes them, and walks through them on every thread.
//!
//! A seed's rivers depend on the exact order. It is that of Kahn's topological sort, going as far as
//! it can from the sources in each strip of rows before it starts on the next.
//!
//! Each thread takes a *band* of whole strips. Most water stays in the band where it rises. The few
//! cells at or below a step from one band into another are *shared*, and one thread walks those.

use std::ops::Range;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use sov_savefmt::{Grid, Result, memory, parallel};

use super::headings::{Headings, Link, SEA};
use crate::earthlike::field::{self, Field};
use crate::job::mask::{Mask, ones};

const STRIP_ROWS: usize = 8;
/// A band with less land than this is not worth a thread.
const LEAST_LAND: usize = 2000;

/// While sorting, a cell's state is a byte. Its low half counts the donors that it waits for, and
/// its high half is the band that will sort it: the last one that holds any of its sources.
const COUNT: u8 = 15;
const MOST_BANDS: usize = 15;
/// The state of shared sea, which no band sorts.
const UNSORTED: u8 = u8::MAX;

pub(super) struct Order {
    bands: Vec<Band>,
    /// The shared land cells, each after the one that it drains into.
    shared: Vec<u32>,
    /// A bit for each shared cell, those of the sea included.
    is_shared: Vec<u64>,
}

struct Band {
    /// The cells of its rows.
    cells: Range<usize>,
    /// Its part of the order.
    sorted: Vec<u32>,
    /// Those of them that drain nowhere.
    pits: Vec<u32>,
}

impl Order {
    /// Sorts in at most `threads` bands. The order is the same for any number.
    pub fn of(headings: &Headings, threads: usize) -> Result<Self> {
        let (size, bands) = (headings.size(), split(headings, threads));
        let mut states = headings
            .count_donors(|y| (bands.partition_point(|(rows, _)| rows.end <= y) as u8) << 4)?;
        let mut order = Self {
            bands: Vec::new(),
            shared: Vec::new(),
            is_shared: memory::zeroed(size.tiles().div_ceil(64))?,
        };
        for (rows, _) in &bands[1..] {
            order.share_flows_across(rows.start * size.width, headings, states.tiles_mut());
        }
        order.assign_shared(headings, states.tiles_mut());

        let sources = field::mask(&states, |state| state & COUNT == 0)?;
        let states: Vec<AtomicU8> = states.into_vec().into_iter().map(AtomicU8::new).collect();
        order.bands = parallel::try_map((0..).zip(bands), |(number, (rows, land))| -> Result<_> {
            let cells = rows.start * size.width..rows.end * size.width;
            let sorted = memory::zeroed(land + order.shared.len() + 1)?;
            let mut band = Band { cells, sorted, pits: Vec::new() };
            band.sort(number << 4, rows, headings, &sources, &states);
            Ok(band)
        })?;
        Ok(order)
    }

    /// Every land cell, from the ridges down, in parts.
    pub fn parts(&self) -> impl Iterator<Item = &[u32]> {
        self.bands.iter().map(|band| &band.sorted[..])
    }

    /// The cells that drain nowhere, from the last in the order to the first.
    pub fn pits(&self) -> impl Iterator<Item = usize> {
        self.bands.iter().flat_map(|band| &band.pits).rev().map(|&cell| cell as usize)
    }

    /// From the mouths up, sets each land cell to `update` of its value and its receiver's.
    #[inline]
    pub fn climb<T: Copy + Send>(
        &self,
        headings: &Headings,
        values: &mut Grid<T>,
        update: impl Fn(Link, T, T) -> T + Sync,
    ) {
        let step = |values: &mut [T], first: usize, link: Link| {
            let (own, below) = (values[link.cell - first], values[link.receiver - first]);
            values[link.cell - first] = update(link, own, below);
        };
        for &cell in &self.shared {
            step(values.tiles_mut(), 0, headings.link(cell as usize));
        }
        parallel::for_each(self.with_bands(values), |(band, values)| {
            for cell in band.sorted.iter().rev().map(|&cell| cell as usize) {
                if !self.is_shared(cell) {
                    step(values, band.cells.start, headings.link(cell));
                }
            }
        });
    }

    /// Adds to each land cell's amount those of all the cells upstream of it, in the exact order.
    pub fn accumulate(&self, headings: &Headings, amounts: &mut Field) {
        let into_shared = parallel::map(self.with_bands(amounts), |(band, amounts)| {
            let (first, mut into_shared) = (band.cells.start, Vec::new());
            let links = band.sorted.iter().map(|&cell| headings.link(cell as usize));
            for link in links.filter(|link| !link.leaves_map()) {
                if self.is_shared(link.receiver) {
                    into_shared.push(link);
                } else {
                    amounts[link.receiver - first] += amounts[link.cell - first];
                }
            }
            into_shared
        });
        let amounts = amounts.tiles_mut();
        for link in into_shared.into_iter().flatten() {
            amounts[link.receiver] += amounts[link.cell];
        }
    }

    fn with_bands<'a, T>(
        &self,
        grid: &'a mut Grid<T>,
    ) -> impl Iterator<Item = (&Band, &'a mut [T])> {
        let mut rest = grid.tiles_mut();
        self.bands
            .iter()
            .map_while(move |band| Some((band, rest.split_off_mut(..band.cells.len())?)))
    }

    #[inline(always)]
    fn is_shared(&self, cell: usize) -> bool {
        self.is_shared[cell / 64] >> (cell % 64) & 1 == 1
    }

    /// Shares all that lies downstream of the line before the row that begins with the cell `first`.
    fn share_flows_across(&mut self, first: usize, headings: &Headings, states: &mut [u8]) {
        let width = headings.size().width;
        let links = (first - width..first + width).map(|cell| headings.link(cell));
        for link in links.filter(|link| (link.cell < first) != (link.receiver < first)) {
            let (known, mut cell) = (self.shared.len(), link.cell);
            while !self.is_shared(cell) {
                self.is_shared[cell / 64] |= 1 << (cell % 64);
                match headings.grid.tiles()[cell] {
                    SEA => states[cell] = UNSORTED,
                    _ => self.shared.push(cell as u32),
                }
                cell = headings.link(cell).receiver;
            }
            self.shared[known..].reverse();
        }
    }

    /// Gives each shared cell to the last band of any donor, and counts only that band's donors.
    fn assign_shared(&self, headings: &Headings, states: &mut [u8]) {
        let links = self.shared.iter().rev().map(|&cell| headings.link(cell as usize));
        let links = links.filter(|link| !link.leaves_map());
        // Without its shared donors, a cell waits only for those of its own band, if for any.
        for link in links.clone() {
            let state = &mut states[link.receiver];
            *state = if *state & COUNT == 1 { 0 } else { *state - 1 };
        }
        for link in links {
            let (band, state) = (states[link.cell] & !COUNT, &mut states[link.receiver]);
            if band >= *state & !COUNT {
                *state = band.max(*state) + 1;
            }
        }
    }
}

impl Band {
    fn sort(
        &mut self,
        own: u8,
        rows: Range<usize>,
        headings: &Headings,
        sources: &Mask,
        states: &[AtomicU8],
    ) {
        let (width, queue) = (headings.size().width, &mut self.sorted[..]);
        let (mut next, mut queued) = (0, 0);
        for top in rows.clone().step_by(STRIP_ROWS) {
            for y in top..rows.end.min(top + STRIP_ROWS) {
                for (index, &word) in sources.row(y).iter().enumerate() {
                    for x in ones(word, index) {
                        queue[queued] = (y * width + x) as u32;
                        queued += 1;
                    }
                }
            }
            while next < queued {
                let mut sorter = Sorter { own, headings, states, pits: &mut self.pits };
                match queue[next..queued].first_chunk::<BATCH>() {
                    Some(&cells) => {
                        (next, queued) = (next + BATCH, sorter.release(cells, queue, queued))
                    }
                    None => {
                        (next, queued) = (next + 1, sorter.release([queue[next]], queue, queued))
                    }
                }
            }
        }
        self.sorted.truncate(queued);
    }
}

/// How many cells are taken from the queue at once.
const BATCH: usize = 4;

/// What one band needs to sort its cells.
struct Sorter<'a> {
    /// The band's number, in the high half as in a state.
    own: u8,
    headings: &'a Headings,
    states: &'a [AtomicU8],
    pits: &'a mut Vec<u32>,
}

impl Sorter<'_> {
    /// Counts some cells as sorted, and queues the receivers that waited only for them. Returns the
    /// queue's new length.
    ///
    /// Whether a cell is ready is unpredictable, so no branch depends on it. The high half of a
    /// state never changes here, and only the band that it names writes to the state, so the states
    /// need no ordering.
    #[inline(always)]
    fn release<const N: usize>(
        &mut self,
        cells: [u32; N],
        queue: &mut [u32],
        mut queued: usize,
    ) -> usize {
        // A read waits for any write whose place is not yet known, so each kind comes in turn.
        let links = cells.map(|cell| self.headings.link(cell as usize));
        let mut is_ready = [false; N];
        for (link, is_ready) in links.iter().zip(&mut is_ready) {
            let state = self.states[link.receiver].load(Relaxed);
            if link.leaves_map() {
                self.pits.push(link.cell as u32);
            } else if state & !COUNT == self.own {
                self.states[link.receiver].store(state - 1, Relaxed);
                *is_ready = state == self.own + 1;
            }
        }
        for (link, is_ready) in links.iter().zip(is_ready) {
            queue[queued] = link.receiver as u32;
            queued += usize::from(is_ready);
        }
        queued
    }
}

/// The rows of each band and its cells of land, which are about as many in each.
fn split(headings: &Headings, threads: usize) -> Vec<(Range<usize>, usize)> {
    let size = headings.size();
    let land_in = |part: &[u8]| part.iter().map(|&heading| u8::from(heading != SEA)).sum::<u8>();
    let strips = headings.grid.tiles().chunks(STRIP_ROWS * size.width);
    let lands: Vec<usize> =
        strips.map(|it| it.chunks(128).map(land_in).map(usize::from).sum()).collect();
    let total: usize = lands.iter().sum();
    let count = threads.min(total / LEAST_LAND).clamp(1, MOST_BANDS);
    let (mut bands, mut before) = (vec![(0..0, 0)], 0);
    for (top, land) in (0..).step_by(STRIP_ROWS).zip(lands) {
        if top > 0 && bands.len() < count && (before + land / 2) * count >= total * bands.len() {
            bands.push((top..top, 0));
        }
        let last = bands.len() - 1;
        bands[last] =
            (bands[last].0.start..size.height.min(top + STRIP_ROWS), bands[last].1 + land);
        before += land;
    }
    bands
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use sov_savefmt::Size;

    use super::*;
    use crate::earthlike::drainage::Drainage;
    use crate::earthlike::field::GridRandom;

    fn plain_order(headings: &Headings) -> Vec<u32> {
        let mut waiting = headings.count_donors(|_| 0).unwrap().into_vec();
        let (sources, mut order) = (Vec::from_iter(waiting.iter().map(|&it| it == 0)), Vec::new());
        let strip = STRIP_ROWS * headings.size().width;
        for (first, sources) in (0..).step_by(strip).zip(sources.chunks(strip)) {
            let mut queue: VecDeque<usize> =
                (first..).zip(sources).filter(|it| *it.1).map(|it| it.0).collect();
            while let Some(link) = queue.pop_front().map(|cell| headings.link(cell)) {
                order.push(link.cell as u32);
                if !link.leaves_map() {
                    waiting[link.receiver] -= 1;
                    queue.extend((waiting[link.receiver] == 0).then_some(link.receiver));
                }
            }
        }
        order
    }

    #[test]
    fn any_number_of_bands_gives_the_plain_order_and_its_sums() {
        let mut has_shared_in_most_bands = false;
        for (seed, (width, height)) in
            (0..).zip([(300, 200), (40, 1500), (4000, 20), (1, 9000), (5, 3)])
        {
            let (size, random) = (Size::new(width, height), GridRandom::new(seed));
            let hills = random.fractal(size, 6, 1.9).unwrap();
            let surface = field::from_cells(size, |at| (hills[at] + 9.0).max(0.0)).unwrap();
            let drained = Drainage::of(&surface, random).unwrap().0.headings;
            for headings in [Headings::down(&surface, random).unwrap(), drained] {
                let plain = plain_order(&headings);
                let links = || plain.iter().map(|&cell| headings.link(cell as usize));
                let (mut sums, mut climbed) = (hills.clone(), hills.clone());
                for link in links().filter(|link| !link.leaves_map()) {
                    sums.tiles_mut()[link.receiver] += sums.tiles()[link.cell];
                }
                for link in links().rev() {
                    climbed.tiles_mut()[link.cell] += climbed.tiles()[link.receiver];
                }
                for threads in [1, 2, 3, 64] {
                    let (order, mut values) =
                        (Order::of(&headings, threads).unwrap(), [hills.clone(), hills.clone()]);
                    order.accumulate(&headings, &mut values[0]);
                    order.climb(&headings, &mut values[1], |_, own, below| own + below);
                    assert!(order.parts().flatten().eq(&plain), "{size} on {threads}");
                    assert!(
                        order
                            .pits()
                            .eq(links().rev().filter(|it| it.leaves_map()).map(|it| it.cell))
                    );
                    assert!(values[0] == sums && values[1] == climbed, "{size} on {threads}");
                    has_shared_in_most_bands |=
                        order.bands.len() == MOST_BANDS && order.shared.len() > 1000;
                }
            }
        }
        assert!(has_shared_in_most_bands);
    }
}
