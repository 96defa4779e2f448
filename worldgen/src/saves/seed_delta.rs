//! Saves that hold only what differs from the classic world of their seed.

use sov_savefmt::{Base, BaseName, Code, Error, Finding, Meta, Reading, Result, Save, Seed, Size};

use crate::job::Job;
use crate::{Generator, Origin, Recipe, classic};

/// Generates the base that a file needs, if it is a delta on its seed. Hand it to
/// [`SaveFile`](sov_savefmt::SaveFile) to open such a file.
pub fn seed_base(reading: &Reading) -> Result<Option<Base>> {
    let Some(summary) = reading.summary() else { return Ok(None) };
    let Some(name @ BaseName::Seed { .. }) = &summary.base else { return Ok(None) };
    let unusable = |why: &str| {
        Finding::new(Code::WrongBase, format!("the delta's base cannot be made: {why}"))
    };
    let (seed, size) =
        summary.seed.zip(summary.size).ok_or_else(|| unusable("the header has no seed"))?;
    let recipe = Recipe::of_base(name, size).map_err(|finding| unusable(&finding.message))?;
    recipe.map(|recipe| generate_base(&seed, &recipe)).transpose()
}

/// Generates the base on which `save` can be a delta. Without a `recipe`, it is the one that the
/// save records, or else the game's.
pub fn seed_base_for(save: &Save, recipe: Option<&Recipe>) -> Result<Base> {
    let Some(recipe) = recipe else {
        let Origin { seed, recipe } = Origin::of(&save.header)?;
        return generate_base(&seed, &recipe);
    };
    let seed = save.header.seed().ok_or_else(|| Error::unsuitable("the header has no seed"))?;
    generate_base(&seed, &recipe.clone().with_size(save.header.size()))
}

/// Only the classic generator never changes, so only its worlds can be a base.
fn generate_base(seed: &Seed, recipe: &Recipe) -> Result<Base> {
    if recipe.generator != Generator::Classic {
        return Err(Error::unsuitable(format!(
            "only a classic world can be a delta on its seed, and this one is {}",
            recipe.generator
        )));
    }
    let meta = Meta { id: String::new(), name: String::new(), seed: seed.clone(), created_at: 0 };
    recipe.check()?;
    // Called directly, so that a program which only opens deltas links no other generator.
    let world = classic::generate(&Job::new(seed, recipe), &|_| (), &mut Default::default())?;
    let save = Save::of_world(&meta, world)?;
    Ok(Base::new(BaseName::Seed { recipe: recipe.changes() }, save))
}

impl Recipe {
    /// The recipe that a delta's base has on a map of `size`, if that base is the seed's world.
    pub fn of_base(base: &BaseName, size: Size) -> Result<Option<Self>, Finding> {
        let BaseName::Seed { recipe: changes } = base else { return Ok(None) };
        let mut recipe = Self::classic(size);
        recipe.merge_json(changes)?;
        let recipe = recipe.with_size(size);
        recipe.check().map(|()| Some(recipe))
    }
}

/// The whole save in a file of any version, a delta on its seed included.
pub fn load<'a>(reading: &Reading<'a>) -> Result<Save<'a>> {
    reading.load(reading.form(seed_base)?.base().map(Base::save))
}
