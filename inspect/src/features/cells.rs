//! The map in coarse square cells, on which seas and ranges are told apart.

use std::f32::consts::SQRT_2;

use sov_savefmt::{Grid, Point, Size, Vector, parallel};

use super::area::{Area, Run};
use super::terrain::Terrain;
use crate::support::groups::Groups;

const CELLS_A_SIDE: f32 = 250.0;

/// The steps to a cell's neighbours.
#[rustfmt::skip]
pub(super) const AROUND: [Vector; 8] = [
    Vector::new(-1, -1), Vector::new(0, -1), Vector::new(1, -1), Vector::new(-1, 0),
    Vector::new(1, 0), Vector::new(-1, 1), Vector::new(0, 1), Vector::new(1, 1),
];

pub(super) struct Cells {
    /// The tiles along one side of a cell.
    pub tiles: usize,
    /// Each cell's mean height, from 0 at the sea level to 1 at the greatest elevation.
    pub rise: Grid<f32>,
}

/// The cells around one peak of a field.
pub(super) struct Zone {
    pub peak: Point,
    pub area: Area,
}

pub(super) fn grid_of<T>(size: Size, values: impl IntoIterator<Item = T>) -> Grid<T> {
    Grid::from_vec(size, values.into_iter().take(size.tiles()).collect()).expect("a value for each")
}

impl Cells {
    pub fn of(terrain: &Terrain) -> Self {
        let (map, tiles) = (terrain.size(), (terrain.side() / CELLS_A_SIDE).ceil() as usize);
        let size = Size::new(map.width.div_ceil(tiles), map.height.div_ceil(tiles));
        let rows = parallel::map(0..size.height, |row| {
            let rows = row * tiles..map.height.min((row + 1) * tiles);
            let mut sums = vec![0.0; map.width];
            for y in rows.clone() {
                for (sum, &height) in sums.iter_mut().zip(terrain.heights(y)) {
                    let height = f32::from_le_bytes(height);
                    *sum += if height > 0.0 { height.min(1.0) } else { 0.0 };
                }
            }
            let mean = |sums: &[f32]| sums.iter().sum::<f32>() / (sums.len() * rows.len()) as f32;
            let rise = |sums| (mean(sums) - terrain.sea) / (1.0 - terrain.sea).max(f32::EPSILON);
            Vec::from_iter(sums.chunks(tiles).map(rise))
        });
        Self { tiles, rise: grid_of(size, rows.concat()) }
    }

    pub fn size(&self) -> Size {
        self.rise.size()
    }

    /// The side of a square map with as many cells.
    pub fn side(&self) -> f32 {
        (self.size().tiles() as f32).sqrt()
    }

    /// The tile of an area that is nearest to the middle of a cell.
    pub fn tile_near(&self, cell: Point, area: &Area) -> Point {
        let middle = |cell: usize| cell * self.tiles + self.tiles / 2;
        area.nearest(Point::new(middle(cell.x), middle(cell.y))).unwrap_or_default().1
    }

    /// Cuts an area's runs at the edges of cells.
    pub fn pieces(&self, area: &Area) -> impl Iterator<Item = (Point, Run)> {
        let tiles = self.tiles as u32;
        area.runs().iter().flat_map(move |&run| {
            (run.start / tiles..run.end.div_ceil(tiles)).map(move |x| {
                let (start, end) = (run.start.max(x * tiles), run.end.min((x + 1) * tiles));
                (Point::new(x as usize, (run.y / tiles) as usize), Run { start, end, ..run })
            })
        })
    }

    /// Shares an area among the peaks of a field, leaving out cells below 0. Each cell goes to the
    /// peak that it climbs to. Where two zones meet, they become one unless
    /// `stays_apart(lower peak, higher peak, the field where they meet)`.
    pub fn zones(
        &self,
        area: &Area,
        field: &Grid<f32>,
        mut stays_apart: impl FnMut(Point, Point, f32) -> bool,
    ) -> Vec<Zone> {
        let (size, values) = (field.size(), field.tiles());
        let mut order: Vec<usize> = (0..size.tiles()).filter(|&cell| values[cell] >= 0.0).collect();
        order.sort_by_key(|&cell| !values[cell].to_bits());
        let mut ranks = vec![usize::MAX; size.tiles()];
        let mut groups = Groups::new(order.len());
        for (rank, &cell) in order.iter().enumerate() {
            let beside = AROUND.map(|by| {
                size.step(size.point_at(cell), by).map_or(usize::MAX, |at| ranks[size.index_of(at)])
            });
            ranks[cell] = rank;
            groups.join(rank, beside.into_iter().fold(rank, usize::min));
            for other in beside.into_iter().filter(|&other| other < rank) {
                let [a, b] = [rank, other].map(|rank| groups.leader(rank));
                let peak = |rank: usize| size.point_at(order[rank]);
                if a != b && !stays_apart(peak(a.max(b)), peak(a.min(b)), values[cell]) {
                    groups.join(a, b);
                }
            }
        }
        let mut runs = vec![Vec::new(); order.len()];
        for (cell, run) in self.pieces(area).filter(|&(cell, _)| field[cell] >= 0.0) {
            runs[groups.leader(ranks[size.index_of(cell)])].push(run);
        }
        let zones = order.into_iter().zip(runs).filter(|(_, runs)| !runs.is_empty());
        zones
            .map(|(cell, runs)| Zone { peak: size.point_at(cell), area: Area::from_iter(runs) })
            .collect()
    }
}

/// How far each cell is from the nearest that is not inside, or from beyond the grid.
pub(super) fn clearances(size: Size, is_inside: impl IntoIterator<Item = bool>) -> Grid<f32> {
    let start = |is_inside| if is_inside { f32::INFINITY } else { 0.0 };
    let mut grid = grid_of(size, is_inside.into_iter().map(start));
    // Once from the top left and, with the grid turned round, once from the bottom right.
    for _ in 0..2 {
        let mut above = vec![0.0; size.width + 2];
        for y in 0..size.height {
            let row = grid.row_mut(y);
            for (cell, &[left, up, right]) in row.iter_mut().zip(above.array_windows()) {
                *cell = cell.min(up + 1.0).min(f32::min(left, right) + SQRT_2);
            }
            let mut left = 0.0;
            for cell in &mut *row {
                left = if *cell < left + 1.0 { *cell } else { left + 1.0 };
                *cell = left;
            }
            above[1..=size.width].copy_from_slice(row);
        }
        grid.tiles_mut().reverse();
    }
    grid
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clearance_is_the_fewest_straight_and_diagonal_steps_to_the_outside() {
        let (size, mut random) = (Size::new(17, 11), fastrand::Rng::with_seed(1));
        for _ in 0..50 {
            let inside = grid_of(size, std::iter::repeat_with(|| random.u8(..) > 8));
            let found = clearances(size, inside.tiles().iter().copied());
            let cells = || (0..size.tiles()).map(|index| size.point_at(index));
            for at in cells() {
                let edge = (at.x + 1).min(at.y + 1).min(size.width - at.x).min(size.height - at.y);
                let steps = cells().filter(|&it| !inside[it]).map(|it| {
                    let [x, y] = [at.x.abs_diff(it.x), at.y.abs_diff(it.y)];
                    x.abs_diff(y) as f32 + x.min(y) as f32 * SQRT_2
                });
                assert!((found[at] - steps.fold(edge as f32, f32::min)).abs() < 1e-4, "{at}");
            }
        }
    }
}
