//! The backup and the seed's world: comparing the save with them, and how far each is trusted.

use sov_savefmt::{
    Contents, Error, FormatVersion, Header, Layer, Remedy, Result, Save, Seed, TileRun, TileSet,
    TilesByLayer, keys,
};
use sov_worldgen::{Recipe, seed_base};

use super::account::Source;
use crate::damage::seed::{Given, Regenerated, regenerate, seed_is_lost};
use crate::damage::{Comparison, Diagnosis, Hints, Reference, Remains, Verdict};

/// What the caller asks for, beyond giving a backup.
#[derive(Clone, Copy)]
pub(super) struct Requests<'r> {
    pub from_backup: bool,
    pub from_seed: bool,
    pub seed: Option<&'r Seed>,
    pub recipe: Option<&'r Recipe>,
}

/// A save to take lost parts from, and how it compares with the damaged one.
pub(super) struct Donor<'d> {
    pub source: Source,
    pub reference: Reference<'d>,
    pub comparison: Comparison,
    /// Whether to take its side wherever the save differs.
    pub overrules: bool,
    /// Whether it is the very save, as far as anything shows.
    pub is_this_save: bool,
    /// Its tiles that may be damaged.
    pub unexplained: TilesByLayer,
}

pub(super) struct Sources<'s> {
    /// The backup, and then the seed's world.
    pub donors: Vec<Donor<'s>>,
    /// What the seed's world was made with.
    pub recipe: Option<Recipe>,
    /// Why the seed was passed over, if it was.
    pub notes: Vec<String>,
}

pub(super) fn read_backup(contents: &Contents) -> Result<Diagnosis<'_>> {
    let backup = Diagnosis::read(contents, Hints::default(), seed_base)?;
    let cause = backup.findings().into_iter().find(|it| it.is_error() && backup.remains.is_err());
    cause
        .map_or(Ok(backup), |it| Err(Error::unsuitable(format!("the backup cannot be used: {it}"))))
}

impl<'s> Sources<'s> {
    /// Concludes the diagnosis of `save`, whose layers were found, by the best reference there is.
    pub fn gather<'a>(
        save: Diagnosis<'a>,
        backup: Option<Diagnosis<'s>>,
        asked: Requests,
    ) -> Result<(Diagnosis<'a>, Self)> {
        let Ok(remains) = &save.remains else {
            unreachable!("repair stops where no layers are found")
        };
        let backup_header =
            backup.as_ref().and_then(|it| it.remains.as_ref().ok()?.header.as_ref());
        let given = Given { seed: asked.seed, recipe: asked.recipe, backup: backup_header };
        let is_asked_for = asked.from_seed || asked.seed.is_some() || asked.recipe.is_some();
        let mut sources = Self { donors: Vec::new(), recipe: None, notes: Vec::new() };
        let world = match regenerate(&save, remains, given) {
            Err(Error::Unsuitable { message, .. }) if !is_asked_for => {
                sources.notes.push(message);
                None
            }
            other => Some(other?),
        };
        if let Some(world) = world.as_ref().filter(|_| is_asked_for) {
            check_seed(&save, remains, world, asked)?;
        }

        let mut best = None;
        if let Some(backup) = backup {
            let (mut reference, unexplained) =
                as_reference(backup, world.as_ref().map(|it| &it.reference))?;
            // One comparison covers the whole map if the seed stands in for what the backup lacks.
            let lacks = reference.lacks.clone();
            if let Some(world) = world
                .as_ref()
                .filter(|it| it.reference.save.layers.size() == reference.save.layers.size())
            {
                for &layer in &world.trial.comparison.layers {
                    let tiles = std::mem::take(&mut reference.lacks[layer]);
                    copy_tiles(&mut reference.save.layers, &world.reference.save, layer, &tiles)?;
                }
            }
            let trial = save.compare(&reference)?;
            let comparison = trial.comparison.clone();
            if let Some(reason) = objection(remains, &reference, &comparison) {
                let message =
                    format!("the backup is refused as a source: {reason}; it is not of this world");
                return Err(Error::unsuitable(message));
            }
            // With no id and no time to go by, only the whole of play can show that it is this save.
            let has_a_stamp =
                [keys::ID, keys::CREATED_AT].iter().any(|key| remains.raw(key).is_some());
            let is_this_save = comparison.is_copy
                && !comparison.is_edited
                && comparison.changed.is_empty()
                && (has_a_stamp || remains.unsound(Layer::Ownership).is_empty());
            let reference = Reference { lacks, ..reference };
            sources.donors.push(Donor {
                source: Source::Backup,
                reference,
                comparison,
                overrules: asked.from_backup,
                is_this_save,
                unexplained,
            });
            best = Some(trial);
        }
        if let Some(Regenerated { reference, recipe, trial }) = world {
            let comparison = trial.comparison.clone();
            sources.notes.extend(comparison.objection.iter().map(|reason| {
                format!("the seed is refused as a source: {reason}; the world may have been made with a recipe")
            }));
            let (overrules, unexplained) = (asked.from_seed, TilesByLayer::default());
            sources.donors.push(Donor {
                source: Source::Regenerated,
                reference,
                comparison,
                overrules,
                is_this_save: false,
                unexplained,
            });
            (sources.recipe, best) = (Some(recipe), best.or(Some(trial)));
        }
        if remains.seed().is_none() && !sources.trusted().any(|it| it.header().seed().is_some()) {
            return Err(seed_is_lost());
        }
        Ok((save.conclude(best), sources))
    }

    /// The donors that nothing speaks against.
    pub fn trusted(&self) -> impl Iterator<Item = &Donor<'s>> + Clone {
        self.donors.iter().filter(|donor| donor.comparison.objection.is_none())
    }
}

/// Judges a backup as any save is judged. It comes with its tiles that may be damaged.
fn as_reference<'b>(
    backup: Diagnosis<'b>,
    world: Option<&Reference>,
) -> Result<(Reference<'b>, TilesByLayer)> {
    let trial = world.map(|world| backup.compare(world)).transpose()?;
    let backup = backup.conclude(trial);
    let doubts = backup.spots.iter().filter(|spot| spot.verdict == Verdict::Doubt);
    let mut doubted: TilesByLayer = doubts.flat_map(|spot| spot.tiles.iter().cloned()).collect();
    let unexplained = backup.unexplained();
    let (remains, mut lacks) = (backup.remains?, backup.file.guessed);
    for layer in Layer::ALL {
        lacks[layer] = lacks[layer].union(&remains.unsound(layer));
        if remains.version == FormatVersion::V1 && !backup.comparison.speaks_for(layer) {
            doubted[layer] = TileSet::all(remains.size());
        }
    }
    let header = match remains.header {
        Some(header) => header,
        None => {
            let (mut members, size) = (remains.members.whole, remains.layers.size());
            members.set_raw(keys::WIDTH, &size.width.to_string())?;
            members.set_raw(keys::HEIGHT, &size.height.to_string())?;
            Header::completing(members)?
        }
    };
    Ok((
        Reference { save: Save::new(header, remains.layers), is_backup: true, lacks, doubted },
        unexplained,
    ))
}

fn has_its_seed(remains: &Remains, reference: &Reference) -> bool {
    let [ours, theirs] =
        [remains.seed(), reference.save.header.seed()].map(|it| it.map(|it| it.to_string()));
    ours.is_some() && ours == theirs
}

/// Why a source that the caller named cannot be used.
fn objection(remains: &Remains, reference: &Reference, comparison: &Comparison) -> Option<String> {
    let has_its_id = reference.is_backup
        && remains.raw(keys::ID).is_some_and(|id| Some(id) == reference.save.header.raw(keys::ID));
    let is_unproven = !comparison.is_confirmed && !has_its_seed(remains, reference) && !has_its_id;
    let unproven = is_unproven.then(|| match remains.seed() {
        Some(_) => "its seed is not the header's".to_owned(),
        None => "nothing survives to compare it with".to_owned(),
    });
    comparison.objection.clone().or(unproven)
}

/// Fails if the seed or recipe that the caller named does not fit.
fn check_seed(
    save: &Diagnosis,
    remains: &Remains,
    world: &Regenerated,
    asked: Requests,
) -> Result<()> {
    let found = &world.trial.comparison;
    let mut reason = objection(remains, &world.reference, found);
    // A recipe that differs only a little passes for edits, unless the save's own fits better.
    if reason.is_none() && asked.recipe.is_some() && found.discord > 0 {
        let own = regenerate(save, remains, Given { seed: asked.seed, ..Given::default() });
        let fits_better = |own: &Comparison| own.objection.is_none() && own.discord < found.discord;
        reason = own.is_ok_and(|own| fits_better(&own.trial.comparison)).then(|| {
            "the one that the save records or implies agrees better with what survives".to_owned()
        });
    }
    let Some(reason) = reason else { return Ok(()) };
    let (name, advice, remedies): (_, _, &[_]) = match asked.recipe {
        _ if !has_its_seed(remains, &world.reference) => {
            ("seed", "check it and the recipe", &[Remedy::Seed, Remedy::Recipe])
        }
        Some(_) => ("recipe", "the world was not made with it", &[]),
        None => ("seed", "give the recipe that made the world", &[Remedy::Recipe]),
    };
    Err(Error::Unsuitable {
        message: format!("the {name} is refused as a source: {reason}; {advice}"),
        remedies,
    })
}

pub(super) fn copy_tiles(
    to: &mut sov_savefmt::Layers,
    from: &Save,
    layer: Layer,
    tiles: &TileSet,
) -> Result<()> {
    for tiles in tiles.iter() {
        let bytes = TileRun { layer, tiles: tiles.clone() }.bytes();
        to.bytes_mut(layer)?[bytes.clone()].copy_from_slice(&from.layers.bytes(layer)[bytes]);
    }
    Ok(())
}

impl Donor<'_> {
    pub fn header(&self) -> &Header {
        &self.reference.save.header
    }

    /// What may have been lost by taking tiles of `layer` from here.
    pub fn loss(&self, layer: Layer) -> Option<&'static str> {
        match self.source {
            _ if self.is_this_save => None,
            Source::Backup if layer.changes_in_play() => Some("any play since the backup"),
            _ if layer.changes_in_play() => Some("any change made in play"),
            _ if self.comparison.is_edited => Some("any edit here, since the terrain has others"),
            _ => None,
        }
    }
}
