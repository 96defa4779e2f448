//! How land stands above the sea, and above the land around it.

use sov_savefmt::{Point, Result};

use super::map::Map;
use crate::earthlike::climate::prominence;
use crate::earthlike::field::{self, Field};

/// How many tiles wide the surroundings are on a map of 2000×2000.
const SURROUNDINGS: f32 = 12.0;

pub(super) struct Slopes {
    /// From 0 at sea to 1.
    pub rise: Field,
    /// The mean rise around each tile.
    pub around: Field,
}

impl Slopes {
    pub fn of(map: &Map, elevation: &Field) -> Result<Self> {
        let sea = map.sea();
        let rise = field::from_cells(elevation.size(), |at| sea.rise(elevation[at]).max(0.0))?;
        let around = field::blurred(&rise, ((SURROUNDINGS * map.unit()) as usize).max(2))?;
        Ok(Self { rise, around })
    }

    /// About 0.5 on a ridge, -0.5 in a valley and 0 at sea.
    #[inline]
    pub fn prominence(&self, at: Point) -> f32 {
        if self.rise[at] > 0.0 { prominence(self.rise[at], self.around[at].max(0.0)) } else { 0.0 }
    }
}
