//! A line of text.

use sov_savefmt::Rgb;

use super::Paint;
use crate::features::labels::Face;
use crate::features::line::{self, Heading, Position, between, distance};

/// Which part of a text stands at its place.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::render) enum Align {
    Start,
    Middle,
    End,
}

pub(in crate::render) struct Text {
    pub text: String,
    pub face: Face,
    pub size: f32,
    /// The pixels that are added between letters.
    pub spacing: f32,
    pub color: Rgb,
    /// What sets the letters off from a busy ground.
    pub halo: Option<Paint>,
    /// The text's place is the middle of this. With one position, the text is level.
    pub baseline: Vec<Position>,
    pub align: Align,
}

impl Text {
    /// Level text. A control character becomes U+FFFD, as SVG cannot hold it.
    pub fn new(text: &str, at: Position, face: Face, size: f32, color: Rgb) -> Self {
        let is_unwritable = |it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}');
        let (text, baseline) = (text.replace(is_unwritable, "\u{fffd}"), vec![at]);
        Self { text, face, size, spacing: 0.0, color, halo: None, baseline, align: Align::Start }
    }

    pub(super) fn halo_width(&self) -> f32 {
        1.4 + 0.09 * self.size
    }

    /// The position this far along the baseline from its middle, and its direction there.
    pub(super) fn heading(&self, ahead: f32) -> Heading {
        let mut left = line::length(&self.baseline) / 2.0 + ahead;
        let steps = self.baseline.len() - 1;
        for (index, step) in self.baseline.windows(2).enumerate() {
            let far = distance(step[0], step[1]);
            if left <= far || index + 1 == steps {
                return Heading::new(between(step[0], step[1], left / far), step[0], step[1]);
            }
            left -= far;
        }
        Heading::east(Heading::east(self.baseline[0]).reach(ahead, 0.0))
    }
}
