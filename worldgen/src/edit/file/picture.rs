//! The pictures that edits name.

use sov_savefmt::Result;

use crate::earthlike::Greys;
use crate::earthlike::field::Field;
use crate::{Heightmap, Recipe};

#[derive(Clone, Debug)]
pub(in crate::edit) struct Picture {
    /// From 0 for black to 1 for white.
    pub grey: Field,
    pub opacity: Field,
    /// The difference between two neighbouring greys of the file.
    pub step: f32,
}

impl Picture {
    pub fn read(file: &[u8]) -> Result<Self> {
        let heightmap = Heightmap::read(file)?;
        let sea_level = Recipe::default().map.sea_level;
        let Greys { grey, step } = heightmap.elevations(&Default::default(), sea_level)?;
        Ok(Self { opacity: heightmap.coverage()?, grey, step })
    }

    /// The greys, with what is transparent taken for black.
    pub fn on_black(mut self) -> Field {
        let pixels = self.grey.tiles_mut().iter_mut().zip(self.opacity.tiles());
        pixels.for_each(|(grey, opacity)| *grey *= opacity);
        self.grey
    }
}
