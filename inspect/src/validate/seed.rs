//! Terrain against what its seed generates.

use sov_savefmt::{
    BaseName, Code, Finding, Header, Layer, Layers, Result, Salvage, TileRun, TilesByLayer, keys,
};
use sov_worldgen::{Origin, Recipe, elevation_could_be};

use super::places::Places;
use crate::diff::changed_tiles;
use crate::support::wording::{counted, tile_value};

/// More than a last bit of elevation can move the sea level by.
pub(crate) const SEA_LEVEL_SLACK: f64 = 1e-6;
/// A world is generated only if one tile in this many survives in some layer.
const LEAST_PART: usize = 10;

/// The seed and recipe to compare with: the recipe given, or else the one that the file records.
pub(super) fn origin(
    header: &Header,
    base: Option<BaseName>,
    given: Option<&Recipe>,
) -> Result<Origin, Finding> {
    let size = header.size();
    let recipe = match (given, base) {
        (None, Some(base)) => Recipe::of_base(&base, size)?,
        _ => given.map(|recipe| recipe.clone().with_size(size)),
    };
    let Some(recipe) = recipe else { return Origin::of(header) };
    recipe.check()?;
    let seed = header.seed().ok_or_else(|| Finding::new(Code::BadValue, "the seed is missing"))?;
    Ok(Origin { seed, recipe })
}

/// One finding for each terrain layer that differs, or one for all if the world is another.
pub(super) fn check(
    remains: &Salvage,
    header: &Header,
    origin: &Origin,
    places: Places,
) -> Result<Vec<Finding>> {
    let size = remains.layers.size();
    let kept = |layer: Layer| size.tiles() - remains.lost[layer].count();
    // A stump of a few bytes may claim a world of gigabytes, and is reported as damaged already.
    if terrain().all(|layer| kept(layer) < size.tiles() / LEAST_PART) {
        return Ok(Vec::new());
    }
    let world = origin.generate()?;
    let (saved, generated) = (&remains.layers, Layers::try_from(&world)?);
    let mut passed_over = remains.lost.clone();
    let differing = |layer, passed_over: &TilesByLayer| {
        changed_tiles([&generated, saved], layer, None, &passed_over[layer].complement(size))
    };
    if let Some(spread) = differing(Layer::Elevation, &passed_over) {
        if 2 * spread.count > kept(Layer::Elevation) {
            let message = format!(
                "the seed gives another world, with {} of elevation differing; \
                 if the save was made with a recipe, pass it with --recipe",
                counted(spread.count, "tile")
            );
            let finding = Finding::warning(Code::SeedMismatch, message);
            return Ok(vec![places.at_tiles(finding, Layer::Elevation, &spread)]);
        }
        passed_over.extend(engine_roundings(saved, &generated, origin, spread.span));
    }

    let mismatch = |layer| {
        let spread = differing(layer, &passed_over)?;
        let at = size.point_at(spread.peak);
        let message = format!(
            "not the seed's on {}, most at {at}: expected {}, found {}; \
             unless that is an edit, `sov repair --from-seed` restores it",
            counted(spread.count, "tile"),
            tile_value(&generated, layer, at),
            tile_value(saved, layer, at),
        );
        Some(places.at_tiles(Finding::warning(Code::SeedMismatch, message), layer, &spread))
    };
    let sea = sea_level(header, world.sea_level).map(|finding| places.in_header(finding));
    Ok(sea.into_iter().chain(terrain().filter_map(mismatch)).collect())
}

fn terrain() -> impl Iterator<Item = Layer> {
    Layer::ALL.into_iter().filter(|layer| !layer.changes_in_play())
}

fn sea_level(header: &Header, expected: f64) -> Option<Finding> {
    let found =
        header.sea_level().ok().filter(|found| (found - expected).abs() > SEA_LEVEL_SLACK)?;
    let message = format!("expected the seed's `seaLevel` of {expected}, found {found}");
    let span = header.document().span(keys::SEA_LEVEL)?;
    Some(Finding::warning(Code::SeedMismatch, message).at_bytes(span))
}

/// The tiles whose elevation a JavaScript engine's `pow` may have rounded the other way, in every
/// layer that follows from elevation.
fn engine_roundings(
    saved: &Layers,
    generated: &Layers,
    origin: &Origin,
    among: std::ops::Range<usize>,
) -> Vec<TileRun> {
    let [found, expected] = [saved, generated].map(|layers| layers.elevation());
    let is_rounding = |&tile: &usize| {
        let [found, expected] = [found[tile], expected[tile]].map(f32::from_le_bytes);
        found.to_bits().abs_diff(expected.to_bits()) == 1
            && elevation_could_be(&origin.seed, &origin.recipe, saved.size().point_at(tile), found)
    };
    let in_every_layer =
        |tile| terrain().map(move |layer| TileRun { layer, tiles: tile..tile + 1 });
    among.filter(is_rounding).flat_map(in_every_layer).collect()
}
