//! The squares that a map is cut into.

use std::fmt;

use sov_savefmt::{Rect, Size};

/// A square of the map. At level 0 a pixel is a tile, and each level above halves the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub level: u32,
    column: usize,
    row: usize,
}

impl Piece {
    /// In pixels.
    pub const SIDE: usize = 512;

    /// The lowest piece that shows all of a map.
    pub fn whole(map: Size) -> Self {
        let pieces = map.width.max(map.height).div_ceil(Self::SIDE);
        Self { level: pieces.next_power_of_two().ilog2(), column: 0, row: 0 }
    }

    /// Its tiles.
    pub fn region(self, map: Size) -> Rect {
        let side = Self::SIDE << self.level;
        let (x, y) = (self.column * side, self.row * side);
        Rect::new(x, y, side.min(map.width - x), side.min(map.height - y))
    }

    /// The size of its picture, at its own level or a lower one.
    pub fn pixels(self, map: Size, level: u32) -> Size {
        let Size { width, height } = self.region(map).size;
        Size::new(width.div_ceil(1 << level), height.div_ceil(1 << level))
    }

    /// The pieces that cover it at its own level or a lower one.
    pub fn parts(self, map: Size, level: u32) -> Vec<Self> {
        let (region, side) = (self.region(map), Self::SIDE << level);
        let row = |y: usize| {
            region.columns().step_by(side).map(move |x| Self {
                level,
                column: x / side,
                row: y / side,
            })
        };
        region.rows().step_by(side).flat_map(row).collect()
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}-{}", self.level, self.column, self.row)
    }
}
