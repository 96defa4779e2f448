//! Where the tiles of a version 1 file lie among its bytes and the disk's sectors.

use std::ops::Range;

use sov_savefmt::{
    FormatVersion, HEADER_START, Header, Layer, Layers, Reading, Result, Size, TileRun, TileSet,
    TilesByLayer, memory, parallel,
};

use super::zeros::{self, SHORTEST_RUN};
use crate::support::tile_scan::jobs;

/// The least that a disk loses at a time.
pub(super) const SECTOR: usize = 512;
/// The layers in which any byte can be valid, so that only [`is_noise`] shows foreign ones.
pub(super) const ANY_BYTE: [Layer; 2] = [Layer::ResourceDensity, Layer::Ownership];
/// So many bytes are noise if they jump by more than a step this many times.
const NOISE_BYTES: usize = 32;
const NOISE_STEP: u8 = 24;
const NOISE_JUMPS: usize = 18;

/// The offsets of the layers of a map.
#[derive(Clone, Copy)]
pub(crate) struct Offsets {
    pub size: Size,
    /// Where the first layer starts.
    pub start: usize,
}

impl Offsets {
    pub fn of(header: &Header) -> Self {
        Self { size: header.size(), start: HEADER_START + header.document().text().len() }
    }

    /// Those of a version 1 file whose header can be read.
    pub fn of_file(file: &[u8]) -> Option<Self> {
        Some(Self::of(&Some(Reading::new(file)).filter(is_version_1)?.header(None).ok()?))
    }

    pub fn of_layer(self, layer: Layer) -> Range<usize> {
        let before = Layer::ALL[..layer as usize].iter().map(|it| it.byte_len(self.size));
        let start = before.fold(self.start, usize::saturating_add);
        start..start.saturating_add(layer.byte_len(self.size))
    }

    pub fn end(self) -> usize {
        self.of_layer(Layer::Ownership).end
    }

    pub fn of_tiles(self, run: &TileRun) -> Range<usize> {
        let start = self.of_layer(run.layer).start;
        start + run.bytes().start..start + run.bytes().end
    }

    /// The part of `bytes` that lies in each layer, counted from that layer's start.
    pub fn in_layers(self, bytes: Range<usize>) -> impl Iterator<Item = (Layer, Range<usize>)> {
        Layer::ALL.into_iter().filter_map(move |layer| {
            let Range { start, end } = self.of_layer(layer);
            let [from, to] = [bytes.start, bytes.end].map(|at| at.clamp(start, end) - start);
            (from < to).then_some((layer, from..to))
        })
    }

    /// The tiles that have a byte among `bytes`.
    pub fn tiles(self, bytes: Range<usize>) -> impl Iterator<Item = TileRun> {
        self.in_layers(bytes).map(|(layer, bytes)| {
            let step = layer.tile_bytes();
            TileRun { layer, tiles: bytes.start / step..bytes.end.div_ceil(step) }
        })
    }

    /// Those of `tiles` that have a byte among `bytes`.
    pub fn among(self, tiles: &TilesByLayer, bytes: Range<usize>) -> TilesByLayer {
        TilesByLayer::from_iter(self.tiles(bytes)).intersection(tiles)
    }

    /// From the first byte of some tiles to the last.
    pub fn span(self, tiles: &TilesByLayer) -> Option<Range<usize>> {
        tiles.runs().map(|run| self.of_tiles(&run)).reduce(|first, last| first.start..last.end)
    }

    /// The payload's part of the sectors that hold `bytes`.
    pub fn sectors(self, bytes: Range<usize>) -> Range<usize> {
        self.start.max(bytes.start / SECTOR * SECTOR)
            ..self.end().min(bytes.end.next_multiple_of(SECTOR))
    }

    /// What a file with these `layers` holds at `bytes`.
    pub fn copy(self, layers: &Layers, bytes: Range<usize>) -> Result<Vec<u8>> {
        let mut parts = self.in_layers(bytes).map(|(layer, bytes)| &layers.bytes(layer)[bytes]);
        memory::collect(|out| Ok(parts.try_for_each(|part| out.write_all(part))?))
    }

    /// The bytes of each long run of zeros among the tiles that are not `lost`. It may cross layers.
    pub fn zero_runs(self, layers: &Layers, lost: &TilesByLayer) -> Vec<Range<usize>> {
        let parts = parallel::map(jobs(&TileSet::all(self.size)), |job| {
            let present = TilesByLayer::from_fn(|it| TileSet::from(job.clone()).without(&lost[it]));
            Vec::from_iter(present.runs().flat_map(|run| self.zeros_in(layers, &run)))
        });
        self.long_runs(&parts.into_iter().flatten().collect())
    }

    /// The bytes of the zeros in some tiles that are a long run, or may be part of one.
    pub fn zeros_in(self, layers: &Layers, tiles: &TileRun) -> Vec<Range<usize>> {
        zeros::runs(&layers.bytes(tiles.layer)[tiles.bytes()], self.of_tiles(tiles).start)
    }

    /// Those of some runs of zeros that are long enough to be holes.
    pub fn long_runs(self, zeros: &TileSet) -> Vec<Range<usize>> {
        let mut runs = zeros.to_vec();
        // The payload's part of its first and last sector may be of any length.
        let ends = [self.start, self.end() - 1].map(|at| self.sectors(at..at + 1));
        let holds =
            |run: &Range<usize>, end: &Range<usize>| run.start <= end.start && end.end <= run.end;
        runs.retain(|run| run.len() >= SHORTEST_RUN || ends.iter().any(|end| holds(run, end)));
        runs
    }
}

pub(super) fn is_version_1(reading: &Reading) -> bool {
    reading.summary().is_some_and(|summary| summary.format_version == FormatVersion::V1)
}

/// The tiles that lie at these bytes of a version 1 file. Version 2 has checksums to show them.
pub(crate) fn tiles_at(file: &[u8], holes: &[Range<usize>]) -> TilesByLayer {
    let Some(offsets) = Offsets::of_file(file) else { return TilesByLayer::default() };
    holes.iter().flat_map(|hole| offsets.tiles(hole.clone())).collect()
}

/// What a layer holds at a tile, unless that is off the map.
pub(super) fn value(layers: &Layers, layer: Layer, tile: usize) -> Option<f32> {
    match layers.floats(layer) {
        Some(floats) => floats.get(tile).copied().map(f32::from_le_bytes),
        None => layers.bytes(layer).get(tile).map(|&id| id.into()),
    }
}

/// The bytes of a tile.
pub(super) fn stored<'l>(layers: &'l Layers, layer: Layer, tile: usize) -> &'l [u8] {
    &layers.bytes(layer)[tile * layer.tile_bytes()..][..layer.tile_bytes()]
}

/// Gives some tiles of one map the values that they have in another.
pub(crate) fn copy_tiles(
    from: &Layers,
    to: &mut Layers,
    layer: Layer,
    tiles: &TileSet,
) -> Result<()> {
    for bytes in tiles.iter().map(|tiles| TileRun { layer, tiles: tiles.clone() }.bytes()) {
        to.bytes_mut(layer)?[bytes.clone()].copy_from_slice(&from.bytes(layer)[bytes]);
    }
    Ok(())
}

/// Whether `bytes` start by jumping about as those of floats do. Scattered mines and claims jump
/// too, but from and to a blank.
pub(super) fn is_noise(bytes: &[u8]) -> bool {
    let is_jump =
        |&&[a, b]: &&[u8; 2]| a.abs_diff(b) > NOISE_STEP && a.min(b) > 0 && a.max(b) < 255;
    let start = bytes.first_chunk::<NOISE_BYTES>();
    start.is_some_and(|it| it.array_windows().filter(is_jump).count() >= NOISE_JUMPS)
}

pub(super) fn is_most(part: usize, whole: usize) -> bool {
    2 * part > whole
}

/// How many bits differ between two values of one length.
pub(crate) fn bits_between(ours: &[u8], theirs: &[u8]) -> u32 {
    ours.iter().zip(theirs).map(|(ours, theirs)| (ours ^ theirs).count_ones()).sum()
}
