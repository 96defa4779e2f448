//! The warnings for terrain that is not what its seed generates.

use sov_savefmt::{Code, Finding, Layer, Remedy, Result, keys};

use crate::damage::{Diagnosis, Reference};
use crate::diff::changed_tiles;
use crate::support::wording::{counted, tile_value};

/// One finding for each terrain layer that has changes, or one for all if the world is another.
pub(super) fn mismatches(save: &Diagnosis, world: Result<Reference>) -> Vec<Finding> {
    let (Ok(remains), places) = (&save.remains, save.places()) else {
        return Vec::new();
    };
    let (world, found) = match world {
        Ok(world) => (world.save.layers, world.found),
        Err(reason) => {
            let message = format!("the terrain was not compared with its seed: {reason}");
            return vec![Finding::warning(Code::NotCompared, message)];
        }
    };
    let (size, moved) = (remains.size(), &found.changed[Layer::Elevation]);
    if 2 * moved.count() > size.tiles() - remains.lost[Layer::Elevation].count() {
        let message = format!(
            "the seed gives another world, with {} of elevation differing; \
             the save may have been made with a recipe",
            counted(moved.count(), "tile")
        );
        let finding = Finding::warning(Code::SeedMismatch, message).remedied_by(&[Remedy::Recipe]);
        return vec![places.at_tiles(finding, Layer::Elevation, moved, size)];
    }
    let mismatch = |layer: Layer| {
        let changed = found.changed[layer].without(&remains.lost[layer]);
        let at =
            size.point_at(changed_tiles([&world, &remains.layers], layer, None, &changed)?.peak);
        let message = format!(
            "not the seed's on {}, most at {at}: expected {}, found {}; \
             unless that is an edit, a repair can restore it from the seed",
            counted(changed.count(), "tile"),
            tile_value(&world, layer, at),
            tile_value(&remains.layers, layer, at),
        );
        let finding = Finding::warning(Code::SeedMismatch, message);
        Some(places.at_tiles(
            finding.remedied_by(&[Remedy::RestoreFromSeed]),
            layer,
            &changed,
            size,
        ))
    };
    let sea =
        found.sea_levels.zip(remains.header.as_ref()).and_then(|((found, expected), header)| {
            let message = format!("expected the seed's `seaLevel` of {expected}, found {found}");
            let span = header.document().span(keys::SEA_LEVEL)?;
            Some(places.in_header(Finding::warning(Code::SeedMismatch, message).at_bytes(span)))
        });
    let terrain = Layer::ALL.into_iter().filter(|layer| !layer.changes_in_play());
    sea.into_iter().chain(terrain.filter_map(mismatch)).collect()
}
