//! Finding the seeds whose worlds pass some tests.
//!
//! A classic seed is first sketched from a coarse sample, which gives sure bounds and so never
//! turns away a hit. What passes, and every earthlike seed, is measured at full size, by only
//! the stages that the tests need.
//!
//! ```
//! use std::ops::ControlFlow;
//! use sov_worldgen::Recipe;
//! use sov_worldgen::search::{Event, Search};
//!
//! let recipe = Recipe::classic(sov_savefmt::Size::new(300, 200));
//! let mut hits = Vec::new();
//! Search::new(&recipe, &["land>=0.6".parse()?])?.run(0..50, &mut |event| {
//!     if let Event::Hit(hit) = event {
//!         hits.push(hit);
//!     }
//!     ControlFlow::Continue(())
//! })?;
//! assert!(!hits.is_empty() && hits.iter().all(|hit| hit.values[0] >= 0.6));
//! # Ok::<(), sov_savefmt::Error>(())
//! ```

mod bounds;
mod distance;
mod interval;
mod lazy_world;
mod measures;
mod misses;
mod parts;
mod prefilter;
mod sketch;
#[cfg(test)]
mod tests;

use std::ops::{ControlFlow, Range};

use sov_savefmt::{Error, Result, Seed, parallel};

use interval::Estimate;
pub use measures::{Measure, Test, Thing};
pub use misses::Miss;
use misses::MissTracker;
use prefilter::{Prefilter, Verdict};

use crate::Recipe;
use crate::job::Job;

/// Seeds are binary64 numbers, so whole ones past this are not all different.
pub const SEED_LIMIT: i64 = 1 << 53;
/// Batches of sketches grow to this, from a size at which a first hit comes at once.
const BATCHES: Range<i64> = 16..512;
/// Worlds are made side by side while they have no more than this many tiles together.
const TILES_AT_ONCE: usize = 1 << 23;

/// The seed that typing `number` gives. The game takes only digits for a number, so `-3` is text.
pub fn seed_of(number: i64) -> Seed {
    u64::try_from(number).map_or_else(|_| Seed::Text(number.to_string()), Seed::from)
}

/// A seed that passes every test.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    /// The seed, for [`seed_of`].
    pub seed: i64,
    /// The value of each test's measure, in the tests' order. None is infinite.
    pub values: Vec<f64>,
}

/// What a running search reports.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The next hit, in seed order.
    Hit(Hit),
    /// Every hit below this seed has been reported.
    Reached(i64),
}

/// Tests, and the recipe whose worlds they are tried on.
pub struct Search<'a> {
    recipe: &'a Recipe,
    tests: &'a [Test],
    prefilter: Prefilter,
}

/// The values of a hit, or the positions of failed tests with what is known of their values.
type Outcome = Result<Vec<f64>, Vec<(usize, Estimate)>>;

impl<'a> Search<'a> {
    /// Prepares a search. With no tests, every seed is a hit.
    pub fn new(recipe: &'a Recipe, tests: &'a [Test]) -> Result<Self> {
        recipe.check()?;
        Ok(Self { recipe, tests, prefilter: Prefilter::new(recipe) })
    }

    /// Tries `seeds` until they run out or `listen` breaks. Any threads give the same events.
    ///
    /// If the seeds ran out with no hit, returns the nearest miss for each test.
    pub fn run(
        &self,
        mut seeds: Range<i64>,
        listen: &mut dyn FnMut(Event) -> ControlFlow<()>,
    ) -> Result<Vec<Miss>> {
        if seeds.start < -SEED_LIMIT || seeds.end > SEED_LIMIT {
            return Err(Error::Misuse(format!("seeds must lie in -{SEED_LIMIT}..{SEED_LIMIT}")));
        }
        let mut misses = MissTracker::new(self.tests);
        let mut batch = BATCHES.start;
        while !seeds.is_empty() {
            let taken = seeds.start..seeds.end.min(seeds.start + batch);
            (seeds.start, batch) = (taken.end, BATCHES.end.min(batch * 2));
            let verdict =
                |seed| (seed, self.with_job(seed, |job| self.prefilter.verdict(job, self.tests)));
            let mut verdicts = parallel::map(taken, verdict);
            while !verdicts.is_empty() {
                let outcomes = self.decide_all(self.next_group(&mut verdicts))?.into_iter();
                let hits = outcomes.filter_map(|(seed, outcome)| misses.note(seed, outcome));
                let reached = Event::Reached(verdicts.first().map_or(seeds.start, |next| next.0));
                if hits.map(Event::Hit).chain([reached]).try_for_each(&mut *listen).is_break() {
                    return Ok(Vec::new());
                }
            }
        }
        misses.nearest_misses(|measure, seed| {
            self.with_job(seed, |job| lazy_world::of_seed(job, |world| world.measure(measure)))
        })
    }

    fn with_job<R>(&self, seed: i64, work: impl FnOnce(&Job) -> R) -> R {
        work(&Job::new(&seed_of(seed), self.recipe))
    }

    /// Takes as many seeds from the front as can be decided side by side.
    fn next_group(&self, verdicts: &mut Vec<(i64, Verdict)>) -> Vec<(i64, Verdict)> {
        let at_once = (TILES_AT_ONCE / self.recipe.size().tiles()).max(1);
        let undecided = |(index, (_, verdict)): (usize, &(i64, Verdict))| {
            matches!(verdict, Verdict::Undecided).then_some(index)
        };
        let end = verdicts.iter().enumerate().filter_map(undecided).nth(at_once);
        verdicts.drain(..end.unwrap_or(verdicts.len())).collect()
    }

    fn decide_all(&self, group: Vec<(i64, Verdict)>) -> Result<Vec<(i64, Outcome)>> {
        parallel::try_map(group, |(seed, verdict)| {
            let outcome = match verdict {
                Verdict::Fails(failures) => Err(failures),
                Verdict::Measured(values) => self.judge(|at| Ok(values[at]))?,
                Verdict::Undecided => self.with_job(seed, |job| {
                    lazy_world::of_seed(job, |world| {
                        self.judge(|at| world.measure(self.tests[at].measure))
                    })
                })?,
            };
            Ok((seed, outcome))
        })
    }

    /// Runs the tests from the cheapest, and goes no deeper than the first that fails.
    fn judge(&self, value_of: impl Fn(usize) -> Result<f64>) -> Result<Outcome> {
        let depth = |at: &usize| self.tests[*at].measure.depth(self.recipe.generator);
        let mut order: Vec<usize> = (0..self.tests.len()).collect();
        order.sort_by_key(depth);
        let (mut values, mut failures) = (vec![0.0; order.len()], Vec::new());
        for equally_deep in order.chunk_by(|a, b| depth(a) == depth(b)) {
            for &at in equally_deep {
                values[at] = value_of(at)?;
                if !self.tests[at].holds(values[at]) {
                    failures.push((at, Estimate::exactly(values[at])));
                }
            }
            if !failures.is_empty() {
                return Ok(Err(failures));
            }
        }
        Ok(Ok(values))
    }
}
