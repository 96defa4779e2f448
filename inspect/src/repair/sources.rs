//! The backup and the seed's world: comparing the save with them, and how far each is trusted.

use sov_savefmt::{
    Contents, Error, Header, Layer, Remedy, Result, Save, TileSet, TilesByLayer, keys,
};
use sov_worldgen::{Recipe, seed_base};

use super::Options;
use super::account::Source;
use crate::damage::seed::{Given, Regenerated, regenerate, seed_is_lost};
use crate::damage::{Diagnosis, Hints, Reference, Remains, copy_tiles};

#[derive(Default)]
pub(super) struct Sources<'s> {
    /// The backup, and then the seed's world.
    pub donors: Vec<Reference<'s>>,
    /// What the seed's world was made with.
    pub recipe: Option<Recipe>,
    /// Why the seed was passed over, if it was.
    pub notes: Vec<String>,
}

pub(super) fn read_backup(contents: &Contents) -> Result<Diagnosis<'_>> {
    let backup = Diagnosis::read(contents, Hints::default(), seed_base)?;
    match backup.findings().into_iter().find(|it| it.is_error() && backup.remains.is_err()) {
        Some(cause) => Err(Error::unsuitable(format!("the backup cannot be used: {cause}"))),
        None => Ok(backup),
    }
}

impl<'s> Sources<'s> {
    /// Compares `save` with each source. It comes with the save read again, if the best source
    /// places its bytes better.
    pub fn gather<'a>(
        save: &Diagnosis<'a>,
        remains: &Remains,
        backup: Option<Diagnosis<'s>>,
        asked: &Options,
    ) -> Result<(Self, Option<Diagnosis<'a>>)> {
        let (mut sources, mut best) = (Self::default(), None);
        let header = backup.as_ref().and_then(|it| it.remains.as_ref().ok()?.header.as_ref());
        let given = Given { seed: asked.seed, recipe: asked.recipe, backup: header };
        let is_asked_for = asked.from_seed || asked.seed.is_some() || asked.recipe.is_some();
        match regenerate(save, remains, given) {
            Err(Error::Unsuitable { message, .. }) if !is_asked_for => sources.notes.push(message),
            other => {
                let Regenerated { world, recipe, aligned } = other?;
                if is_asked_for {
                    check_seed(save, remains, &world, asked)?;
                }
                sources.notes.extend(world.found.objection.iter().map(|reason| {
                    let advice = "the world may have been made with a recipe";
                    format!("the seed is refused as a source: {reason}; {advice}")
                }));
                sources.donors.push(Reference { overrules: asked.from_seed, ..world });
                (sources.recipe, best) = (Some(recipe), aligned);
            }
        }
        if let Some(backup) = backup {
            let world = sources.donors.first();
            let mut backup = as_reference(backup, world)?;
            // One comparison covers the whole map if the seed stands in for what the backup lacks.
            let lacks = backup.lacks.clone();
            if let Some(world) = world.filter(|it| it.header().size() == backup.header().size()) {
                for &layer in &world.found.layers {
                    let tiles = std::mem::take(&mut backup.lacks[layer]);
                    copy_tiles(&world.save.layers, &mut backup.save.layers, layer, &tiles)?;
                }
            }
            (backup.found, best) = save.compare(&backup)?;
            if let Some(reason) = objection(remains, &backup) {
                let message =
                    format!("the backup is refused as a source: {reason}; it is not of this world");
                return Err(Error::unsuitable(message));
            }
            sources.donors.insert(0, Reference { lacks, overrules: asked.from_backup, ..backup });
        }
        if remains.seed().is_none() && !sources.trusted().any(|it| it.header().seed().is_some()) {
            return Err(seed_is_lost());
        }
        Ok((sources, best))
    }

    /// The donors that nothing speaks against.
    pub fn trusted(&self) -> impl Iterator<Item = &Reference<'s>> + Clone {
        self.donors.iter().filter(|donor| donor.found.objection.is_none())
    }

    pub fn trusted_as(&self, source: Source) -> Option<&Reference<'s>> {
        self.trusted().find(|donor| donor.source() == source)
    }
}

/// Judges a backup as any save is judged.
fn as_reference<'b>(backup: Diagnosis<'b>, world: Option<&Reference>) -> Result<Reference<'b>> {
    let (found, aligned) = world.map(|it| backup.compare(it)).transpose()?.unwrap_or_default();
    let Diagnosis { file, remains, .. } = aligned.unwrap_or(backup).conclude(&found);
    let remains = remains?;
    let lacks = TilesByLayer::from_fn(|layer| remains.unsound(layer)).union(&file.guessed);
    let unchecked =
        TilesByLayer::from_fn(|it| match remains.is_version_1() && !found.speaks_for(it) {
            true => TileSet::all(remains.size()),
            false => remains.unexplained[it].clone(),
        });
    let header =
        remains.header.map_or_else(|| remains.members.completed(remains.layers.size()), Ok)?;
    let backup = Reference::new(Save::new(header, remains.layers), true);
    Ok(Reference { lacks, unexplained: remains.unexplained, unchecked, ..backup })
}

fn has_its_seed(remains: &Remains, source: &Reference) -> bool {
    let [ours, theirs] = [remains.seed(), source.header().seed()].map(|it| Some(it?.to_string()));
    ours.is_some() && ours == theirs
}

/// Why a source that the caller named cannot be used.
fn objection(remains: &Remains, source: &Reference) -> Option<String> {
    let has_its_id = source.is_backup
        && remains.raw(keys::ID).is_some_and(|id| Some(id) == source.header().raw(keys::ID));
    let is_unproven = !source.found.is_confirmed && !has_its_seed(remains, source) && !has_its_id;
    let unproven = is_unproven.then(|| match remains.seed() {
        Some(_) => "its seed is not the header's".to_owned(),
        None => "nothing survives to compare it with".to_owned(),
    });
    source.found.objection.clone().or(unproven)
}

/// Fails if the seed or recipe that the caller named does not fit.
fn check_seed(
    save: &Diagnosis,
    remains: &Remains,
    world: &Reference,
    asked: &Options,
) -> Result<()> {
    let (mut reason, discord) = (objection(remains, world), world.found.discord);
    // A recipe that differs only a little passes for edits, unless the save's own fits better.
    if reason.is_none() && asked.recipe.is_some() && discord > 0 {
        let own = regenerate(save, remains, Given { seed: asked.seed, ..Given::default() });
        let own = own.map(|own| own.world.found);
        reason = own.is_ok_and(|own| own.objection.is_none() && own.discord < discord).then(|| {
            "the one that the save records or implies agrees better with what survives".to_owned()
        });
    }
    let Some(reason) = reason else { return Ok(()) };
    let (name, advice, remedies): (_, _, &[_]) = match asked.recipe {
        _ if !has_its_seed(remains, world) => {
            ("seed", "check it and the recipe", &[Remedy::Seed, Remedy::Recipe])
        }
        Some(_) => ("recipe", "the world was not made with it", &[]),
        None => ("seed", "give the recipe that made the world", &[Remedy::Recipe]),
    };
    let message = format!("the {name} is refused as a source: {reason}; {advice}");
    Err(Error::Unsuitable { message, remedies })
}

/// A reference as a donor of lost parts.
impl Reference<'_> {
    pub(super) fn source(&self) -> Source {
        if self.is_backup { Source::Backup } else { Source::Regenerated }
    }

    pub(super) fn header(&self) -> &Header {
        &self.save.header
    }

    /// What may have been lost by taking tiles of `layer` from here.
    pub(super) fn loss(&self, layer: Layer) -> Option<&'static str> {
        match layer.changes_in_play() {
            _ if self.found.is_this_save => None,
            true if self.is_backup => Some("any play since the backup"),
            true => Some("any change made in play"),
            false => self.found.is_edited.then_some("any edit here, since the terrain has others"),
        }
    }
}
