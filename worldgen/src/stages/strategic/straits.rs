//! Straits: water with land close by on opposite sides. The narrower, the better.

use sov_savefmt::Point;

use super::{Cells, Terrain, on_lattice};
use crate::job::mask::{EVEN_COLUMNS, ones};

pub(super) fn offer(terrain: &Terrain, reach: usize, cells: &mut Cells) {
    north_and_south(terrain, reach, cells);
    west_and_east(terrain, reach, cells);
}

fn north_and_south(terrain: &Terrain, reach: usize, cells: &mut Cells) {
    let (size, land) = (terrain.size(), &terrain.land);
    for y in cells.rows(size, reach, 2) {
        let (north, south) = (land.union_of(y - reach..y), land.union_of(y + 1..y + 1 + reach));
        for (index, water) in terrain.water.row(y).iter().enumerate() {
            let between = water & north[index] & south[index] & !EVEN_COLUMNS;
            for x in ones(between, index).filter(|x| x + 1 < size.width) {
                let up = (1..=reach).find(|step| land.has(x, y - step));
                let down = (1..=reach).find(|step| land.has(x, y + step));
                if let (Some(up), Some(down)) = (up, down) {
                    offer_gap(cells, Point::new(x, y), up + down, reach);
                }
            }
        }
    }
}

fn west_and_east(terrain: &Terrain, reach: usize, cells: &mut Cells) {
    let size = terrain.size();
    for y in cells.rows(size, 1, 2) {
        for water in terrain.water.spans(y).filter(|span| span.start > 0 && span.end < size.width) {
            let near_both = water.end.saturating_sub(reach).max(water.start)
                ..water.end.min(water.start + reach);
            for x in on_lattice(near_both, size.width, reach, 2) {
                offer_gap(cells, Point::new(x, y), water.len() + 1, reach);
            }
        }
    }
}

fn offer_gap(cells: &mut Cells, at: Point, gap: usize, reach: usize) {
    let score = 1.0 - gap as f64 / (reach * 2) as f64;
    if score > 0.0 {
        cells.offer(at, score);
    }
}
