//! What a save says of how its world was made, and making parts of it again.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sov_savefmt::{
    Code, Finding, Grid, Header, Layer, Layers, Nation, Result, Seed, Size, StrategicPoint, World,
    keys, memory,
};

use crate::job::Job;
use crate::mask::Mask;
use crate::stages::{self, Terrain};
use crate::{Generator, Recipe, earthlike, generate};

/// The value of a header's `generator` key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    /// The key of a [`Generator`], perhaps of one that this build lacks.
    pub kind: String,
    /// The generator's [`revision`](Generator::revision) at the time.
    pub revision: u32,
    /// The settings that differ from that revision's defaults.
    pub recipe: Value,
    /// Whether the land came from a picture, so that the seed cannot make it again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub heightmap: bool,
}

impl Provenance {
    /// The record of a world made now from `recipe`.
    pub fn of(recipe: &Recipe) -> Self {
        let (kind, revision) = (recipe.generator.to_string(), recipe.generator.revision());
        Self { kind, revision, recipe: recipe.changes(), heightmap: false }
    }

    /// The recipe that makes the same world again on a map of `size`, if this build can.
    pub fn to_recipe(&self, size: Size) -> Result<Recipe, Finding> {
        let Self { kind, revision, .. } = self;
        let known = Generator::from_key(kind).filter(|known| known.revision() == *revision);
        let Some(generator) = known else {
            return Err(irreproducible(format!(
                "revision {revision} of the generator {kind:?} made it, which this version lacks"
            )));
        };
        if self.heightmap {
            return Err(irreproducible("its land came from a heightmap".into()));
        }
        let mut recipe = Recipe::of(generator);
        let merged = recipe.merge_json(&self.recipe);
        let recipe = recipe.with_size(size);
        merged.and_then(|()| recipe.check()).map_err(|finding| {
            irreproducible(format!("its recipe is not valid: {}", finding.message))
        })?;
        Ok(recipe)
    }
}

/// All that it takes to make a world.
#[derive(Clone, Debug, PartialEq)]
pub struct Origin {
    /// The seed.
    pub seed: Seed,
    /// The recipe.
    pub recipe: Recipe,
}

impl Origin {
    /// The seed and recipe in a header. One with no recipe is taken for the game's, at its size.
    pub fn of(header: &Header) -> Result<Self, Finding> {
        let seed = header.seed().ok_or_else(|| irreproducible("the header has no seed".into()))?;
        let recipe = match header.parse::<Provenance>(keys::GENERATOR)? {
            Some(provenance) => provenance.to_recipe(header.size())?,
            None => Recipe::classic(header.size()),
        };
        Ok(Self { seed, recipe })
    }

    /// Makes the world.
    pub fn generate(&self) -> Result<World> {
        generate(&self.seed, &self.recipe, &|_| ())
    }
}

fn irreproducible(reason: String) -> Finding {
    Finding::new(Code::BadValue, format!("the world cannot be generated again: {reason}"))
}

/// The strategic points of any layers, as a generator with this recipe would find them.
pub fn strategic_points(layers: &Layers, sea: f64, recipe: &Recipe) -> Result<Vec<StrategicPoint>> {
    on_layers(layers, sea, &Job::new(&0.into(), recipe), |terrain, rivers| {
        Ok(match recipe.generator {
            Generator::Classic => stages::strategic_points(recipe, terrain, rivers),
            Generator::Earthlike => earthlike::strategic_points(recipe, terrain, rivers),
        })
    })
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
    let elevation = grid(layers, Layer::Elevation)?;
    let rivers = Mask::of(job, &grid::<u8>(layers, Layer::RiverMask)?, |river| river != 0)?;
    work(&Terrain::new(job, &elevation, sea)?, &rivers)
}

/// An aligned copy of a layer.
fn grid<T: bytemuck::Pod>(layers: &Layers, layer: Layer) -> Result<Grid<T>> {
    let mut tiles = memory::zeroed(layers.size().tiles())?;
    bytemuck::cast_slice_mut(&mut tiles).copy_from_slice(layers.bytes(layer));
    Grid::from_vec(layers.size(), tiles)
}
