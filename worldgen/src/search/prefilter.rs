//! Deciding about a seed from sketches, where that is possible without generating its world.

use super::bounds::Bounds;
use super::interval::Estimate;
use super::sketch::Mesh;
use super::{Measure, Test};
use crate::classic::elevation::Relief;
use crate::job::Job;
use crate::{Generator, Recipe};

/// The sides of the squares of ever finer sketches. The sea's bounds need multiples of 4.
const STEPS: [usize; 3] = [48, 20, 8];

pub(super) enum Verdict {
    /// Some test surely fails. This lists every test that is likely to, by its position.
    Fails(Vec<(usize, Estimate)>),
    /// The exact value of every test's measure.
    Measured(Vec<f64>),
    Undecided,
}

pub(super) struct Prefilter {
    meshes: Vec<Mesh>,
}

impl Prefilter {
    pub(super) fn new(recipe: &Recipe) -> Self {
        let steps = if recipe.generator == Generator::Classic { &STEPS[..] } else { &[] };
        Self { meshes: steps.iter().map(|&step| Mesh::new(recipe, step)).collect() }
    }

    pub(super) fn verdict(&self, job: &Job, tests: &[Test]) -> Verdict {
        if tests.is_empty() {
            return Verdict::Measured(Vec::new());
        }
        if self.meshes.is_empty() {
            return Verdict::Undecided;
        }
        let (relief, mut finest) = (Relief::new(job), None);
        for mesh in &self.meshes {
            let heights = mesh.sketch(&relief);
            let bounds = Bounds::new(job.recipe, mesh, &heights);
            if tests.iter().any(|test| !test.may_hold(bounds.of(test.measure))) {
                let failure = |(at, test)| Some((at, bounds.likely_failure(test)?));
                return Verdict::Fails(tests.iter().enumerate().filter_map(failure).collect());
            }
            finest = Some((mesh, heights, bounds));
        }
        let needs_only_the_coast =
            |test: &Test| matches!(test.measure, Measure::Land | Measure::SeaLevel);
        let Some((mesh, heights, bounds)) = finest else { return Verdict::Undecided };
        let Some(sea) = bounds.sea.exact().filter(|_| tests.iter().all(needs_only_the_coast))
        else {
            return Verdict::Undecided;
        };
        let value = |test: &Test| match test.measure {
            Measure::Land => {
                mesh.count_land(&relief, &heights, sea) as f64 / job.size().tiles() as f64
            }
            _ => sea,
        };
        Verdict::Measured(tests.iter().map(value).collect())
    }

    /// The bounds of each sketch.
    #[cfg(test)]
    pub(super) fn bounds<'a>(&self, job: &Job<'a>) -> Vec<Bounds<'a>> {
        let bounds = |mesh: &Mesh| Bounds::new(job.recipe, mesh, &mesh.sketch(&Relief::new(job)));
        self.meshes.iter().map(bounds).collect()
    }
}
