//! Where lost tiles can come from, and how far each such source is trusted.

use sov_savefmt::{Contents, Error, FormatVersion, Layer, Meta, Reading, Result, Save, Seed, keys};
use sov_worldgen::{Recipe, generate_save};

use super::Options;
use super::account::Origin;
use super::agreement::Agreement;
use super::patient::Patient;
use super::runs::Runs;
use crate::damage::diagnose;

/// A save that may be of the same world.
pub(super) struct Candidate<'c> {
    pub origin: Origin,
    pub save: Save<'c>,
    /// For each layer, the tiles that it lacks itself.
    pub unsound: [Runs; 8],
    /// What a seed's world was made with.
    pub recipe: Option<Recipe>,
}

impl<'c> Candidate<'c> {
    pub fn backup(contents: &'c Contents) -> Result<Self> {
        let unusable = |error: Error| match error {
            Error::Refused(finding) => {
                Error::Misuse(format!("the backup cannot be used: {finding}"))
            }
            other => other,
        };
        let diagnosis = diagnose(contents, &Reading::new(contents)).map_err(unusable)?;
        let backup = Patient::of(contents, &diagnosis, None).map_err(unusable)?;
        let mut unsound = Layer::ALL.map(|layer| backup.unsound(layer));
        for run in &diagnosis.guessed {
            let runs = &mut unsound[run.layer as usize];
            *runs = super::runs::union(runs, std::slice::from_ref(&run.tiles));
        }
        let (Some(header), None) = (backup.header, &diagnosis.restored) else {
            let mut members = backup.members;
            members.set_raw(keys::WIDTH, &backup.layers.size().width.to_string())?;
            members.set_raw(keys::HEIGHT, &backup.layers.size().height.to_string())?;
            let save =
                Save::new(sov_savefmt::Header::completing(members)?, backup.layers).into_owned()?;
            return Ok(Self { origin: Origin::Backup, save, unsound, recipe: None });
        };
        // A plain file is read again so that its layers can stay borrowed.
        let layers = match backup.version {
            FormatVersion::V1 => Reading::new(contents).salvage(None)?.layers,
            _ => backup.layers.into_owned()?,
        };
        Ok(Self { origin: Origin::Backup, save: Save::new(header, layers), unsound, recipe: None })
    }

    pub fn generated(seed: &Seed, recipe: Recipe) -> Result<Self> {
        let meta =
            Meta { id: String::new(), name: String::new(), seed: seed.clone(), created_at: 0 };
        // A version 2 header has the nations and the recipe, should the save have lost its own.
        let save = generate_save(&meta, &recipe, FormatVersion::V2, &|_| ())?;
        Ok(Self {
            origin: Origin::Regenerated,
            save,
            unsound: Default::default(),
            recipe: Some(recipe),
        })
    }
}

/// A candidate that has been compared with what survives.
pub(super) struct Source<'s> {
    pub candidate: Candidate<'s>,
    pub agreement: Agreement,
}

impl<'s> Source<'s> {
    /// Fails if the user named the source and it does not agree.
    pub fn vet(candidate: Candidate<'s>, patient: &Patient, options: &Options) -> Result<Self> {
        let agreement = Agreement::between(patient, &candidate);
        let seeds =
            [patient.seed(), candidate.save.header.seed()].map(|it| it.map(|it| it.to_string()));
        let has_its_seed = seeds[0].is_some() && seeds[0] == seeds[1];
        let (name, advice) = match candidate.origin {
            Origin::Backup => ("the backup", "it is not of this world"),
            _ if !options.names_the_seed() => return Ok(Self { candidate, agreement }),
            _ if !has_its_seed => ("the seed", "check --seed and --recipe"),
            _ if options.recipe.is_some() => ("the recipe", "the world was not made with it"),
            _ => ("the seed", "pass the --recipe that made the world"),
        };
        let unproven = (!agreement.is_confirmed && !has_its_seed).then(|| match seeds[0] {
            Some(_) => "its seed is not the header's".to_owned(),
            None => "nothing survives to compare it with".to_owned(),
        });
        match agreement.objection.as_ref().map(|it| it.reason.clone()).or(unproven) {
            Some(reason) => {
                Err(Error::Misuse(format!("{name} is refused as a source: {reason}; {advice}")))
            }
            None => Ok(Self { candidate, agreement }),
        }
    }

    pub fn is_trusted(&self) -> bool {
        self.agreement.objection.is_none()
    }

    /// A seed that is refused for what it makes of the elevation still has the elevation right.
    pub fn serves(&self, layer: Layer) -> bool {
        let spared = |objection: &super::agreement::Objection| objection.spares_elevation;
        self.agreement.objection.as_ref().is_none_or(|it| layer == Layer::Elevation && spared(it))
    }

    /// Why the save's own seed was passed over.
    pub fn note(&self) -> Option<String> {
        let reason = &self.agreement.objection.as_ref()?.reason;
        Some(format!(
            "the seed is refused as a source: {reason}; pass the --recipe that made the world, or a --backup"
        ))
    }

    /// What may have been lost by taking tiles of `layer` from here.
    pub fn loss(&self, layer: Layer) -> Option<&'static str> {
        match self.candidate.origin {
            Origin::Backup if self.agreement.is_this_save => None,
            Origin::Backup if layer.changes_in_play() => Some("any play since the backup"),
            _ if layer.changes_in_play() => Some("any change made in play"),
            _ if self.agreement.is_edited => Some("any edit here, since the terrain has others"),
            _ => None,
        }
    }
}
