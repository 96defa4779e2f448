//! The header's record of holes that a world had when it was loaded and saved again.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use sov_savefmt::json::{Document, stringify};
use sov_savefmt::{Code, Layer, Layers, Result, TileRun, TileSet, TilesByLayer};

use super::payload::{Offsets, stored};
use super::spot::{Spot, Verdict};

/// The header key under which a save records the holes that its world was loaded with.
pub const RECORD_KEY: &str = "knownDamage";

#[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Entry {
    layer: Layer,
    start: usize,
    end: usize,
    confirmed: bool,
}

/// A value of another form is somebody else's, and is passed over.
fn entries(header: &Document) -> Vec<Entry> {
    header.raw(RECORD_KEY).and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
}

pub(crate) fn is_in(header: &Document) -> bool {
    !entries(header).is_empty()
}

/// The record for a header that is to name `holes` too.
pub(super) fn with(header: &Document, holes: &[Spot]) -> Result<String> {
    let new = holes.iter().flat_map(|hole| {
        hole.tiles.runs().map(|TileRun { layer, tiles }| Entry {
            layer,
            start: tiles.start,
            end: tiles.end,
            confirmed: hole.is_damage(),
        })
    });
    stringify(&Vec::from_iter(entries(header).into_iter().chain(new)))
}

/// Records in `header` that these tiles are lost for certain, and zeroed.
#[cfg(feature = "files")]
pub(crate) fn record_holes(header: &mut sov_savefmt::Header, tiles: TilesByLayer) -> Result<()> {
    let Some(hole) = Spot::of(Offsets::of(header), tiles, Code::Zeroed) else { return Ok(()) };
    header.set_raw(RECORD_KEY, &with(header.document(), &[hole])?)
}

/// The record of all the holes that either header names, unless both have the same.
pub(crate) fn joined(headers: [&Document; 2]) -> Result<Option<String>> {
    let [first, second] = headers.map(entries);
    let joined = IndexSet::<_>::from_iter(first.iter().chain(&second));
    (first != second).then(|| stringify(&Vec::from_iter(joined))).transpose()
}

/// The recorded holes, without the tiles that have been given a value since.
pub(super) fn holes(header: &Document, layers: &Layers, offsets: Offsets) -> Vec<Spot> {
    let mut seen = TilesByLayer::default();
    let hole = |Entry { layer, start, end, confirmed }: Entry| {
        let recorded = TileSet::from(start..end.min(offsets.size.tiles())).without(&seen[layer]);
        seen[layer] = seen[layer].union(&recorded);
        // A float at either end of a hole has lost only some of its bytes.
        let is_blank = |&tile: &usize| match stored(layers, layer, tile) {
            bytes if tile == start || tile + 1 == end => bytes.contains(&0),
            bytes => bytes.iter().all(|&byte| byte == 0),
        };
        let mut blank = TilesByLayer::default();
        blank[layer] = TileSet::of(recorded.tiles().filter(is_blank));
        let verdict = Verdict::of(confirmed, true);
        Some(Spot { verdict, ..Spot::of(offsets, blank, Code::Zeroed)? })
    };
    entries(header).into_iter().filter_map(hole).collect()
}
