//! The gentle curve that a label lies on.

use crate::features::line::{Heading, Position};

/// A parabola, in pixels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Curve {
    /// Its middle, and the way that the text reads there.
    pub middle: Heading,
    /// At `x` from the middle, it has sunk by `bend * x * x`.
    pub bend: f32,
}

impl Curve {
    /// The position this far from the middle, and this far below the curve.
    pub fn reach(self, ahead: f32, below: f32) -> Position {
        let slope = 2.0 * self.bend * ahead;
        self.middle.reach(ahead - below * slope, below + self.bend * ahead * ahead)
    }

    /// A line of about this length that runs `below` the curve.
    pub fn line(self, length: f32, below: f32) -> Vec<Position> {
        let steps = if self.bend == 0.0 { 1 } else { 32 };
        let ahead = |step: u8| (f32::from(step) / f32::from(steps) - 0.5) * length;
        (0..=steps).map(|step| self.reach(ahead(step), below)).collect()
    }
}
