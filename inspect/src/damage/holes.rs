//! Telling a hole in a version 1 payload from zeros that belong there.
//!
//! A hole follows the order of the file, so it cuts a straight slit with a cliff against the rows
//! around it. The generator's zeros have no cliffs. An author's have them, but are drawn on the
//! map, so they go on into the next row and show a wall there.

use std::ops::Range;

use sov_savefmt::{Code, Finding, Layer, TileRun, parallel};

use super::plain::Plain;
use super::zeros;
use crate::support::tile_scan::cut;
use crate::support::wording::counted;

const SECTOR: usize = 512;
/// The bytes that one thread probes at a time.
const JOB_BYTES: usize = 4 << 20;
/// Holes past this many are summed up as one finding.
const MOST_LISTED: usize = 16;

/// The bytes of each hole, in order.
pub(super) fn find(map: &Plain) -> Vec<Range<usize>> {
    let file = &map.file[..map.payload().end];
    let holes = parallel::map(cut(0..file.len(), JOB_BYTES), |part| {
        let mut runs = zeros::runs(file, part);
        runs.retain(|run| map.tiles_within(run.clone()).any(|tiles| is_hole(map, run, tiles)));
        runs.into_iter().map(|run| without_bare_ground(map, run)).collect::<Vec<_>>()
    });
    let mut holes = holes.concat();
    holes.extend(
        short_last_block(map).filter(|last| holes.last().is_none_or(|h| h.end <= last.start)),
    );
    holes
}

/// Zeros that take in all of ownership run back into the densities of tiles with no resource.
fn without_bare_ground(map: &Plain, run: Range<usize>) -> Range<usize> {
    let (densities, owners) = (map.place(Layer::ResourceDensity), map.place(Layer::Ownership));
    let starts_bare = densities.contains(&run.start)
        && map.bytes(Layer::ResourceType)[run.start - densities.start..].iter().all(|&id| id == 0);
    if starts_bare && run.end == owners.end && !owners.is_empty() { owners } else { run }
}

/// A file's last block may be shorter than any other hole.
fn short_last_block(map: &Plain) -> Option<Range<usize>> {
    let (end, owners) = (map.file.len(), map.bytes(Layer::Ownership));
    let zeros = owners.iter().rev().take(zeros::SHORTEST_RUN).take_while(|&&id| id == 0).count();
    let above = owners.len().checked_sub(zeros + map.size.width)?;
    let is_block = zeros > 0 && end == map.payload().end && (end - zeros).is_multiple_of(SECTOR);
    (is_block && !owners[above..][..map.size.width].contains(&0)).then_some(end - zeros..end)
}

pub(super) fn findings(map: &Plain, holes: &[Range<usize>]) -> Vec<Finding> {
    let (listed, others) = holes.split_at(holes.len().min(MOST_LISTED));
    let finding = |holes: &[Range<usize>]| {
        let runs: Vec<_> =
            holes.iter().flat_map(|hole| map.tiles_touched_by(hole.clone())).collect();
        let area = |run: &TileRun| map.size.area_of(run.tiles.clone());
        let lost = match holes.len() {
            1 => runs
                .iter()
                .map(|run| format!("{} rows {:?}", run.layer, area(run).rows()))
                .collect(),
            count => vec![format!("tiles in {}", counted(count, "more hole"))],
        };
        let zeros = zeros::message(holes.iter().map(Range::len).sum());
        let finding = Finding::new(Code::Zeroed, format!("{zeros}; lost: {}", lost.join(", ")))
            .at_bytes(holes.first()?.start..holes.last()?.end)
            .counting(runs.iter().map(|run| run.tiles.len()).sum());
        Some(finding.at_tiles(runs.first()?.layer, area(runs.first()?)))
    };
    listed.chunks(1).chain([others]).filter_map(finding).collect()
}

/// A run of zero tiles, and the rows around it.
struct Slit<'m> {
    map: &'m Plain<'m>,
    layer: Layer,
    tiles: Range<usize>,
    /// Whether the run of bytes starts and ends on the disk's sectors.
    is_blocks: bool,
}

/// A zero tile beside one that is not.
#[derive(Clone, Copy)]
struct Edge {
    inside: usize,
    outside: usize,
}

impl Edge {
    /// The next tile outward. Off the map it is past the end of every layer.
    fn beyond(self) -> usize {
        self.outside.wrapping_mul(2).wrapping_sub(self.inside)
    }
}

fn is_hole(map: &Plain, bytes: &Range<usize>, TileRun { layer, tiles }: TileRun) -> bool {
    // A float beside the hole may begin or end in a zero byte of its own.
    let is_blocks = bytes.start.wrapping_neg() % SECTOR < 2 && bytes.end % SECTOR < 2;
    let slit = Slit { map, layer, tiles, is_blocks };
    match layer {
        Layer::Elevation | Layer::Temperature | Layer::Humidity => slit.cuts_a_field(bytes),
        Layer::BiomeIds => slit.sinks_high_ground(),
        Layer::RiverMask => slit.cuts_rivers(),
        Layer::ResourceType => slit.contradicts(Layer::ResourceDensity),
        Layer::ResourceDensity => slit.contradicts(Layer::ResourceType),
        Layer::Ownership => slit.is_no_territory(),
    }
}

impl Slit<'_> {
    fn value(&self, tile: usize) -> Option<f32> {
        self.map.value(self.layer, tile)
    }

    /// Where tiles above and below the run are not zero.
    fn edges(&self) -> Vec<Edge> {
        let (Range { start, end }, width) = (self.tiles.clone(), self.map.size.width);
        let (bytes, step) = (self.map.bytes(self.layer), self.layer.tile_bytes());
        let columns = self.tiles.len().min(width);
        let above = start.saturating_sub(width)..(start + columns).saturating_sub(width);
        let below = end - columns + width..(end + width).min(bytes.len() / step);
        let mut edges = Vec::new();
        for (mut side, is_above) in [(above, true), (below, false)] {
            while side.start < side.end {
                side.start += zeros::leading(&bytes[side.start * step..side.end * step]) / step;
                edges.extend(side.next().map(|outside| Edge {
                    outside,
                    inside: if is_above { outside + width } else { outside - width },
                }));
            }
        }
        edges
    }

    /// The two ends of the run, each a tile further out, since the nearest may be torn.
    fn ends(&self) -> Vec<Edge> {
        let Range { start, end } = self.tiles;
        let ends = [(start.wrapping_sub(1), start.wrapping_sub(2)), (end, end + 1)];
        let ends = ends.into_iter().filter(|&(_, outside)| self.value(outside).is_some());
        ends.map(|(inside, outside)| Edge { inside, outside }).collect()
    }

    /// A row's worth of tiles before the run, and another after it.
    fn surroundings(&self) -> impl Iterator<Item = usize> {
        let (Range { start, end }, width) = (self.tiles.clone(), self.map.size.width);
        (start.saturating_sub(width)..start).chain(end..end + width)
    }

    /// Where zeros in the surroundings have something else to their left or right.
    fn edges_around(&self) -> impl Iterator<Item = Edge> {
        let width = self.map.size.width;
        let zeros = self.surroundings().filter(|&tile| self.value(tile) == Some(0.0));
        let sides = zeros.flat_map(|inside| {
            [inside.wrapping_sub(1), inside + 1].map(|outside| Edge { inside, outside })
        });
        sides.filter(move |edge| {
            edge.outside / width == edge.inside / width
                && self.value(edge.outside).is_some_and(|value| value != 0.0)
        })
    }

    /// How many columns have something other than zero, or the map's edge, at both ends of the run.
    fn closed_columns(&self, edge_closes: bool) -> usize {
        let (Range { start, end }, width) = (self.tiles.clone(), self.map.size.width);
        let closes = |tile: usize| self.value(tile).map_or(edge_closes, |value| value != 0.0);
        let below = |top: usize| top + (end - top).div_ceil(width) * width;
        let tops = start..end.min(start + width);
        tops.filter(|&top| closes(top.wrapping_sub(width)) && closes(below(top))).count()
    }

    fn is_whole_rows(&self) -> bool {
        [self.tiles.start, self.tiles.end]
            .iter()
            .all(|tile| tile.is_multiple_of(self.map.size.width))
    }

    /// A field that comes down to zero by itself does so no faster than it changes further out.
    fn cuts_a_field(&self, bytes: &Range<usize>) -> bool {
        let is_cliff = |edge: &Edge| {
            let height = self.value(edge.outside).unwrap_or(0.0);
            let slope = self.value(edge.beyond()).map_or(0.02, |beyond| (beyond - height).abs());
            height > 0.005 && height > 4.0 * slope
        };
        let (place, size) = (self.map.place(self.layer), self.map.size);
        let is_at_a_pole = self.tiles.start == 0 || self.tiles.end == size.tiles();
        let stays_inside = place.start < bytes.start + 4 && bytes.end < place.end + 4;
        let may_be_meant = is_at_a_pole || self.map.is_from_heightmap;
        if may_be_meant && self.is_whole_rows() && stays_inside && !self.is_blocks {
            return false;
        }
        // On a map of a few rows, latitude alone makes cliffs.
        let (edges, least) = match size.height {
            ..8 => (self.ends(), 2),
            _ => (self.edges(), size.width.clamp(2, 8)),
        };
        let cliffs = edges.iter().filter(|edge| is_cliff(edge)).count();
        cliffs >= least.max(edges.len() / 2)
            && (self.is_blocks
                || !self.edges_around().any(|edge| is_cliff(&edge))
                || self.tiles.len() < size.width && self.closed_columns(false) >= 48)
    }

    /// Whether most edges, and no tiles around the run, are zero where `is_wrong` says they cannot be.
    fn is_wrong_only_inside(&self, edges: &[Edge], is_wrong: impl Fn(usize) -> bool) -> bool {
        let wrong = edges.iter().filter(|edge| is_wrong(edge.inside)).count();
        wrong >= (edges.len() / 2).max(4) && self.has_no_wall(is_wrong)
    }

    fn has_no_wall(&self, is_wrong: impl Fn(usize) -> bool) -> bool {
        let is_wall = |tile| self.value(tile) == Some(0.0) && is_wrong(tile);
        self.is_blocks || !self.surroundings().any(is_wall)
    }

    /// Deep ocean lies below every other biome.
    fn sinks_high_ground(&self) -> bool {
        let edges = self.edges();
        let height = |tile| self.map.value(Layer::Elevation, tile).filter(|&height| height > 0.0);
        let outside = edges.iter().filter_map(|edge| height(edge.outside));
        let limit = outside.fold(self.map.sea_level, f32::min);
        self.is_wrong_only_inside(&edges, |tile| height(tile).is_some_and(|height| height > limit))
    }

    /// A resource has both a type and a density, or neither.
    fn contradicts(&self, other: Layer) -> bool {
        let other = self.map.bytes(other);
        let is_wrong = |tile| other.get(tile).is_some_and(|&value| value != 0);
        let beside = other.get(self.tiles.clone()).unwrap_or_default();
        if zeros::leading(beside) == beside.len() {
            return false;
        }
        // Play empties a deposit and leaves its type, so lost densities must reach the run's end.
        let is_unlike_play = self.layer == Layer::ResourceType
            || is_wrong(self.tiles.start)
            || is_wrong(self.tiles.end - 1);
        let is_plain = is_unlike_play
            && self.tiles.len() < self.map.size.tiles()
            && beside.iter().filter(|&&value| value != 0).count() >= 16;
        is_plain && self.has_no_wall(is_wrong) || self.is_wrong_only_inside(&self.edges(), is_wrong)
    }

    /// Humidity drops at a river's bank. It stays level where the mask was cut across the river.
    fn cuts_rivers(&self) -> bool {
        let drop = |edge: Edge| {
            let humidity =
                |tile| self.map.value(Layer::Humidity, tile).filter(|h| 0.0 < *h && *h < 1.0);
            Some(2.0 * humidity(edge.outside)? - humidity(edge.inside)? - humidity(edge.beyond())?)
        };
        let is_level = |edge: &Edge| drop(*edge).is_some_and(|drop| drop.abs() < 0.008);
        let mut cuts = self.edges();
        let edges = cuts.len();
        cuts.retain(is_level);
        // Where the river is gone on the run's other side as well, somebody erased it.
        let goes_on = |cut: &Edge| {
            let next = Edge { inside: cut.outside, outside: cut.inside }.beyond();
            !self.tiles.contains(&next)
                && self.value(next) == Some(0.0)
                && is_level(&Edge { inside: next, outside: cut.inside })
        };
        if cuts.len() < (edges / 3).max(3) || cuts.iter().any(goes_on) {
            return false;
        }
        // An erased stretch of one or two rivers leaves empty rows as well.
        let rivers = cuts.chunk_by(|a, b| a.outside.abs_diff(b.outside) < 8).count();
        if self.tiles.len() >= 3 * self.map.size.width && rivers < 8 {
            return false;
        }
        // A recipe may give rivers no humidity, and a painted river has none.
        let banks: Vec<f32> = self.edges_around().filter_map(drop).collect();
        banks.len() >= 2 && banks.iter().all(|&drop| drop > 0.015)
    }

    /// Zero is the first nation, whose land has a shape, and does not take in the whole sea.
    fn is_no_territory(&self) -> bool {
        let (size, length) = (self.map.size, self.tiles.len());
        let is_water = |tile| self.map.value(Layer::Elevation, tile) <= Some(self.map.sea_level);
        // A map that is put together by hand often starts as zeros.
        if length == size.tiles() && !self.map.has_points && !self.is_blocks {
            return false;
        }
        if self.is_whole_rows() && !self.is_blocks {
            return self.tiles.clone().any(is_water) && self.closed_columns(true) == size.width;
        }
        let enough = match length < 2 * size.width {
            true => size.width.min(64),
            false => size.width - size.width / 10,
        };
        self.closed_columns(length > size.width || size.height < 3) >= enough
            || self.closed_columns(true) == length.min(size.width) && length >= zeros::SHORTEST_RUN
    }
}
