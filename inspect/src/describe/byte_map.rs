//! A file from start to end, in as few stretches as its damage allows.

use std::ops::Range;

use serde::Serialize;
use sov_savefmt::{Code, Content, Finding, Reading, Region, RegionState, Size, TileRun};

/// Bytes of a file that have one purpose and one state.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Stretch {
    /// Where they start; if they are missing, where they should have.
    pub offset: u64,
    /// How many there are.
    pub length: u64,
    /// What they are for: a layer's name, `header`, `trailing bytes` and so on.
    pub content: String,
    /// The rows that they hold a part of, if they are tiles.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<Range<usize>>,
    /// What can be said of them.
    pub state: RegionState,
}

/// The reader's regions, with neighbouring bands joined and the places of `findings` marked.
pub(super) fn of(reading: &Reading, findings: &[Finding]) -> Vec<Stretch> {
    let damage = findings.iter().filter(|it| it.is_error() && spoils_its_bytes(it.code));
    let damage: Vec<Range<u64>> = damage.filter_map(|it| it.place.bytes.clone()).collect();
    let regions = reading.survey().regions.iter().filter(|region| !region.bytes.is_empty());
    let mut regions: Vec<Region> = regions.flat_map(|region| split(region, &damage)).collect();
    regions.dedup_by(|next, kept| {
        let joins = kept.state == next.state
            && match (&mut kept.content, &next.content) {
                (Content::Tiles(kept), Content::Tiles(next)) => kept.absorb(next),
                (kept, next) => kept == next,
            };
        if joins {
            kept.bytes.end = next.bytes.end;
        }
        joins
    });
    let size = reading.summary().and_then(|summary| summary.size);
    regions.into_iter().map(|region| stretch(region, size)).collect()
}

fn spoils_its_bytes(code: Code) -> bool {
    !matches!(code, Code::Truncated | Code::TooNew | Code::NotASave | Code::OverLimit)
}

/// Splits a region that has no checksum where the damage starts and ends.
fn split(region: &Region, damage: &[Range<u64>]) -> Vec<Region> {
    if region.state != RegionState::Present {
        return vec![region.clone()];
    }
    let Range { start, end } = region.bytes;
    let damage: Vec<_> = damage.iter().filter(|it| it.start < end && start < it.end).collect();
    let inner = damage.iter().flat_map(|it| [it.start.max(start), it.end.min(end)]);
    let mut edges: Vec<u64> = inner.chain([start, end]).collect();
    edges.sort_unstable();
    edges.dedup();
    let piece = |&[from, to]: &[u64; 2]| {
        let mut content = region.content.clone();
        if let Content::Tiles(TileRun { layer, tiles }) = &mut content {
            let [from, to] = [from, to].map(|offset| (offset - start) as usize);
            let width = layer.tile_bytes();
            *tiles = tiles.start + from / width..tiles.start + to.div_ceil(width);
        }
        let is_damaged = damage.iter().any(|it| it.contains(&from));
        let state = if is_damaged { RegionState::Damaged } else { region.state };
        Region { bytes: from..to, content, state }
    };
    edges.array_windows().map(piece).collect()
}

fn stretch(Region { bytes, content, state }: Region, size: Option<Size>) -> Stretch {
    let rows = match (&content, size) {
        (Content::Tiles(run), Some(size)) => Some(size.area_of(run.tiles.clone()).rows()),
        _ => None,
    };
    let (offset, length) = (bytes.start, bytes.end - bytes.start);
    Stretch { offset, length, content: content.to_string(), rows, state }
}
