//! Making a whole header of what survives of one.
//!
//! Where parts are gone, each source gives a draft. Version 2's digest shows which is right, and in
//! version 1 the header's length does.

use sov_savefmt::json::{Document, stringify};
use sov_savefmt::{FormatVersion, HEADER_START, Header, Meta, Result, keys};
use xxhash_rust::xxh3::xxh3_64;

use super::account::{Entry, Origin};
use super::patient::Patient;
use super::seed::seed_is_lost;
use super::source::Source;
use super::{guess, points};

/// A header, and an entry for each key that is not the file's own.
struct Draft {
    header: Header,
    entries: Vec<Entry>,
}

/// Fails if the header has lost its seed and no source could be trusted for it.
pub(super) fn require_seed(patient: &Patient, sources: &[Source]) -> Result<()> {
    let has_one = |it: &Source| it.is_trusted() && it.candidate.save.header.seed().is_some();
    if patient.seed().is_some() || sources.iter().any(has_one) {
        Ok(())
    } else {
        Err(seed_is_lost())
    }
}

/// The header for the mended layers, and where its parts come from.
pub(super) fn mend(patient: &Patient, sources: &[Source]) -> Result<(Header, Vec<Entry>)> {
    let trusted: Vec<&Source> = sources.iter().filter(|source| source.is_trusted()).collect();
    let Draft { mut header, mut entries } = match &patient.header {
        Some(header) if patient.has_sound_header() => {
            Draft { header: header.clone(), entries: Vec::new() }
        }
        _ => rebuild(patient, sources, &trusted)?,
    };
    entries.extend(points::mend(&mut header, sources)?);
    // Only a seed that was given, and that the terrain bears out, can differ from the header's.
    let generated = trusted.iter().find(|source| source.candidate.origin == Origin::Regenerated);
    let seed = generated.and_then(|source| source.candidate.save.header.seed());
    if let Some(seed) =
        seed.filter(|seed| header.seed().is_none_or(|own| own.to_string() != seed.to_string()))
    {
        header.set(keys::SEED, &seed)?;
        entries.push(entry(keys::SEED, Origin::Regenerated, None));
    }
    let proven = patient.reading.proves_header(&header) == Some(true);
    if proven {
        entries.iter_mut().for_each(|entry| (entry.proven, entry.loss) = (true, None));
    }
    entries.insert(0, Entry { proven, ..Entry::new("header", Origin::Kept, None) });
    Ok((header, entries))
}

fn entry(key: &str, origin: Origin, loss: Option<&str>) -> Entry {
    Entry::new(&format!("header.{key}"), origin, loss)
}

fn rebuild(patient: &Patient, sources: &[Source], trusted: &[&Source]) -> Result<Draft> {
    let wreck = patient.diagnosis.wreck.as_ref();
    let members = &patient.members;
    let has_no_gap = patient.has_every_member;
    let length = match &patient.header {
        Some(header) => Some(header.document().text().len()),
        None => wreck.and_then(|wreck| wreck.shape?.start?.checked_sub(HEADER_START)),
    };
    let is_right = |draft: &Draft| {
        let text = draft.header.document().text();
        points::missing_from(patient, draft.header.raw(keys::POINTS)).is_empty()
            && match patient.version {
                _ if has_no_gap => true,
                FormatVersion::V1 => length == Some(text.len()),
                _ => patient.reading.proves_header(&draft.header) == Some(true),
            }
    };
    let drafter = Drafter { patient, sources, trusted, members };
    let donors = trusted.iter().copied().map(Some).chain([None]);
    for (donor, with_optional) in donors.flat_map(|donor| [(donor, false), (donor, true)]) {
        let draft = drafter.draft(donor, with_optional && !has_no_gap)?;
        if is_right(&draft) {
            return Ok(draft);
        }
    }
    let fits = |source: &&Source| !source.agreement.is_edited;
    let donor = trusted.iter().copied().find(fits);
    let is_backup = donor.is_some_and(|source| source.candidate.origin == Origin::Backup);
    let mut draft = drafter.draft(donor, is_backup)?;
    let list = points::with_survivors(patient, draft.header.raw(keys::POINTS).unwrap_or("[]"));
    draft.header.set_raw(keys::POINTS, &list)?;
    let loss = "whatever else the damaged bytes held, such as state, items or an author's points";
    draft.entries.push(Entry::new("header, the rest", Origin::Dropped, Some(loss)));
    Ok(draft)
}

struct Drafter<'d, 'p> {
    patient: &'d Patient<'p>,
    sources: &'d [Source<'d>],
    trusted: &'d [&'d Source<'d>],
    /// The members that survive and have the right type.
    members: &'d Document,
}

impl Drafter<'_, '_> {
    /// A header with the points of `donor`, or else of the layers, and perhaps its optional parts.
    fn draft(&self, donor: Option<&Source>, with_optional: bool) -> Result<Draft> {
        let (size, mut entries) = (self.patient.size(), Vec::new());
        let mut document = self.outline()?;
        let is_guess = self
            .patient
            .diagnosis
            .wreck
            .as_ref()
            .and_then(|it| it.shape)
            .is_some_and(|it| !it.is_sure)
            && self.trusted.is_empty();
        for (key, side) in [(keys::WIDTH, size.width), (keys::HEIGHT, size.height)] {
            if document.whole_number(key) != Some(side as u64) {
                document.set_raw(key, &side.to_string())?;
                entries.push(match is_guess {
                    true => {
                        entry(key, Origin::Guessed, Some("certainty: it comes from the layers"))
                    }
                    false => entry(key, Origin::Regenerated, None),
                });
            }
        }
        let needed =
            [keys::SEED, keys::SEA_LEVEL, keys::CREATED_AT, keys::ID, keys::NAME, keys::POINTS];
        for key in needed.into_iter().filter(|key| self.members.raw(key).is_none()) {
            let (json, origin, loss) = self.value(key, &document, donor)?;
            document.set_raw(key, &json)?;
            entries.push(entry(key, origin, loss));
        }
        if let Some(donor) = donor.filter(|_| with_optional) {
            document = self.with_optional_parts(&document, donor, &mut entries)?;
        }
        let header = Header::completing(document)?;
        if header.raw(keys::LAYERS) != self.members.raw(keys::LAYERS) {
            entries.push(entry(keys::LAYERS, Origin::Regenerated, None));
        }
        Ok(Draft { header, entries })
    }

    /// The header's own text where that has every key. Otherwise the game's keys in the game's
    /// order, null where they are lost, and then the other survivors.
    fn outline(&self) -> Result<Document> {
        let wreck = self.patient.diagnosis.wreck.as_ref();
        let own = self
            .patient
            .header
            .as_ref()
            .map(Header::document)
            .or(wreck.and_then(|it| it.document.as_ref()));
        if let Some(own) = own.filter(|own| keys::GAME.iter().all(|key| own.raw(key).is_some())) {
            return Ok(own.clone());
        }
        let game = keys::GAME.map(|key| (key, self.members.raw(key).unwrap_or("null")));
        let others = self.members.members().filter(|(key, _)| !keys::GAME.contains(key));
        Document::from_members(game.into_iter().chain(others))
    }

    /// The JSON for a lost key, where it comes from, and what it may have lost.
    fn value(
        &self,
        key: &str,
        document: &Document,
        donor: Option<&Source>,
    ) -> Result<(String, Origin, Option<&'static str>)> {
        let taken = |source: &Source| {
            Some((source.candidate.save.header.raw(key)?.to_owned(), source.candidate.origin, None))
        };
        let copy = self.trusted.iter().find(|source| source.agreement.is_this_save);
        let known = match key {
            keys::POINTS => donor.and_then(taken),
            keys::SEED | keys::SEA_LEVEL => self.trusted.iter().find_map(|source| taken(source)),
            _ => copy.and_then(|source| taken(source)),
        };
        if let Some(known) = known {
            return Ok(known);
        }
        let guessed = |json| Ok((json, Origin::Guessed, Some("its true value")));
        let backup = self.trusted.iter().find(|source| source.candidate.origin == Origin::Backup);
        let from_backup = backup.and_then(|source| taken(source)).map(|(json, ..)| json);
        match key {
            keys::SEED => Err(seed_is_lost()),
            keys::SEA_LEVEL => guessed(stringify(&guess::sea_level(&self.patient.layers))?),
            keys::CREATED_AT => match self.members.string(keys::ID).as_deref().and_then(time_in) {
                Some(time) => Ok((time.to_string(), Origin::Regenerated, None)),
                None => guessed(from_backup.unwrap_or("0".into())),
            },
            keys::ID => {
                let time = document.whole_number(keys::CREATED_AT).unwrap_or(0);
                let random = xxh3_64(self.patient.members.text().as_bytes());
                guessed(stringify(&Meta::new_id(time, random))?)
            }
            keys::NAME => guessed(from_backup.unwrap_or(stringify(Meta::DEFAULT_NAME)?)),
            _ => {
                let sea_level = document.number(keys::SEA_LEVEL).unwrap_or_default();
                Ok((
                    points::recomputed(self.patient, self.sources, sea_level)?,
                    Origin::Regenerated,
                    None,
                ))
            }
        }
    }

    /// `document` with the donor's members that it lacks, in the donor's order.
    fn with_optional_parts(
        &self,
        document: &Document,
        donor: &Source,
        entries: &mut Vec<Entry>,
    ) -> Result<Document> {
        let theirs = donor.candidate.save.header.document();
        for (key, _) in theirs.members().filter(|(key, _)| document.raw(key).is_none()) {
            let is_settled = donor.agreement.is_this_save || key == keys::GENERATOR;
            let loss = (!is_settled).then_some("any change made in play");
            entries.push(entry(key, donor.candidate.origin, loss));
        }
        let in_their_order =
            theirs.members().map(|(key, json)| (key, document.raw(key).unwrap_or(json)));
        let only_ours = document.members().filter(|(key, _)| theirs.raw(key).is_none());
        Document::from_members(in_their_order.chain(only_ours))
    }
}

/// The time in an id of the game's form.
fn time_in(id: &str) -> Option<u64> {
    id.strip_prefix("save-")?.split_once('-')?.0.parse().ok()
}
