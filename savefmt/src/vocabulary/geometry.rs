//! Positions, displacements and extents: in tiles by default, in `f64` for items.

use std::fmt;
use std::ops::{Add, Range, Sub};

use serde::{Deserialize, Serialize};

/// A position. `y` grows downward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Point<T = usize> {
    /// Distance from the left edge.
    pub x: T,
    /// Distance from the top edge.
    pub y: T,
}

/// A displacement between two points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Vector<T = isize> {
    /// Eastward part.
    pub x: T,
    /// Southward part.
    pub y: T,
}

/// A width and a height.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Size<T = usize> {
    /// Extent along x.
    pub width: T,
    /// Extent along y.
    pub height: T,
}

/// A rectangle that includes its top and left edges and excludes the other two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rect<T = usize> {
    /// The top-left corner.
    #[serde(flatten)]
    pub origin: Point<T>,
    /// The extent.
    #[serde(flatten)]
    pub size: Size<T>,
}

impl<T> Point<T> {
    /// The point at (`x`, `y`).
    pub const fn new(x: T, y: T) -> Self {
        Self { x, y }
    }
}

impl<T> Vector<T> {
    /// The displacement by `x` east and `y` south.
    pub const fn new(x: T, y: T) -> Self {
        Self { x, y }
    }
}

impl<T> Size<T> {
    /// The size `width` × `height`.
    pub const fn new(width: T, height: T) -> Self {
        Self { width, height }
    }
}

impl Point {
    /// The square of the straight distance to another tile.
    pub const fn squared_distance(self, to: Self) -> usize {
        self.x.abs_diff(to.x).pow(2) + self.y.abs_diff(to.y).pow(2)
    }
}

impl Add<Vector<f64>> for Point<f64> {
    type Output = Self;
    fn add(self, by: Vector<f64>) -> Self {
        Self::new(self.x + by.x, self.y + by.y)
    }
}

impl Sub for Point<f64> {
    type Output = Vector<f64>;
    fn sub(self, from: Self) -> Vector<f64> {
        Vector::new(self.x - from.x, self.y - from.y)
    }
}

impl Size {
    /// How many tiles a map of this size has.
    #[inline]
    pub const fn tiles(self) -> usize {
        self.width.saturating_mul(self.height)
    }

    /// The row-major index of a tile.
    #[inline]
    pub const fn index_of(self, at: Point) -> usize {
        at.y * self.width + at.x
    }

    /// The tile at a row-major index.
    #[inline]
    pub const fn point_at(self, index: usize) -> Point {
        let width = if self.width == 0 { 1 } else { self.width };
        Point::new(index % width, index / width)
    }

    /// Whether a tile is on the map.
    #[inline]
    pub const fn contains(self, at: Point) -> bool {
        at.x < self.width && at.y < self.height
    }

    /// The tile `by` away from `from`, if it is on the map.
    #[inline]
    pub fn step(self, from: Point, by: Vector) -> Option<Point> {
        let to = Point::new(from.x.wrapping_add_signed(by.x), from.y.wrapping_add_signed(by.y));
        self.contains(to).then_some(to)
    }

    /// The bounding box of a run of tiles, given by row-major indices.
    pub const fn area_of(self, tiles: Range<usize>) -> Rect {
        if tiles.end <= tiles.start {
            return Rect::new(0, 0, 0, 0);
        }
        let (first, last) = (self.point_at(tiles.start), self.point_at(tiles.end - 1));
        if first.y == last.y {
            return Rect::new(first.x, first.y, last.x - first.x + 1, 1);
        }
        Rect::new(0, first.y, self.width, last.y - first.y + 1)
    }

    /// The rectangle that covers the whole map.
    pub const fn bounds(self) -> Rect {
        Rect::new(0, 0, self.width, self.height)
    }
}

impl<T> Rect<T> {
    /// The rectangle with its top-left corner at (`x`, `y`).
    pub const fn new(x: T, y: T, width: T, height: T) -> Self {
        Self { origin: Point::new(x, y), size: Size::new(width, height) }
    }
}

impl<T: Copy + PartialOrd + Add<Output = T>> Rect<T> {
    /// The span along x.
    pub fn columns(&self) -> Range<T> {
        self.origin.x..self.origin.x + self.size.width
    }

    /// The span along y.
    pub fn rows(&self) -> Range<T> {
        self.origin.y..self.origin.y + self.size.height
    }

    /// Whether a point lies inside.
    pub fn contains(&self, at: Point<T>) -> bool {
        self.columns().contains(&at.x) && self.rows().contains(&at.y)
    }
}

impl Rect {
    /// The smallest rectangle that covers both.
    pub fn union(self, other: Self) -> Self {
        let x = self.origin.x.min(other.origin.x);
        let y = self.origin.y.min(other.origin.y);
        let right = self.columns().end.max(other.columns().end);
        let bottom = self.rows().end.max(other.rows().end);
        Self::new(x, y, right - x, bottom - y)
    }
}

impl<T: fmt::Display> fmt::Display for Point<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

impl<T: fmt::Display> fmt::Display for Size<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl<T: fmt::Display> fmt::Display for Rect<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}", self.size, self.origin)
    }
}
