//! Finding the seeds whose worlds pass some tests.
//!
//! A classic seed is first sketched from a coarse sample, which gives sure bounds and so never
//! turns away a hit. What passes is measured at full size, by only the stages that the tests need.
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
mod landmass;
mod misses;
mod sieve;
mod sketch;
mod span;
mod survey;
mod test;
#[cfg(test)]
mod tests;

use std::ops::{ControlFlow, Range};

use sov_savefmt::{Error, Result, parallel};

pub use misses::Miss;
use misses::Tally;
use sieve::{Sieve, Sifted};
use span::Estimate;
pub use test::{Measure, Test};

use crate::Recipe;
use crate::job::Job;

/// Seeds are binary64 numbers, so whole ones past this are not all different.
pub const SEED_LIMIT: u64 = 1 << 53;
/// Batches of sketches grow to this, from a size at which a first hit comes at once.
const BATCHES: Range<u64> = 16..512;
/// Worlds are made side by side while they have no more than this many tiles together.
const TILES_AT_ONCE: usize = 1 << 23;

/// A seed that passes every test.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    /// The seed.
    pub seed: u64,
    /// The value of each test's measure, in the tests' order.
    pub values: Vec<f64>,
}

/// News from a running search.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// The next hit, in seed order.
    Hit(Hit),
    /// Every hit below this seed has been told.
    Reached(u64),
}

/// Tests, and the recipe whose worlds they are tried on.
pub struct Search<'a> {
    recipe: &'a Recipe,
    tests: &'a [Test],
    sieve: Sieve,
}

/// The values of a hit, or the positions of failed tests with what is known of their values.
type Outcome = Result<Vec<f64>, Vec<(usize, Estimate)>>;

impl<'a> Search<'a> {
    /// Prepares a search. With no tests, every seed is a hit.
    pub fn new(recipe: &'a Recipe, tests: &'a [Test]) -> Result<Self> {
        recipe.check()?;
        Ok(Self { recipe, tests, sieve: Sieve::new(recipe) })
    }

    /// Tries `seeds` until they run out or `listen` breaks. Nothing depends on the threads.
    ///
    /// If the seeds ran out with no hit, returns the nearest miss for each test.
    pub fn run(
        &self,
        mut seeds: Range<u64>,
        listen: &mut dyn FnMut(Event) -> ControlFlow<()>,
    ) -> Result<Vec<Miss>> {
        if seeds.end > SEED_LIMIT {
            return Err(Error::Misuse(format!("seeds must be below {SEED_LIMIT}")));
        }
        let mut tally = Tally::new(self.tests);
        let mut batch = BATCHES.start;
        while !seeds.is_empty() {
            let taken = seeds.start..seeds.end.min(seeds.start + batch);
            (seeds.start, batch) = (taken.end, BATCHES.end.min(batch * 2));
            let sift = |seed| (seed, self.with_job(seed, |job| self.sieve.sift(job, self.tests)));
            let mut sifted = parallel::map(taken, sift);
            while !sifted.is_empty() {
                let outcomes = self.decide_all(self.next_group(&mut sifted))?.into_iter();
                let hits = outcomes.filter_map(|(seed, outcome)| tally.note(seed, outcome));
                let reached = Event::Reached(sifted.first().map_or(seeds.start, |next| next.0));
                if hits.map(Event::Hit).chain([reached]).try_for_each(&mut *listen).is_break() {
                    return Ok(Vec::new());
                }
            }
        }
        tally.nearest_misses(|measure, seed| {
            self.with_job(seed, |job| survey::survey(job, |world| world.measure(measure)))
        })
    }

    fn with_job<R>(&self, seed: u64, work: impl FnOnce(&Job) -> R) -> R {
        work(&Job::new(&seed.into(), self.recipe))
    }

    /// Takes as many seeds from the front as can be decided side by side.
    fn next_group(&self, sifted: &mut Vec<(u64, Sifted)>) -> Vec<(u64, Sifted)> {
        let at_once = (TILES_AT_ONCE / self.recipe.size().tiles()).max(1);
        let undecided = |(index, (_, sifted)): (usize, &(u64, Sifted))| {
            matches!(sifted, Sifted::Undecided).then_some(index)
        };
        let end = sifted.iter().enumerate().filter_map(undecided).nth(at_once);
        sifted.drain(..end.unwrap_or(sifted.len())).collect()
    }

    fn decide_all(&self, group: Vec<(u64, Sifted)>) -> Result<Vec<(u64, Outcome)>> {
        parallel::try_map(group, |(seed, sifted)| {
            let outcome = match sifted {
                Sifted::Fails(failures) => Err(failures),
                Sifted::Measured(values) => self.judge(|at| Ok(values[at]))?,
                Sifted::Undecided => self.with_job(seed, |job| {
                    survey::survey(job, |world| {
                        self.judge(|at| world.measure(self.tests[at].measure))
                    })
                })?,
            };
            Ok((seed, outcome))
        })
    }

    /// Runs the tests from the cheapest, and goes no deeper than the first that fails.
    fn judge(&self, value_of: impl Fn(usize) -> Result<f64>) -> Result<Outcome> {
        let depth = |at: &usize| self.tests[*at].measure.depth();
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
