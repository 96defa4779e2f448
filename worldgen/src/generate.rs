//! Running a recipe's generator: for a whole world, or for one part of a world that exists.

use sov_savefmt::{
    Error, Grid, Layer, Layers, Nation, Result, Rgb, Seed, StrategicPoint, UNCLAIMED, World,
    limits, memory,
};

#[cfg(feature = "earthlike")]
use crate::earthlike;
use crate::job::Job;
use crate::job::mask::Mask;
use crate::stages::{self, Terrain};
use crate::{Generator, Progress, Recipe, classic};

/// The world of a seed and a recipe. It is the same on every machine and with any threads.
pub fn generate(seed: &Seed, recipe: &Recipe, progress: Progress) -> Result<World> {
    recipe.check()?;
    let job = Job::new(seed, recipe);
    match recipe.generator {
        Generator::Classic => classic::generate(&job, progress, &mut Default::default()),
        #[cfg(feature = "earthlike")]
        Generator::Earthlike => earthlike::generate(&job, None, progress),
        #[cfg(not(feature = "earthlike"))]
        absent => Err(not_built(absent)),
    }
}

#[cfg(not(feature = "earthlike"))]
pub(crate) fn not_built(generator: Generator) -> Error {
    Error::unsuitable(format!("this build lacks the `{generator}` feature of sov-worldgen"))
}

/// The names and map colours of a seed's first `count` nations, of at most 255. They need no
/// terrain.
pub fn nation_names_and_colors(
    seed: &Seed,
    recipe: &Recipe,
    count: usize,
) -> Result<Vec<(String, Rgb)>> {
    recipe.check()?;
    let count = count.min(UNCLAIMED.into());
    let names = stages::nations::names(seed, &recipe.names, count);
    Ok(names.into_iter().zip(stages::nations::colors(seed, count)).collect())
}

/// The strategic points of any layers, as a generator with this recipe would find them.
pub fn strategic_points(layers: &Layers, sea: f64, recipe: &Recipe) -> Result<Vec<StrategicPoint>> {
    let recipe = recipe.clone().with_size(layers.size());
    on_layers(layers, sea, &Job::new(&0.into(), &recipe), |terrain, rivers| {
        points_on(&recipe, terrain, rivers)
    })
}

/// The points that a recipe's generator finds on the whole of its map, or on a part of it.
pub(crate) fn points_on(
    recipe: &Recipe,
    terrain: &Terrain,
    rivers: &Mask,
) -> Result<Vec<StrategicPoint>> {
    match recipe.generator {
        Generator::Classic => Ok(stages::strategic_points(recipe, terrain, rivers)),
        #[cfg(feature = "earthlike")]
        Generator::Earthlike => Ok(earthlike::strategic_points(recipe, terrain, rivers)),
        #[cfg(not(feature = "earthlike"))]
        absent => Err(not_built(absent)),
    }
}

/// The nations that the classic generator would found on any layers, and their ownership layer.
pub fn nations(
    layers: &Layers,
    sea: f64,
    seed: &Seed,
    recipe: &Recipe,
) -> Result<(Vec<Nation>, Grid<u8>)> {
    let job = Job::new(seed, recipe);
    on_layers(layers, sea, &job, |terrain, rivers| {
        let biome_ids = grid(layers, Layer::BiomeIds)?;
        stages::settle(&job, terrain, rivers, &biome_ids, recipe.nations.min_spacing)
    })
}

fn on_layers<R>(
    layers: &Layers,
    sea: f64,
    job: &Job,
    work: impl FnOnce(&Terrain, &Mask) -> Result<R>,
) -> Result<R> {
    job.recipe.check()?;
    limits::checked_size(layers.size().width as u64, layers.size().height as u64)?;
    if !sea.is_finite() {
        return Err(Error::Misuse(format!("expected a sea level, found {sea}")));
    }
    let elevation = grid(layers, Layer::Elevation)?;
    let rivers = Mask::of(job, &grid::<u8>(layers, Layer::RiverMask)?, |river| river != 0)?;
    work(&Terrain::new(job, &elevation, sea)?, &rivers)
}

/// An aligned copy of a layer.
pub(crate) fn grid<T: bytemuck::Pod>(layers: &Layers, layer: Layer) -> Result<Grid<T>> {
    let mut tiles = memory::zeroed(layers.size().tiles())?;
    bytemuck::cast_slice_mut(&mut tiles).copy_from_slice(layers.bytes(layer));
    Grid::from_vec(layers.size(), tiles)
}
