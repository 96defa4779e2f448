//! Saves of generated worlds, and writing finished layers while later ones are made.

use std::io::Write;

use sov_savefmt::{
    FormatVersion, Header, Meta, Result, Save, Size, StrategicPoint, World, keys, parallel,
};

use crate::job::Job;
use crate::{Generator, Heightmap, Progress, Provenance, Recipe, classic, generate};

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
        let mut sink = Sink(Some((meta, out)));
        return classic::generate(&Job::new(&meta.seed, recipe), progress, &mut sink);
    }
    let world = generate(&meta.seed, recipe, progress)?;
    Save::new(header_of(&world, meta, recipe, version)?, (&world).try_into()?)
        .write(version, out)?;
    Ok(world)
}

impl Heightmap {
    /// Writes a save of [`Heightmap::generate`]'s world, which records that no seed can remake it.
    pub fn generate_file(
        &self,
        meta: &Meta,
        recipe: &Recipe,
        version: FormatVersion,
        progress: Progress,
        out: &mut dyn Write,
    ) -> Result<World> {
        let world = self.generate(&meta.seed, recipe, progress)?;
        let mut header = header_of(&world, meta, recipe, version)?;
        header.set(keys::GENERATOR, &Provenance { heightmap: true, ..Provenance::of(recipe) })?;
        Save::new(header, (&world).try_into()?).write(version, out)?;
        Ok(world)
    }
}

fn is_the_games_file(recipe: &Recipe, version: FormatVersion) -> bool {
    recipe.generator == Generator::Classic && version == FormatVersion::V1
}

/// Takes a world as it is made, for a version 1 file or for nothing: first what the header needs,
/// and then the layers in payload order.
#[derive(Default)]
pub(crate) struct Sink<'a>(Option<(&'a Meta, &'a mut dyn Write)>);

impl Sink<'_> {
    pub(crate) fn begin(&mut self, size: Size, sea: f64, points: &[StrategicPoint]) -> Result<()> {
        match &mut self.0 {
            Some((meta, out)) => Header::new(meta, size, sea, points)?.write_v1_start(out),
            None => Ok(()),
        }
    }

    pub(crate) fn take(&mut self, layers: &[&[u8]]) -> Result<()> {
        let Some((_, out)) = &mut self.0 else { return Ok(()) };
        Ok(layers.iter().try_for_each(|bytes| out.write_all(bytes))?)
    }

    /// Takes `layers` side by side with `work`.
    pub(crate) fn take_while<R: Send>(
        &mut self,
        layers: &[&[u8]],
        work: impl FnOnce() -> Result<R> + Send,
    ) -> Result<R> {
        if self.0.is_none() {
            return work();
        }
        let (taken, made) = parallel::beside(|| self.take(layers), work);
        taken.and(made)
    }
}
