//! A stretch of a payload that is damaged or may be, and the findings for such stretches.

use std::ops::Range;

use sov_savefmt::{Code, Finding, Remedy, Size, TileRun, TileSet, TilesByLayer};

use super::zeros;
use crate::support::wording::counted;

/// Spots of one kind past this many are summed up as one finding.
const MOST_LISTED: usize = 16;

/// What a difference is taken for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    /// It follows the file.
    Damage,
    /// Both readings fit.
    Doubt,
    /// It was drawn on the map, by an author or in play.
    Edit,
}

#[derive(Clone, Debug)]
pub(crate) struct Spot {
    pub bytes: Range<usize>,
    pub tiles: Vec<TileRun>,
    /// `Zeroed`, `Overwritten` or `TornWrite`, or `BadValue` where its bad tiles are its finding.
    pub code: Code,
    pub verdict: Verdict,
}

impl Spot {
    pub fn touches(&self, tiles: &TilesByLayer) -> bool {
        self.tiles.iter().any(|run| !within(tiles, run).is_empty())
    }
}

/// Those of `tiles` that lie in `run`.
pub(super) fn within(tiles: &TilesByLayer, run: &TileRun) -> TileSet {
    TileSet::from(run.tiles.clone()).intersection(&tiles[run.layer])
}

/// The tiles of the spots that are `wanted`.
pub(super) fn tiles_of(spots: &[Spot], wanted: impl Fn(&Spot) -> bool) -> TilesByLayer {
    spots.iter().filter(|spot| wanted(spot)).flat_map(|spot| spot.tiles.iter().cloned()).collect()
}

pub(super) fn findings(spots: &[Spot], size: Size) -> Vec<Finding> {
    let mut spots = Vec::from_iter(spots.iter().filter(|spot| spot.code != Code::BadValue));
    spots.sort_by_key(|spot| (spot.verdict, spot.code, spot.bytes.start));
    let kinds = spots.chunk_by(|a, b| (a.verdict, a.code) == (b.verdict, b.code));
    let groups = kinds.flat_map(|kind| {
        let (listed, others) = kind.split_at(kind.len().min(MOST_LISTED));
        listed.chunks(1).chain([others])
    });
    groups.filter_map(|spots| finding(spots, size)).collect()
}

fn finding(spots: &[&Spot], size: Size) -> Option<Finding> {
    let (first, last) = (spots.first()?, spots.last()?);
    let runs = || spots.iter().flat_map(|spot| &spot.tiles);
    let area = |run: &TileRun| size.area_of(run.tiles.clone());
    let rows = |runs: &[TileRun]| {
        let rows = area(&runs[0]).union(area(&runs[runs.len() - 1])).rows();
        format!("{} rows {rows:?}", runs[0].layer)
    };
    let place = match spots {
        [only] => {
            Vec::from_iter(only.tiles.chunk_by(|a, b| a.layer == b.layer).map(rows)).join(", ")
        }
        _ => format!("tiles in {}", counted(spots.len(), "more place")),
    };
    let length = spots.iter().map(|spot| spot.bytes.len()).sum();
    let what = match first.code {
        Code::Zeroed => zeros::message(length),
        Code::TornWrite => format!("a write was torn: the last {length} bytes are another save's"),
        _ => format!("{length} bytes were replaced, as by a block from somewhere else"),
    };
    let finding = match first.verdict {
        Verdict::Damage => Finding::new(first.code, format!("{what}; lost: {place}")),
        _ => Finding::warning(first.code, format!("{what}, unless that is an edit: {place}"))
            .remedied_by(&[Remedy::Backup]),
    };
    let finding = finding.at_bytes(first.bytes.start..last.bytes.end);
    let finding = finding.at_tiles(runs().next()?.layer, area(runs().next()?));
    Some(finding.counting(runs().map(|run| run.tiles.len()).sum()))
}
