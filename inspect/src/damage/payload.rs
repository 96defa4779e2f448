//! Where the tiles of a version 1 file lie among its bytes and the disk's sectors.

use std::ops::Range;

use sov_savefmt::{Layer, Layers, Result, Size, TileRun, TileSet, TilesByLayer, memory, parallel};

use super::zeros::{self, SHORTEST_RUN};
use crate::support::tile_scan::cut;

/// The least that a disk loses at a time.
pub(super) const SECTOR: usize = 512;
/// The bytes that one thread probes at a time.
const JOB_BYTES: usize = 4 << 20;

/// The offsets of the layers of a map.
#[derive(Clone, Copy)]
pub(crate) struct Offsets {
    pub size: Size,
    /// Where the first layer starts.
    pub start: usize,
}

impl Offsets {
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

    /// What a file with these `layers` holds at `bytes`.
    pub fn copy(self, layers: &Layers, bytes: Range<usize>) -> Result<Vec<u8>> {
        let mut parts = self.in_layers(bytes).map(|(layer, bytes)| &layers.bytes(layer)[bytes]);
        memory::collect(|out| Ok(parts.try_for_each(|part| out.write_all(part))?))
    }

    /// The bytes of each long run of `fill` outside the `lost` tiles. It may cross layers.
    pub fn runs_of(self, fill: u8, layers: &Layers, lost: &TilesByLayer) -> Vec<Range<usize>> {
        let is_there = |layer: &Layer| lost[*layer].count() < self.size.tiles();
        let parts = |layer: Layer| {
            cut(0..layer.byte_len(self.size), JOB_BYTES).map(move |part| (part, layer))
        };
        let find = |(part, layer): (Range<usize>, Layer)| {
            let (bytes, start) = (layers.bytes(layer), self.of_layer(layer).start);
            let mut runs = zeros::runs(bytes, part.clone(), fill);
            // A short run at either end may be part of a long one in the next layer.
            if part.start == 0 {
                let short = bytes.len().min(SHORTEST_RUN);
                runs.push(0..zeros::leading(&bytes[..short], fill));
                runs.push(
                    bytes.len() - zeros::trailing(&bytes[bytes.len() - short..], fill)..bytes.len(),
                );
            }
            runs.into_iter().map(|run| start + run.start..start + run.end).collect::<Vec<_>>()
        };
        let jobs = Layer::ALL.into_iter().filter(is_there).flat_map(parts);
        let runs = match self.end() > JOB_BYTES {
            true => parallel::map(jobs, find),
            false => jobs.map(find).collect(),
        };
        let lost: TileSet = lost.runs().map(|run| self.of_tiles(&run)).collect();
        let mut runs = TileSet::from_iter(runs.concat()).without(&lost).to_vec();
        // A file's last sector may be of any length.
        let holds_last_sector = |run: &Range<usize>| {
            run.end == self.end() && run.start <= (run.end - 1) / SECTOR * SECTOR
        };
        runs.retain(|run| run.len() >= SHORTEST_RUN || holds_last_sector(run));
        runs
    }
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
