//! What a save says of how its world was made.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sov_savefmt::{Code, Finding, Header, Result, Seed, Size, World, keys};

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
    /// The settings that a save's world was made with, for making or editing a world today. A
    /// save that records none is taken for the game's.
    pub fn of_header(header: &Header) -> Result<Self, Finding> {
        let Some(made) = header.parse::<Provenance>(keys::GENERATOR)? else {
            return Ok(Self::classic(header.size()));
        };
        let revision = Generator::from_key(&made.kind).map_or(made.revision, Generator::revision);
        Provenance { revision, heightmap: false, ..made }.to_recipe(header.size())
    }
}

fn irreproducible(reason: String) -> Finding {
    Finding::new(Code::BadValue, format!("the world cannot be generated again: {reason}"))
}
