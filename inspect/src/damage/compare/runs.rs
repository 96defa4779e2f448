//! Finding the stretches of a payload that may have been replaced as a whole.

use std::collections::HashSet;
use std::ops::Range;

use sov_savefmt::{Layer, Layers, TileRun, TileSet, TilesByLayer};
use xxhash_rust::xxh3::Xxh3;

use crate::damage::payload::{SECTOR, is_most, stored};
use crate::damage::remains::Remains;
use crate::support::tile_scan::cut;

/// Foreign bytes may equal the true ones for this many tiles in a row by chance.
pub(super) const CHANCE_TILES: usize = 2;
/// Foreign ids keep no more than one in this many of the true borders by chance.
const CHANCE_BORDERS: usize = 4;

/// A save's layers beside a reference's.
pub(super) struct Sides<'s> {
    pub save: &'s Remains<'s>,
    pub theirs: &'s Layers<'s>,
    pub differing: &'s TilesByLayer,
}

/// Bytes in a row that hold differences, and nothing that shows the true bytes to be there.
pub(super) struct Run {
    /// As far as replaced bytes could reach. Near the ends they may equal the true ones.
    pub reach: Range<usize>,
    /// From the first byte that differs to the last.
    pub core: Range<usize>,
    pub is_zeros: bool,
    /// The tiles that differ, and the first layer that has some.
    pub tiles: TilesByLayer,
    pub layer: Layer,
    /// The sectors that hold those tiles, if it reaches over all of them.
    pub sectors: Option<Range<usize>>,
    /// At how many of its two ends the differences stop just where those sectors do.
    pub aligned_ends: usize,
}

impl Run {
    /// Whether most of its bytes differ.
    pub fn is_dense(&self) -> bool {
        is_most(self.tiles.count() * self.layer.tile_bytes(), self.reach.len())
    }

    /// Whether it may be as long as whole sectors, as a hole still is when a longer or shorter
    /// header has moved it.
    pub fn is_sector_long(&self) -> bool {
        self.core.len().next_multiple_of(SECTOR) <= self.reach.len()
    }
}

impl Sides<'_> {
    /// The long runs of zeros, and the runs of whole sectors that hold something else.
    pub fn runs(&self) -> Vec<Run> {
        let Remains { offsets, layers, lost, .. } = self.save;
        let zeros = offsets.zero_runs(layers, lost).into_iter();
        let mut runs = Vec::from_iter(zeros.filter_map(|reach| self.run(reach, true)));
        let rest = self.differing.without(&runs.iter().flat_map(|it| it.tiles.runs()).collect());

        let mut reaches = self.stretches(|sector| !self.has_true_bytes(sector.clone()));
        // Differences that go on into a sector with true bytes are not bounded by the sectors.
        let is_bounded = |run: &Run| {
            let Range { start, end } = run.reach;
            let holds = |at: usize| !offsets.among(&rest, at..at + 1).is_empty();
            let tile = run.layer.tile_bytes();
            // Foreign ids can keep some borders by chance, so they say nothing against floats.
            let ends_in_ids = run.layer.is_float() && end > offsets.of_layer(Layer::Humidity).end;
            let goes_on = !ends_in_ids && holds(end - 1) && holds(end - 1 + tile);
            !(goes_on || holds(start) && holds(start - tile))
        };
        reaches.retain(|reach| !offsets.among(&rest, reach.clone()).is_empty());
        runs.extend(reaches.into_iter().filter_map(|it| self.run(it, false)).filter(is_bounded));
        runs.sort_by_key(|run| run.core.start);
        runs
    }

    /// The unbroken runs of `tiles` that are as long as some sectors, wherever they start.
    pub fn runs_of_sector_length(&self, tiles: &TilesByLayer) -> impl Iterator<Item = Run> {
        Layer::ALL.into_iter().flat_map(move |layer| {
            // A tile at either end may equal the true one, or lie only partly in the block.
            let slack = CHANCE_TILES * layer.tile_bytes();
            let fits = move |bytes: &Range<usize>| {
                bytes.len() + slack >= SECTOR && (bytes.len() + slack) % SECTOR <= 2 * slack
            };
            unbroken(&tiles[layer])
                .map(move |tiles| self.save.offsets.of_tiles(&TileRun { layer, tiles }))
                .filter(fits)
                .filter_map(|bytes| self.run(bytes, false))
        })
    }

    /// The `wanted` sectors that hold differences, joined unless true bytes lie between them.
    pub fn stretches(&self, wanted: impl Fn(&Range<usize>) -> bool) -> Vec<Range<usize>> {
        let mut stretches: Vec<Range<usize>> = Vec::new();
        for sector in self.sectors_of(self.differing).filter(wanted) {
            let is_open = |bytes| cut(bytes, SECTOR).all(|it| !self.has_true_bytes(it));
            match stretches.last_mut() {
                Some(last) if is_open(last.end..sector.start) => last.end = sector.end,
                _ => stretches.push(sector),
            }
        }
        stretches
    }

    /// Whether `bytes` keep the reference's borders, where one value gives way to another. Level
    /// ground proves nothing, as other places and other worlds have it too.
    pub fn has_true_bytes(&self, bytes: Range<usize>) -> bool {
        self.save.offsets.tiles(bytes).any(|TileRun { layer, tiles }| {
            let ours = |tile| stored(&self.save.layers, layer, tile);
            let theirs = |tile| stored(self.theirs, layer, tile);
            let mut borders = tiles.skip(1).filter(|&tile| theirs(tile) != theirs(tile - 1));
            let is_kept = |tile| ours(tile) == theirs(tile) && ours(tile - 1) == theirs(tile - 1);
            match layer.is_float() {
                true => borders.any(is_kept),
                false => {
                    let kept = borders.clone().filter(|&tile| is_kept(tile)).count();
                    CHANCE_BORDERS * kept > borders.count()
                }
            }
        })
    }

    /// A test of whether a run has changed places with a sector that now holds invalid values.
    /// Its own values may be valid, and in any shape.
    pub fn swaps(&self) -> impl Fn(&Run) -> bool {
        let digest = move |layers: &Layers, sector: &Range<usize>| {
            let mut hasher = Xxh3::new();
            for (layer, bytes) in self.save.offsets.in_layers(sector.clone()) {
                hasher.update(&layers.bytes(layer)[bytes]);
            }
            hasher.digest()
        };
        let sides = move |it| (digest(&self.save.layers, &it), digest(self.theirs, &it));
        let invalid: HashSet<_> = self.sectors_of(&self.save.flaws.bad).map(sides).collect();
        move |run: &Run| {
            let is_mirrored = |(ours, theirs): (u64, u64)| invalid.contains(&(theirs, ours));
            !invalid.is_empty() && self.sectors_of(&run.tiles).map(sides).any(is_mirrored)
        }
    }

    /// Each sector that holds some of `tiles`.
    pub fn sectors_of(&self, tiles: &TilesByLayer) -> std::vec::IntoIter<Range<usize>> {
        let offsets = self.save.offsets;
        let hit: TileSet = tiles.runs().map(|it| offsets.sectors(offsets.of_tiles(&it))).collect();
        Vec::from_iter(hit.iter().flat_map(|it| cut(it.clone(), SECTOR))).into_iter()
    }

    pub fn differs(&self, at: usize) -> bool {
        let mut place = self.save.offsets.in_layers(at..at + 1);
        place.any(|(it, at)| self.save.layers.bytes(it)[at.clone()] != self.theirs.bytes(it)[at])
    }

    fn run(&self, reach: Range<usize>, is_zeros: bool) -> Option<Run> {
        let offsets = self.save.offsets;
        let tiles = offsets.among(self.differing, reach.clone());
        let (span, layer) = (offsets.span(&tiles)?, tiles.runs().next()?.layer);
        let mut bytes = span.start.max(reach.start)..span.end.min(reach.end);
        let core =
            bytes.clone().find(|&at| self.differs(at))?..bytes.rfind(|&at| self.differs(at))? + 1;
        let sectors = Some(offsets.sectors(core.clone()))
            .filter(|it| reach.start <= it.start && it.end <= reach.end);
        let is_aligned = |&(edge, at): &(usize, usize)| {
            edge.is_multiple_of(SECTOR) && edge.abs_diff(at) < CHANCE_TILES * layer.tile_bytes()
        };
        let ends = sectors.iter().flat_map(|it| [(it.start, core.start), (it.end, core.end)]);
        let aligned_ends = ends.filter(is_aligned).count();
        Some(Run { reach, core, is_zeros, tiles, layer, sectors, aligned_ends })
    }
}

/// The runs of `tiles`, joined across the gaps that foreign bytes can leave by chance.
pub(super) fn unbroken(tiles: &TileSet) -> impl Iterator<Item = Range<usize>> {
    let groups = tiles.chunk_by(|a, b| b.start - a.end <= CHANCE_TILES);
    groups.map(|group| group[0].start..group[group.len() - 1].end)
}
