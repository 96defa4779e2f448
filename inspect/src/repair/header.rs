//! Making a whole header of what survives of one.
//!
//! Where parts are gone, each source gives a draft. Version 2's digest shows which is right, and in
//! version 1 the header's length does.

use sov_savefmt::json::{Document, stringify};
use sov_savefmt::{Code, FormatVersion, HEADER_START, Header, Meta, Reading, Result, keys};
use sov_worldgen::{Recipe, strategic_points};
use xxhash_rust::xxh3::xxh3_64;

use super::account::{Entry, Source};
use super::doubts::{AFTER_A_SHIFT, MAY_BE_TORN};
use super::sources::Sources;
use super::{guess, points};
use crate::damage::seed::seed_is_lost;
use crate::damage::{RECORD_KEY, Reference, Remains, Restored, Spot, has_record, stated_length};

/// More bytes than this are not dropped from a header with its JSON still whole.
const MOST_DROPPED: usize = 4096;

/// A header, and an entry for each key that is not the file's own.
struct Draft {
    header: Header,
    entries: Vec<Entry>,
}

struct Drafter<'d, 'r> {
    remains: &'d Remains<'r>,
    file: &'d Restored<'r>,
    sources: &'d Sources<'d>,
}

/// The header for the mended layers, and where its parts come from.
pub(super) fn mend<'r>(
    remains: &Remains<'r>,
    file: &Restored<'r>,
    reading: &Reading,
    sources: &Sources,
) -> Result<(Header, Vec<Entry>)> {
    let drafter = Drafter { remains, file, sources };
    let overruling = |it| sources.trusted_as(it).filter(|donor| donor.overrules);
    let backup = overruling(Source::Backup).map(Reference::header);
    if let Some(header) = backup.filter(|it| it.check_values().is_empty()) {
        let source = if remains.header.as_ref() == backup { Source::Kept } else { Source::Backup };
        return Ok((header.clone(), vec![Entry::new("header", source, None)]));
    }
    let Draft { mut header, mut entries } = match &remains.header {
        Some(header) if remains.has_sound_header() => drafter.with_stated_length(header)?,
        _ => drafter.rebuild(reading)?,
    };
    entries.extend(points::mend(&mut header, sources)?);
    if let Some(world) = sources.trusted_as(Source::Regenerated) {
        // Only a seed that was given, and that the terrain bears out, can differ from the header's.
        let [ours, theirs] = [&header, world.header()].map(|it| Some(it.seed()?.to_string()));
        let takes_sea =
            overruling(Source::Regenerated).is_some() && world.found.sea_levels.is_some();
        for (key, is_taken) in [(keys::SEED, ours != theirs), (keys::SEA_LEVEL, takes_sea)] {
            if let Some(json) = world.header().raw(key).filter(|_| is_taken) {
                header.set_raw(key, json)?;
                entries.push(entry(key, Source::Regenerated, None));
            }
        }
    }
    if drafter.may_be_torn(&header) {
        entries.push(Entry::new(AFTER_A_SHIFT, Source::Kept, Some(MAY_BE_TORN)));
    }
    let proven = reading.proves_header(&header) == Some(true);
    if proven {
        entries.iter_mut().for_each(|entry| (entry.proven, entry.loss) = (true, None));
    }
    entries.insert(0, Entry { proven, ..Entry::new("header", Source::Kept, None) });
    // The holes are mended, unless some are in doubt.
    let is_settled = |hole: &Spot| hole.is_damage() || !hole.touches(&remains.unexplained);
    if has_record(header.document())
        && remains.recorded.iter().chain(&remains.spots).all(is_settled)
    {
        header.remove(RECORD_KEY)?;
        entries.push(entry(RECORD_KEY, Source::Dropped, None));
    }
    Ok((header, entries))
}

fn entry(key: &str, source: Source, loss: Option<&str>) -> Entry {
    Entry::new(&format!("header.{key}"), source, loss)
}

impl Drafter<'_, '_> {
    /// The length that the file gives for its header, and the one that the layers' place gives.
    fn lengths(&self) -> [Option<usize>; 2] {
        let (stated, end) = match &self.file.broken_header {
            Some(broken) => (broken.stated_length, broken.end()),
            None => (stated_length(&self.file.bytes), Some(self.remains.offsets.start)),
        };
        [stated, end.map(|end| end - HEADER_START)]
    }

    /// Whether the `mended` header shows its text to have gained or lost bytes, with play after it
    /// that no copy vouches for. A write torn over a save with another header leaves that.
    fn may_be_torn(&self, mended: &Header) -> bool {
        let ([stated, found], best) = (self.lengths(), self.sources.donors.first());
        self.remains.is_version_1()
            && stated == Some(mended.document().text().len())
            && found.is_some_and(|found| Some(found) != stated)
            && best.is_some_and(|it| !it.found.is_copy && !it.found.changed.is_empty())
    }

    /// A version 1 header that is not as long as the file says has a wrong length, or has gained or
    /// lost text. It is the text if a source's value for one key makes up the difference.
    fn with_stated_length(&self, header: &Header) -> Result<Draft> {
        let (mut header, length) = (header.clone(), header.document().text().len());
        let stated = stated_length(&self.file.bytes).filter(|_| self.remains.is_version_1());
        let Some(stated) = stated.filter(|&stated| stated != length) else {
            return Ok(Draft { header, entries: Vec::new() });
        };
        let members = &self.remains.members.whole;
        for donor in self.sources.trusted() {
            let is_known = |key| {
                donor.found.is_copy || [keys::SEA_LEVEL, keys::POINTS, keys::NATIONS].contains(&key)
            };
            for (key, json) in members.members().filter(|&(key, _)| is_known(key)) {
                if let Some(theirs) =
                    donor.header().raw(key).filter(|it| length - json.len() + it.len() == stated)
                {
                    header.set_raw(key, theirs)?;
                    return Ok(Draft { header, entries: vec![entry(key, donor.source(), None)] });
                }
            }
        }
        let is_vouched_for = |&(key, json): &(&str, &str)| match key {
            keys::ID | keys::CREATED_AT if has_the_games_stamp(members) => true,
            keys::NAME if members.string(key).as_deref() == Some(Meta::DEFAULT_NAME) => true,
            _ => self.sources.trusted().any(|donor| donor.header().raw(key) == Some(json)),
        };
        let open: usize = members
            .members()
            .filter(|it| !is_vouched_for(it))
            .map(|(key, json)| key.len() + json.len())
            .sum();
        let may_be_the_text =
            open > 0 && (length.saturating_sub(open)..=length + MOST_DROPPED).contains(&stated);
        let loss = "certainty: its text, and not its length, may be what changed";
        let entries = Vec::from_iter(
            may_be_the_text.then(|| Entry::new("header, the rest", Source::Kept, Some(loss))),
        );
        Ok(Draft { header, entries })
    }

    /// The first draft that the digest or the length shows to be right, or else the likeliest.
    fn rebuild(&self, reading: &Reading) -> Result<Draft> {
        let (remains, trusted) = (self.remains, self.sources.trusted());
        let [stated, found] = self.lengths();
        let lengths = [stated, found.filter(|_| self.file.broken_header.is_some())];
        // Bytes that were inserted or dropped show only in the length.
        let has_no_gap = remains.members.is_one_piece && !self.file.has(Code::HeaderLength);
        let is_right = |draft: &Draft| {
            remains.points_missing_from(draft.header.raw(keys::POINTS)).is_empty()
                && match remains.version {
                    _ if has_no_gap => true,
                    FormatVersion::V1 => {
                        lengths.contains(&Some(draft.header.document().text().len()))
                    }
                    _ => reading.proves_header(&draft.header) == Some(true),
                }
        };
        let donors = trusted.clone().map(Some).chain([None]);
        for (donor, with_optional) in donors.flat_map(|donor| [(donor, false), (donor, true)]) {
            let draft = self.draft(donor, with_optional && !has_no_gap)?;
            if is_right(&draft) {
                return Ok(draft);
            }
        }
        let donor = trusted.clone().find(|donor| !donor.found.is_edited);
        let mut draft = self.draft(donor, donor.is_some_and(|it| it.is_backup))?;
        let list = points::with_survivors(remains, draft.header.raw(keys::POINTS).unwrap_or("[]"));
        draft.header.set_raw(keys::POINTS, &list)?;
        let loss =
            "whatever else the damaged bytes held, such as state, items or an author's points";
        draft.entries.push(Entry::new("header, the rest", Source::Dropped, Some(loss)));
        Ok(draft)
    }

    /// A header with the points of `donor`, or else of the layers, and perhaps its optional parts.
    fn draft(&self, donor: Option<&Reference>, with_optional: bool) -> Result<Draft> {
        let (size, mut entries) = (self.remains.size(), Vec::new());
        let mut document = self.outline()?;
        let dimensions = self.file.broken_header.as_ref().and_then(|it| it.dimensions);
        let is_guess =
            dimensions.is_some_and(|it| !it.is_sure) && self.sources.trusted().next().is_none();
        for (key, side) in [(keys::WIDTH, size.width), (keys::HEIGHT, size.height)] {
            if document.whole_number(key) != Some(side as u64) {
                document.set_raw(key, &side.to_string())?;
                entries.push(match is_guess {
                    true => {
                        entry(key, Source::Guessed, Some("certainty: it comes from the layers"))
                    }
                    false => entry(key, Source::Regenerated, None),
                });
            }
        }
        let needed =
            [keys::SEED, keys::SEA_LEVEL, keys::CREATED_AT, keys::ID, keys::NAME, keys::POINTS];
        for key in needed.into_iter().filter(|key| self.remains.raw(key).is_none()) {
            let (json, source, loss) = self.value(key, &document, donor)?;
            document.set_raw(key, &json)?;
            entries.push(entry(key, source, loss));
        }
        if let Some(donor) = donor.filter(|_| with_optional) {
            document = self.with_optional_parts(&document, donor, &mut entries)?;
        }
        let header = Header::completing(document)?;
        if header.raw(keys::LAYERS) != self.remains.raw(keys::LAYERS) {
            entries.push(entry(keys::LAYERS, Source::Regenerated, None));
        }
        Ok(Draft { header, entries })
    }

    /// The header's own text where that has every key. Otherwise the game's keys in the game's
    /// order, null where they are lost, and then the other survivors.
    fn outline(&self) -> Result<Document> {
        let broken = self.file.broken_header.as_ref().and_then(|it| it.document.as_ref());
        let own = self.remains.header.as_ref().map(Header::document).or(broken);
        if let Some(own) = own.filter(|own| keys::GAME.iter().all(|key| own.raw(key).is_some())) {
            return Ok(own.clone());
        }
        let game = keys::GAME.map(|key| (key, self.remains.raw(key).unwrap_or("null")));
        let others =
            self.remains.members.whole.members().filter(|(key, _)| !keys::GAME.contains(key));
        Document::from_members(game.into_iter().chain(others))
    }

    /// The JSON for a lost key, where it comes from, and what it may have lost.
    fn value(
        &self,
        key: &str,
        document: &Document,
        donor: Option<&Reference>,
    ) -> Result<(String, Source, Option<&'static str>)> {
        let taken =
            |donor: &Reference| Some((donor.header().raw(key)?.to_owned(), donor.source(), None));
        let copy = self.sources.trusted().find(|donor| donor.found.is_this_save);
        let known = match key {
            keys::POINTS => donor.and_then(taken),
            keys::SEED | keys::SEA_LEVEL => self.sources.trusted().find_map(taken),
            _ => copy.and_then(taken),
        };
        if let Some(known) = known {
            return Ok(known);
        }
        let guessed = |json| Ok((json, Source::Guessed, Some("its true value")));
        let from_backup = self.sources.trusted_as(Source::Backup).and_then(taken).map(|it| it.0);
        match key {
            keys::SEED => Err(seed_is_lost()),
            keys::SEA_LEVEL => guessed(stringify(&guess::sea_level(&self.remains.layers))?),
            keys::CREATED_AT => {
                match self.remains.members.whole.string(keys::ID).as_deref().and_then(time_in) {
                    Some(time) => Ok((time.to_string(), Source::Regenerated, None)),
                    None => guessed(from_backup.unwrap_or("0".into())),
                }
            }
            keys::ID => {
                let time = document.whole_number(keys::CREATED_AT).unwrap_or(0);
                let random = xxh3_64(self.remains.members.whole.text().as_bytes());
                guessed(stringify(&Meta::new_id(time, random))?)
            }
            keys::NAME => guessed(from_backup.unwrap_or(stringify(Meta::DEFAULT_NAME)?)),
            _ => {
                let sea_level = document.number(keys::SEA_LEVEL).unwrap_or_default();
                let recipe =
                    self.sources.recipe.clone().unwrap_or(Recipe::classic(self.remains.size()));
                let points = strategic_points(&self.remains.layers, sea_level, &recipe)?;
                Ok((stringify(&points)?, Source::Regenerated, None))
            }
        }
    }

    /// `document` with the donor's members that it lacks, in the donor's order.
    fn with_optional_parts(
        &self,
        document: &Document,
        donor: &Reference,
        entries: &mut Vec<Entry>,
    ) -> Result<Document> {
        let theirs = donor.header().document();
        for (key, _) in theirs.members().filter(|(key, _)| document.raw(key).is_none()) {
            let is_settled = donor.found.is_this_save || key == keys::GENERATOR;
            let loss = (!is_settled).then_some("any change made in play");
            entries.push(entry(key, donor.source(), loss));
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

/// Whether the id is the one that the game makes of the header's time.
fn has_the_games_stamp(members: &Document) -> bool {
    let stamp = members.string(keys::ID).zip(members.whole_number(keys::CREATED_AT));
    stamp.is_some_and(|(id, time)| {
        time_in(&id) == Some(time) && id.len() == Meta::new_id(time, 0).len()
    })
}
