//! An earthlike world, stage by stage.

use std::cell::{Cell, OnceCell};

use sov_savefmt::{Biome, Grid, Point, PointKind, Result, StrategicPoint};

use super::{Parts, once, positions};
use crate::earthlike::{self, Draft, Nature, Peopled};
use crate::job::Job;
use crate::job::mask::Mask;
use crate::stages::Terrain;

pub(super) struct Earthlike<'a> {
    job: &'a Job<'a>,
    /// Kept from finding the land, for `nature` to go on from.
    draft: Cell<Option<Draft>>,
    land: OnceCell<Mask>,
    nature: OnceCell<Nature>,
    points: OnceCell<Vec<StrategicPoint>>,
    resources: OnceCell<[Grid<u8>; 2]>,
    peopled: OnceCell<Peopled>,
}

impl<'a> Earthlike<'a> {
    pub(super) fn new(job: &'a Job) -> Self {
        let (draft, land, nature, points, resources, peopled) = Default::default();
        Self { job, draft, land, nature, points, resources, peopled }
    }

    fn nature(&self) -> Result<&Nature> {
        once(&self.nature, || {
            self.draft.take().map_or_else(|| Draft::of(self.job), Ok)?.finish(self.job)
        })
    }

    fn terrain(&self) -> Result<Terrain<'_>> {
        Terrain::new(self.job, self.elevation()?, self.sea_level())
    }

    fn peopled(&self) -> Result<&Peopled> {
        once(&self.peopled, || Peopled::of(self.job, self.nature()?, &self.terrain()?))
    }
}

impl Parts for Earthlike<'_> {
    fn sea_level(&self) -> f64 {
        self.job.recipe.map.sea_level
    }

    fn land(&self) -> Result<&Mask> {
        once(&self.land, || {
            if self.nature.get().is_some() {
                return Ok(self.terrain()?.land);
            }
            let draft = Draft::of(self.job)?;
            let land = draft.land(self.job);
            self.draft.set(Some(draft));
            land
        })
    }

    fn elevation(&self) -> Result<&Grid<f32>> {
        Ok(&self.nature()?.elevation)
    }

    fn rivers(&self) -> Result<&Mask> {
        Ok(&self.nature()?.rivers)
    }

    fn biome(&self, biome: Biome) -> Result<Mask> {
        Mask::of(self.job, &self.nature()?.biome_ids, move |id| id == biome as u8)
    }

    fn points(&self, kind: PointKind) -> Result<Vec<Point>> {
        let find =
            || Ok(earthlike::strategic_points(self.job.recipe, &self.terrain()?, self.rivers()?));
        Ok(positions(once(&self.points, find)?, kind))
    }

    fn resources(&self) -> Result<&Grid<u8>> {
        if self.job.recipe.territory.balance > 0.0 || self.peopled.get().is_some() {
            return Ok(&self.peopled()?.resource_type);
        }
        Ok(&once(&self.resources, || self.nature()?.resources(self.job, &self.terrain()?))?[0])
    }

    fn nations(&self) -> Result<(usize, &Grid<u8>)> {
        self.peopled().map(|it| (it.nations.len(), &it.ownership))
    }
}
