//! Why a file is broken. The reader sees symptoms, such as a wrong length; this names the cause.
//!
//! Every command goes through the same steps, and stops at the findings that concern it:
//!
//! 1. `restore` undoes wrapping, text decoding and new line endings, and stands in for a broken
//!    header. Given a reference, it also takes out inserted and dropped bytes.
//! 2. `remains` reads what survives, and `signs` checks its values and looks for cheap hints of
//!    damage, such as a *hole*, which is a run of bytes that read as zeros.
//! 3. `compare` holds that against the best *reference*, a backup or the world of the `seed`, and
//!    sorts each difference into damage, an edit, or doubt. A backup with the save's id or time is
//!    a *copy*.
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

use sov_savefmt::{Code, Contents, Finding, FormatVersion, Reading, Result, Save};
use sov_worldgen::seed_base;

pub(crate) use self::compare::{Comparison, Reference, differences};
pub use self::diagnosis::Diagnosis;
pub(crate) use self::header::{Members, stated_length};
use self::payload::{Offsets, is_version_1};
pub(crate) use self::payload::{bits_between, copy_tiles};
pub use self::record::RECORD_KEY;
pub(crate) use self::record::{is_in as has_record, joined as joined_records};
pub(crate) use self::remains::Remains;
pub(crate) use self::restore::{Hints, Restored};
pub use self::scene::{SceneDamage, with_scene};
use self::signs::Signs;
pub(crate) use self::spot::Spot;
use self::spot::Verdict;
#[cfg(feature = "files")]
pub(crate) use self::{payload::tiles_at, record::record_holes};
use crate::values::Flaws;

/// Reads any file and names its damage. It generates the world to compare with only if a cheap
/// sign calls for that, and fails only for lack of memory.
pub fn diagnose(contents: &Contents) -> Result<Diagnosis<'_>> {
    let save = Diagnosis::read(contents, Hints::default(), seed_base)?;
    Ok(if save.is_suspect() { seed::conclude(save, None)?.0 } else { save.conclude_alone() })
}

/// Whether [`diagnose`] would find no sign of damage. This decodes nothing of version 2, so a
/// command that draws only some layers can ask it first.
pub fn looks_whole(contents: &Contents, reading: &Reading) -> Result<bool> {
    let is_sound = |save: Save| Signs::of_save(&save).is_empty();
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
    if version != FormatVersion::V1 {
        return Ok(Flaws::of_save(save).kept_faults(save));
    }
    let signs = Signs::of_save(save);
    if signs.is_empty() && save.trailing.is_empty() && !record::is_in(save.header.document()) {
        return Ok(signs.flaws.kept_faults(save));
    }
    let save = diagnose(contents)?;
    let spots = save.remains.iter().flat_map(|it| spot::findings(&it.spots, it.size()));
    let mut damage = save.file.causes.iter().chain(&save.file.findings).cloned().chain(spots);
    match damage.find(Finding::is_error) {
        Some(damage) => Err(damage.into()),
        None => Ok([save.value_findings(), save.findings()].concat()),
    }
}

/// The holes that `save` would have as a version 1 file, confirmed or not.
pub fn holes_in(save: &Save) -> Result<Vec<Finding>> {
    if unrecorded_holes(save).is_empty() {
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
    if !is_version_1(reading) {
        return Ok(Holes::default());
    }
    let save = reading.load(None)?;
    let mut holes = unrecorded_holes(&save);
    holes.retain(|hole| hole.verdict != Verdict::Edit);
    let record = (!holes.is_empty()).then(|| record::with(save.header.document(), &holes));
    Ok(Holes { findings: spot::findings(&holes, save.layers.size()), record: record.transpose()? })
}

fn unrecorded_holes(Save { header, layers, .. }: &Save) -> Vec<Spot> {
    let offsets = Offsets::of(header);
    let recorded = spot::tiles_of(&record::holes(header.document(), layers, offsets), |_| true);
    signs::holes(Some(header), layers, offsets, &recorded, &offsets.zero_runs(layers, &recorded))
}
