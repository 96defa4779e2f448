//! What a repair leaves as it is but has to name: differences from its sources, and doubts.

use std::collections::BTreeSet;

use sov_savefmt::{Code, Finding, Header, Layer, Reading, Remedy, json, keys};

use super::account::{Entry, Source};
use super::fill::UNEXPLAINED;
use super::sources::Sources;
use crate::damage::{self, Comparison, Reference, Remains, Restored, bits_between};
use crate::support::wording::counted;
use crate::values::Places;

pub(super) const TRAILING: &str = "trailing bytes";
pub(super) const AFTER_A_SHIFT: &str = "what follows the shift";
pub(super) const MAY_BE_TORN: &str =
    "certainty: a torn write leaves such a shift, and an earlier save after it";

/// The entries for what is neither header nor layer.
pub(super) fn about_the_file(file: &Restored, remains: &Remains, found: &Comparison) -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut note = |part, source, loss| entries.push(Entry::new(part, source, loss));
    if !remains.trailing.is_empty() {
        let loss = "certainty: they may be the end of ownership, pushed out by inserted bytes";
        note(TRAILING, Source::Dropped, may_be_pushed_out(remains, found).then_some(loss));
    }
    // Version 1 has no checksum of its own, so this one is a gzip's.
    if remains.is_version_1() && file.has(Code::Checksum) {
        let loss = "certainty: it was damaged, so what was kept may be wrong";
        note("gzip", Source::Dropped, Some(loss));
    }
    // With both checksums of its header gone, version 2 can hold the frames of another save.
    let reading = Reading::new(&file.bytes);
    let shown = reading.readable_header().and_then(|it| it.whole_number(keys::CREATED_AT));
    let times = shown.zip(remains.header.as_ref().and_then(Header::created_at));
    if times.is_some_and(|(shown, stored)| shown != stored) {
        let loss = "certainty: the file starts as one save and holds another";
        note("header, the rest", Source::Kept, Some(loss));
    }
    if file.has(Code::TornWrite) {
        note("the later save", Source::Dropped, Some("all of it: this is the earlier one"));
    } else if file.possible_tear.is_some() && !found.is_copy {
        note(AFTER_A_SHIFT, Source::Kept, Some(MAY_BE_TORN));
    }
    entries
}

/// Whether the trailing bytes end as ownership does, with nothing to show that layer to be in line.
fn may_be_pushed_out(remains: &Remains, found: &Comparison) -> bool {
    let owners = remains.layers.bytes(Layer::Ownership);
    let last_row = &owners[owners.len() - remains.size().width..];
    // A border that is where the reference has it shows that nothing before it has moved.
    let changed = found.changed[Layer::Ownership].last();
    let is_in_line = changed.is_none_or(|it| owners[it.end..].array_windows().any(|[a, b]| a != b));
    remains.is_version_1()
        && remains.trailing.last().is_some_and(|last| last_row.contains(last))
        && !(found.speaks_for(Layer::Ownership) && is_in_line)
}

fn difference(donor: &Reference, what: &str, is_explained: bool, is_play: bool) -> Finding {
    let (code, name, remedy): (_, _, &[_]) = match donor.source() {
        Source::Backup => (Code::BackupMismatch, "the backup", &[Remedy::RestoreFromBackup]),
        _ if is_play => (Code::SeedMismatch, "the seed's world", &[Remedy::Backup]),
        _ => (Code::SeedMismatch, "the seed's world", &[Remedy::RestoreFromSeed]),
    };
    let (verdict, remedy) = match (is_explained, is_play) {
        (true, true) => ("which is taken for play", &[][..]),
        (true, false) => ("which is taken for an edit", &[][..]),
        (false, _) => ("and is kept, since nothing shows that to be damage", remedy),
    };
    Finding::warning(code, format!("differs from {name} {what}, {verdict}")).remedied_by(remedy)
}

/// Where the mended layers differ from each source.
pub(super) fn differences(remains: &Remains, sources: &Sources) -> Vec<Finding> {
    let (Remains { layers, unexplained, .. }, size, mut found) =
        (remains, remains.size(), Vec::new());
    for donor in &sources.donors {
        for &layer in &donor.found.layers {
            let offered = donor.lacks[layer].complement(size);
            let differing = damage::differences([layers, &donor.save.layers], layer, &offered);
            let parts = [
                (differing.intersection(&unexplained[layer]), false),
                (differing.without(&unexplained[layer]), true),
            ];
            for (tiles, is_explained) in parts.into_iter().filter(|(tiles, _)| !tiles.is_empty()) {
                let what = format!("on {}", counted(tiles.count(), "tile"));
                let finding = difference(donor, &what, is_explained, layer.changes_in_play());
                found.push(Places::default().at_tiles(finding, layer, &tiles, size));
            }
        }
    }
    found
}

/// Where the mended header differs from the best source's. What nothing explains goes to `entries`.
pub(super) fn about_the_header(
    header: &Header,
    remains: &Remains,
    sources: &Sources,
    entries: &mut Vec<Entry>,
) -> Vec<Finding> {
    let donor = sources.trusted().find(|it| it.found.is_confirmed || it.found.is_copy);
    let Some(donor @ Reference { found, .. }) = donor else { return Vec::new() };
    let (theirs, is_proven, mut differences) = (donor.header(), entries[0].proven, Vec::new());
    let nations = theirs.nations().ok().flatten().unwrap_or_default();
    let has_lost_a_capital =
        nations.iter().any(|it| found.changed[Layer::Ownership].has(it.capital));
    let members = header.document().members().chain(theirs.document().members());
    for key in BTreeSet::from_iter(members.map(|(key, _)| key)) {
        let [ours, other] = [header, theirs].map(|it| it.raw(key).unwrap_or_default());
        // Points and capitals follow the terrain, so an edit of that may change them in any way.
        let is_overwritten = !is_proven
            && ours.len() == other.len()
            && match key {
                keys::POINTS => !found.is_edited,
                keys::NATIONS if found.is_edited || has_lost_a_capital => false,
                _ => bits_between(ours.as_bytes(), other.as_bytes()) == 1,
            };
        let is_explained = match (donor.source(), key) {
            _ if ours == other || key == damage::RECORD_KEY => continue,
            (Source::Backup, _) if found.is_copy => false,
            // Play cannot explain a difference from a save that came later.
            (Source::Backup, keys::CREATED_AT) => header.created_at() > theirs.created_at(),
            (Source::Backup, keys::ID | keys::NAME | keys::STATE | keys::ITEMS) => true,
            // An edit that moves the sea moves the biomes with it.
            (_, keys::SEA_LEVEL) if found.sea_levels.is_some() => {
                is_proven || !found.changed[Layer::BiomeIds].is_empty() && remains.flaws.is_empty()
            }
            (Source::Backup, _) => !is_overwritten,
            (_, keys::POINTS | keys::NATIONS) if !ours.is_empty() => !is_overwritten,
            _ => continue,
        };
        let (what, part) = (format!("in `{}`", json::excerpt(key)), format!("header.{key}"));
        differences.push(difference(donor, &what, is_explained, false));
        if !is_explained && entries.iter().all(|entry| entry.part != part || entry.loss.is_none()) {
            entries.push(Entry::new(&part, Source::Kept, Some(UNEXPLAINED)));
        }
    }
    differences
}
