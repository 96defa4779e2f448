//! The map in coarse square cells, on which seas and ranges are told apart.

use sov_savefmt::{Grid, Point, Size, Vector, parallel};

use super::area::{Area, Groups, Run};
use super::terrain::Terrain;

const CELLS_A_SIDE: f32 = 250.0;

/// The steps to a cell's neighbours, those that come earlier in reading order first.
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
        stays_apart: impl Fn(Point, Point, f32) -> bool,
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
            groups.merge(rank, beside.into_iter().fold(rank, usize::min));
            for other in beside.into_iter().filter(|&other| other < rank) {
                let [a, b] = [rank, other].map(|rank| groups.leader(rank));
                let peak = |rank: usize| size.point_at(order[rank]);
                if a != b && !stays_apart(peak(a.max(b)), peak(a.min(b)), values[cell]) {
                    groups.merge(a.max(b), a.min(b));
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
    let mut relax = |at: Point, steps: &[Vector]| {
        if grid[at] == 0.0 {
            return;
        }
        for &by in steps {
            let step = if by.x == 0 || by.y == 0 { 1.0 } else { std::f32::consts::SQRT_2 };
            grid[at] = grid[at].min(size.step(at, by).map_or(0.0, |from| grid[from]) + step);
        }
    };
    let cells = || (0..size.height).flat_map(|y| (0..size.width).map(move |x| Point::new(x, y)));
    cells().for_each(|at| relax(at, &AROUND[..4]));
    cells().rev().for_each(|at| relax(at, &AROUND[4..]));
    grid
}
