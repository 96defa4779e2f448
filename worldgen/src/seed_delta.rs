//! Saves that hold only what differs from the classic world of their seed.

use sov_savefmt::{BaseName, Code, Error, Finding, Meta, Reading, Result, Save, Seed};

use crate::{Generator, Recipe, generate};

/// The game's save for a seed and a recipe, as the base of a delta.
pub struct SeedBase {
    save: Save<'static>,
    name: BaseName,
}

impl SeedBase {
    /// Generates the base. Only the classic generator is frozen for good, so only it can be one.
    pub fn new(seed: &Seed, recipe: &Recipe) -> Result<Self> {
        if recipe.generator != Generator::Classic {
            let message = format!(
                "only a classic world can be a delta on its seed, and this one is {}",
                recipe.generator
            );
            return Err(Error::Misuse(message));
        }
        let meta =
            Meta { id: String::new(), name: String::new(), seed: seed.clone(), created_at: 0 };
        let save = Save::of_world(&meta, generate(seed, recipe, &|_| ())?)?;
        Ok(Self { save, name: BaseName::Seed { recipe: recipe.changes() } })
    }

    /// Generates the base that a file needs, if it is a delta on its seed.
    pub fn of(reading: &Reading) -> Result<Option<Self>> {
        let Some(summary) = reading.summary() else { return Ok(None) };
        let Some(BaseName::Seed { recipe: changes }) = &summary.base else { return Ok(None) };
        let unusable = |why: &str| {
            Finding::new(Code::WrongBase, format!("the delta's base cannot be made: {why}"))
        };
        let (seed, size) =
            summary.seed.zip(summary.size).ok_or_else(|| unusable("the header has no seed"))?;
        let mut recipe = Recipe::classic(size);
        let merged = recipe.merge_json(changes);
        let recipe = recipe.with_size(size);
        merged.and_then(|()| recipe.check()).map_err(|finding| unusable(&finding.message))?;
        Self::new(&seed, &recipe).map(Some)
    }

    /// What to hand a [`Reading`] as the base.
    pub fn save(&self) -> &Save<'static> {
        &self.save
    }

    /// Gives up the base.
    pub fn into_save(self) -> Save<'static> {
        self.save
    }

    /// Whether most of `save`'s elevation is this base's, as it is when the recipe is right.
    pub fn resembles(&self, save: &Save) -> bool {
        let [ours, theirs] = [&self.save, save].map(|save| save.layers.elevation());
        2 * ours.iter().zip(theirs).filter(|(a, b)| a == b).count() >= ours.len()
    }

    /// The bytes of `save` as a delta on this base.
    pub fn encode(&self, save: &Save) -> Result<Vec<u8>> {
        if save.header.seed() != self.save.header.seed() {
            return Err(Error::Misuse("the save does not have its base's seed".into()));
        }
        save.encode_delta(&self.save, &self.name)
    }
}

/// The whole save in a file of any version, a delta on its seed included.
pub fn load<'a>(reading: &Reading<'a>) -> Result<Save<'a>> {
    reading.check()?;
    reading.load(SeedBase::of(reading)?.as_ref().map(SeedBase::save))
}
