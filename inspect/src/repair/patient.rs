//! A damaged save: its layers as far as they survive, and which tiles cannot be believed.

use sov_savefmt::json::Document;
use sov_savefmt::{
    Base, BaseName, Code, Contents, Finding, FormatVersion, Header, Layer, Layers, Reading, Result,
    Save, Seed, Size, TileRun, keys, parallel,
};
use sov_worldgen::seed_base;

use super::faint::with_garbage;
use super::runs::{self, Runs};
use super::{Options, hopeless};
use crate::damage::{Diagnosis, Fields, shown_members};
use crate::validate::{bad_tiles, bad_values};

pub(super) struct Patient<'a> {
    pub diagnosis: &'a Diagnosis,
    /// Reads the file with whatever could be undone undone.
    pub reading: Reading<'a>,
    /// The diagnosis's, and the bad values.
    pub findings: Vec<Finding>,
    pub version: FormatVersion,
    /// What a delta is a delta on.
    pub base: Option<(Save<'static>, BaseName)>,
    /// The header, if it survives whole.
    pub header: Option<Header>,
    /// The header's members, as far as they survive.
    pub members: Document,
    /// Whether the header has no gap that further members may have been in.
    pub has_every_member: bool,
    pub layers: Layers<'a>,
    /// For each layer, the tiles that are gone.
    pub lost: [Runs; 8],
    /// For each layer, the other tiles that hold what no tile may.
    pub bad: [Runs; 8],
    pub trailing: usize,
    has_bad_fields: bool,
}

impl<'a> Patient<'a> {
    /// `backup` may be the save that the file is a delta on.
    pub fn of(file: &'a [u8], diagnosis: &'a Diagnosis, backup: Option<&Contents>) -> Result<Self> {
        let reading = Reading::new(diagnosis.bytes(file));
        let refusal = |error| hopeless(&diagnosis.findings, error);
        let base = base_of(&reading, backup)?;
        let salvage =
            diagnosis.salvage(&reading, base.as_ref().map(|base| &base.0)).map_err(refusal)?;
        let stored = reading.summary().map_or(FormatVersion::V1, |summary| summary.format_version);
        let header = salvage.header.filter(|_| diagnosis.wreck.is_none());
        let members = match (&diagnosis.wreck, &header, reading.readable_header()) {
            (Some(wreck), ..) => wreck.fields.members.clone(),
            (_, Some(header), _) => header.document().clone(),
            (_, _, Some(readable)) => shown_members(readable)?,
            _ => Document::from_members([])?,
        };
        let mut patient = Self {
            diagnosis,
            findings: diagnosis.findings.clone(),
            version: diagnosis.wreck.as_ref().map_or(stored, |wreck| wreck.version),
            lost: Layer::ALL.map(|layer| salvage.lost[layer].to_vec()),
            trailing: salvage.trailing.len(),
            layers: salvage.layers,
            bad: Default::default(),
            has_bad_fields: false,
            has_every_member: diagnosis
                .wreck
                .as_ref()
                .map_or(header.is_some(), |it| it.fields.is_one_piece),
            reading,
            base,
            header,
            members,
        };
        patient.check_digests();
        patient.check_values();
        if patient.has_bad_fields {
            let fields = Fields::of_document(&patient.members)?;
            (patient.members, patient.has_every_member) = (fields.members, fields.is_one_piece);
        }
        Ok(patient)
    }

    /// Intact frames that do not give their digest are no part of the diagnosis.
    fn check_digests(&mut self) {
        let is_incomplete = self.header.is_none() || self.lost.iter().any(|runs| !runs.is_empty());
        if is_incomplete && !self.findings.iter().any(Finding::is_error) {
            let loaded = self.reading.load(self.base.as_ref().map(|base| &base.0));
            if let Err(sov_savefmt::Error::Refused(finding)) = loaded {
                self.findings.push(finding);
            }
        }
    }

    fn check_values(&mut self) {
        let bad = parallel::map(Layer::ALL, |layer| {
            let lost = &self.lost[layer as usize];
            if runs::count(lost) == self.size().tiles() {
                return Runs::new();
            }
            let bad = bad_tiles(&self.layers, layer, self.header.as_ref());
            runs::without(&with_garbage(&self.layers, layer, runs::without(&bad, lost)), lost)
        });
        self.bad.iter_mut().zip(bad).for_each(|(slot, bad)| *slot = bad);
        let Some(header) = self.header.clone() else { return };
        let found = bad_values(&Save::new(header, self.layers.view()));
        let is_new = |finding: &Finding| {
            finding.place.layer.is_none_or(|layer| !self.bad[layer as usize].is_empty())
        };
        let found: Vec<Finding> = found.into_iter().filter(is_new).collect();
        self.has_bad_fields = found.iter().any(|it| it.place.layer.is_none() && it.is_error());
        self.findings.extend(found);
    }

    pub fn size(&self) -> Size {
        self.layers.size()
    }

    pub fn seed(&self) -> Option<Seed> {
        let number = self.members.number(keys::SEED).filter(|number| number.is_finite());
        number.map(Seed::Number).or_else(|| self.members.string(keys::SEED).map(Seed::Text))
    }

    pub fn sea_level(&self) -> Option<f64> {
        self.members.number(keys::SEA_LEVEL).filter(|level| (0.0..=1.0).contains(level))
    }

    /// The tiles of a layer that need a new value.
    pub fn unsound(&self, layer: Layer) -> Runs {
        runs::union(&self.lost[layer as usize], &self.bad[layer as usize])
    }

    pub fn has_sound_header(&self) -> bool {
        self.header.is_some() && !self.has_bad_fields
    }

    /// Whether anything is missing or in doubt, or `options` ask for a comparison.
    pub fn needs_sources(&self, options: &Options) -> bool {
        let other_seed =
            options.seed.map(Seed::to_string) != self.seed().as_ref().map(Seed::to_string);
        self.lost.iter().chain(&self.bad).any(|runs| !runs.is_empty())
            || !self.has_sound_header()
            || self.diagnosis.wants_guides
            || options.from_seed
            || options.seed.is_some() && other_seed
    }

    /// Whether the stored bytes can be written as they are, up to [`Self::stored_length`].
    pub fn is_whole_as_stored(&self) -> bool {
        // Trailing bytes that version 2 carries in frames have no place in the file to cut at.
        let can_be_cut = |it: &Finding| it.code == Code::TrailingBytes && it.place.bytes.is_some();
        self.reading.survey().findings.iter().all(can_be_cut)
            && self
                .header
                .iter()
                .all(|header| header.check_embedded(None).iter().all(|it| !it.is_error()))
    }

    pub fn stored_length(&self) -> usize {
        self.reading.stated_length().unwrap_or(0) as usize
    }
}

fn base_of(
    reading: &Reading,
    backup: Option<&Contents>,
) -> Result<Option<(Save<'static>, BaseName)>> {
    let Some(name) = reading.summary().and_then(|summary| summary.base) else { return Ok(None) };
    let save = match (&name, backup) {
        (BaseName::Save { .. }, Some(backup)) => {
            Some(sov_worldgen::load(&Reading::new(backup))?.into_owned()?)
        }
        (BaseName::Save { id }, None) => {
            let message = format!("the save is a delta on the save {id:?}; pass that as --backup");
            return Err(Finding::new(Code::WrongBase, message).into());
        }
        _ => seed_base(reading)?.map(Base::into_save),
    };
    Ok(save.map(|save| (save, name)))
}

pub(super) fn tiles_of(layer: Layer, runs: &[TileRun]) -> Runs {
    runs::merged(runs.iter().filter(|run| run.layer == layer).map(|run| run.tiles.clone()))
}
