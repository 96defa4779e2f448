//! Putting a backup's header in the place of a damaged one. That comes before all else, since the
//! header says how to read the rest.

use std::io::Read;

use sov_savefmt::{
    Code, Content, Contents, Finding, FormatVersion, HEADER_START, LINE_ENDING_PROBE, Layer,
    Reading, RegionState, Result, Save, keys, memory,
};

use crate::damage::{Diagnosis, Hints, Members, Reference, Remains, stated_length};

/// Differences further apart than this are not one piece of damage, and some may be edits.
const WIDEST_GAP: usize = 64;
/// Foreign bytes hardly ever equal this many at the end of a header.
const END_BYTES: usize = 4;

/// A file with the backup's header.
pub(super) struct Replacement {
    pub contents: Contents,
    /// What was wrong with its own.
    pub findings: Vec<Finding>,
    pub loss: Option<&'static str>,
    /// Whether the damage reached the end of its own.
    pub end_was_lost: bool,
}

impl Replacement {
    /// The backup's header fits if one piece of damage explains all that differs. It is also taken,
    /// as a loss, if the file's own is of no use and the rest of the file is the backup's world.
    pub fn find(file: &Contents, save: &Diagnosis, backup: &Diagnosis) -> Result<Option<Self>> {
        let Ok(theirs @ Remains { header: Some(header), .. }) = &backup.remains else {
            return Ok(None);
        };
        let ours = save.remains.as_ref().ok();
        // Any header of version 2 that has no checksum on its side is damaged.
        let is_damaged = ours.is_none_or(|it| !it.has_sound_header() || !it.is_version_1())
            || save.file.has(Code::HeaderLength);
        let is_alien = ours.is_none_or(|ours| {
            let differs = |key| ours.raw(key).is_some_and(|json| Some(json) != header.raw(key));
            ours.size() != theirs.size()
                || [keys::SEED, keys::ID, keys::CREATED_AT].into_iter().all(differs)
                || has_a_stale_start(file, ours, theirs)
        });
        let is_torn = save.file.has(Code::TornWrite);
        if !(is_torn || !has_a_proven_header(file) && (is_damaged || is_alien))
            || save.has_moved()
            || !theirs.has_sound_header()
        {
            return Ok(None);
        }
        let start = Members::of_file(file)?;
        let stamps = start.shares_stamps_with(header);
        let stated =
            start.whole.whole_number(keys::FORMAT_VERSION).and_then(FormatVersion::from_number);
        let copy = Reference::new(Save::new(header.clone(), theirs.layers.view()), true);

        // Without its header, layers are placed by the file's end, which a shift has moved.
        let is_misplaced = ours.is_some_and(|it| it.header.is_none() && it.is_version_1())
            && !save.compare(&copy)?.0.is_confirmed;
        let is_alien = is_alien || is_misplaced;

        let mut versions = FormatVersion::ALL;
        versions.sort_by_key(|&version| version != stated.unwrap_or(theirs.version));
        for version in versions {
            let (model, length) = file_start(&copy.save, version, backup)?;
            let (split, is_explained) = differs_in_one_piece(file, &model, length);
            let is_its_start =
                stamps.contains(&true) && !stamps.contains(&false) && version == versions[0];
            let is_proven = match version {
                FormatVersion::V1 => is_explained && !stamps.contains(&false),
                _ if is_torn => {
                    is_its_start
                        && (file.starts_with(&model)
                            || ours.is_some_and(|it| it.raw(keys::ID) != header.raw(keys::ID)))
                }
                _ => is_explained,
            };
            // A later version is left alone, unless it is this one with a bit flipped.
            let flips = || file.iter().zip(&model).filter(|(ours, theirs)| ours != theirs).count();
            if save.file.has(Code::TooNew) && flips() != 1 || !(is_proven || is_alien || is_torn) {
                continue;
            }
            let contents = Contents::read(model[..].chain(file.get(split..).unwrap_or_default()))?;
            if is_its_start && is_explained
                || is_torn && is_proven
                || goes_on_as(&contents, &copy, version)?
            {
                let loss = (!is_proven).then_some("whatever the file's own header held");
                let end = &model[model.len().saturating_sub(END_BYTES)..];
                let end_was_lost = !file.get(..split).is_some_and(|own| own.ends_with(end));
                let findings = findings(save, model.len());
                return Ok(Some(Self { contents, findings, loss, end_was_lost }));
            }
        }
        Ok(None)
    }
}

/// Only a header that a checksum vouches for can tell that a digest does not match.
fn has_a_proven_header(file: &[u8]) -> bool {
    Reading::new(file).proves_layer(Layer::Elevation, &[]) == Some(false)
}

/// Whether `file` is as long as the backup, but starts with the time and the header's length of an
/// earlier save, as when the write of its first sectors was lost.
fn has_a_stale_start(file: &[u8], ours: &Remains, theirs: &Remains) -> bool {
    let [our_time, their_time] = [ours, theirs].map(|it| it.members.whole.number(keys::CREATED_AT));
    file.len() == theirs.offsets.end()
        && stated_length(file).is_some_and(|it| HEADER_START + it != theirs.offsets.start)
        && our_time.is_some_and(|time| Some(time) < their_time)
}

/// The length, header and any checksum with which `copy` starts in `version`, and the length of that whole file.
fn file_start(copy: &Save, version: FormatVersion, backup: &Diagnosis) -> Result<(Vec<u8>, usize)> {
    let start = |file: &[u8]| {
        let end = HEADER_START
            + stated_length(file).unwrap_or(0)
            + size_of::<u32>()
            + LINE_ENDING_PROBE.len();
        (file[..end.min(file.len())].to_vec(), file.len())
    };
    if version == FormatVersion::V1 {
        let bytes = memory::collect(|out| copy.header.write_v1_start(out))?;
        let length = bytes.len() + Layer::total_bytes(copy.layers.size()) as usize;
        return Ok((bytes, length));
    }
    let is_stored_so = backup.file.findings.is_empty()
        && backup.remains.as_ref().is_ok_and(|it| it.version == version);
    Ok(if is_stored_so { start(backup.bytes()) } else { start(&copy.encode(version)?) })
}

/// Where the header of `file` ends, and whether it is `model` but for one piece that was inserted,
/// dropped or overwritten. A file with that header is `length` bytes long.
fn differs_in_one_piece(file: &[u8], model: &[u8], length: usize) -> (usize, bool) {
    let moved = (model.len() + file.len()).checked_sub(length).filter(|&end| end != model.len());
    if let Some(ours) = moved.and_then(|end| file.get(..end)) {
        let before = ours.iter().zip(model).take_while(|(a, b)| a == b).count();
        let after = ours.iter().rev().zip(model.iter().rev()).take_while(|(a, b)| a == b).count();
        if after > 0 && before < model.len() && before + after >= ours.len().min(model.len()) {
            return (ours.len(), true);
        }
    }
    let differing = (0..model.len().min(file.len())).filter(|&at| file[at] != model[at]);
    let differing = Vec::from_iter(differing);
    let has_its_length = file.len() == length
        || differing.first().is_none_or(|&at| at >= HEADER_START && file.len() >= model.len());
    (model.len(), has_its_length && differing.array_windows().all(|[a, b]| b - a <= WIDEST_GAP))
}

/// Whether what follows the header of `file` belongs to `copy`, by its checksums or its floats.
fn goes_on_as(file: &Contents, copy: &Reference, version: FormatVersion) -> Result<bool> {
    if version != FormatVersion::V1 {
        let reading = Reading::new(file);
        let mut frames = reading
            .survey()
            .regions
            .iter()
            .filter(|it| !matches!(it.content, Content::Length | Content::Header));
        return Ok(frames.any(|region| region.state == RegionState::Verified));
    }
    let save = Diagnosis::read(file, Hints::default(), |_| Ok(None))?;
    Ok(save.compare(copy)?.0.shares_floats)
}

/// What to report of the file's own header, now that it is known to be damaged.
fn findings(save: &Diagnosis, length: usize) -> Vec<Finding> {
    let bad_fields = save.remains.iter().flat_map(|remains| &remains.bad_fields);
    let bad_fields = bad_fields.map(|finding| save.places().in_header(finding.clone()));
    let names_the_cause = |finding: &Finding| {
        !matches!(
            finding.code,
            Code::TooNew | Code::NotASave | Code::OverLimit | Code::Truncated | Code::TrailingBytes
        )
    };
    let mut findings = Vec::from_iter(
        save.file.findings.iter().cloned().chain(bad_fields).filter(names_the_cause),
    );
    if findings.is_empty() {
        let message = "the header is not the one that the rest of the file belongs to";
        findings.push(Finding::new(Code::HeaderDamaged, message).at_bytes(0..length));
    }
    findings
}
