//! Measures of a world's rivers, from its layers alone.

use sov_savefmt::{Point, Vector, World};

use super::measures::is_land;

const SIDES: [(isize, isize); 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];
const CORNERS: [(isize, isize); 4] = [(1, 1), (-1, 1), (1, -1), (-1, -1)];
/// Smaller catchments are hillsides.
const LEAST_AREA: f64 = 100.0;

fn neighbours(
    world: &World,
    tile: usize,
    steps: [(isize, isize); 4],
) -> impl Iterator<Item = usize> {
    let (size, at) = (world.size(), world.size().point_at(tile));
    let steps = steps.into_iter().filter_map(move |(x, y)| size.step(at, Vector::new(x, y)));
    steps.map(move |to: Point| size.index_of(to))
}

/// How many river tiles cannot reach the sea or the map's edge along river tiles, without climbing
/// and without diagonal steps.
pub fn stranded(world: &World) -> usize {
    let (heights, rivers) = (world.elevation.tiles(), world.river_mask.tiles());
    let is_mouth =
        |&tile: &usize| neighbours(world, tile, SIDES).filter(|&to| is_land(world, to)).count() < 4;
    let mut open: Vec<usize> =
        (0..rivers.len()).filter(|&tile| rivers[tile] != 0).filter(is_mouth).collect();
    let mut left = rivers.to_vec();
    open.iter().for_each(|&tile| left[tile] = 0);
    while let Some(tile) = open.pop() {
        for above in neighbours(world, tile, SIDES) {
            if left[above] != 0 && heights[above] >= heights[tile] {
                left[above] = 0;
                open.push(above);
            }
        }
    }
    left.iter().filter(|&&river| river != 0).count()
}

/// Whether a tile is fresh water, level with all four of its neighbours.
pub fn is_lake(world: &World, tile: usize) -> bool {
    let (heights, rivers) = (world.elevation.tiles(), world.river_mask.tiles());
    rivers[tile] != 0 && neighbours(world, tile, SIDES).all(|to| heights[to] == heights[tile])
}

/// Slope–area concavity and Hack's exponent, by steepest descent over eight neighbours.
pub fn concavity_and_hack(world: &World) -> (f64, f64) {
    let heights = world.elevation.tiles();
    let mut land: Vec<usize> = (0..heights.len()).filter(|&tile| is_land(world, tile)).collect();
    land.sort_unstable_by(|&a, &b| heights[b].total_cmp(&heights[a]));
    let (mut areas, mut lengths) = (vec![1.0; heights.len()], vec![0.0_f64; heights.len()]);
    let (mut slopes, mut paths) = (Vec::new(), Vec::new());
    for tile in land {
        // Nothing is lower than a lake, so lakes drop out here.
        let Some((to, slope, run)) = steepest(world, tile) else { continue };
        if areas[tile] >= LEAST_AREA {
            slopes.push((areas[tile], slope));
            paths.push((areas[tile], lengths[tile]));
        }
        areas[to] += areas[tile];
        lengths[to] = lengths[to].max(lengths[tile] + run);
    }
    (-exponent(&slopes), exponent(&paths))
}

/// The neighbour that a tile drains to, the slope toward it and its distance.
fn steepest(world: &World, tile: usize) -> Option<(usize, f64, f64)> {
    let heights = world.elevation.tiles();
    let ways =
        [(SIDES, 1.0), (CORNERS, std::f64::consts::SQRT_2)].into_iter().flat_map(|(steps, run)| {
            neighbours(world, tile, steps)
                .map(move |to| (to, f64::from(heights[tile] - heights[to]) / run, run))
        });
    ways.filter(|way| way.1 > 0.0).max_by(|a, b| a.1.total_cmp(&b.1))
}

/// The slope of the log–log line through the medians of (area, value) pairs, in four bins a decade.
fn exponent(pairs: &[(f64, f64)]) -> f64 {
    let mut bins = vec![Vec::new(); 40];
    pairs.iter().for_each(|pair| bins[(pair.0.log10() * 4.0) as usize].push([pair.0, pair.1]));
    let log_median = |bin: &mut Vec<[f64; 2]>, part: usize| {
        let middle = bin.len() / 2;
        bin.select_nth_unstable_by(middle, |a, b| a[part].total_cmp(&b[part])).1[part].ln()
    };
    let filled = bins.iter_mut().filter(|bin| bin.len() >= 10);
    let points: Vec<_> = filled.map(|bin| (log_median(bin, 0), log_median(bin, 1))).collect();
    let mean_x = points.iter().map(|point| point.0).sum::<f64>() / points.len() as f64;
    let covariance: f64 = points.iter().map(|(x, y)| (x - mean_x) * y).sum();
    covariance / points.iter().map(|(x, _)| (x - mean_x).powi(2)).sum::<f64>()
}
