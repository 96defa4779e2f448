//! The seeds that came nearest to passing each test.

use sov_savefmt::Result;

use super::interval::Estimate;
use super::{Hit, Measure, Outcome, Test};

/// How many seeds that a sketch turned away are kept to be measured exactly, for each test.
const SHORTLIST: usize = 32;

/// How near a search with no hit came on one test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Miss {
    /// The test.
    pub test: Test,
    /// The nearest seed found to fail it. If none was, this one passes it but fails another.
    pub seed: i64,
    /// That seed's exact value, which is infinite if its world lacks what the measure is taken of.
    pub value: f64,
}

/// Keeps each test's failures, for as long as there is no hit.
pub(super) struct MissTracker(Vec<Shortlist>);

impl MissTracker {
    pub(super) fn new(tests: &[Test]) -> Self {
        Self(
            tests
                .iter()
                .map(|&test| Shortlist { test, seeds: Vec::new(), nearest: None })
                .collect(),
        )
    }

    pub(super) fn note(&mut self, seed: i64, outcome: Outcome) -> Option<Hit> {
        match outcome {
            Ok(values) => {
                self.0.clear();
                return Some(Hit { seed, values });
            }
            Err(_) if self.0.is_empty() => {}
            Err(failures) => failures.into_iter().for_each(|(at, it)| self.0[at].note(seed, it)),
        }
        None
    }

    /// One miss for each test, or none after a hit.
    pub(super) fn nearest_misses(
        mut self,
        measure: impl Fn(Measure, i64) -> Result<f64>,
    ) -> Result<Vec<Miss>> {
        self.0.iter_mut().try_for_each(|shortlist| shortlist.settle(&measure))?;
        let Some(Miss { seed, .. }) = self.0.iter().find_map(|shortlist| shortlist.nearest) else {
            return Ok(Vec::new());
        };
        // A test that turned no seed away is tried on one that came near in another.
        let miss = |Shortlist { test, nearest, .. }| match nearest {
            Some(miss) => Ok(miss),
            None => Ok(Miss { test, seed, value: measure(test.measure, seed)? }),
        };
        self.0.into_iter().map(miss).collect()
    }
}

/// The failures of one test, the likeliest to be nearest first.
struct Shortlist {
    test: Test,
    seeds: Vec<(i64, Estimate)>,
    /// The nearest exact value. It is kept apart so that estimates cannot push it off the list.
    nearest: Option<Miss>,
}

impl Shortlist {
    /// Notes a seed that fails the test, or is likely to.
    fn note(&mut self, seed: i64, estimate: Estimate) {
        if let Some(value) = estimate.bounds.exact() {
            if !self.test.holds(value) && self.would_be_nearest(seed, value) {
                self.nearest = Some(Miss { test: self.test, seed, value });
            }
            return;
        }
        let distance = |estimate: Estimate| self.test.distance(estimate.likely);
        let place = self.seeds.partition_point(|&(_, other)| distance(other) <= distance(estimate));
        self.seeds.insert(place, (seed, estimate));
        self.seeds.truncate(SHORTLIST);
    }

    fn would_be_nearest(&self, seed: i64, value: f64) -> bool {
        let rank = |seed, value| (self.test.distance(value), seed);
        self.nearest.is_none_or(|nearest| rank(seed, value) < rank(nearest.seed, nearest.value))
    }

    /// Measures the seeds that could still be the nearest.
    fn settle(&mut self, measure: impl Fn(Measure, i64) -> Result<f64>) -> Result<()> {
        for (seed, Estimate { bounds, .. }) in std::mem::take(&mut self.seeds) {
            if self.would_be_nearest(seed, bounds.nearest(self.test.number)) {
                self.note(seed, Estimate::exactly(measure(self.test.measure, seed)?));
            }
        }
        Ok(())
    }
}
