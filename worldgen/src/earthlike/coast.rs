//! Where the sea ends: at the level of the crust that leaves the requested share of land.

use std::ops::Range;

use sov_savefmt::{Result, Size};

use super::field::{self, Field};

/// Enclosed water smaller than this share of the map is a puddle, not a sea.
const SMALLEST_SEA: f64 = 0.0004;
/// How much land, as a share of the map, filling the puddles may add.
const MOST_FILLED: f64 = 0.002;

/// What decides where the land is.
#[derive(Clone, Copy)]
pub(crate) enum Coast<'a> {
    /// The highest crust, on this share of the map.
    Share(f64),
    /// An author's crust, at the map's full size.
    Drawn(&'a Field),
}

impl Coast<'_> {
    /// The crust at `size`, positive on land, given that of the last grid.
    pub fn crust(self, last: &Field, size: Size) -> Result<Field> {
        match self {
            Self::Drawn(drawn) => field::resample(drawn, size),
            Self::Share(share) => {
                let mut crust = field::resample(last, size)?;
                flood(&mut crust, share);
                fill_puddles(&mut crust);
                Ok(crust)
            }
        }
    }
}

/// Shifts `crust` so that it is positive on `share` of the map.
fn flood(crust: &mut Field, share: f64) {
    let level = field::cutoff(crust.tiles(), share);
    field::update_rows(crust, |_, row| row.iter_mut().for_each(|cell| *cell -= level));
}

/// A stretch of water along a row.
struct Run {
    y: usize,
    columns: Range<usize>,
}

/// Turns the smallest enclosed waters into land, as rivers would end in them short of the sea.
fn fill_puddles(crust: &mut Field) {
    let tiles = crust.size().tiles() as f64;
    let runs = water_runs(crust);
    let bodies = join_runs(&runs);
    let mut areas = vec![0; runs.len()];
    runs.iter().zip(&bodies).for_each(|(run, &body)| areas[body] += run.columns.len());

    let is_small = |area: &usize| (1..(tiles * SMALLEST_SEA) as usize).contains(area);
    let small = areas.iter().copied().filter(is_small);
    let limit = field::first_over_budget(small, (tiles * MOST_FILLED) as usize);
    for (run, &body) in runs.iter().zip(&bodies) {
        if is_small(&areas[body]) && areas[body] < limit {
            // Mirrored, so that the place stays land when the crust is refined.
            let cells = &mut crust.row_mut(run.y)[run.columns.clone()];
            cells.iter_mut().for_each(|cell| *cell = 0.002 - *cell);
        }
    }
}

fn water_runs(crust: &Field) -> Vec<Run> {
    field::collect_rows(crust.size(), |y, runs| {
        let (row, mut x) = (crust.row(y), 0);
        while let Some(land) = row[x..].iter().position(|&cell| cell <= 0.0) {
            let start = x + land;
            x = row[start..].iter().position(|&cell| cell > 0.0).map_or(row.len(), |n| start + n);
            runs.push(Run { y, columns: start..x });
        }
    })
}

/// For each run, the first run of the body of water that it belongs to (union–find).
fn join_runs(runs: &[Run]) -> Vec<usize> {
    fn root(parents: &mut [usize], mut run: usize) -> usize {
        while parents[run] != run {
            parents[run] = parents[parents[run]];
            run = parents[run];
        }
        run
    }
    let mut parents: Vec<usize> = (0..runs.len()).collect();
    let mut first_above = 0;
    for (number, run) in runs.iter().enumerate() {
        let is_behind =
            |other: &Run| (other.y + 1, other.columns.end) <= (run.y, run.columns.start);
        while is_behind(&runs[first_above]) {
            first_above += 1;
        }
        let touches = |other: &Run| other.y + 1 == run.y && other.columns.start < run.columns.end;
        for above in (first_above..number).take_while(|&above| touches(&runs[above])) {
            let (a, b) = (root(&mut parents, above), root(&mut parents, number));
            parents[a.max(b)] = a.min(b);
        }
    }
    (0..runs.len()).map(|run| root(&mut parents, run)).collect()
}
