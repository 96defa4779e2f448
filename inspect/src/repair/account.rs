//! The account of a repair: where each part of the result comes from, and what it may have lost.

use serde::Serialize;
use sov_savefmt::{Code, Finding, FormatVersion, Layer, Rect, Size, keyed_enum};

use super::patient::Patient;
use super::runs::{self, Runs};

/// A layer in more pieces than this gets one entry for each origin.
const MOST_PIECES: usize = 9;

keyed_enum! {
    /// Where a part of a repaired save comes from.
    pub enum Origin {
        /// The damaged file.
        Kept = "kept",
        /// The backup.
        Backup = "backup",
        /// The seed, or other parts of the save that determine it.
        Regenerated = "regenerated",
        /// Its neighbours, or a default.
        Guessed = "guessed",
        /// Nowhere: it is left out.
        Dropped = "dropped",
    }
}

/// What a repair found and did.
#[derive(Clone, Debug, Serialize)]
pub struct Account {
    /// What was wrong with the file.
    pub findings: Vec<Finding>,
    /// Why the seed was not used, if it was not.
    pub notes: Vec<String>,
    /// The result from start to end.
    #[serde(rename = "regions")]
    pub entries: Vec<Entry>,
    /// The errors that the result still has.
    pub unmended: Vec<Finding>,
}

/// A part of a repaired save.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Entry {
    /// `header`, one of its keys as `header.name`, a layer, or `trailing bytes`.
    pub part: String,
    /// Where it comes from.
    pub origin: Origin,
    /// Whether a checksum shows it to be what was saved.
    pub proven: bool,
    /// What it may have lost.
    pub loss: Option<String>,
    /// How many tiles of a layer it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tiles: Option<usize>,
    /// Their bounding box.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub area: Option<Rect>,
}

impl Entry {
    pub(super) fn new(part: &str, origin: Origin, loss: Option<&str>) -> Self {
        let (part, loss) = (part.to_owned(), loss.map(str::to_owned));
        Self { part, origin, proven: false, loss, tiles: None, area: None }
    }
}

impl Account {
    /// Whether the result is the save as it was, as far as anything can show.
    pub fn is_lossless(&self) -> bool {
        self.unmended.is_empty() && self.entries.iter().all(|entry| entry.loss.is_none())
    }

    /// The account of a save that keeps all it has.
    pub(super) fn of_whole(patient: &Patient) -> Self {
        let (size, proven) = (patient.size(), patient.version == FormatVersion::V2);
        let layer = |layer| {
            let all = runs::outside(&[], size.tiles());
            of_layer(layer, size, vec![Patch { proven, ..Patch::new(all, Origin::Kept, None) }])
        };
        let mut entries = vec![Entry { proven, ..Entry::new("header", Origin::Kept, None) }];
        entries.extend(Layer::ALL.into_iter().flat_map(layer).chain(of_the_rest(patient)));
        Self {
            findings: patient.findings.clone(),
            notes: Vec::new(),
            entries,
            unmended: Vec::new(),
        }
    }
}

/// Tiles of one layer that have one origin.
pub(super) struct Patch {
    pub tiles: Runs,
    pub origin: Origin,
    pub proven: bool,
    pub loss: Option<&'static str>,
}

impl Patch {
    pub fn new(tiles: Runs, origin: Origin, loss: Option<&'static str>) -> Self {
        Self { tiles, origin, proven: false, loss }
    }
}

/// The entries of patches that cover a layer between them, from the top of the map down.
pub(super) fn of_layer(layer: Layer, size: Size, patches: Vec<Patch>) -> Vec<Entry> {
    let pieces: usize = patches.iter().map(|patch| patch.tiles.len()).sum();
    let at_a_time = if pieces > MOST_PIECES { usize::MAX } else { 1 };
    let mut parts: Vec<_> = (patches.iter())
        .flat_map(|patch| patch.tiles.chunks(at_a_time).map(move |tiles| (patch, tiles)))
        .collect();
    parts.sort_by_key(|(_, tiles)| tiles[0].start);
    let entry = |(patch, tiles): (&Patch, &[std::ops::Range<usize>])| Entry {
        proven: patch.proven,
        tiles: Some(runs::count(tiles)),
        area: tiles.iter().map(|tiles| size.area_of(tiles.clone())).reduce(Rect::union),
        ..Entry::new(layer.key(), patch.origin, patch.loss)
    };
    parts.into_iter().map(entry).collect()
}

/// The entries for what is neither header nor layer.
pub(super) fn of_the_rest(patient: &Patient) -> impl Iterator<Item = Entry> {
    let trailing =
        (patient.trailing > 0).then(|| Entry::new("trailing bytes", Origin::Dropped, None));
    // Version 1 has no checksum of its own, so this one is a gzip's.
    let failed_gzip = patient.version == FormatVersion::V1
        && patient.findings.iter().any(|finding| finding.code == Code::Checksum);
    let doubt =
        "certainty: it was damaged, so what was kept may be wrong; --from-seed restores terrain";
    trailing
        .into_iter()
        .chain(failed_gzip.then(|| Entry::new("gzip", Origin::Dropped, Some(doubt))))
}
