//! The parts of a picture that labels and symbols have taken, as discs.

use std::collections::HashMap;

use sov_savefmt::Size;

use super::Viewport;
use crate::features::line::{Position, distance};

pub(crate) struct Space {
    pixels: Size,
    /// The side of the squares by which discs are looked up.
    square: f32,
    discs: HashMap<(u32, u32), Vec<(Position, f32)>>,
}

impl Space {
    pub fn new(viewport: &Viewport) -> Self {
        Self { pixels: viewport.pixels, square: 4.0 * viewport.type_size, discs: HashMap::new() }
    }

    /// Whether a disc lies in the picture and touches none that is taken.
    pub fn is_free(&self, at: Position, radius: f32) -> bool {
        let fits = |at: f32, side: usize| at >= radius + 2.0 && at + radius + 2.0 <= side as f32;
        let mut near = self.squares(at, radius).filter_map(|it| self.discs.get(&it)).flatten();
        fits(at.x, self.pixels.width)
            && fits(at.y, self.pixels.height)
            && near.all(|&(other, reach)| distance(at, other) >= radius + reach)
    }

    pub fn take(&mut self, at: Position, radius: f32) {
        for square in self.squares(at, radius) {
            self.discs.entry(square).or_default().push((at, radius));
        }
    }

    fn squares(&self, at: Position, radius: f32) -> impl Iterator<Item = (u32, u32)> + use<> {
        let span =
            |at: f32| ((at - radius) / self.square) as u32..=((at + radius) / self.square) as u32;
        let (columns, rows) = (span(at.x), span(at.y));
        rows.flat_map(move |y| columns.clone().map(move |x| (x, y)))
    }
}
