//! Elevation with its sea.

use sov_savefmt::{Grid, Point, Result, Size};

use crate::job::Job;
use crate::job::mask::Mask;
use crate::support::rounding::narrow_down;

pub(crate) struct Terrain<'a> {
    pub(crate) elevation: &'a Grid<f32>,
    pub(crate) sea: f64,
    /// The tiles above the sea, rivers included.
    pub(crate) land: Mask,
    /// All others.
    pub(crate) water: Mask,
}

impl<'a> Terrain<'a> {
    pub(crate) fn new(job: &Job, elevation: &'a Grid<f32>, sea: f64) -> Result<Self> {
        let waterline = narrow_down(sea);
        let land = Mask::of(job, elevation, move |height| height > waterline)?;
        let water = land.complement()?;
        Ok(Self { elevation, sea, land, water })
    }

    pub(crate) fn size(&self) -> Size {
        self.elevation.size()
    }

    /// A tile's height, from 0 at the sea to 1.
    #[inline]
    pub(crate) fn rise(&self, at: Point) -> f64 {
        (f64::from(self.elevation[at]) - self.sea) / (1.0 - self.sea)
    }
}
