//! Steepest descent, with the grid's bias taken out.

use sov_savefmt::{Grid, Point, Result};

use super::{NOWHERE, SEA, STEPS};
use crate::earthlike::field::{self, Field, GridRandom};

/// Which neighbour each cell drains into.
pub(super) fn headings(surface: &Field, random: GridRandom) -> Result<Grid<u8>> {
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
