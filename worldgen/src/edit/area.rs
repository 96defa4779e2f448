//! The areas that edits name, and how they lie on a map of any size.

use std::sync::Arc;

use sov_savefmt::{Error, Grid, Point, Rect, Result, Size};

use super::distance;
use crate::Heightmap;
use crate::earthlike::field::{self, Field};

/// A position as a file gives it: in tiles, and perhaps between them.
pub(super) type Spot = Point<f64>;

#[derive(Clone, Debug)]
pub(super) enum Area {
    /// All that lies within `reach` of a line. A circle is a line of one point.
    Stroke {
        path: Vec<Spot>,
        reach: f64,
    },
    Polygon(Vec<Spot>),
    /// Light inside. It is stretched over the whole map.
    Mask(Arc<Heightmap>),
}

/// Turns the positions and lengths of a file into those of the map at hand.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    /// The size that the file was written for.
    pub written: Size,
    pub map: Size,
}

impl Scale {
    fn factors(self) -> [f64; 2] {
        let Self { written, map } = self;
        [map.width as f64 / written.width as f64, map.height as f64 / written.height as f64]
    }

    pub fn length(self, length: f64) -> f64 {
        let [across, down] = self.factors();
        length * (across * down).sqrt()
    }

    /// A size in tiles, of at least one a side.
    pub fn size(self, size: Size) -> Size {
        let [across, down] = self.factors();
        let side = |tiles: usize, factor: f64| ((tiles as f64 * factor).round() as usize).max(1);
        Size::new(side(size.width, across), side(size.height, down))
    }

    /// The tile at a position, which must be on the map.
    pub fn tile(self, at: Spot) -> Result<Point> {
        let [across, down] = self.factors();
        let on = |position: f64, side: usize| (0.0..side as f64).contains(&position);
        if !on(at.x, self.written.width) || !on(at.y, self.written.height) {
            let Size { width, height } = self.written;
            return Err(Error::unsuitable(format!(
                "[{}, {}] is off the map; positions run from [0, 0] to [{}, {}]",
                at.x,
                at.y,
                width - 1,
                height - 1
            )));
        }
        // Scaled by the tile's middle, so that it stays the same place of the land.
        let tile = |at: f64, factor: f64| ((at.floor() + 0.5) * factor) as usize;
        Ok(Point::new(tile(at.x, across), tile(at.y, down)))
    }

    /// The tiles at the corners of a path or polygon, which may lie on the map's far edges too.
    pub fn corners(self, corners: &[Spot]) -> Result<Vec<Point>> {
        let inside = |at: f64, side: usize| if at == side as f64 { at - 1.0 } else { at };
        let Size { width, height } = self.written;
        corners
            .iter()
            .map(|at| self.tile(Spot::new(inside(at.x, width), inside(at.y, height))))
            .collect()
    }
}

/// An area on the map.
pub(super) struct Outline {
    /// A rectangle that holds it.
    pub bounds: Rect,
    shape: Shape,
}

enum Shape {
    Stroke {
        tiles: Vec<Point>,
        reach: f32,
    },
    Polygon(Vec<Point>),
    /// 1 on the tiles of `bounds` that are inside.
    Tiles(Grid<u8>),
}

impl Area {
    pub fn on_map(&self, scale: Scale) -> Result<Outline> {
        match self {
            Self::Stroke { path, reach } => {
                let path = match path[..] {
                    [centre] => vec![scale.tile(centre)?],
                    _ => scale.corners(path)?,
                };
                Ok(Outline::stroke(line_through(&path), scale.length(*reach) as f32, scale.map))
            }
            Self::Polygon(corners) => {
                let corners = scale.corners(corners)?;
                Ok(Outline { bounds: bounds_of(&corners), shape: Shape::Polygon(corners) })
            }
            Self::Mask(mask) => {
                let aspect = |size: Size| size.width as f64 / size.height as f64;
                if (aspect(mask.size()) / aspect(scale.written) - 1.0).abs() > 0.02 {
                    return Err(Error::unsuitable(format!(
                        "a mask covers the whole map, so it needs the shape of {}, and this one is {}",
                        scale.written,
                        mask.size()
                    )));
                }
                let mask =
                    field::resample(&mask.elevations(&Default::default(), 0.5)?.grey, scale.map)?;
                let outline = Outline::of_tiles(scale.map.bounds(), |at| mask[at] > 0.5)?;
                outline.ok_or_else(|| {
                    Error::unsuitable("the mask marks no tile; paint the area white")
                })
            }
        }
    }
}

impl Outline {
    pub fn stroke(tiles: Vec<Point>, reach: f32, map: Size) -> Self {
        let bounds = grown(bounds_of(&tiles), reach as usize + 1, map);
        Self { bounds, shape: Shape::Stroke { tiles, reach } }
    }

    /// The tiles in `rect` that are `marked`, if there are any.
    pub fn of_tiles(rect: Rect, marked: impl Fn(Point) -> bool + Sync) -> Result<Option<Self>> {
        let ends = field::collect_rows(rect.size, |y, ends| {
            let mut row = rect.columns().map(|x| Point::new(x, rect.origin.y + y));
            ends.extend(row.clone().find(|&at| marked(at)));
            ends.extend(row.rfind(|&at| marked(at)));
        });
        if ends.is_empty() {
            return Ok(None);
        }
        let bounds = bounds_of(&ends);
        let tiles = field::from_cells(bounds.size, |at| u8::from(marked(on_map(bounds, at))))?;
        Ok(Some(Self { bounds, shape: Shape::Tiles(tiles) }))
    }

    /// Whether the author drew its edge, rather than giving a rough place.
    pub fn is_drawn(&self) -> bool {
        !matches!(self.shape, Shape::Stroke { .. })
    }

    /// How far inside each tile of `rect` is. It is negative outside.
    pub fn depths(&self, rect: Rect) -> Result<Field> {
        let mut marks = Grid::<u8>::zeroed(rect.size)?;
        let mut mark = |at: Point| marks[in_rect(rect, at)] = 1;
        match &self.shape {
            Shape::Stroke { tiles, reach } => {
                tiles.iter().copied().for_each(mark);
                let mut depths = distance::to_nearest(rect.size, |at| marks[at] != 0)?;
                depths.tiles_mut().iter_mut().for_each(|tile| *tile = reach + 0.01 - *tile);
                return Ok(depths);
            }
            Shape::Polygon(corners) => fill_polygon(corners, self.bounds, mark),
            Shape::Tiles(tiles) => {
                let inside = tiles_of(self.bounds).zip(tiles.tiles()).filter(|tile| *tile.1 != 0);
                inside.for_each(|(at, _)| mark(at));
            }
        }
        distance::within(rect.size, |at| marks[at] != 0)
    }
}

/// Marks the tiles on a polygon's sides, and those inside by the even-odd rule.
fn fill_polygon(corners: &[Point], bounds: Rect, mut mark: impl FnMut(Point)) {
    let closed = [corners, &corners[..1]].concat();
    line_through(&closed).into_iter().for_each(&mut mark);
    for y in bounds.rows() {
        let crossing = |side: &[Point]| {
            let [(x0, y0), (x1, y1)] = [side[0], side[1]].map(|at| (at.x as f64, at.y as f64));
            let crosses = (side[0].y <= y) != (side[1].y <= y);
            crosses.then(|| (x0 + (x1 - x0) * (y as f64 - y0) / (y1 - y0)).ceil() as usize)
        };
        let mut crossings: Vec<usize> = closed.windows(2).filter_map(crossing).collect();
        crossings.sort_unstable();
        for &[from, to] in crossings.as_chunks().0 {
            (from..to).for_each(|x| mark(Point::new(x, y)));
        }
    }
}

/// The tiles on the straight lines from each corner to the next.
pub(super) fn line_through(corners: &[Point]) -> Vec<Point> {
    let sides = corners.windows(2).flat_map(|side| {
        let (from, to) = (side[0], side[1]);
        let steps = from.x.abs_diff(to.x).max(from.y.abs_diff(to.y));
        let along = move |from: usize, to: usize, step: usize| {
            (from * (steps - step) + to * step + steps / 2) / steps
        };
        (1..=steps)
            .map(move |step| Point::new(along(from.x, to.x, step), along(from.y, to.y, step)))
    });
    corners.iter().take(1).copied().chain(sides).collect()
}

pub(super) fn bounds_of(tiles: &[Point]) -> Rect {
    tiles.iter().map(|at| Rect::new(at.x, at.y, 1, 1)).reduce(Rect::union).unwrap_or_default()
}

/// `rect` with `by` more tiles on each side, as far as the map goes.
pub(super) fn grown(rect: Rect, by: usize, map: Size) -> Rect {
    let (x, y) = (rect.origin.x.saturating_sub(by), rect.origin.y.saturating_sub(by));
    let right = map.width.min(rect.columns().end.saturating_add(by));
    let bottom = map.height.min(rect.rows().end.saturating_add(by));
    Rect::new(x, y, right - x, bottom - y)
}

/// The tiles within `reach` of `at` in both x and y, as far as the map goes.
pub(super) fn square_around(at: Point, reach: usize, map: Size) -> Rect {
    grown(Rect::new(at.x, at.y, 1, 1), reach, map)
}

pub(super) fn tiles_of(rect: Rect) -> impl Iterator<Item = Point> {
    rect.rows().flat_map(move |y| rect.columns().map(move |x| Point::new(x, y)))
}

/// A tile of the map, counted from the corner of `rect`.
#[inline]
pub(super) fn in_rect(rect: Rect, at: Point) -> Point {
    Point::new(at.x - rect.origin.x, at.y - rect.origin.y)
}

/// A tile of `rect`, counted from the corner of the map.
#[inline]
pub(super) fn on_map(rect: Rect, at: Point) -> Point {
    Point::new(at.x + rect.origin.x, at.y + rect.origin.y)
}

/// The tiles that share a side with `at`.
#[inline]
pub(super) fn neighbours(size: Size, at: Point) -> impl Iterator<Item = Point> {
    let Point { x, y } = at;
    let around = [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
    around.into_iter().map(|(x, y)| Point::new(x, y)).filter(move |&to| size.contains(to))
}

/// The nearest tile to `at` that is `wanted`.
pub(super) fn nearest(size: Size, at: Point, wanted: impl Fn(Point) -> bool) -> Option<Point> {
    let mut reach = 8;
    loop {
        let around = square_around(at, reach, size);
        let found = tiles_of(around)
            .filter(|&tile| wanted(tile))
            .min_by_key(|&tile| at.squared_distance(tile));
        if around.size == size
            || found.is_some_and(|tile| at.squared_distance(tile) <= reach * reach)
        {
            return found;
        }
        reach *= 4;
    }
}

/// Offers `enter` each step from `tiles` to a neighbour, and goes on from the neighbours it takes.
#[inline]
pub(super) fn spread(
    size: Size,
    mut tiles: Vec<Point>,
    mut enter: impl FnMut(Point, Point) -> bool,
) {
    while let Some(from) = tiles.pop() {
        tiles.extend(neighbours(size, from).filter(|&to| enter(from, to)));
    }
}
