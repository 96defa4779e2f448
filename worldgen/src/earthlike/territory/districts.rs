//! The coarse grid on which land is shared out. Its cells are called districts.

use std::ops::Range;

use sov_savefmt::{Grid, Point, Result, Size, Vector, parallel};

use crate::Recipe;
use crate::earthlike::field::{self, Field, mix, ramp};
use crate::earthlike::nature::Nature;
use crate::job::mask::{Mask, count_in};

/// With fewer cells of the tectonic grid than this to a nation, each is a district. Otherwise four are.
const FEW_CELLS: f64 = 250.0;
/// What it costs to cross a district of sea. A fertile plain costs 1.
const SAILING: f32 = 6.0;

/// How many places are measured from at once.
const LANES: usize = 8;

pub(super) struct Districts {
    map: Size,
    /// The tiles of land in each.
    pub land: Grid<u32>,
    /// From 0, to 1 for ice and desert.
    pub hardship: Field,
    /// What it costs to cross each.
    costs: Field,
}

impl Districts {
    pub fn of(recipe: &Recipe, nature: &Nature, land: &Mask) -> Result<Self> {
        let (map, outline, climate) = (recipe.size(), &nature.outline, &recipe.climate);
        let cells = outline.tiles().iter().filter(|&&crust| crust > 0.0).count() as f64;
        let is_crowded = cells * recipe.territory.share < FEW_CELLS * recipe.nations.count as f64;
        let side =
            |cells: usize, tiles: usize| tiles.min(if is_crowded { cells } else { cells / 2 });
        let size = Size::new(
            side(outline.size().width, map.width),
            side(outline.size().height, map.height),
        );

        let land = field::from_rows(
            size,
            #[inline(always)]
            |y, row: &mut [u32]| {
                for (x, tiles) in row.iter_mut().enumerate() {
                    let (columns, rows) =
                        (span(x, size.width, map.width), span(y, size.height, map.height));
                    rows.for_each(|y| *tiles += count_in(land.row(y), &columns) as u32);
                }
            },
        )?;
        let rise = field::from_rows(size, |y, row: &mut [f32]| {
            let rises = nature.surroundings.to_row(middle(y, size.height, map.height));
            (0..).zip(row).for_each(|(x, rise)| *rise = rises[middle(x, size.width, map.width)]);
        })?;
        let temperature = field::resample(&nature.weather.temperature, size)?;
        let humidity = field::resample(&nature.weather.humidity, size)?;
        let hardship = field::from_cells(size, |at| {
            // The harshest land is the same in any climate, so a change of climate moves no nation.
            let cold = ramp(0.33, 0.03, temperature[at] - climate.warmth as f32 - 0.2 * rise[at]);
            cold.max(0.7 * ramp(0.28, 0.08, humidity[at] - climate.wetness as f32))
        })?;
        let costs = field::from_cells(size, |at| {
            let tiles =
                span(at.x, size.width, map.width).len() * span(at.y, size.height, map.height).len();
            let overland = 1.0 + 5.0 * rise[at] + hardship[at];
            mix(SAILING, overland, (2.0 * land[at] as f32 / tiles as f32).min(1.0))
        })?;
        Ok(Self { map, land, hardship, costs })
    }

    pub fn size(&self) -> Size {
        self.land.size()
    }

    /// The columns of the tiles in the districts at `x`.
    pub fn columns(&self, x: usize) -> Range<usize> {
        span(x, self.size().width, self.map.width)
    }

    /// The rows of the tiles in the districts at `y`.
    pub fn rows(&self, y: usize) -> Range<usize> {
        span(y, self.size().height, self.map.height)
    }

    /// The cost of travel to each district from each of `places`, place by place.
    pub fn distances(&self, places: &[Point<f64>]) -> Result<Vec<Vec<f32>>> {
        let groups = parallel::try_map(places.chunks(LANES), |places| -> Result<_> {
            let distances = self.distances_side_by_side(places)?;
            let of_place = |lane| Vec::from_iter(distances.tiles().iter().map(|it| it[lane]));
            Ok(Vec::from_iter((0..places.len()).map(of_place)))
        })?;
        Ok(groups.into_iter().flatten().collect())
    }

    /// Sweeps the grid to and fro, for some places at once. Each sweep lets a way turn back once more.
    fn distances_side_by_side(&self, places: &[Point<f64>]) -> Result<Grid<[f32; LANES]>> {
        const SWEEPS: [isize; 6] = [1, -1, 1, -1, 1, -1];
        const DIAGONAL: f32 = std::f32::consts::SQRT_2;
        const BEHIND: [(isize, isize, f32); 4] =
            [(-1, -1, DIAGONAL), (0, -1, 1.0), (1, -1, DIAGONAL), (-1, 0, 1.0)];
        let size = self.size();
        let mut distances = Grid::filled(size, [f32::MAX; LANES])?;
        for (lane, place) in places.iter().enumerate() {
            let at = Point::new(
                (place.x * size.width as f64) as usize,
                (place.y * size.height as f64) as usize,
            );
            distances[at][lane] = 0.0;
        }
        let (costs, cells) = (self.costs.tiles(), distances.tiles_mut());
        for way in SWEEPS {
            let nth = |step: usize, side: usize| if way > 0 { step } else { side - 1 - step };
            for y in (0..size.height).map(|step| nth(step, size.height)) {
                for at in (0..size.width).map(|step| Point::new(nth(step, size.width), y)) {
                    let (to, mut least) = (size.index_of(at), cells[size.index_of(at)]);
                    for (x, y, length) in BEHIND {
                        let Some(from) = size.step(at, Vector::new(x * way, y * way)) else {
                            continue;
                        };
                        let from = size.index_of(from);
                        let cost = (costs[to] + costs[from]) * 0.5 * length;
                        for (least, there) in least.iter_mut().zip(cells[from]) {
                            *least = if there + cost < *least { there + cost } else { *least };
                        }
                    }
                    cells[to] = least;
                }
            }
        }
        Ok(distances)
    }
}

/// The tiles of an axis that lie in one of its `districts`.
fn span(index: usize, districts: usize, tiles: usize) -> Range<usize> {
    let edge = |index: usize| (index * tiles + districts / 2) / districts;
    edge(index)..edge(index + 1)
}

fn middle(index: usize, districts: usize, tiles: usize) -> usize {
    let tiles = span(index, districts, tiles);
    tiles.start + tiles.len() / 2
}
