//! Rivers: where enough rain has gathered, and as wide as it needs.
//!
//! A tile only ever joins a river beside a river tile that is no higher, or beside the sea or the
//! map's edge. So every river tile has a way out that never climbs, even without diagonal steps.

use sov_savefmt::{Grid, Point, Result, Vector};

use super::drainage::{Drainage, Link};
use super::elevation::Sea;
use super::field::{self, Field, mix};
use super::land::Waters;
use crate::recipe::Waterways;

/// The tiles around a river's course in the order that it spreads over them, each after the one
/// between it and the course. They are lopsided so that even widths occur.
#[rustfmt::skip]
const BANKS: [(isize, isize); 20] = [
    (1, 0), (0, 1), (1, 1), (-1, 0), (0, -1), (1, -1), (-1, 1), (-1, -1), (2, 0), (0, 2),
    (2, 1), (1, 2), (-2, 0), (0, -2), (2, -1), (-1, 2), (-2, 1), (1, -2), (-2, -1), (-1, -2),
];

/// The river layer, lakes included. Cuts the beds into `elevation`.
pub(super) fn trace(
    elevation: &mut Field,
    sea: Sea,
    waters: &mut Waters,
    settings: &Waterways,
) -> Result<Grid<u8>> {
    let (size, least) = (elevation.size(), waters.discharge_of(settings.share));
    let Waters { drainage, discharge, lakes } = waters;
    let discharge = discharge.tiles_mut();
    open_outlets(drainage, discharge, lakes, least);
    let mut bed = Bed { elevation, sea, mask: Grid::zeroed(size)? };
    let mut courses = Vec::new();
    for link in drainage.upstream_where(|cell| discharge[cell] >= least) {
        bed.extend(link);
        if lakes.tiles()[link.cell] == 0 {
            courses.push(link.cell as u32);
        }
    }
    for cell in courses.into_iter().map(|cell| cell as usize) {
        // Width goes with the root of the discharge, as it does on Earth.
        let banks = ((discharge[cell] / least).sqrt() - 2.6) * 1.1 * settings.width as f32;
        for &(x, y) in BANKS.iter().take(banks as usize) {
            bed.widen(size.point_at(cell), Vector::new(x, y));
        }
    }
    Ok(bed.mask)
}

/// Gives every lake at least the smallest river, all the way down.
fn open_outlets(drainage: &Drainage, discharge: &mut [f32], lakes: &Grid<u8>, least: f32) {
    let lake_cells = field::collect_rows(lakes.size(), |y, cells| {
        if lakes.row(y).contains(&1) {
            let row = (y * lakes.size().width..).zip(lakes.row(y));
            cells.extend(row.filter(|cell| *cell.1 != 0).map(|cell| cell.0));
        }
    });
    for mut cell in lake_cells {
        while discharge[cell] < least {
            discharge[cell] = least;
            cell = drainage.link(cell).receiver;
        }
    }
}

/// For the bank `by` away from a river's course, the offset of the next tile toward the course.
#[inline]
pub(crate) fn inward(by: Vector) -> Vector {
    if by.x.abs() > by.y.abs() {
        Vector::new(by.x - by.x.signum(), by.y)
    } else {
        Vector::new(by.x, by.y - by.y.signum())
    }
}

struct Bed<'a> {
    elevation: &'a mut Field,
    sea: Sea,
    mask: Grid<u8>,
}

impl Bed<'_> {
    /// Adds a tile whose receiver is already river, or is the sea.
    fn extend(&mut self, link: Link) {
        let size = self.mask.size();
        let (at, to) = (size.point_at(link.cell), size.point_at(link.receiver));
        if self.mask[at] != 0 {
            return;
        }
        // The receiver may have been raised to carry another river round a corner.
        self.elevation[at] = self.elevation[at].max(self.elevation[to]);
        if link.diagonal {
            self.turn_corner(at, to);
        }
        self.mask[at] = 1;
    }

    /// Joins two diagonal neighbours through the lower of the tiles that touch both.
    fn turn_corner(&mut self, from: Point, to: Point) {
        let (top, bottom) = (self.elevation[from], self.elevation[to].max(self.sea.lowest_land));
        let corners = [Point::new(from.x, to.y), Point::new(to.x, from.y)];
        let is_wet = |at: Point| self.mask[at] != 0 || !self.sea.is_land(self.elevation[at]);
        if corners.iter().any(|&at| is_wet(at) && self.elevation[at] <= top) {
            return;
        }
        let corner = corners[usize::from(self.elevation[corners[1]] < self.elevation[corners[0]])];
        let height = self.elevation[corner];
        self.elevation[corner] =
            if height < bottom { mix(bottom, top, 0.5) } else { height.min(top) };
        self.mask[corner] = 1;
    }

    /// Floods the tile `by` away from a course, unless the water would have to run up from it.
    fn widen(&mut self, course: Point, by: Vector) {
        let size = self.mask.size();
        let (Some(bank), Some(inner)) = (size.step(course, by), size.step(course, inward(by)))
        else {
            return;
        };
        if self.mask[bank] == 0
            && self.mask[inner] != 0
            && self.elevation[bank] >= self.elevation[inner]
        {
            self.elevation[bank] = mix(self.elevation[inner], self.elevation[bank], 0.5);
            self.mask[bank] = 1;
        }
    }
}
