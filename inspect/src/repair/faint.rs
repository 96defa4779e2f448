//! Damage that leaves valid values, and shows only beside damage that does not.

use std::collections::HashSet;
use std::ops::Range;

use sov_savefmt::{Code, FormatVersion, Layer, Layers};

use super::patient::Patient;
use super::runs::{self, Runs};
use crate::damage::zero_runs;

/// Foreign bytes are hardly ever in range for more tiles in a row than this.
const WIDEST_GAP: usize = 24;

/// Widens the damage of a version 1 save by what shows against a source. The source need not be
/// trusted yet, since only a difference that agreement surrounds is counted.
pub(super) fn find(patient: &mut Patient, source: &Layers) {
    if patient.version != FormatVersion::V1 || source.size() != patient.size() {
        return;
    }
    let had_power_cut = patient.findings.iter().any(|finding| finding.code == Code::Zeroed);
    for layer in Layer::ALL.into_iter().filter(|layer| !layer.changes_in_play()) {
        let holes = if had_power_cut { holes(&patient.layers, source, layer) } else { Runs::new() };
        let found = runs::union(&holes, &frayed_ends(patient, source, layer));
        patient.lost[layer as usize] = runs::union(&patient.lost[layer as usize], &found);
    }
}

/// Runs of zeros that differ from the source between two rows that do not.
fn holes(layers: &Layers, source: &Layers, layer: Layer) -> Runs {
    let (ours, theirs) = (layers.bytes(layer), source.bytes(layer));
    let (step, row) = (layer.tile_bytes(), layers.size().width * layer.tile_bytes());
    let same = |bytes: Range<usize>| ours[bytes.clone()] == theirs[bytes];
    let is_hole = |run: &Range<usize>| {
        same(run.start.saturating_sub(row)..run.start)
            && same(run.end..ours.len().min(run.end + row))
            && run.len() < ours.len()
            && !same(run.clone())
    };
    let holes = zero_runs(ours, 0..ours.len()).into_iter().filter(is_hole);
    holes.map(|run| run.start / step..run.end.div_ceil(step)).collect()
}

/// The tiles just before and after a run of bad ones that differ from the source, where the tiles
/// above and below them do not. An edit would go on into those.
fn frayed_ends(patient: &Patient, source: &Layers, layer: Layer) -> Runs {
    let (size, step, bad) = (patient.size(), layer.tile_bytes(), &patient.bad[layer as usize]);
    let [ours, theirs] = [&patient.layers, source].map(|layers| layers.bytes(layer));
    let differs = |tile: usize| {
        tile < size.tiles() && ours[tile * step..][..step] != theirs[tile * step..][..step]
    };
    let ends = bad.iter().flat_map(|run| {
        // A few bad bytes can tear only the float beside them.
        let reach = if run.len() >= 3 { WIDEST_GAP } else { usize::from(layer.is_float()) };
        let is_stray = |&tile: &usize| {
            let mut beside = [tile.wrapping_sub(size.width), tile + size.width].into_iter();
            differs(tile) && beside.all(|other| run.contains(&other) || !differs(other))
        };
        let before = (0..run.start).rev().take(reach).take_while(is_stray).count();
        let after = (run.end..).take(reach).take_while(is_stray).count();
        [run.start - before..run.start, run.end..run.end + after]
    });
    runs::merged(ends)
}

/// `bad`, with the tiles among and beside it that are foreign bytes which happen to be in range.
pub(super) fn with_garbage(layers: &Layers, layer: Layer, bad: Runs) -> Runs {
    const FEWEST_VALUES: usize = 6;
    let (bytes, step) = (layers.bytes(layer), layer.tile_bytes());
    let is_tiny = |tile: &usize| {
        let value = layers.floats(layer).and_then(|floats| floats.get(*tile));
        value.is_some_and(|&value| (1..1e-7f32.to_bits()).contains(&u32::from_le_bytes(value)))
    };
    let clusters = bad.chunk_by(|a, b| b.start - a.end <= WIDEST_GAP).flat_map(|cluster| {
        let tiles = cluster.iter().cloned().flatten().take(8 * FEWEST_VALUES);
        let values: HashSet<_> = tiles.map(|tile| &bytes[tile * step..][..step]).collect();
        if values.len() < FEWEST_VALUES {
            return cluster.to_vec();
        }
        let (start, end) = (cluster[0].start, cluster[cluster.len() - 1].end);
        let widened = start - (0..start).rev().take_while(is_tiny).count()
            ..end + (end..).take_while(is_tiny).count();
        vec![widened]
    });
    runs::merged(clusters)
}
