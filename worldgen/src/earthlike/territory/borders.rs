//! From a plan of districts to tiles. Each owner keeps its interior, and spreads from there over
//! the districts along its planned borders.

use sov_savefmt::{Grid, Point, Result, Size, UNCLAIMED};

use super::districts::Districts;
use super::travel::TravelCosts;
use crate::earthlike::drainage::STEPS;
use crate::earthlike::nature::Nature;
use crate::job::mask::Mask;

/// A detached piece of a nation is left to its neighbours unless it has an interior, or is this
/// share of the nation's largest piece.
const LEAST_PIECE: f32 = 0.25;

/// The ownership layer. Borders stray up to `leeway` districts from the `plan`. With none, each
/// district's owner keeps one tile of it, so that borders still bend with the ground.
pub(super) fn settle(
    nature: &Nature,
    land: &Mask,
    districts: &Districts,
    plan: &Grid<u8>,
    leeway: u8,
) -> Result<Grid<u8>> {
    let size = plan.size();
    let is_interior = interiors(districts, plan, leeway.max(1))?;
    let is_open = |at: Point| districts.land[at] > 0 && is_interior[at] == 0;
    let mut travel = travel_costs(nature, districts, |at| (!is_open(at)).then(|| plan[at]))?;
    let mut starts = Vec::new();
    for at in points(size).filter(|&at| !is_open(at)) {
        let (columns, rows) = (districts.columns(at.x), districts.rows(at.y));
        // Every other step is to a side.
        for step in
            STEPS.into_iter().step_by(2).filter(|&step| size.step(at, step).is_some_and(is_open))
        {
            let edge = |tiles: &std::ops::Range<usize>, way: isize| match way {
                0 => tiles.clone(),
                1 => tiles.end - 1..tiles.end,
                _ => tiles.start..tiles.start + 1,
            };
            let tiles = edge(&rows, step.y)
                .flat_map(|y| edge(&columns, step.x).map(move |x| Point::new(x, y)));
            starts.extend(tiles.filter(|tile| land.has(tile.x, tile.y)));
        }
    }
    let give_one = |travel: &mut TravelCosts, at: Point| {
        travel.give_one(districts.columns(at.x), districts.rows(at.y), plan[at])
    };
    let open = || points(size).filter(|&at| is_open(at));
    if leeway == 0 {
        starts.extend(open().filter_map(|at| give_one(&mut travel, at)));
    }
    travel.grow(starts, usize::MAX);
    // An island with no interior goes whole to the first owner that the plan has on it.
    for at in open() {
        if let Some(tile) = give_one(&mut travel, at) {
            travel.grow([tile], usize::MAX);
        }
    }
    travel.owners(land)
}

/// The costs of travel, with the tiles of each district that has a `holder` already given to it.
fn travel_costs(
    nature: &Nature,
    districts: &Districts,
    holder: impl Fn(Point) -> Option<u8>,
) -> Result<TravelCosts> {
    let size = districts.size();
    let parts_of_row = |y| {
        let holders = Vec::from_iter((0..size.width).map(|x| (x, holder(Point::new(x, y)))));
        Vec::from_iter(holders.chunk_by(|a, b| a.1 == b.1).map(|run| {
            let ((first, holder), (last, _)) = (run[0], run[run.len() - 1]);
            (districts.columns(first).start..districts.columns(last).end, holder)
        }))
    };
    let parts = Vec::from_iter((0..size.height).map(parts_of_row));
    let parts_by_tile_row =
        (0..).zip(&parts).flat_map(|(y, it)| districts.rows(y).map(move |_| it));
    let parts_by_tile_row = Vec::from_iter(parts_by_tile_row);
    TravelCosts::over(nature, |y| parts_by_tile_row[y])
}

/// 1 for the districts that are `leeway` or more from another owner's by land. A piece of a nation
/// that is too thin for that keeps its innermost districts.
fn interiors(districts: &Districts, plan: &Grid<u8>, leeway: u8) -> Result<Grid<u8>> {
    let size = plan.size();
    let land = || points(size).filter(|&at| districts.land[at] > 0);
    let neighbours = |at: Point| {
        STEPS
            .into_iter()
            .filter_map(move |step| size.step(at, step))
            .filter(|&to| districts.land[to] > 0)
    };
    let mut depths = Grid::<u8>::zeroed(size)?;
    for depth in 0..leeway {
        let is_deeper =
            |&at: &Point| neighbours(at).all(|to| plan[to] == plan[at] && depths[to] >= depth);
        let deeper: Vec<Point> = land().filter(is_deeper).collect();
        deeper.into_iter().for_each(|at| depths[at] += 1);
    }

    let (mut pieces, mut seen) = (Vec::new(), Grid::<u8>::zeroed(size)?);
    let mut largest = [0; UNCLAIMED as usize + 1];
    for start in land() {
        let (mut piece, mut open) = (Vec::new(), vec![start]);
        while let Some(at) = open.pop() {
            if std::mem::replace(&mut seen[at], 1) == 0 {
                piece.push(at);
                open.extend(neighbours(at).filter(|&to| plan[to] == plan[at]));
            }
        }
        let (owner, area) =
            (usize::from(plan[start]), piece.iter().map(|&at| districts.land[at]).sum::<u32>());
        largest[owner] = largest[owner].max(area);
        pieces.extend((area > 0).then_some((owner, area, piece)));
    }
    let mut interiors = Grid::zeroed(size)?;
    for (owner, area, piece) in pieces {
        let innermost = piece.iter().map(|&at| depths[at]).max().unwrap_or(0);
        if innermost == leeway || area as f32 >= LEAST_PIECE * largest[owner] as f32 {
            piece
                .into_iter()
                .filter(|&at| depths[at] == innermost)
                .for_each(|at| interiors[at] = 1);
        }
    }
    Ok(interiors)
}

fn points(size: Size) -> impl Iterator<Item = Point> {
    (0..size.height).flat_map(move |y| (0..size.width).map(move |x| Point::new(x, y)))
}
