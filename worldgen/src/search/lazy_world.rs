//! Exact measures, from only those stages of the generator that they need.

use std::cell::OnceCell;

use sov_savefmt::{Point, Resource, Result, UNCLAIMED};

use super::distance::least_distance;
use super::parts::{self, Parts};
use super::{Measure, Thing};
use crate::job::Job;
use crate::job::mask::{Mask, ones};
use crate::job::patches::Patches;
use crate::stages::lakes::is_lake;
use crate::support::census::tally;

/// The least size of each kind of patch, as how many of that size would fill the map: a continent
/// covers at least a hundredth. So a seed has about as many of each at any size.
const CONTINENTS_TO_FILL: usize = 100;
const INLAND_SEAS_TO_FILL: usize = 1000;
const ISLANDS_TO_FILL: usize = 10_000;
const LAKES_TO_FILL: usize = 50_000;

/// A world whose stages are run when first asked for.
pub(super) struct LazyWorld<'a> {
    job: &'a Job<'a>,
    parts: &'a dyn Parts,
    landmasses: OnceCell<Patches>,
}

/// Hands a seed's world to `ask`.
pub(super) fn of_seed<R>(job: &Job, ask: impl FnOnce(&LazyWorld) -> Result<R>) -> Result<R> {
    parts::of_seed(job, |parts| ask(&LazyWorld::new(job, parts)))
}

impl<'a> LazyWorld<'a> {
    pub(super) fn new(job: &'a Job, parts: &'a dyn Parts) -> Self {
        Self { job, parts, landmasses: OnceCell::new() }
    }

    /// A measure's value, which is infinite if the world lacks what it is taken of.
    pub(super) fn measure(&self, measure: Measure) -> Result<f64> {
        let (parts, size) = (self.parts, self.job.size());
        let share = |count: usize| count as f64 / size.tiles() as f64;
        let least = |to_fill: usize| size.tiles().div_ceil(to_fill);
        let masses = || {
            let masses = parts::once(&self.landmasses, || parts.land().map(Patches::of));
            masses.map(|masses| masses.iter().map(|mass| mass.tiles))
        };
        Ok(match measure {
            Measure::Land => share(parts.land()?.count()),
            Measure::SeaLevel => parts.sea_level(),
            Measure::MaxElevation => self.highest()?.into(),
            Measure::Continents => {
                masses()?.filter(|&it| it >= least(CONTINENTS_TO_FILL)).count() as f64
            }
            Measure::Islands => {
                let sizes = least(ISLANDS_TO_FILL)..least(CONTINENTS_TO_FILL);
                masses()?.filter(|it| sizes.contains(it)).count() as f64
            }
            Measure::LargestLandmass => share(masses()?.max().unwrap_or(0)),
            Measure::InlandSeas => {
                let waters = Patches::of(&parts.land()?.complement()?);
                let enclosed = waters.iter().filter(|it| !it.touches_edge);
                enclosed.filter(|it| it.tiles >= least(INLAND_SEAS_TO_FILL)).count() as f64
            }
            Measure::Lakes => {
                let lakes = Patches::of(&self.lakes()?);
                lakes.iter().filter(|it| it.tiles >= least(LAKES_TO_FILL).max(4)).count() as f64
            }
            Measure::Points(kind) => parts.points(kind)?.len() as f64,
            Measure::Biome(biome) => share(parts.biome(biome)?.count()),
            Measure::Nations => parts.nations()?.0 as f64,
            Measure::NationAreaRatio => self.area_ratio()?,
            Measure::NationsWith(resource) => self.holders(resource)? as f64,
            Measure::Resource(resource) => {
                tally(parts.resources()?.tiles())[resource as usize] as f64
            }
            Measure::Distance(from, to) => {
                least_distance(&self.tiles_of(from)?, &self.tiles_of(to)?)
            }
        })
    }

    fn highest(&self) -> Result<f32> {
        // Elevations are not negative, and their bits compare as vectors where floats would not.
        let bits = self.parts.elevation()?.tiles().iter().map(|height| height.to_bits());
        Ok(f32::from_bits(bits.max().unwrap_or(0)))
    }

    fn lakes(&self) -> Result<Mask> {
        let (size, rivers, elevation) =
            (self.job.size(), self.parts.rivers()?, self.parts.elevation()?);
        let water_level = |at: Point| rivers.has(at.x, at.y).then(|| elevation[at]);
        Mask::from_words(size, |y, index| {
            let lake = ones(rivers.row(y)[index], index)
                .filter(|&x| is_lake(size, Point::new(x, y), water_level));
            lake.fold(0, |word, x| word | 1 << (x % 64))
        })
    }

    fn area_ratio(&self) -> Result<f64> {
        let (count, ownership) = self.parts.nations()?;
        let areas = &tally(ownership.tiles())[..count];
        Ok(match (areas.iter().max(), areas.iter().min()) {
            (Some(&most), Some(&least @ 1..)) => most as f64 / least as f64,
            _ => f64::INFINITY,
        })
    }

    fn holders(&self, resource: Resource) -> Result<usize> {
        let mut holds = [false; 256];
        let tiles = self.parts.nations()?.1.tiles().iter().zip(self.parts.resources()?.tiles());
        tiles
            .filter(|it| *it.1 == resource as u8)
            .for_each(|(&owner, _)| holds[usize::from(owner)] = true);
        Ok(holds[..UNCLAIMED.into()].iter().filter(|&&holds| holds).count())
    }

    fn tiles_of(&self, thing: Thing) -> Result<Mask> {
        match thing {
            Thing::Biome(biome) => self.parts.biome(biome),
            Thing::Resource(resource) => {
                Mask::of(self.job, self.parts.resources()?, move |id| id == resource as u8)
            }
            Thing::Points(kind) => {
                let mut mask = Mask::empty(self.job.size())?;
                self.parts.points(kind)?.into_iter().for_each(|at| mask.insert(at));
                Ok(mask)
            }
        }
    }
}
