//! The views of a single layer.

use std::ops::Range;

use sov_savefmt::{Float, Layer, Rgb};

use super::codes::Coding;
use super::color::{BLACK, INVALID, WHITE, blend, layer_palette};
use super::{Scene, View, round_small};

/// The lowest land is lighter than the water, or the coast would not show.
const LOWEST_LAND: Rgb = [32; 3];

/// A float layer as a run of colours. Codes rise with the values.
pub(super) struct Ramp<'a> {
    values: &'a [Float],
    /// Values up to this are water, and have code 0. Without it, the run starts at the value 0.
    water: Option<f32>,
    ends: [Rgb; 2],
    /// How many colours the run has after its first.
    steps: u16,
}

impl<'a> Ramp<'a> {
    /// The ramp of a view of one float layer.
    pub fn new(scene: &'a Scene, view: View) -> Self {
        let (water, ends): (_, [Rgb; 2]) = match view {
            View::Elevation => (Some(scene.highest_water()), [LOWEST_LAND, WHITE]),
            View::Temperature => (None, [[35, 78, 150], [210, 62, 52]]),
            View::Humidity => (None, [[120, 89, 52], [44, 118, 182]]),
            _ => (None, [BLACK, WHITE]),
        };
        // More steps than the widest channel has would only repeat colours.
        let widest =
            ends[0].iter().zip(ends[1]).map(|(from, to)| from.abs_diff(to)).fold(1, u8::max);
        Self {
            values: scene.layers.floats(view.layers()[0]).expect("a ramp shows floats"),
            water,
            ends,
            steps: widest.into(),
        }
    }

    /// The run's colours, from the lowest value to the highest.
    pub fn colors(&self) -> Vec<Rgb> {
        (0..=self.steps).map(|step| self.color(self.first_code() + step)).collect()
    }

    /// What gives a value its code.
    #[inline]
    pub fn code_of(&self) -> impl Fn(f32) -> u16 + use<> {
        let (first, steps) = (f32::from(self.first_code()), f32::from(self.steps));
        let floor = self.water.unwrap_or(0.0);
        let gain = steps / (1.0 - floor).max(f32::EPSILON);
        move |value| {
            let valid = if value > floor { first + (value - floor) * gain } else { 0.0 };
            round_small(if (0.0..=1.0).contains(&value) { valid } else { first + steps + 1.0 })
        }
    }

    fn first_code(&self) -> u16 {
        self.water.is_some().into()
    }
}

impl Coding for Ramp<'_> {
    fn encode(&self, tiles: Range<usize>, codes: &mut [u16]) {
        let code_of = self.code_of();
        for (code, &bytes) in codes.iter_mut().zip(&self.values[tiles]) {
            *code = code_of(f32::from_le_bytes(bytes));
        }
    }

    fn color(&self, code: u16) -> Rgb {
        match code.checked_sub(self.first_code()) {
            None => BLACK,
            Some(step) if step > self.steps => INVALID,
            Some(step) => {
                blend(self.ends[0], self.ends[1], f32::from(step) / f32::from(self.steps))
            }
        }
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
