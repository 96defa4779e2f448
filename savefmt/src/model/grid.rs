//! A flat, row-major map of values.

use std::ops::{Index, IndexMut};

use bytemuck::Pod;

use crate::{Error, Point, Result, Size, memory};

/// One value a tile, row-major, top row first. As with a slice, an index out of range panics.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid<T> {
    size: Size,
    tiles: Vec<T>,
}

impl<T: Pod> Grid<T> {
    /// A grid of zeros, or an error that says how much memory it needed.
    pub fn zeroed(size: Size) -> Result<Self> {
        Ok(Self { size, tiles: memory::zeroed(size.tiles())? })
    }

    /// A grid that holds `value` everywhere.
    pub fn filled(size: Size, value: T) -> Result<Self> {
        let mut grid = Self::zeroed(size)?;
        grid.tiles.fill(value);
        Ok(grid)
    }

    /// The same memory, read as another type of the same size and alignment.
    #[doc(hidden)]
    pub fn cast<U: Pod>(self) -> Grid<U> {
        const { assert!(size_of::<T>() == size_of::<U>() && align_of::<T>() == align_of::<U>()) };
        Grid { size: self.size, tiles: bytemuck::cast_vec(self.tiles) }
    }
}

impl<T> Grid<T> {
    /// Wraps row-major values, of which there must be one for each tile.
    pub fn from_vec(size: Size, tiles: Vec<T>) -> Result<Self> {
        if tiles.len() != size.tiles() {
            return Err(Error::Misuse(format!("a {size} grid cannot hold {} values", tiles.len())));
        }
        Ok(Self { size, tiles })
    }

    /// The grid's extent.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// Every value, row-major.
    #[inline]
    pub fn tiles(&self) -> &[T] {
        &self.tiles
    }

    /// Every value, row-major, for writing.
    #[inline]
    pub fn tiles_mut(&mut self) -> &mut [T] {
        &mut self.tiles
    }

    /// One row.
    #[inline]
    pub fn row(&self, y: usize) -> &[T] {
        &self.tiles[y * self.size.width..][..self.size.width]
    }

    /// One row, for writing.
    #[inline]
    pub fn row_mut(&mut self, y: usize) -> &mut [T] {
        &mut self.tiles[y * self.size.width..][..self.size.width]
    }

    /// Gives up the values.
    pub fn into_vec(self) -> Vec<T> {
        self.tiles
    }
}

impl<T> Index<Point> for Grid<T> {
    type Output = T;
    #[inline]
    fn index(&self, at: Point) -> &T {
        &self.row(at.y)[at.x]
    }
}

impl<T> IndexMut<Point> for Grid<T> {
    #[inline]
    fn index_mut(&mut self, at: Point) -> &mut T {
        &mut self.row_mut(at.y)[at.x]
    }
}
