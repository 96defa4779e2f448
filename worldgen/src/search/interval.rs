//! Numbers known only to lie between two others.

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Interval<T = f64> {
    pub(super) low: T,
    pub(super) high: T,
}

/// What is known of a seed's value of a measure.
#[derive(Clone, Copy, Debug)]
pub(super) struct Estimate {
    pub(super) bounds: Interval,
    pub(super) likely: f64,
}

impl Estimate {
    pub(super) fn exactly(value: f64) -> Self {
        Self { bounds: Interval::exactly(value), likely: value }
    }
}

impl Interval {
    pub(super) fn exactly(value: f64) -> Self {
        Self { low: value, high: value }
    }

    pub(super) fn up_to(high: f64) -> Self {
        Self { low: 0.0, high }
    }

    pub(super) fn exact(self) -> Option<f64> {
        (self.low == self.high).then_some(self.low)
    }

    pub(super) fn middle(self) -> f64 {
        self.low.midpoint(self.high)
    }

    pub(super) fn nearest(self, to: f64) -> f64 {
        to.max(self.low).min(self.high)
    }

    pub(super) fn map(self, rising: impl Fn(f64) -> f64) -> Self {
        Self { low: rising(self.low), high: rising(self.high) }
    }

    pub(super) fn including(self, value: f64) -> Self {
        Self { low: self.low.min(value), high: self.high.max(value) }
    }
}
