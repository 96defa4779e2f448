//! A crust for a coast that was drawn, like the one that plates leave under a generated coast.

use sov_savefmt::{Grid, Point, Result, Size, Vector};

use crate::earthlike::field::{self, Field};
use crate::earthlike::tectonics::BASE_SIDE;

/// The crust at a distance inland, in cells of the tectonic grid.
pub(super) fn crust_at(inland: f32) -> f32 {
    0.5 * inland / (inland.abs() + 35.0)
}

/// How far each cell is from the coast, in cells of the tectonic grid, and negative at sea. `land`
/// is above a half on land.
pub(super) fn distance_inland(land: &Field) -> Result<Field> {
    const FAR: [f32; 2] = [1e5; 2];
    let size = land.size();
    // From each cell to the nearest point of the coast, which lies between two cells.
    let mut ways: Grid<[f32; 2]> = field::from_cells(size, |at| {
        let crossings = [(1, 0), (0, 1), (-1, 0), (0, -1)].into_iter().filter_map(|(x, y)| {
            let beyond = land[size.step(at, Vector::new(x, y))?];
            let share = ((land[at] - 0.5) / (land[at] - beyond)).max(0.01);
            ((land[at] > 0.5) != (beyond > 0.5)).then_some([x as f32 * share, y as f32 * share])
        });
        crossings.min_by(|a, b| squared(*a).total_cmp(&squared(*b))).unwrap_or(FAR)
    })?;
    // Each sweep offers a cell the ways of the neighbours that it has just passed (Danielsson).
    for way in [1, -1, 1] {
        let ordered = |index: usize, side: usize| if way > 0 { index } else { side - 1 - index };
        for y in (0..size.height).map(|y| ordered(y, size.height)) {
            for at in (0..size.width).map(|x| Point::new(ordered(x, size.width), y)) {
                let mut best = ways[at];
                for (x, y) in [(-way, 0), (-way, -way), (0, -way), (way, -way)] {
                    let Some(from) = size.step(at, Vector::new(x, y)) else { continue };
                    let offered = [ways[from][0] + x as f32, ways[from][1] + y as f32];
                    best = if squared(offered) < squared(best) { offered } else { best };
                }
                ways[at] = best;
            }
        }
    }
    let cell = BASE_SIDE as f32 / field::side(size);
    field::from_cells(size, |at| {
        squared(ways[at]).sqrt() * if land[at] > 0.5 { cell } else { -cell }
    })
}

/// A grid `times` as fine as `size` each way.
pub(super) fn finer(size: Size, times: usize) -> Size {
    Size::new(size.width * times, size.height * times)
}

fn squared([x, y]: [f32; 2]) -> f32 {
    x * x + y * y
}
