//! The room that a name takes.

use super::Face;
use super::curve::Curve;
use crate::features::Position;

/// A name in one size, on one line or two.
pub(super) struct Block {
    pub face: Face,
    pub size: f32,
    pub spacing: f32,
    /// Each line with its width.
    pub lines: Vec<(String, f32)>,
}

impl Block {
    const LEADING: f32 = 1.2;

    pub fn width(&self) -> f32 {
        self.lines.iter().map(|line| line.1).fold(0.0, f32::max)
    }

    pub fn height(&self) -> f32 {
        self.size * (1.0 + Self::LEADING * (self.lines.len() - 1) as f32)
    }

    /// How far the middle of a line is below the middle of the block.
    pub fn drop_of(&self, line: usize) -> f32 {
        (line as f32 - (self.lines.len() - 1) as f32 / 2.0) * Self::LEADING * self.size
    }

    /// The radius of the discs that stand for the letters.
    pub fn radius(&self) -> f32 {
        0.62 * self.size
    }

    /// The centres of those discs, when the block lies on a curve.
    pub fn discs(&self, curve: Curve) -> impl Iterator<Item = Position> {
        self.lines.iter().enumerate().flat_map(move |(line, &(_, width))| {
            let span = (width - 0.4 * self.size).max(0.0);
            let steps = (span / (0.6 * self.size)).ceil().max(1.0);
            let ahead = move |step: usize| (step as f32 / steps - 0.5) * span;
            (0..=steps as usize).map(move |step| curve.reach(ahead(step), self.drop_of(line)))
        })
    }
}
