//! A set of tiles, as runs along rows.

use std::ops::Range;

use serde::Serialize;
use sov_savefmt::{Grid, Point, Rect};

use crate::support::groups::Groups;

/// Tiles side by side in one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Run {
    /// The row.
    pub y: u32,
    /// The first column.
    pub start: u32,
    /// The column after the last.
    pub end: u32,
}

impl Run {
    pub(crate) fn new(y: usize, columns: Range<usize>) -> Self {
        Self { y: y as u32, start: columns.start as u32, end: columns.end as u32 }
    }

    /// Its columns.
    pub fn columns(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Its tiles' row-major indices on a map of this width.
    pub fn indices(self, width: usize) -> Range<usize> {
        let row = self.y as usize * width;
        row + self.start as usize..row + self.end as usize
    }
}

/// A set of tiles.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Area {
    runs: Vec<Run>,
    bounds: Rect,
    tiles: usize,
}

impl FromIterator<Run> for Area {
    /// Takes runs that do not overlap, in reading order.
    fn from_iter<I: IntoIterator<Item = Run>>(runs: I) -> Self {
        let mut joined: Vec<Run> = Vec::new();
        for run in runs.into_iter().filter(|run| run.start < run.end) {
            match joined.last_mut() {
                Some(last) if (last.y, last.end) == (run.y, run.start) => last.end = run.end,
                _ => joined.push(run),
            }
        }
        let rect =
            |run: &Run| Rect::new(run.start as usize, run.y as usize, run.columns().len(), 1);
        Self {
            bounds: joined.iter().map(rect).reduce(Rect::union).unwrap_or_default(),
            tiles: joined.iter().map(|run| run.columns().len()).sum(),
            runs: joined,
        }
    }
}

impl Area {
    /// Its runs in reading order. No two touch within a row.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// The smallest rectangle around it.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// How many tiles it has.
    pub fn tiles(&self) -> usize {
        self.tiles
    }

    /// The side of a square with as many tiles.
    pub fn breadth(&self) -> f32 {
        (self.tiles as f32).sqrt()
    }

    /// Whether it has this tile.
    pub fn contains(&self, at: Point) -> bool {
        self.run_at(at).is_some()
    }

    /// Its tiles in reading order.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.runs.iter().flat_map(|run| run.columns().map(|x| Point::new(x, run.y as usize)))
    }

    /// The part of it that lies in a region.
    pub fn within(&self, region: Rect) -> Self {
        if region.union(self.bounds) == region {
            return self.clone();
        }
        let (left, right) = (region.columns().start as u32, region.columns().end as u32);
        let cut = |run: &Run| Run { start: run.start.max(left), end: run.end.min(right), ..*run };
        self.in_rows(region.rows()).iter().map(cut).collect()
    }

    /// Its pieces. Tiles that meet only at a corner are not joined.
    pub fn parts(&self) -> Vec<Self> {
        let mut groups = Groups::new(self.runs.len());
        let mut above = 0;
        for (index, run) in self.runs.iter().enumerate() {
            while (self.runs[above].y + 1, self.runs[above].end) <= (run.y, run.start) {
                above += 1;
            }
            let touches = |&other: &usize| {
                self.runs[other].y + 1 == run.y && self.runs[other].start < run.end
            };
            for other in (above..index).take_while(touches) {
                groups.join(index, other);
            }
        }
        let (mut parts, mut part_of) = (Vec::<Vec<Run>>::new(), vec![0; self.runs.len()]);
        for (index, &run) in self.runs.iter().enumerate() {
            let leader = groups.leader(index);
            if leader == index {
                part_of[index] = parts.len();
                parts.push(Vec::new());
            }
            parts[part_of[leader]].push(run);
        }
        parts.into_iter().map(Self::from_iter).collect()
    }

    /// The tiles of a rectangle that it lacks.
    pub(crate) fn complement(&self, bounds: Rect) -> Self {
        Self::from_iter(bounds.rows().map(|y| Run::new(y, bounds.columns()))).without(self)
    }

    /// Its tiles that another area lacks.
    pub(crate) fn without(&self, other: &Self) -> Self {
        let gaps = |run: &Run| {
            let (y, columns) = (run.y as usize, run.columns());
            let row = other.in_rows(y..y + 1);
            let row = &row[row.partition_point(|it| it.end <= run.start)..];
            let row = row[..row.partition_point(|it| it.start < run.end)].iter();
            let starts = [columns.start].into_iter().chain(row.clone().map(|it| it.end as usize));
            let ends = row.map(|it| it.start as usize).chain([columns.end]);
            starts.zip(ends).map(move |(start, end)| Run::new(y, start..end))
        };
        self.runs.iter().flat_map(gaps).collect()
    }

    /// The tiles of several areas that share none.
    pub(crate) fn union<'a>(areas: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut runs: Vec<Run> = areas.into_iter().flat_map(Self::runs).copied().collect();
        runs.sort_unstable();
        runs.into_iter().collect()
    }

    pub(crate) fn first_tile(&self) -> Point {
        self.points().next().unwrap_or_default()
    }

    /// Its tile that is nearest to the mean of them all.
    pub(crate) fn middle(&self) -> Option<Point> {
        let mean = |twice: fn(&Run) -> u32| {
            let sums = self.runs.iter().map(|run| twice(run) as usize * run.columns().len());
            (sums.map(|sum| sum as f64).sum::<f64>() / (2 * self.tiles) as f64).round() as usize
        };
        let mean = Point::new(mean(|run| run.start + run.end - 1), mean(|run| 2 * run.y));
        self.nearest(mean).map(|it| it.1)
    }

    /// Its tile that is nearest to `to`, with the distance.
    pub(crate) fn nearest(&self, to: Point) -> Option<(f32, Point)> {
        let nearest = |run: &Run| {
            Point::new(to.x.clamp(run.start as usize, run.end as usize - 1), run.y as usize)
        };
        let squared = |at: &Point| at.squared_distance(to);
        let at = if self.contains(to) {
            to
        } else {
            self.runs.iter().map(nearest).min_by_key(squared)?
        };
        Some(((squared(&at) as f32).sqrt(), at))
    }

    pub(crate) fn in_rows(&self, rows: Range<usize>) -> &[Run] {
        let first_of = |y: usize| self.runs.partition_point(|run| (run.y as usize) < y);
        &self.runs[first_of(rows.start)..first_of(rows.end)]
    }

    /// Sets to `value` each cell of a coarser or finer grid that lies on it. `columns` and `rows`
    /// give the tile under each column and row of cells, in order.
    pub(super) fn mark<T: Copy>(
        &self,
        cells: &mut Grid<T>,
        [columns, rows]: [&[usize]; 2],
        value: T,
    ) {
        let among = |all: &[usize], tiles: Range<usize>| {
            all.partition_point(|&it| it < tiles.start)..all.partition_point(|&it| it < tiles.end)
        };
        for y in among(rows, self.bounds.rows()) {
            for run in self.in_rows(rows[y]..rows[y] + 1) {
                cells.row_mut(y)[among(columns, run.columns())].fill(value);
            }
        }
    }

    /// The position in the list of the run that holds a tile.
    pub(super) fn run_at(&self, at: Point) -> Option<usize> {
        let index =
            self.runs.partition_point(|run| (run.y as usize, run.end as usize) <= (at.y, at.x));
        let run = self.runs.get(index)?;
        (run.y as usize == at.y && run.start as usize <= at.x).then_some(index)
    }
}
