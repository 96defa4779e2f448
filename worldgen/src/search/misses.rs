//! The seeds that came nearest to passing each test.

use sov_savefmt::Result;

use super::Test;
use super::span::Span;

/// How many seeds that a sketch turned away are kept to be measured exactly, for each test.
const SHORTLIST: usize = 32;

/// How near a search with no hit came on one test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Miss {
    /// The test.
    pub test: Test,
    /// The nearest seed found to fail it. If none was, this one passes it but fails another.
    pub seed: u64,
    /// That seed's exact value.
    pub value: f64,
}

/// The failures of one test, the likeliest to be nearest first.
pub(super) struct Shortlist {
    test: Test,
    seeds: Vec<(u64, Span)>,
    /// Exact values are kept apart, where no estimate can crowd them out.
    nearest: Option<Miss>,
}

impl Shortlist {
    pub(super) fn new(test: Test) -> Self {
        Self { test, seeds: Vec::new(), nearest: None }
    }

    /// Notes a seed whose value fails the test, wherever in `span` it lies.
    pub(super) fn note(&mut self, seed: u64, span: Span) {
        if let Some(value) = span.exact() {
            if self.would_be_nearest(seed, value) {
                self.nearest = Some(Miss { test: self.test, seed, value });
            }
            return;
        }
        let distance = |span: Span| self.test.distance(span.middle());
        let place = self.seeds.partition_point(|&(_, other)| distance(other) <= distance(span));
        self.seeds.insert(place, (seed, span));
        self.seeds.truncate(SHORTLIST);
    }

    fn would_be_nearest(&self, seed: u64, value: f64) -> bool {
        let rank = |seed, value| (self.test.distance(value), seed);
        self.nearest.is_none_or(|nearest| rank(seed, value) < rank(nearest.seed, nearest.value))
    }

    /// Measures the seeds that could still be the nearest.
    pub(super) fn settle(mut self, measure: impl Fn(u64) -> Result<f64>) -> Result<Option<Miss>> {
        for (seed, span) in std::mem::take(&mut self.seeds) {
            if self.would_be_nearest(seed, span.nearest(self.test.number)) {
                self.note(seed, Span::exactly(measure(seed)?));
            }
        }
        Ok(self.nearest)
    }
}
