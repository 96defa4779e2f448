//! Giving each unsound tile a value: from the backup, from the seed, or else from its neighbours.

use std::ops::Range;

use sov_savefmt::{FormatVersion, Layer, Result, TileRun};

use super::account::{self, Entry, Origin, Patch};
use super::guess;
use super::patient::{Patient, tiles_of};
use super::runs::{self, Runs};
use super::source::Source;
use crate::validate::bad_tiles;

const GUESSED: &str = "the true values, which no source has";

/// Mends every layer, and says where each part of it comes from.
pub(super) fn layers(
    patient: &mut Patient,
    sources: &[Source],
    from_seed: bool,
) -> Result<Vec<Entry>> {
    let seed = sources.iter().find(|it| it.candidate.origin == Origin::Regenerated && from_seed);
    let mut entries = Vec::new();
    for layer in Layer::ALL {
        let mut patches = match seed.filter(|_| !layer.changes_in_play()) {
            Some(seed) => restore(patient, seed, layer)?,
            None => mend(patient, sources, layer)?,
        };
        let patched = runs::merged(patches.iter().flat_map(|patch| patch.tiles.iter().cloned()));
        let doubtful = runs::without(&tiles_of(layer, &patient.diagnosis.guessed), &patched);
        let kept = runs::outside(&runs::union(&patched, &doubtful), patient.size().tiles());
        let proven = patient.version == FormatVersion::V2;
        patches.push(Patch { proven, ..Patch::new(kept, Origin::Kept, None) });
        let loss = Some("certainty: a carriage return went back where the neighbours suggest");
        patches.push(Patch::new(doubtful, Origin::Guessed, loss));
        entries.extend(account::of_layer(layer, patient.size(), patches));
    }
    Ok(entries)
}

fn mend(patient: &mut Patient, sources: &[Source], layer: Layer) -> Result<Vec<Patch>> {
    let (lost, bad) = (patient.lost[layer as usize].clone(), patient.bad[layer as usize].clone());
    if lost.is_empty() && bad.is_empty() {
        return Ok(Vec::new());
    }
    let mut patches = Vec::from_iter(proven_patch(patient, sources, layer, &lost)?);
    let is_disproven =
        patches.is_empty() && !lost.is_empty() && patient.version == FormatVersion::V2;
    let mut open = if patches.is_empty() { runs::union(&lost, &bad) } else { bad };
    for source in sources.iter().filter(|source| source.serves(layer)) {
        let tiles = runs::without(&open, &source.candidate.unsound[layer as usize]);
        copy(patient, source, layer, &tiles)?;
        open = runs::without(&open, &tiles);
        patches.push(Patch::new(tiles, source.candidate.origin, source.loss(layer)));
    }
    if is_disproven {
        let proof = patient.reading.proves_layer(layer, patient.layers.bytes(layer));
        for patch in &mut patches {
            patch.proven = proof == Some(true);
            patch.loss = match proof {
                Some(true) => None,
                Some(false) => Some("what had changed here: the layer's digest does not match"),
                None => patch.loss,
            };
        }
    }
    // A source may hold what this save may not, such as an owner whom its header does not list.
    if layer == Layer::Ownership {
        let strangers = bad_tiles(&patient.layers, layer, patient.header.as_ref()).to_vec();
        patches.iter_mut().for_each(|patch| patch.tiles = runs::without(&patch.tiles, &strangers));
        open = runs::union(&open, &strangers);
    }
    let sea_level = patient.sea_level();
    guess::from_neighbours(&mut patient.layers, layer, &open, sea_level)?;
    patches.push(Patch::new(open, Origin::Guessed, Some(GUESSED)));
    Ok(patches)
}

/// The patch from whichever source gives the layer's digest. That needs no trust.
fn proven_patch(
    patient: &mut Patient,
    sources: &[Source],
    layer: Layer,
    lost: &Runs,
) -> Result<Option<Patch>> {
    let has_digest = patient.version == FormatVersion::V2 && !lost.is_empty();
    for source in sources.iter().filter(|_| has_digest) {
        copy(patient, source, layer, lost)?;
        if patient.reading.proves_layer(layer, patient.layers.bytes(layer)) == Some(true) {
            return Ok(Some(Patch {
                proven: true,
                ..Patch::new(lost.clone(), source.candidate.origin, None)
            }));
        }
    }
    Ok(None)
}

/// Makes a layer the seed's.
fn restore(patient: &mut Patient, seed: &Source, layer: Layer) -> Result<Vec<Patch>> {
    const BLOCK: usize = 256;
    let [ours, theirs] = [&patient.layers, &seed.candidate.save.layers].map(|it| it.bytes(layer));
    let differs = |tiles: &Range<usize>| {
        let bytes = TileRun { layer, tiles: tiles.clone() }.bytes();
        ours[bytes.clone()] != theirs[bytes]
    };
    let unsound = patient.unsound(layer);
    let sound = runs::outside(&unsound, patient.size().tiles());
    let blocks = sound
        .into_iter()
        .flat_map(|tiles| crate::support::tile_scan::cut(tiles, BLOCK))
        .filter(differs);
    let mut changed = Runs::new();
    for tile in blocks.flatten().filter(|&tile| differs(&(tile..tile + 1))) {
        match changed.last_mut().filter(|last| last.end == tile) {
            Some(last) => last.end += 1,
            None => changed.push(tile..tile + 1),
        }
    }
    let tiles = runs::union(&unsound, &changed);
    copy(patient, seed, layer, &tiles)?;
    Ok(vec![Patch::new(tiles, Origin::Regenerated, None)])
}

fn copy(patient: &mut Patient, source: &Source, layer: Layer, tiles: &Runs) -> Result<()> {
    if tiles.is_empty() {
        return Ok(());
    }
    let (from, to) = (source.candidate.save.layers.bytes(layer), patient.layers.bytes_mut(layer)?);
    for tiles in tiles {
        let bytes = TileRun { layer, tiles: tiles.clone() }.bytes();
        to[bytes.clone()].copy_from_slice(&from[bytes]);
    }
    Ok(())
}
