//! Why a file is broken. The reader sees symptoms, such as a wrong length; this names the cause.
//!
//! Every command goes through the same steps, and stops at the findings that concern it:
//!
//! 1. `restore` undoes wrapping, text decoding and new line endings, and stands in for a broken
//!    header. Given a reference, it also takes out inserted and dropped bytes.
//! 2. `remains` reads what survives and checks its values, and `signs` looks for cheap hints.
//! 3. `compare` holds that against the best reference, a backup or the world of the `seed`, and
//!    sorts each difference into damage, an edit, or doubt.
//! 4. [`repair`](crate::repair) rebuilds what is damaged, and accounts for it.

mod compare;
mod diagnosis;
mod header;
mod payload;
mod record;
mod remains;
mod restore;
mod scene;
pub(crate) mod seed;
mod shifts;
mod signs;
mod spot;
mod transport;
mod zeros;

use sov_savefmt::{
    Code, Contents, Error, Finding, FormatVersion, HEADER_START, Layer, Reading, Result, Save,
};
use sov_worldgen::{Recipe, seed_base};

pub(crate) use self::compare::{Comparison, Reference, differences};
pub use self::diagnosis::Diagnosis;
pub(crate) use self::header::{Members, stated_length};
use self::payload::Offsets;
pub use self::record::RECORD_KEY;
pub(crate) use self::record::{is_in as has_record, joined as joined_records};
pub(crate) use self::remains::Remains;
use self::restore::is_version_1;
pub(crate) use self::restore::{Hints, Restored};
pub use self::scene::{SceneDamage, with_scene};
use self::seed::Given;
use self::spot::Spot;
pub(crate) use self::spot::Verdict;
use crate::values::{bad_values, kept_faults};

/// A world is generated only if one tile in this many survives in some layer of its terrain. A
/// stump of a few bytes may claim a world of gigabytes, and is reported as damaged already.
const LEAST_SHARE: usize = 10;

/// Reads any file and names its damage. It generates the world to compare with only if a cheap
/// sign calls for that, and fails only for lack of memory.
pub fn diagnose(contents: &Contents) -> Result<Diagnosis<'_>> {
    let save = Diagnosis::read(contents, Hints::default(), seed_base)?;
    if save.is_suspect() { Ok(compare_with_seed(save, None)?.0) } else { Ok(save.conclude(None)) }
}

/// Concludes a diagnosis by the seed's world. It comes with that world, or why there is none.
pub(crate) fn compare_with_seed<'a>(
    save: Diagnosis<'a>,
    recipe: Option<&Recipe>,
) -> Result<(Diagnosis<'a>, Option<Result<Reference<'static>>>)> {
    let has_enough = |remains: &&Remains| {
        let (tiles, mut terrain) =
            (remains.size().tiles(), Layer::ALL.into_iter().filter(|it| !it.changes_in_play()));
        terrain.any(|layer| tiles - remains.lost[layer].count() >= tiles / LEAST_SHARE)
    };
    let remains = save.remains.as_ref().ok().filter(has_enough);
    match remains
        .map(|remains| seed::regenerate(&save, remains, Given { recipe, ..Given::default() }))
    {
        Some(Ok(found)) => Ok((save.conclude(Some(found.trial)), Some(Ok(found.reference)))),
        Some(Err(error @ Error::OutOfMemory { .. })) => Err(error),
        Some(Err(error)) => Ok((save.conclude(None), Some(Err(error)))),
        None => Ok((save.conclude(None), None)),
    }
}

/// Whether [`diagnose`] would find no sign of damage. This decodes nothing of version 2, so a
/// command that draws only some layers can ask it first.
pub fn looks_whole(contents: &Contents, reading: &Reading) -> Result<bool> {
    let is_sound = |save: Save| bad_values(&save).is_empty() && !has_signs(&save);
    Ok(contents.check().is_ok()
        && reading.survey().findings.is_empty()
        && reading.readable_header().is_some_and(|header| !record::is_in(header))
        && (!is_version_1(reading) || is_sound(reading.load(None)?)))
}

/// What to warn of before writing `save` again, which was loaded from `contents` in `version`. It
/// fails if that could hide confirmed damage, whose evidence is where the bytes of version 1 lie.
pub fn check_for_rewriting(
    contents: &Contents,
    save: &Save,
    version: FormatVersion,
) -> Result<Vec<Finding>> {
    let faults = kept_faults(save);
    if version != FormatVersion::V1 || faults.is_empty() && !has_signs(save) {
        return Ok(faults);
    }
    let save = diagnose(contents)?;
    save.unrecorded_damage().map_or(Ok(()), Err)?;
    Ok([save.value_findings(), save.findings()].concat())
}

fn has_signs(save: &Save) -> bool {
    let header = save.header.document();
    let offsets = Offsets { size: save.layers.size(), start: HEADER_START + header.text().len() };
    record::is_in(header) || !signs_in(save).is_empty() || signs::has_seam(&save.layers, offsets)
}

/// The holes that `save` would have as a version 1 file, confirmed or not.
pub fn holes_in(save: &Save) -> Result<Vec<Finding>> {
    if signs_in(save).is_empty() {
        return Ok(Vec::new());
    }
    let mut findings = diagnose(&Contents::new(save.encode(FormatVersion::V1)?)?)?.findings();
    findings.retain(|finding| finding.code == Code::Zeroed);
    Ok(findings)
}

/// The zeroed holes of a save that loads.
#[derive(Debug, Default)]
pub struct Holes {
    /// An error for each that its bytes alone confirm, and a warning for each that may be an edit.
    pub findings: Vec<Finding>,
    /// The JSON to keep under [`RECORD_KEY`] if the world is saved again, so that they stay known.
    pub record: Option<String>,
}

/// Fails with the cause of any damage to a file's structure. It needs no generator.
pub fn check_for_loading(contents: &Contents, reading: &Reading) -> Result<Holes> {
    let Restored { causes, findings, .. } = Restored::of(contents, reading, Hints::default())?;
    if let Some(cause) = causes.into_iter().chain(findings).find(Finding::is_error) {
        return Err(cause.into());
    }
    let mut holes = holes(reading)?;
    holes.retain(|hole| hole.verdict != Verdict::Edit);
    if holes.is_empty() {
        return Ok(Holes::default());
    }
    let header = reading.header(None)?;
    let record = Some(record::with(header.document(), &holes)?);
    Ok(Holes { findings: spot::findings(&holes, header.size()), record })
}

fn holes(reading: &Reading) -> Result<Vec<Spot>> {
    Ok(if is_version_1(reading) { signs_in(&reading.load(None)?) } else { Vec::new() })
}

/// The signs of holes that the header does not record.
fn signs_in(save: &Save) -> Vec<Spot> {
    let header = save.header.document();
    let offsets = Offsets { size: save.layers.size(), start: HEADER_START + header.text().len() };
    let recorded = spot::tiles_of(&record::holes(header, &save.layers, offsets), |_| true);
    signs::holes(header, &save.layers, offsets, &recorded)
}
