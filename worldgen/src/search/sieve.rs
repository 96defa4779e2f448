//! Settling what can be settled about a seed without generating its world.

use super::bounds::Bounds;
use super::sketch::Mesh;
use super::span::Estimate;
use super::{Measure, Test};
use crate::classic::elevation::Relief;
use crate::job::Job;
use crate::{Generator, Recipe};

/// The sides of the squares of ever finer sketches. The sea's bounds need multiples of 4.
const STEPS: [usize; 3] = [48, 20, 8];

pub(super) enum Sifted {
    /// Some test surely fails. These, by their positions, are all that look set to.
    Fails(Vec<(usize, Estimate)>),
    /// The exact value of every test's measure.
    Measured(Vec<f64>),
    Undecided,
}

pub(super) struct Sieve {
    meshes: Vec<Mesh>,
}

impl Sieve {
    pub(super) fn new(recipe: &Recipe) -> Self {
        let steps = if recipe.generator == Generator::Classic { &STEPS[..] } else { &[] };
        Self { meshes: steps.iter().map(|&step| Mesh::new(recipe, step)).collect() }
    }

    pub(super) fn sift(&self, job: &Job, tests: &[Test]) -> Sifted {
        if tests.is_empty() {
            return Sifted::Measured(Vec::new());
        }
        let (relief, mut finest) = (Relief::new(job), None);
        for mesh in &self.meshes {
            let heights = mesh.sketch(&relief);
            let bounds = Bounds::new(job.recipe, mesh, &heights);
            if tests.iter().any(|test| !test.may_hold(bounds.of(test.measure))) {
                let failure = |(at, test)| Some((at, bounds.likely_failure(test)?));
                return Sifted::Fails(tests.iter().enumerate().filter_map(failure).collect());
            }
            finest = Some((mesh, heights, bounds));
        }
        let needs_only_the_coast =
            |test: &Test| matches!(test.measure, Measure::Land | Measure::SeaLevel);
        let Some((mesh, heights, bounds)) = finest else { return Sifted::Undecided };
        let Some(sea) = bounds.sea.exact().filter(|_| tests.iter().all(needs_only_the_coast))
        else {
            return Sifted::Undecided;
        };
        let value = |test: &Test| match test.measure {
            Measure::Land => {
                mesh.count_land(&relief, &heights, sea) as f64 / job.size().tiles() as f64
            }
            _ => sea,
        };
        Sifted::Measured(tests.iter().map(value).collect())
    }

    /// The bounds of each sketch.
    #[cfg(test)]
    pub(super) fn bounds<'a>(&self, job: &Job<'a>) -> Vec<Bounds<'a>> {
        let bounds = |mesh: &Mesh| Bounds::new(job.recipe, mesh, &mesh.sketch(&Relief::new(job)));
        self.meshes.iter().map(bounds).collect()
    }
}
