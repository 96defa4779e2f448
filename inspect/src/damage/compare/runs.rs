//! Telling damage from edits. Damage follows the file: it fills sectors, or runs off one edge of
//! the map and on at the other. An edit is a shape on the map.

use std::ops::Range;

use sov_savefmt::{Code, Layer, Layers, TileRun, TileSet, TilesByLayer};

use crate::damage::payload::{Offsets, SECTOR, stored};
use crate::damage::spot::{Spot, Verdict, tiles_of, within};
use crate::damage::zeros::SHORTEST_RUN;
use crate::support::tile_scan::area_of;

/// What an unwritten block reads as, on a disk and in flash memory.
const BLANKS: [u8; 2] = [0, 0xFF];
/// Foreign bytes may equal the true ones for this many tiles in a row by chance.
const CHANCE_TILES: usize = 2;
/// A run is pinned to a sector if it starts or ends within this many bytes of one.
const PIN_BYTES: usize = 8;
/// Foreign bytes are hardly ever valid for longer than this.
const NEAR_BYTES: usize = 96;
/// Fewer tiles than this have no outline to judge by.
const FEWEST_TILES: usize = 16;
/// Another world's biomes differ on at least one tile in this many.
const TORN_BIOME_SHARE: usize = 8;

/// A save's layers beside a reference's.
pub(super) struct Sides<'s> {
    pub ours: &'s Layers<'s>,
    pub theirs: &'s Layers<'s>,
    pub offsets: Offsets,
    pub differing: &'s TilesByLayer,
    pub lost: &'s TilesByLayer,
    pub bad: &'s TilesByLayer,
    /// Damaged bytes that the layers do not show as such, like the header's.
    pub damaged: &'s TileSet,
    /// Whether the reference is a copy of this very save, so that play explains nothing.
    pub is_copy: bool,
}

/// Bytes in a row that may all have been replaced.
struct Run {
    /// As far as the replaced bytes can reach. Near the ends they may equal the true ones.
    reach: Range<usize>,
    /// From the first byte that differs to the last.
    core: Range<usize>,
    /// The byte that fills it, if it is blank.
    blank: Option<u8>,
}

/// How the differences of a run lie on one layer of the map.
#[derive(Clone, Copy, PartialEq)]
enum Outline {
    /// Most go on in the row above or below.
    PartOfAShape,
    /// A line, whole rows or any other rectangle.
    Rectangle,
    /// They cross the map between two straight edges, with a step where the run starts or ends.
    Stepped {
        touches_a_shape: bool,
    },
    Other,
}

/// The differences that are damage or may be.
pub(super) fn classify(sides: &Sides) -> Vec<Spot> {
    let mut spots = Vec::new();
    if sides.differing.is_empty() {
        return spots;
    }
    for blank in BLANKS {
        let alike = sides.select(sides.differing, |bytes| bytes.iter().all(|&byte| byte == blank));
        let runs = sides.offsets.runs_of(blank, sides.ours, sides.lost).into_iter();
        let runs = runs.filter_map(|reach| sides.run(reach, Some(blank), sides.differing));
        spots.extend(sides.judge_all(&Vec::from_iter(runs), sides.differing, &alike));
    }
    // A foreign block may be blank in parts, and then goes on from those.
    let holes =
        spots.iter().filter(|it| it.verdict == Verdict::Damage && it.tiles[0].layer.is_float());
    let damaged = sides.damaged.union(&holes.map(|hole| hole.bytes.clone()).collect());
    let sides = &Sides { damaged: &damaged, ..*sides };
    let rest = without(sides.differing, &tiles_of(&spots, |_| true));
    spots.extend(sides.judge_all(&sides.foreign_runs(&rest), &rest, &rest));
    spots
}

pub(super) fn without(tiles: &TilesByLayer, others: &TilesByLayer) -> TilesByLayer {
    let mut left = TilesByLayer::default();
    Layer::ALL.into_iter().for_each(|layer| left[layer] = tiles[layer].without(&others[layer]));
    left
}

impl Sides<'_> {
    fn select(&self, among: &TilesByLayer, wanted: impl Fn(&[u8]) -> bool) -> TilesByLayer {
        let mut selected = TilesByLayer::default();
        for layer in Layer::ALL {
            let tiles = among[layer].iter().cloned().flatten();
            let tiles = tiles.filter(|&tile| wanted(stored(self.ours, layer, tile)));
            selected[layer] = tiles.map(|tile| tile..tile + 1).collect();
        }
        selected
    }

    fn differs(&self, at: usize) -> bool {
        let mut place = self.offsets.in_layers(at..at + 1);
        place.any(|(layer, at)| {
            self.ours.bytes(layer)[at.start] != self.theirs.bytes(layer)[at.start]
        })
    }

    fn run(&self, reach: Range<usize>, blank: Option<u8>, among: &TilesByLayer) -> Option<Run> {
        let span = |run: TileRun| {
            let tiles = within(among, &run);
            let tiles = tiles.first()?.start..tiles.last()?.end;
            Some(self.offsets.of_tiles(&TileRun { tiles, ..run }))
        };
        let span =
            self.offsets.tiles(reach.clone()).filter_map(span).reduce(|a, b| a.start..b.end)?;
        let bytes = span.start.max(reach.start)..span.end.min(reach.end);
        let core = bytes.clone().find(|&at| self.differs(at))?
            ..bytes.rev().find(|&at| self.differs(at))? + 1;
        Some(Run { reach, core, blank })
    }

    /// Runs of `differing` tiles with nothing between them that shows the true bytes to be there.
    fn foreign_runs(&self, differing: &TilesByLayer) -> Vec<Run> {
        let mut reaches = Vec::new();
        for layer in Layer::ALL {
            // A field that is level, as at its limits, is so in other places and worlds too.
            let is_level = |&tile: &usize| {
                let same = |other: usize| {
                    stored(self.theirs, layer, other) == stored(self.theirs, layer, tile)
                };
                layer.is_float()
                    && (tile > 0 && same(tile - 1)
                        || tile + 1 < self.offsets.size.tiles() && same(tile + 1))
            };
            let (runs, mut reached) = (&differing[layer], 0);
            for (index, run) in runs.iter().enumerate() {
                let next = runs.get(index + 1).map_or(self.offsets.size.tiles(), |next| next.start);
                let start = run.start - (reached..run.start).rev().take_while(is_level).count();
                reached = run.end + (run.end..next).take_while(is_level).count();
                let bytes = self.offsets.of_tiles(&TileRun { layer, tiles: start..reached });
                let slack = if layer.is_float() { 2 * CHANCE_TILES } else { CHANCE_TILES };
                reaches.push(bytes.start - slack..self.offsets.end().min(bytes.end + slack));
            }
        }
        let is_notable = |reach: &Range<usize>| {
            reach.len() >= SHORTEST_RUN
                || reach.end == self.offsets.end()
                || self.follows_damage(reach)
        };
        let reaches = TileSet::from_iter(reaches);
        reaches
            .iter()
            .filter(|it| is_notable(it))
            .filter_map(|it| self.run(it.clone(), None, differing))
            .collect()
    }

    fn holds_bad_tiles(&self, bytes: &Range<usize>) -> bool {
        self.offsets.tiles(bytes.clone()).any(|run| !within(self.bad, &run).is_empty())
    }

    fn touches_damage(&self, reach: &Range<usize>) -> bool {
        !TileSet::from(reach.start - 1..reach.end + 1).intersection(self.damaged).is_empty()
    }

    fn follows_damage(&self, reach: &Range<usize>) -> bool {
        self.touches_damage(reach) || self.holds_bad_tiles(reach)
    }

    /// Whether a run holds known damage, and ends near that or with a sector on both sides. One that
    /// goes on is an edit that the damage hit.
    fn is_all_one_fault(&self, run: &Run) -> bool {
        let ends = [run.core.start, run.core.end]
            .map(|at| at.saturating_sub(NEAR_BYTES).max(1)..at + NEAR_BYTES);
        let mut ends = ends.iter().zip(self.pins(run));
        self.follows_damage(&run.reach)
            && ends.all(|(near, is_pinned)| is_pinned || self.follows_damage(near))
    }

    /// The sectors that hold a run's differences.
    fn sectors(&self, run: &Run) -> Range<usize> {
        run.core.start / SECTOR * SECTOR
            ..self.offsets.end().min(run.core.end.next_multiple_of(SECTOR))
    }

    /// Whether a run's differences start just where a sector does, and whether they end so.
    fn pins(&self, run: &Run) -> [bool; 2] {
        let sectors = self.sectors(run);
        [
            run.reach.start <= sectors.start && run.core.start - sectors.start < PIN_BYTES,
            run.reach.end >= sectors.end && sectors.end - run.core.end < PIN_BYTES,
        ]
    }

    /// `alike` are the differences that would be of one shape with the run's if they touched them.
    fn outline(&self, run: &Run, part: &TileRun, tiles: &TileSet, alike: &TilesByLayer) -> Outline {
        let (size, Range { start, end }) = (self.offsets.size, part.tiles.clone());
        let (width, layer) = (size.width, part.layer);
        let edges =
            [(start..end.min(start + width), -1), (end.saturating_sub(width).max(start)..end, 1)];
        let [top, bottom] = edges.map(|(edge, direction)| {
            let edge = TileSet::from(edge).intersection(tiles);
            let moved = |tile: usize, aside: isize| {
                tile.saturating_add_signed(direction * width as isize + aside)
            };
            let beside: TileSet =
                edge.iter().map(|it| moved(it.start, -1)..moved(it.end, 1)).collect();
            let shared = beside.without(&(start..end).into()).intersection(&alike[layer]);
            (shared.count(), edge.count())
        });
        if [top, bottom].iter().any(|(shared, edge)| 2 * shared > *edge) {
            return Outline::PartOfAShape;
        }
        let Some(area) = area_of(tiles, size) else { return Outline::Other };
        let corners =
            size.index_of(area.origin)..(area.rows().end - 1) * width + area.columns().end;
        // A float at either end may be only partly in reach.
        let (bytes, part_of_a_tile) =
            (self.offsets.of_tiles(&TileRun { layer, tiles: corners }), layer.tile_bytes() - 1);
        if run.reach.start <= bytes.start + part_of_a_tile
            && bytes.end <= run.reach.end + part_of_a_tile
        {
            Outline::Rectangle
        } else if 2 * area.size.width >= width && tiles.count() >= FEWEST_TILES {
            Outline::Stepped { touches_a_shape: top.0 + bottom.0 > 0 }
        } else {
            Outline::Other
        }
    }

    /// Whether a blank run starts or ends in the middle of a float that is otherwise intact.
    fn tears_a_float(&self, run: &Run) -> bool {
        let is_torn = |edge: usize, outward: isize| {
            let mut floats =
                self.offsets.tiles(edge..edge + 1).filter(|tile| tile.layer.is_float());
            floats.any(|tile| {
                let bytes = self.offsets.of_tiles(&tile);
                let next = bytes.clone().map(|at| at.wrapping_add_signed(4 * outward));
                let mut outside = bytes.clone().chain(next).filter(|at| !run.reach.contains(at));
                let is_split = if outward < 0 {
                    bytes.start < run.reach.start
                } else {
                    bytes.end > run.reach.end
                };
                is_split && !outside.any(|at| self.differs(at))
            })
        };
        run.core.len() >= FEWEST_TILES
            && (is_torn(run.core.start, -1) || is_torn(run.core.end - 1, 1))
    }

    /// Whether a row of a layer is as long as some whole sectors, so that a drawn rectangle can
    /// be whole sectors too.
    fn rows_are_sectors(&self, layer: Layer) -> bool {
        (self.offsets.size.width * layer.tile_bytes()).is_multiple_of(SECTOR)
    }

    fn judge_all(&self, runs: &[Run], differing: &TilesByLayer, alike: &TilesByLayer) -> Vec<Spot> {
        // Two blocks can land one above the other, which does not make them a shape.
        let blocks = runs.iter().filter(|run| self.pins(run) == [true; 2]);
        let blocks = blocks.flat_map(|run| self.offsets.tiles(run.core.clone()));
        let alike = without(alike, &blocks.filter(|it| !self.rows_are_sectors(it.layer)).collect());
        runs.iter().filter_map(|run| self.judge(run, differing, &alike)).collect()
    }

    fn judge(&self, run: &Run, differing: &TilesByLayer, alike: &TilesByLayer) -> Option<Spot> {
        let parts =
            self.offsets.tiles(run.core.clone()).map(|part| (within(differing, &part), part));
        let parts = Vec::from_iter(parts.filter(|(tiles, _)| !tiles.is_empty()));
        let outlines =
            Vec::from_iter(parts.iter().map(|(tiles, part)| self.outline(run, part, tiles, alike)));
        let (first, sectors, pins) = (&parts.first()?.1, self.sectors(run), self.pins(run));
        let fills_sectors = run.reach.start <= sectors.start && sectors.end <= run.reach.end;
        let count: usize = parts.iter().map(|(tiles, _)| tiles.count()).sum();
        let is_dense = 2 * count * first.layer.tile_bytes() >= sectors.len().min(run.reach.len());
        let evidence =
            Evidence { run, outlines: &outlines, first, count, fills_sectors, pins, is_dense };

        let mut code = if run.blank == Some(0) { Code::Zeroed } else { Code::Overwritten };
        let mut bytes = match fills_sectors {
            true => sectors,
            false => run.core.clone(),
        };
        let verdict = if run.blank.is_none() && self.is_a_tear(&evidence) {
            (code, bytes) = (Code::TornWrite, run.core.start / SECTOR * SECTOR..self.offsets.end());
            Verdict::Damage
        } else if outlines.iter().all(|outline| *outline == Outline::PartOfAShape) {
            let is_stacked = pins == [true; 2] && self.rows_are_sectors(first.layer);
            if is_stacked { Verdict::Doubt } else { Verdict::Edit }
        } else if run.blank != Some(0) && self.is_all_one_fault(run) {
            if self.holds_bad_tiles(&run.core) {
                code = Code::BadValue;
            }
            Verdict::Damage
        } else if run.blank.is_some() {
            self.judge_blank(&evidence, alike)
        } else {
            self.judge_foreign(&evidence)
        };
        let tiles = self.offsets.tiles(bytes.clone()).collect();
        let bytes = if run.blank == Some(0) { run.reach.clone() } else { bytes };
        (verdict != Verdict::Edit).then_some(Spot { bytes, tiles, code, verdict })
    }

    /// Whether all is foreign from the start of a sector to the end of the floats, and the biomes too.
    fn is_a_tear(&self, it: &Evidence) -> bool {
        let starts_a_sector = it.pins[0]
            && !self.touches_damage(&it.run.reach)
            && it.outlines[0] != Outline::PartOfAShape
            && !it.first.tiles.start.is_multiple_of(self.offsets.size.width);
        (starts_a_sector || self.damaged.has(0) && it.run.reach.start <= self.offsets.start)
            && it.first.layer.is_float()
            && it.run.reach.end >= self.offsets.of_layer(Layer::Humidity).end
            && self.differing[Layer::BiomeIds].count()
                >= self.offsets.size.tiles() / TORN_BIOME_SHARE
    }

    fn judge_blank(&self, it: &Evidence, alike: &TilesByLayer) -> Verdict {
        let layer = it.first.layer;
        let tiles = within(self.differing, it.first);
        let ends_the_file = it.run.reach.end == self.offsets.end();
        let is_pinned = it.fills_sectors && (it.pins[0] || it.pins[1] && !ends_the_file);
        let crosses_layers =
            it.outlines.len() > 1 && (ends_the_file || it.fills_sectors && layer.is_float());
        // Play takes a resource out of both of its layers, or empties deposits here and there.
        let partner = match layer {
            Layer::ResourceType => Some(Layer::ResourceDensity),
            Layer::ResourceDensity => Some(Layer::ResourceType),
            _ => None,
        };
        let emptied = || {
            partner
                .map_or(alike[layer].count(), |other| alike[layer].without(&alike[other]).count())
        };
        let is_like_play = partner.is_some_and(|other| tiles.without(&alike[other]).is_empty())
            || layer.changes_in_play()
                && it.count < FEWEST_TILES
                && emptied() > it.count + FEWEST_TILES;
        // A nation's land can have any outline, but it ends at the coast.
        let is_land =
            |tile: usize| self.ours.bytes(Layer::BiomeIds)[tile] > sov_savefmt::Biome::Ocean as u8;
        let may_be_conquest = layer == Layer::Ownership
            && (it.run.blank != Some(0) || tiles.iter().cloned().flatten().all(is_land));
        let is_stepped =
            |touching: bool| it.outlines.contains(&Outline::Stepped { touches_a_shape: touching });
        // Two strokes can meet across the map's edge: two lines, or a band and a line.
        let is_at_the_edge = |at: usize| {
            let row = self.offsets.size.width * layer.tile_bytes();
            at.abs_diff(self.offsets.of_layer(layer).start).is_multiple_of(row)
        };
        let may_be_two_strokes = !it.fills_sectors
            && !ends_the_file
            && (it.run.reach.len() < SECTOR
                || [it.run.reach.start, it.run.reach.end].into_iter().any(is_at_the_edge));

        if crosses_layers
            || self.tears_a_float(it.run)
            || is_pinned && (self.is_copy || is_stepped(true) || is_stepped(false))
        {
            Verdict::Damage
        } else if is_like_play || it.run.blank != Some(0) && !is_pinned {
            Verdict::Edit
        } else if !may_be_conquest
            && !may_be_two_strokes
            && (is_stepped(false) || is_stepped(true) && it.fills_sectors)
        {
            Verdict::Damage
        } else if it.fills_sectors
            || is_stepped(true)
            || is_stepped(false)
            || !it.is_dense && it.run.reach.len() >= SECTOR
        {
            Verdict::Doubt
        } else {
            Verdict::Edit
        }
    }

    fn judge_foreign(&self, it: &Evidence) -> Verdict {
        let (layer, tiles, width) = (it.first.layer, &it.first.tiles, self.offsets.size.width);
        let is_stepped =
            it.outlines.iter().any(|outline| matches!(outline, Outline::Stepped { .. }));
        let is_pinned = it.fills_sectors && it.pins.contains(&true) && it.count >= FEWEST_TILES;
        let is_flat = tiles
            .clone()
            .all(|tile| stored(self.ours, layer, tile) == stored(self.ours, layer, tiles.start));
        let is_rows = tiles.start.is_multiple_of(width) && tiles.end.is_multiple_of(width);
        // One value can be painted in a line, and conquered in any outline.
        let may_be_drawn = is_rows
            || self.touches_damage(&it.run.reach)
            || is_flat && it.outlines.len() == 1 && (layer.changes_in_play() || !is_stepped);
        if it.fills_sectors && it.is_dense && (is_pinned || is_stepped) && !may_be_drawn {
            Verdict::Damage
        } else if is_pinned || is_stepped {
            Verdict::Doubt
        } else {
            Verdict::Edit
        }
    }
}

/// What a verdict on a run goes by.
struct Evidence<'e> {
    run: &'e Run,
    /// One for each layer in which the run has differences.
    outlines: &'e [Outline],
    /// Its tiles in the first such layer.
    first: &'e TileRun,
    /// How many tiles differ.
    count: usize,
    /// Whether all of the sectors that hold its differences may have been replaced.
    fills_sectors: bool,
    pins: [bool; 2],
    /// Whether most of its tiles differ.
    is_dense: bool,
}
