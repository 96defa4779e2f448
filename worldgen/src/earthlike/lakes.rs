//! Lakes: hollows that rivers fill to the brim before they flow on.

use sov_savefmt::{Grid, Point, Result, Size, Vector, parallel};

use super::drainage::Pools;
use super::field::{self, Field, GridRandom, bell};
use super::landform::LOWEST;
use crate::support::rounding::between;

/// A pool smaller than this share of the map, or than this many tiles, silts up.
const SMALLEST: (f64, usize) = (1.0 / 25_000.0, 6);

/// Lets the ground sink in `count` places, mostly where it is low and wet.
///
/// `rise` and `humidity` are on the tectonic grid, so the places do not depend on the map's size.
pub(super) fn sink_basins(
    height: &mut Field,
    rise: &Field,
    humidity: &Field,
    count: usize,
    random: GridRandom,
) -> Result<()> {
    const TRIES_A_LAKE: usize = 200;
    let sites = (0..(count * TRIES_A_LAKE) as i32).filter_map(|number| {
        let draw = |part: i32| random.unit(part, number);
        let on = |size: Size| {
            let along = |part, side: usize| ((draw(part) * side as f32) as usize).min(side - 1);
            Point::new(along(0, size.width), along(1, size.height))
        };
        let at = on(rise.size());
        let suits = (0.025..0.3).contains(&rise[at]) && humidity[at] > 0.2 + 0.6 * draw(2);
        // Many small lakes and a few great ones.
        let radius = 0.007 + 0.024 * draw(3) * draw(3) * draw(3) * (1.0 - 2.5 * rise[at]);
        suits.then_some((number, radius, [draw(0), draw(1)]))
    });
    let size = height.size();
    let basins = parallel::try_map(sites.take(count), |(number, radius, [x, y])| -> Result<_> {
        let depths = basin_depths(radius * field::side(size), random.fork(number as u32))?;
        let corner = |share: f32, side: usize| {
            (share * side as f32) as isize - depths.size().width as isize / 2
        };
        Ok((Vector::new(corner(x, size.width), corner(y, size.height)), depths))
    })?;
    field::update_rows(height, |y, row| {
        for (corner, depths) in &basins {
            let Ok(down) = usize::try_from(y as isize - corner.y) else { continue };
            if down < depths.size().height {
                let depths = depths.row(down).iter().skip((-corner.x).max(0) as usize);
                for (height, depth) in row.iter_mut().skip(corner.x.max(0) as usize).zip(depths) {
                    let sunk = between(LOWEST, f32::MAX, *height * (1.0 - depth));
                    *height = if *height > 0.0 { sunk } else { *height };
                }
            }
        }
    });
    Ok(())
}

/// The share of its height that each tile of a square loses: a chain of overlapping bowls with an
/// uneven floor, so that no lake is round.
fn basin_depths(radius: f32, random: GridRandom) -> Result<Field> {
    /// How many radii the chain may reach from its centre.
    const REACH: f32 = 2.6;
    const FLOOR: usize = 64;
    let draw = |part: i32, bowl: i32| random.unit(part, bowl) * 2.0 - 1.0;
    let bowls = [-2, -1, 0, 1, 2]
        .map(|bowl| [0, 1].map(|axis| draw(axis, 9) * bowl as f32 * 0.6 + draw(axis, bowl) * 0.4));
    let uneven = random.fractal(Size::new(FLOOR, FLOOR), 4, 1.45)?;
    let depths = field::from_cells(uneven.size(), |at| {
        let [x, y] =
            [at.x, at.y].map(|cell| ((cell as f32 + 0.5) / FLOOR as f32 * 2.0 - 1.0) * REACH);
        let bowl = |[east, south]: &[f32; 2]| {
            bell(((x - east) * (x - east) + (y - south) * (y - south)).sqrt())
        };
        let depth = bowls.iter().map(bowl).sum::<f32>().sqrt() * (1.0 + 0.3 * uneven[at]).max(0.0);
        0.75 * depth / (depth + 1.0)
    })?;
    let side = (2.0 * REACH * radius) as usize + 1;
    field::resample(&depths, Size::new(side, side))
}

/// 1 on the pools that are large enough to last, else 0. Past `most` tiles in all, the largest are
/// left to silt up into plains.
pub(super) fn lasting(pools: &Pools, height: &Field, most: usize) -> Result<Grid<u8>> {
    let size = height.size();
    let flooded = field::collect_rows(size, |y, flooded| {
        const RUN: usize = 32;
        for (first, heights) in (y * size.width..).step_by(RUN).zip(height.row(y).chunks(RUN)) {
            if pools.may_cover(first..first + heights.len()) {
                for (cell, &height) in (first..).zip(heights) {
                    if let Some(pool) = pools.over(cell, height) {
                        flooded.push((cell as u32, pool as u32));
                    }
                }
            }
        }
    });
    let mut areas = vec![0; pools.count()];
    flooded.iter().for_each(|&(_, pool)| areas[pool as usize] += 1);
    let smallest = SMALLEST.1.max((size.tiles() as f64 * SMALLEST.0) as usize);
    let lasts = smallest
        ..field::first_over_budget(areas.iter().copied().filter(|&area| area >= smallest), most);
    let mut lakes = Grid::zeroed(size)?;
    for (cell, _) in flooded.into_iter().filter(|&(_, pool)| lasts.contains(&areas[pool as usize]))
    {
        lakes.tiles_mut()[cell as usize] = 1;
    }
    Ok(lakes)
}
