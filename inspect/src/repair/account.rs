//! The account of a repair: where each part of the result comes from, and what it may have lost.

use serde::Serialize;
use sov_savefmt::{Finding, Layer, Rect, Size, TileSet, keyed_enum};

use crate::support::tile_scan::area_of;

/// A layer in more pieces than this gets one entry for each source.
const MOST_PIECES: usize = 9;

keyed_enum! {
    /// Where a part of a repaired save comes from.
    pub enum Source {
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
    /// Where the result differs from the backup and from the seed's world, and what that is taken for.
    pub differences: Vec<Finding>,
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
    #[serde(rename = "origin")]
    pub source: Source,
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
    pub(super) fn new(part: &str, source: Source, loss: Option<&str>) -> Self {
        let (part, loss) = (part.to_owned(), loss.map(str::to_owned));
        Self { part, source, proven: false, loss, tiles: None, area: None }
    }
}

impl Account {
    /// Whether the result is the save as it was, by all the evidence at hand.
    pub fn is_lossless(&self) -> bool {
        self.unmended.is_empty() && self.entries.iter().all(|entry| entry.loss.is_none())
    }
}

/// Tiles of one layer that have one source.
pub(super) struct Patch {
    pub tiles: TileSet,
    pub source: Source,
    pub proven: bool,
    pub loss: Option<&'static str>,
}

impl Patch {
    pub fn new(tiles: TileSet, source: Source, loss: Option<&'static str>) -> Self {
        Self { tiles, source, proven: false, loss }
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
        tiles: Some(tiles.iter().map(|run| run.len()).sum()),
        area: area_of(tiles, size),
        ..Entry::new(layer.key(), patch.source, patch.loss)
    };
    parts.into_iter().map(entry).collect()
}
