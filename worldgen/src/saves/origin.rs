//! What a save says of how its world was made.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sov_savefmt::{Code, Finding, Header, Result, Save, Seed, Size, World, keys};

use crate::classic::elevation::elevation_could_be;
use crate::recipe::PRESETS;
use crate::{Generator, Recipe, generate};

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
        let (kind, revision) = (recipe.generator.to_string(), recipe.revision());
        Self { kind, revision, recipe: recipe.changes(), heightmap: false }
    }

    /// The recipe that makes the same world again on a map of `size`, if this build can.
    pub fn to_recipe(&self, size: Size) -> Result<Recipe, Finding> {
        let Self { kind, revision, .. } = self;
        let known = Generator::from_key(kind).and_then(|it| Recipe::of(it).at_revision(*revision));
        let Some(mut recipe) = known else {
            return Err(irreproducible(format!(
                "revision {revision} of the generator {kind:?} made it, which this version lacks"
            )));
        };
        if self.heightmap {
            return Err(irreproducible("its land came from a heightmap".into()));
        }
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

impl Recipe {
    /// The settings that a save's world was made with, for making or editing a world today.
    ///
    /// The game's own files record none. For those it is the classic preset that gives their land,
    /// so a setting that leaves the elevation alone is not found.
    pub fn of_save(save: &Save) -> Result<Self, Finding> {
        let Some(made) = save.header.parse::<Provenance>(keys::GENERATOR)? else {
            return classic_recipe_of(save);
        };
        let revision = Generator::from_key(&made.kind).map_or(made.revision, Generator::revision);
        Provenance { revision, heightmap: false, ..made }.to_recipe(save.layers.size())
    }
}

fn classic_recipe_of(save: &Save) -> Result<Recipe, Finding> {
    /// How many tiles are tried. A quarter must match, since the others may have been edited.
    const SAMPLES: usize = 24;
    /// A sea that was lowered leaves no more than this share of land above the least.
    const LOWERED_SLACK: f64 = 0.03;
    let (Origin { seed, .. }, sea) = (Origin::of(&save.header)?, save.header.sea_level()?);
    let (size, heights) = (save.layers.size(), save.layers.elevation());
    let gives_the_land = |recipe: &Recipe| {
        let tiles = (0..SAMPLES).map(|sample| {
            (sample * size.tiles() + sample * sample * size.width) / SAMPLES % size.tiles()
        });
        let matches = |&tile: &usize| {
            elevation_could_be(
                &seed,
                recipe,
                size.point_at(tile),
                f32::from_le_bytes(heights[tile]),
            )
        };
        4 * tiles.filter(matches).count() >= SAMPLES
    };
    let presets = PRESETS.iter().filter_map(|preset| Recipe::preset(preset.name).ok());
    let mut presets =
        presets.filter(|it| it.generator == Generator::Classic).map(|it| it.with_size(size));
    let mut recipe = presets.find(gives_the_land).ok_or_else(|| {
        irreproducible("it records no recipe, and no preset gives its land".into())
    })?;
    let was_lowered = || {
        let land = heights.iter().filter(|height| f64::from(f32::from_le_bytes(**height)) > sea);
        land.count() as f64 / (size.tiles() as f64) < recipe.map.min_land_ratio + LOWERED_SLACK
    };
    if sea > recipe.map.sea_level || sea < recipe.map.sea_level && !was_lowered() {
        recipe.map.sea_level = sea;
    }
    Ok(recipe)
}

fn irreproducible(reason: String) -> Finding {
    Finding::new(Code::BadValue, format!("the world cannot be generated again: {reason}"))
}
