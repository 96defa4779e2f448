//! Saves of generated worlds.

use std::io::Write;

use sov_savefmt::{FormatVersion, Header, Meta, Result, Save, World, keys};

use crate::classic::{self, LayerWriter};
use crate::job::Job;
use crate::{Generator, Progress, Provenance, Recipe, generate};

/// The header for a world that `recipe` made from the seed in `meta`.
///
/// It carries the nations and the recipe, unless that would make it differ from the game's file.
pub fn header_of(
    world: &World,
    meta: &Meta,
    recipe: &Recipe,
    version: FormatVersion,
) -> Result<Header> {
    let mut header = Header::new(meta, world.size(), world.sea_level, &world.points)?;
    if !is_the_games_file(recipe, version) {
        header.set(keys::NATIONS, &world.nations)?;
        header.set(keys::GENERATOR, &Provenance::of(recipe))?;
    }
    Ok(header)
}

/// Generates the world of the seed in `meta`, as the save to be written in `version`.
pub fn generate_save(
    meta: &Meta,
    recipe: &Recipe,
    version: FormatVersion,
    progress: Progress,
) -> Result<Save<'static>> {
    let world = generate(&meta.seed, recipe, progress)?;
    Ok(Save::new(header_of(&world, meta, recipe, version)?, world.try_into()?))
}

/// Writes the file of [`generate_save`], starting before the world is finished where it can.
pub fn generate_file(
    meta: &Meta,
    recipe: &Recipe,
    version: FormatVersion,
    progress: Progress,
    out: &mut dyn Write,
) -> Result<World> {
    if is_the_games_file(recipe, version) {
        recipe.check()?;
        let mut writer = LayerWriter(Some((meta, out)));
        return classic::generate(&Job::new(&meta.seed, recipe), progress, &mut writer);
    }
    let world = generate(&meta.seed, recipe, progress)?;
    Save::new(header_of(&world, meta, recipe, version)?, (&world).try_into()?)
        .write(version, out)?;
    Ok(world)
}

#[cfg(feature = "earthlike")]
impl crate::Heightmap {
    /// The save of [`Self::generate`]'s world, which records that no seed can remake it.
    pub fn generate_save(
        &self,
        meta: &Meta,
        recipe: &Recipe,
        version: FormatVersion,
        progress: Progress,
    ) -> Result<Save<'static>> {
        let world = self.generate(&meta.seed, recipe, progress)?;
        Ok(Save::new(Self::header_of(&world, meta, recipe, version)?, world.try_into()?))
    }

    /// Writes the file of [`Self::generate_save`].
    pub fn generate_file(
        &self,
        meta: &Meta,
        recipe: &Recipe,
        version: FormatVersion,
        progress: Progress,
        out: &mut dyn Write,
    ) -> Result<World> {
        let world = self.generate(&meta.seed, recipe, progress)?;
        let header = Self::header_of(&world, meta, recipe, version)?;
        Save::new(header, (&world).try_into()?).write(version, out)?;
        Ok(world)
    }

    fn header_of(
        world: &World,
        meta: &Meta,
        recipe: &Recipe,
        version: FormatVersion,
    ) -> Result<Header> {
        let mut header = header_of(world, meta, recipe, version)?;
        header.set(keys::GENERATOR, &Provenance { heightmap: true, ..Provenance::of(recipe) })?;
        Ok(header)
    }
}

fn is_the_games_file(recipe: &Recipe, version: FormatVersion) -> bool {
    recipe.generator == Generator::Classic && version == FormatVersion::V1
}
