//! Giving each unsound tile a value: from the backup, from the seed, or else from its neighbours.

use sov_savefmt::{Layer, Reading, Result, TileSet, TilesByLayer};

use super::account::{self, Entry, Patch, Source};
use super::guess;
use super::sources::Sources;
use crate::damage::{Remains, copy_tiles, differences};
use crate::values::bad_tiles;

const GUESSED: &str = "the true values, which no source has";
const PLACED: &str = "certainty: bytes were put back in line where the neighbours suggest";
const DOUBTED: &str = "certainty: the backup may be damaged here";
const PRESUMED: &str = "any edit here since the backup: this was taken for more of the damage";
pub(super) const UNEXPLAINED: &str = "certainty: this may be damage or an edit";

/// Mends every layer, and says where each part of it comes from. Tiles that it replaces are no
/// longer unexplained.
pub(super) fn layers(
    remains: &mut Remains,
    guessed: &TilesByLayer,
    reading: &Reading,
    sources: &Sources,
) -> Result<Vec<Entry>> {
    let (size, mut entries) = (remains.size(), Vec::new());
    for layer in Layer::ALL {
        let mut patches = mend(remains, reading, sources, layer)?;
        // Where a source's side is taken, the tiles on which the two agree are settled as well.
        let mut settled = TileSet::default();
        for donor in &sources.donors {
            let (offered, loss) = match donor.overrules {
                true if donor.is_backup || !layer.changes_in_play() => (TileSet::all(size), None),
                _ => (donor.found.presumed[layer].without(&remains.unsound(layer)), Some(PRESUMED)),
            };
            let offered = offered.without(&donor.lacks[layer]);
            let tiles = differences([&remains.layers, &donor.save.layers], layer, &offered)
                .union(&remains.unsound(layer).intersection(&offered));
            copy_tiles(&donor.save.layers, &mut remains.layers, layer, &tiles)?;
            patches.iter_mut().for_each(|patch| patch.tiles = patch.tiles.without(&tiles));
            patches.push(Patch::new(tiles, donor.source(), loss));
            settled = settled.union(&offered);
        }
        settled.extend(patches.iter().flat_map(|patch| patch.tiles.to_vec()));
        let (placed, unexplained) =
            (guessed[layer].without(&settled), &mut remains.unexplained[layer]);
        *unexplained = unexplained.without(&settled).without(&placed);
        patches.push(Patch::new(placed, Source::Guessed, Some(PLACED)));
        patches.push(Patch::new(unexplained.clone(), Source::Kept, Some(UNEXPLAINED)));
        let others: TileSet = patches.iter().flat_map(|patch| patch.tiles.to_vec()).collect();
        let kept = Patch::new(others.complement(size), Source::Kept, None);
        patches.push(Patch { proven: !remains.is_version_1(), ..kept });
        entries.extend(account::of_layer(layer, size, patches));
    }
    Ok(entries)
}

fn mend(
    remains: &mut Remains,
    reading: &Reading,
    sources: &Sources,
    layer: Layer,
) -> Result<Vec<Patch>> {
    let (mut open, mut patches) = (remains.unsound(layer), Vec::new());
    if open.is_empty() {
        return Ok(patches);
    }
    // A source that gives version 2's digest needs no trust.
    let unread = &remains.unread[layer];
    let mut is_unproven = !remains.is_version_1() && !unread.is_empty();
    for donor in &sources.donors {
        if is_unproven {
            copy_tiles(&donor.save.layers, &mut remains.layers, layer, unread)?;
            if reading.proves_layer(layer, remains.layers.bytes(layer)) == Some(true) {
                patches.push(Patch {
                    proven: true,
                    ..Patch::new(unread.clone(), donor.source(), None)
                });
                (open, is_unproven) = (open.without(unread), false);
            }
        }
    }
    for donor in sources.donors.iter().filter(|donor| donor.found.layers.contains(&layer)) {
        let tiles = open.without(&donor.lacks[layer]);
        copy_tiles(&donor.save.layers, &mut remains.layers, layer, &tiles)?;
        open = open.without(&tiles);
        let doubted = tiles.intersection(&donor.unexplained[layer]);
        patches.push(Patch::new(tiles.without(&doubted), donor.source(), donor.loss(layer)));
        patches.push(Patch::new(doubted, donor.source(), Some(DOUBTED)));
    }
    if let Some(is_proven) =
        reading.proves_layer(layer, remains.layers.bytes(layer)).filter(|_| is_unproven)
    {
        let loss =
            (!is_proven).then_some("what had changed here: the layer's digest does not match");
        patches.iter_mut().for_each(|patch| (patch.proven, patch.loss) = (is_proven, loss));
    }
    // A source may hold what this save may not, such as an owner whom its header does not list.
    if layer == Layer::Ownership {
        let strangers = bad_tiles(&remains.layers, layer, remains.header.as_ref());
        patches.iter_mut().for_each(|patch| patch.tiles = patch.tiles.without(&strangers));
        open = open.union(&strangers);
    }
    let sea_level = remains.sea_level();
    guess::from_neighbours(&mut remains.layers, layer, &open, sea_level)?;
    patches.push(Patch::new(open, Source::Guessed, Some(GUESSED)));
    Ok(patches)
}
