//! Where nations lie: evenly over the land that is fit to live on.
//!
//! Nothing here depends on the map's size, its warmth or its rain.

use sov_savefmt::{Point, Result, Size};

use crate::Recipe;
use crate::earthlike::field::{self, Field, GridRandom, mix, ramp};

/// How often each centre moves to the middle of the land that is nearest to it (Lloyd's method).
/// A few moves take centres off straits and coasts. Many would give a remote islet its own nation.
const MOVES: usize = 3;
/// Enough cells of land for a nation to find its middle by.
const CELLS_A_NATION: usize = 150;

/// A cell of land.
#[derive(Clone, Copy)]
struct Cell {
    at: Point<f32>,
    /// How many people it would feed, from 0 to 1.
    weight: f32,
    /// The share of its surroundings that is land.
    solidity: f32,
}

/// The centre of each nation, in shares of the map's width and height. `outline` is positive on land.
pub(super) fn choose(
    outline: &Field,
    recipe: &Recipe,
    random: GridRandom,
) -> Result<Vec<Point<f64>>> {
    let size = outline.size();
    let mut cells = land_cells(outline, recipe)?;
    let count = recipe.nations.count.min(cells.len());
    let mut centres = Vec::new();
    split(&mut cells, count, random, &mut centres);
    for _ in 0..MOVES {
        let mut nearest = vec![Vec::new(); centres.len()];
        for cell in &cells {
            let distances = centres.iter().map(|&centre| squared_distance(centre, cell.at));
            if let Some((number, _)) = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)) {
                nearest[number].push(*cell);
            }
        }
        for (centre, cells) in centres.iter_mut().zip(nearest) {
            *centre = middle(&cells).unwrap_or(*centre);
        }
    }
    let share = |cell: f32, side: usize| (f64::from(cell) + 0.5) / side as f64;
    Ok(centres
        .iter()
        .map(|at| Point::new(share(at.x, size.width), share(at.y, size.height)))
        .collect())
}

fn land_cells(outline: &Field, recipe: &Recipe) -> Result<Vec<Cell>> {
    let size @ Size { width, height } = outline.size();
    let land = field::from_cells(size, |at| f32::from(u8::from(outline[at] > 0.0)))?;
    let solidity = field::blurred(&land, 8)?;
    let area = land.tiles().iter().filter(|&&cell| cell > 0.0).count();
    let step = (area / (CELLS_A_NATION * recipe.nations.count.max(1))).isqrt().clamp(1, 3);
    let (top, bottom) =
        (recipe.climate.north_latitude as f32, recipe.climate.south_latitude as f32);
    let lattice = (0..height)
        .step_by(step)
        .flat_map(|y| (0..width).step_by(step).map(move |x| Point::new(x, y)));
    let cell = |at: Point| {
        let latitude = mix(top, bottom, (at.y as f32 + 0.5) / height as f32).abs();
        let weight = mix(1.0, 0.15, ramp(52.0, 68.0, latitude))
            * mix(0.3, 1.0, ramp(0.05, 0.4, solidity[at]));
        Cell { at: Point::new(at.x as f32, at.y as f32), weight, solidity: solidity[at] }
    };
    Ok(lattice.filter(|&at| land[at] > 0.0).map(cell).collect())
}

/// Cuts `cells` across their longer extent, again and again, into `count` parts of equal weight.
fn split(cells: &mut [Cell], count: usize, random: GridRandom, centres: &mut Vec<Point<f32>>) {
    if count <= 1 {
        return centres.extend(middle(cells).filter(|_| count == 1));
    }
    // Slanted cuts keep the nations from standing in rows.
    let (slant, mean) = (random.unit(0, 0) * 1.2 - 0.6, mean(cells));
    let along = |[x, y]: [f32; 2], cell: &Cell| x * (cell.at.x - mean.x) + y * (cell.at.y - mean.y);
    let extent = |axis| cells.iter().map(|cell| along(axis, cell).abs() * cell.weight).sum::<f32>();
    let [across, down] = [[1.0, slant], [-slant, 1.0]];
    let axis = if extent(across) > extent(down) { across } else { down };
    cells.sort_by(|a, b| along(axis, a).total_cmp(&along(axis, b)));

    let (first, second) = (count / 2, count - count / 2);
    let mut left = cells.iter().map(|cell| cell.weight).sum::<f32>() * first as f32 / count as f32;
    let within = cells.iter().take_while(|cell| {
        left -= cell.weight;
        left >= 0.0
    });
    let (before, after) = cells.split_at_mut(within.count().clamp(first, cells.len() - second));
    split(before, first, random.fork(0), centres);
    split(after, second, random.fork(1), centres);
}

fn mean(cells: &[Cell]) -> Point<f32> {
    let sum =
        |part: fn(&Cell) -> f32| cells.iter().map(|cell| part(cell) * cell.weight).sum::<f32>();
    let weight = sum(|_| 1.0);
    Point::new(sum(|cell| cell.at.x) / weight, sum(|cell| cell.at.y) / weight)
}

/// The cell nearest to the mean of them all, preferring a mainland to an islet.
fn middle(cells: &[Cell]) -> Option<Point<f32>> {
    let mean = mean(cells);
    let remoteness = |cell: &Cell| {
        (squared_distance(cell.at, mean) + 25.0) / (cell.solidity * cell.solidity + 0.01)
    };
    cells.iter().min_by(|a, b| remoteness(a).total_cmp(&remoteness(b))).map(|cell| cell.at)
}

fn squared_distance(a: Point<f32>, b: Point<f32>) -> f32 {
    (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)
}
