//! A stretch of a payload that is damaged or may be, and the findings for such stretches.

use std::ops::Range;

use sov_savefmt::{Code, Finding, Layer, Size, TileRun, TilesByLayer};

use super::payload::Offsets;
use super::zeros;
use crate::support::tile_scan::area_of;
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

impl Verdict {
    pub fn of(is_damage: bool, may_be_damage: bool) -> Self {
        match (is_damage, may_be_damage) {
            (true, _) => Self::Damage,
            (_, true) => Self::Doubt,
            _ => Self::Edit,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Spot {
    pub bytes: Range<usize>,
    pub tiles: TilesByLayer,
    /// `Zeroed`, `Overwritten` or `TornWrite`, or `BadValue` where its bad tiles are its finding.
    pub code: Code,
    pub verdict: Verdict,
}

impl Spot {
    /// All the tiles at `bytes`.
    pub fn new(offsets: Offsets, bytes: Range<usize>, code: Code, verdict: Verdict) -> Self {
        Self { tiles: offsets.tiles(bytes.clone()).collect(), bytes, code, verdict }
    }

    /// Damage to just these tiles, if there are any.
    pub fn of(offsets: Offsets, tiles: TilesByLayer, code: Code) -> Option<Self> {
        Some(Self { bytes: offsets.span(&tiles)?, tiles, code, verdict: Verdict::Damage })
    }

    pub fn is_damage(&self) -> bool {
        self.verdict == Verdict::Damage
    }

    pub fn touches(&self, tiles: &TilesByLayer) -> bool {
        !self.tiles.intersection(tiles).is_empty()
    }
}

/// The tiles of the spots that are `wanted`.
pub(super) fn tiles_of<'s>(
    spots: impl IntoIterator<Item = &'s Spot>,
    wanted: impl Fn(&Spot) -> bool,
) -> TilesByLayer {
    spots.into_iter().filter(|spot| wanted(spot)).flat_map(|spot| spot.tiles.runs()).collect()
}

pub(super) fn findings<'s>(spots: impl IntoIterator<Item = &'s Spot>, size: Size) -> Vec<Finding> {
    let mut spots = Vec::from_iter(spots.into_iter().filter(|spot| spot.code != Code::BadValue));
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
    let rows =
        |layer| Some(format!("{layer} rows {:?}", area_of(&first.tiles[layer], size)?.rows()));
    let place = match spots.len() {
        1 => Vec::from_iter(Layer::ALL.into_iter().filter_map(rows)).join(", "),
        count => format!("tiles in {}", counted(count, "more place")),
    };
    let length = spots.iter().map(|spot| spot.bytes.len()).sum();
    let what = match first.code {
        Code::Zeroed => zeros::message(length),
        Code::TornWrite => format!("a write was torn: the last {length} bytes are another save's"),
        _ => format!("{length} bytes were replaced, as by a block from somewhere else"),
    };
    let finding = match first.verdict {
        Verdict::Damage => Finding::new(first.code, format!("{what}; lost: {place}")),
        _ => Finding::warning(first.code, format!("{what}, unless that is an edit: {place}")),
    };
    let TileRun { layer, tiles } = first.tiles.runs().next()?;
    let finding =
        finding.at_bytes(first.bytes.start..last.bytes.end).at_tiles(layer, size.area_of(tiles));
    Some(finding.counting(spots.iter().map(|spot| spot.tiles.count()).sum()))
}
