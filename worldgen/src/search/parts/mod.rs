//! The parts of a world that measures read. Each generator makes one only when it is asked for.

mod classic;
#[cfg(feature = "earthlike")]
mod earthlike;

use std::cell::OnceCell;

use sov_savefmt::{Biome, Grid, Point, PointKind, Result, StrategicPoint};

use crate::Generator;
use crate::job::Job;
use crate::job::mask::Mask;

pub(super) trait Parts {
    fn sea_level(&self) -> f64;
    fn land(&self) -> Result<&Mask>;
    fn elevation(&self) -> Result<&Grid<f32>>;
    fn rivers(&self) -> Result<&Mask>;
    fn biome(&self, biome: Biome) -> Result<Mask>;
    fn points(&self, kind: PointKind) -> Result<Vec<Point>>;
    /// The layer of resource types.
    fn resources(&self) -> Result<&Grid<u8>>;
    /// How many there are, and the ownership layer.
    fn nations(&self) -> Result<(usize, &Grid<u8>)>;
}

/// Hands the parts of a seed's world to `ask`.
pub(super) fn of_seed<R>(job: &Job, ask: impl FnOnce(&dyn Parts) -> Result<R>) -> Result<R> {
    match job.recipe.generator {
        Generator::Classic => classic::of_seed(job, ask),
        #[cfg(feature = "earthlike")]
        Generator::Earthlike => ask(&earthlike::Earthlike::new(job)),
        #[cfg(not(feature = "earthlike"))]
        absent => Err(crate::generate::not_built(absent)),
    }
}

pub(super) fn positions(points: &[StrategicPoint], kind: PointKind) -> Vec<Point> {
    points.iter().filter(|it| it.kind == kind).map(StrategicPoint::position).collect()
}

pub(super) fn once<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(made) => Ok(made),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}
