//! The neighbour that each cell drains into.

use sov_savefmt::{Grid, Point, Result, Size, Vector};

use crate::earthlike::field::{self, Field, GridRandom};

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
pub(super) const NOWHERE: u8 = 8;
/// The heading of the sea.
pub(super) const SEA: u8 = 9;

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

pub(super) struct Headings {
    /// An index into [`STEPS`], or [`NOWHERE`] or [`SEA`].
    pub grid: Grid<u8>,
    /// What each heading adds to a cell's index.
    pub offsets: [isize; 16],
}

impl Headings {
    /// Steepest descent, with the grid's bias taken out.
    pub fn down(surface: &Field, random: GridRandom) -> Result<Self> {
        let mut offsets = [0; 16];
        for (offset, step) in offsets.iter_mut().zip(STEPS) {
            *offset = step.y * surface.size().width as isize + step.x;
        }
        Ok(Self { grid: steepest(surface, random)?, offsets })
    }

    pub fn size(&self) -> Size {
        self.grid.size()
    }

    #[inline(always)]
    pub fn link(&self, cell: usize) -> Link {
        let heading = self.grid.tiles()[cell];
        let receiver = cell.wrapping_add_signed(self.offsets[usize::from(heading & 15)]);
        Link { cell, receiver, diagonal: heading & 1 == 1 }
    }

    /// How many neighbours drain into each cell. The sea gets one extra, so it is never ready.
    /// The counts of each row start from `start_of_row`.
    pub fn count_donors(&self, start_of_row: impl Fn(usize) -> u8 + Sync) -> Result<Grid<u8>> {
        let headings = self.grid.tiles();
        field::from_rows(
            self.size(),
            #[inline(always)]
            |y, row: &mut [u8]| {
                let start = start_of_row(y);
                for (count, &heading) in row.iter_mut().zip(self.grid.row(y)) {
                    *count = start + u8::from(heading == SEA);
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
            },
        )
    }
}

fn steepest(surface: &Field, random: GridRandom) -> Result<Grid<u8>> {
    let size = surface.size();
    field::from_rows(
        size,
        #[inline(always)]
        |y, row| {
            let at_edge = |x: usize| {
                let at = Point::new(x, y);
                let around =
                    STEPS.map(|step| size.step(at, step).map_or(f32::MAX, |to| surface[to]));
                heading(surface[at], around, random.unit(x as i32, y as i32))
            };
            if y == 0 || y == size.height - 1 || size.width < 3 {
                row.iter_mut().enumerate().for_each(|(x, cell)| *cell = at_edge(x));
            } else {
                (row[0], row[size.width - 1]) = (at_edge(0), at_edge(size.width - 1));
                inner_headings(surface, y, random, &mut row[1..size.width - 1]);
            }
        },
    )
}

#[inline(always)]
fn inner_headings(surface: &Field, y: usize, random: GridRandom, row: &mut [u8]) {
    let length = row.len();
    let shifted = |dx: usize, y: usize| &surface.row(y)[dx..][..length];
    let (north_west, north, north_east) = (shifted(0, y - 1), shifted(1, y - 1), shifted(2, y - 1));
    let (west, here, east) = (shifted(0, y), shifted(1, y), shifted(2, y));
    let (south_west, south, south_east) = (shifted(0, y + 1), shifted(1, y + 1), shifted(2, y + 1));
    for x in 0..length {
        let around = [
            east[x],
            south_east[x],
            south[x],
            south_west[x],
            west[x],
            north_west[x],
            north[x],
            north_east[x],
        ];
        row[x] = heading(here[x], around, random.unit(x as i32 + 1, y as i32));
    }
}

/// Fairfield and Leymarie's rule: a diagonal's length is random, so that on average water follows
/// the true slope rather than the nearest of eight directions.
#[inline(always)]
fn heading(height: f32, around: [f32; 8], draw: f32) -> u8 {
    let diagonal = 1.0 / (2.0 - draw);
    let (mut steepest, mut best) = (0.0, u32::from(NOWHERE));
    for (toward, neighbour) in around.iter().enumerate() {
        let slope = (height - neighbour) * if toward % 2 == 1 { diagonal } else { 1.0 };
        best = if slope > steepest { toward as u32 } else { best };
        steepest = if slope > steepest { slope } else { steepest };
    }
    if height > 0.0 { best as u8 } else { SEA }
}
