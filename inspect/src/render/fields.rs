//! The views of a single layer.

use std::ops::Range;

use sov_savefmt::{Layer, Rgb};

use super::codes::Coding;
use super::color::{BLACK, INVALID, WHITE, blend, layer_palette};
use super::{Scene, View, round_small};

/// A float layer as a run of colours, from the value `floor` up to 1.
pub(super) struct Ramp<'a> {
    values: &'a [[u8; 4]],
    floor: f32,
    ends: [Rgb; 2],
    /// The code of the value 1. Invalid values get the next.
    steps: u16,
}

impl<'a> Ramp<'a> {
    /// The ramp of a view of one float layer.
    pub fn new(scene: &'a Scene, view: View) -> Self {
        let (floor, ends): (f32, [Rgb; 2]) = match view {
            View::Elevation => (scene.highest_water(), [BLACK, WHITE]),
            View::Temperature => (0.0, [[35, 78, 150], [210, 62, 52]]),
            View::Humidity => (0.0, [[120, 89, 52], [44, 118, 182]]),
            _ => (0.0, [BLACK, WHITE]),
        };
        // More steps than the widest channel has would only repeat colours.
        let steps =
            (0..3).map(|channel| ends[0][channel].abs_diff(ends[1][channel])).fold(1, u8::max);
        Self { values: scene.floats(view.layers()[0]), floor, ends, steps: steps.into() }
    }

    /// Every colour, from the lowest value to the highest.
    pub fn colors(&self) -> Vec<Rgb> {
        (0..=self.steps).map(|code| self.color(code)).collect()
    }
}

impl Coding for Ramp<'_> {
    fn encode(&self, tiles: Range<usize>, codes: &mut [u16]) {
        let (floor, top) = (self.floor, f32::from(self.steps));
        let gain = top / (1.0 - floor).max(f32::EPSILON);
        for (code, &bytes) in codes.iter_mut().zip(&self.values[tiles]) {
            let value = f32::from_le_bytes(bytes);
            let step = if value > floor { (value - floor) * gain } else { 0.0 };
            let step = if (0.0..=1.0).contains(&value) { step } else { top + 1.0 };
            *code = round_small(step);
        }
    }

    fn color(&self, code: u16) -> Rgb {
        if code > self.steps {
            return INVALID;
        }
        blend(self.ends[0], self.ends[1], f32::from(code) / f32::from(self.steps))
    }
}

/// A byte layer in its own palette.
pub(super) struct Bytes<'a> {
    values: &'a [u8],
    palette: [Rgb; 256],
}

impl<'a> Bytes<'a> {
    pub fn new(scene: &'a Scene, layer: Layer) -> Self {
        Self { values: scene.bytes(layer), palette: layer_palette(layer) }
    }
}

impl Coding for Bytes<'_> {
    fn encode(&self, tiles: Range<usize>, codes: &mut [u16]) {
        codes.iter_mut().zip(&self.values[tiles]).for_each(|(code, &value)| *code = value.into());
    }

    fn color(&self, code: u16) -> Rgb {
        self.palette[usize::from(code)]
    }
}
