//! An author's own land: a picture of its heights, or a sketch of its coast.

mod files;
mod from_heights;
mod from_sketch;
mod greys;
mod r16;
mod shore;
#[cfg(test)]
pub(super) mod tests;

use sov_savefmt::{Error, Remedy, Result, Seed, Size, World};

pub(crate) use self::greys::Greys;
use super::field::{Field, GridRandom};
use super::land::Land;
use crate::job::Job;
use crate::job::progress::Stages;
use crate::{Generator, Progress, Recipe};

/// The numbers of an author's file. The recipe's `heightmap` group says what they mean.
#[derive(Clone, Debug)]
pub struct Heightmap {
    /// NaN where the file has no data.
    values: Field,
    /// From 0 to 1, if the file has that channel. The values are already multiplied by it.
    opacity: Option<Field>,
    /// The value of white, unless the numbers can only be metres.
    white: Option<f32>,
    /// The least difference between two values that is not rounding.
    step: f32,
    is_landmask: bool,
}

impl Heightmap {
    /// The same file, taken as a sketch in which land is light and sea is dark. The generator makes
    /// the relief.
    pub fn into_landmask(self) -> Self {
        Self { is_landmask: true, ..self }
    }

    /// The picture's size in pixels.
    pub fn size(&self) -> Size {
        self.values.size()
    }

    /// A map with the sides that are given, and otherwise of the picture's shape. With neither
    /// given, its longer side is that of a default map.
    pub fn map_size(&self, width: Option<usize>, height: Option<usize>) -> Size {
        let (drawn, usual) = (self.size(), Recipe::default().map.width);
        let scaled = |side: usize, of: usize, to: usize| ((side * to + of / 2) / of).max(1);
        match (width, height) {
            (Some(width), Some(height)) => Size::new(width, height),
            (Some(width), None) => Size::new(width, scaled(drawn.height, drawn.width, width)),
            (None, Some(height)) => Size::new(scaled(drawn.width, drawn.height, height), height),
            (None, None) if drawn.width >= drawn.height => self.map_size(Some(usual), None),
            (None, None) => self.map_size(None, Some(usual)),
        }
    }

    /// Refuses a file that shows no land with this recipe, or is a sketch given as heights.
    pub fn check(&self, recipe: &Recipe) -> Result<()> {
        Self::check_recipe(recipe)?;
        match self.is_landmask {
            true => self.sketch(&recipe.heightmap).map(drop),
            false => self.greys(recipe).map(drop),
        }
    }

    /// Refuses a recipe that is not valid, or whose generator cannot read heightmaps.
    pub fn check_recipe(recipe: &Recipe) -> Result<()> {
        if recipe.generator != Generator::Earthlike {
            let message = format!(
                "a heightmap or a land mask needs the earthlike generator, and this recipe is for \
                 {}; start from the preset `earthlike`",
                recipe.generator
            );
            return Err(Error::Unsuitable { message, remedies: &[Remedy::Preset] });
        }
        Ok(recipe.check()?)
    }

    /// The world with this land, stretched to the recipe's size. The seed decides the details.
    pub fn generate(&self, seed: &Seed, recipe: &Recipe, progress: Progress) -> Result<World> {
        Self::check_recipe(recipe)?;
        super::generate(&Job::new(seed, recipe), Some(self), progress)
    }

    pub(super) fn land(
        &self,
        recipe: &Recipe,
        random: GridRandom,
        stages: &Stages,
    ) -> Result<Land> {
        match self.is_landmask {
            true => from_sketch::land(&self.sketch(&recipe.heightmap)?, recipe, random, stages),
            false => from_heights::land(&self.greys(recipe)?, recipe, random, stages),
        }
    }
}
