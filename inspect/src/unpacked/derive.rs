//! Letting the other layers follow an elevation that was painted.

use sov_savefmt::{Error, Finding, Layer, Remedy, Result, Save};
use sov_worldgen::edit::{self, Outcome};
use sov_worldgen::{Origin, Recipe};

use super::Packed;
use crate::edit::follow_names;

impl Packed<'_> {
    /// Lets climate, rivers, biomes, resources, owners and points follow wherever the elevation was
    /// changed, by the rules of `recipe` or else of the save's own. Returns what changed, and
    /// the [warnings about names](crate::edit::Edited::warnings).
    ///
    /// The change is measured against [`unpainted`](Self::unpainted). A folder without pictures has
    /// none, and then the seed's world serves, if the save still has that world's climate.
    pub fn derive(&mut self, recipe: Option<&Recipe>) -> Result<(Outcome, Vec<Finding>)> {
        let unpainted = match self.unpainted.take() {
            Some(unpainted) => unpainted,
            None => self.seeds_world(recipe)?.ok_or_else(|| Error::Unsuitable {
                message: "the folder does not say what the elevation was before it was changed; \
                          give the save that it was unpacked from"
                    .into(),
                remedies: &[Remedy::Unpainted],
            })?,
        };
        let recipe = recipe.cloned().unwrap_or_else(|| edit::rules_of(&unpainted));
        let outcome = edit::derive(&mut self.save, &unpainted, &recipe)?;
        Ok((outcome, follow_names(&unpainted, &mut self.save)?))
    }

    fn seeds_world(&self, recipe: Option<&Recipe>) -> Result<Option<Save<'static>>> {
        let Save { header, layers, .. } = &self.save;
        let Ok(mut origin) = Origin::of(header) else { return Ok(None) };
        origin.recipe = recipe.map_or(origin.recipe, |it| it.clone().with_size(layers.size()));
        let (world, mut header) = (origin.generate()?, header.clone());
        let is_same = |layer| world.layer_bytes(layer) == layers.bytes(layer);
        if !(is_same(Layer::Temperature) && is_same(Layer::Humidity)) {
            return Ok(None);
        }
        header.set_sea_level(world.sea_level)?;
        Ok(Some(Save::new(header, world.try_into()?)))
    }
}
