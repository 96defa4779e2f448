//! What a repair leaves as it is but has to name: differences from its sources, and doubts.

use sov_savefmt::{
    Code, Finding, FormatVersion, Header, Layer, Layers, Remedy, TilesByLayer, keys,
};

use super::account::{Entry, Source};
use super::sources::{Donor, Sources};
use crate::damage::{self, Diagnosis, Remains};
use crate::support::wording::counted;
use crate::values::Places;

pub(super) const TRAILING: &str = "trailing bytes";

/// The entries for what is neither header nor layer.
pub(super) fn about_the_file(save: &Diagnosis) -> Vec<Entry> {
    let Ok(remains) = &save.remains else { return Vec::new() };
    let mut entries = Vec::new();
    if !remains.trailing.is_empty() {
        let loss = "certainty: they may be the end of ownership, pushed out by inserted bytes";
        entries.push(Entry::new(
            TRAILING,
            Source::Dropped,
            may_be_pushed_out(save, remains).then_some(loss),
        ));
    }
    // Version 1 has no checksum of its own, so this one is a gzip's.
    if remains.version == FormatVersion::V1 && save.file.has(Code::Checksum) {
        let loss = "certainty: it was damaged, so what was kept may be wrong";
        entries.push(Entry::new("gzip", Source::Dropped, Some(loss)));
    }
    if save.comparison.is_assumed {
        let loss = "any edit since the backup: differences beside the damage were taken for damage";
        entries.push(Entry::new("beside the damage", Source::Backup, Some(loss)));
    }
    if save.file.has(Code::TornWrite) {
        entries.push(Entry::new(
            "the later save",
            Source::Dropped,
            Some("all of it: this is the earlier one"),
        ));
    } else if save.file.shifts.iter().any(|shift| shift.may_be_a_tear) && !save.comparison.is_copy {
        let loss = "certainty: a torn write leaves such a shift, and an earlier save after it";
        entries.push(Entry::new("what follows the shift", Source::Kept, Some(loss)));
    }
    entries
}

/// Whether the trailing bytes end as ownership does, with nothing to show that layer to be in line.
fn may_be_pushed_out(save: &Diagnosis, remains: &Remains) -> bool {
    let (owners, found) = (remains.layers.bytes(Layer::Ownership), &save.comparison);
    let last_row = &owners[owners.len() - remains.size().width..];
    // A border that is where the reference has it shows that nothing before it has moved.
    let is_in_line = |changed: &std::ops::Range<usize>| {
        owners[changed.end..].array_windows().any(|[a, b]| a != b)
    };
    remains.version == FormatVersion::V1
        && remains.trailing.last().is_some_and(|last| last_row.contains(last))
        && !(found.speaks_for(Layer::Ownership)
            && found.changed[Layer::Ownership].last().is_none_or(is_in_line))
}

fn difference(donor: &Donor, what: &str, is_explained: bool, is_play: bool) -> Finding {
    let (code, name, remedy): (_, _, &[_]) = match donor.source {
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
pub(super) fn differences(
    layers: &Layers,
    sources: &Sources,
    unexplained: &TilesByLayer,
) -> Vec<Finding> {
    let (size, mut found) = (layers.size(), Vec::new());
    for donor in &sources.donors {
        for &layer in &donor.comparison.layers {
            let offered = donor.reference.lacks[layer].complement(size);
            let differing =
                damage::differences([layers, &donor.reference.save.layers], layer, &offered);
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
    sources: &Sources,
    entries: &mut Vec<Entry>,
) -> Vec<Finding> {
    let Some(donor) =
        sources.trusted().find(|it| it.comparison.is_confirmed || it.comparison.is_copy)
    else {
        return Vec::new();
    };
    let (theirs, found, is_proven) = (donor.header(), &donor.comparison, entries[0].proven);
    let mut keys = Vec::from_iter(
        [header, theirs].into_iter().flat_map(|it| it.document().members()).map(|(key, _)| key),
    );
    keys.sort_unstable();
    keys.dedup();
    let mut differences = Vec::new();
    for key in keys
        .into_iter()
        .filter(|&key| header.raw(key) != theirs.raw(key) && key != damage::RECORD_KEY)
    {
        let [ours, other] = [header, theirs].map(|it| it.raw(key).unwrap_or_default());
        let bits =
            || ours.bytes().zip(other.bytes()).map(|(a, b)| (a ^ b).count_ones()).sum::<u32>();
        let is_overwritten =
            !is_proven && ours.len() == other.len() && (key == keys::POINTS || bits() == 1);
        let is_explained = match (donor.source, key) {
            (Source::Backup, _) if found.is_copy => false,
            // Play cannot explain a difference from a save that came later.
            (Source::Backup, keys::CREATED_AT) => header.created_at() > theirs.created_at(),
            (Source::Backup, keys::ID | keys::NAME | keys::STATE | keys::ITEMS) => true,
            (_, keys::SEA_LEVEL) if found.sea_levels.is_some() => is_proven,
            (Source::Backup, _) => !is_overwritten,
            (_, keys::POINTS | keys::NATIONS) if !ours.is_empty() => !is_overwritten,
            _ => continue,
        };
        differences.push(difference(
            donor,
            &format!("in `{}`", sov_savefmt::json::excerpt(key)),
            is_explained,
            false,
        ));
        let part = format!("header.{key}");
        if !is_explained && entries.iter().all(|entry| entry.part != part || entry.loss.is_none()) {
            entries.push(Entry::new(
                &part,
                Source::Kept,
                Some("certainty: this may be damage or an edit"),
            ));
        }
    }
    differences
}
