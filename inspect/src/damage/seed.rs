//! Finding the seed and the recipe that made a save's world. Nothing else here needs a generator.

use std::cmp::Reverse;

use sov_savefmt::limits::MAX_RECIPE_BYTES;
use sov_savefmt::{
    Code, Error, Finding, FormatVersion, Header, Layer, Meta, Remedy, Result, Save, Seed, TileSet,
    keys,
};
use sov_worldgen::recipe::PRESETS;
use sov_worldgen::{Generator, Provenance, Recipe, elevation_could_be, generate_save};

use super::compare::{Comparison, Reference, differences};
use super::diagnosis::Diagnosis;
use super::payload::copy_tiles;
use super::remains::Remains;

/// A world is generated only if one tile in this many survives in some layer of its terrain. A
/// stump of a few bytes may claim a world of gigabytes, and is reported as damaged already.
const LEAST_SHARE: usize = 10;
/// JavaScript engines round a tile of one world in thousands differently, and never this many.
const MOST_ROUNDINGS: usize = 64;

/// What is known of a world's origin from outside its file.
#[derive(Clone, Copy, Default)]
pub(crate) struct Given<'g> {
    pub seed: Option<&'g Seed>,
    pub recipe: Option<&'g Recipe>,
    /// A backup's header, for what the save's has lost.
    pub backup: Option<&'g Header>,
}

/// The world that a save's seed gives with the recipe that fits best.
pub(crate) struct Regenerated<'a> {
    pub world: Reference<'static>,
    pub recipe: Recipe,
    /// The save read again, if the world places its bytes better.
    pub aligned: Option<Diagnosis<'a>>,
}

/// Concludes a diagnosis by the seed's world. It comes with that world, or why there is none.
pub(crate) fn conclude<'a>(
    save: Diagnosis<'a>,
    recipe: Option<&Recipe>,
) -> Result<(Diagnosis<'a>, Option<Result<Reference<'static>>>)> {
    let has_enough = |remains: &&Remains| {
        let mut terrain = Layer::ALL.into_iter().filter(|it| !it.changes_in_play());
        let tiles = remains.size().tiles();
        terrain.any(|layer| tiles - remains.lost[layer].count() >= tiles / LEAST_SHARE)
    };
    let remains = save.remains.as_ref().ok().filter(has_enough);
    match remains.map(|it| regenerate(&save, it, Given { recipe, ..Given::default() })) {
        Some(Ok(Regenerated { world, aligned, .. })) => {
            Ok((aligned.unwrap_or(save).conclude(&world.found), Some(Ok(world))))
        }
        Some(Err(error @ Error::OutOfMemory { .. })) => Err(error),
        other => Ok((save.conclude_alone(), other.map(|it| it.map(|it| it.world)))),
    }
}

/// Generates and compares. It fails with [`Error::Unsuitable`] if no world can be generated.
pub(crate) fn regenerate<'a>(
    save: &Diagnosis<'a>,
    remains: &Remains,
    given: Given,
) -> Result<Regenerated<'a>> {
    let seed = given.seed.cloned().or_else(|| remains.seed()).or_else(|| given.backup?.seed());
    let seed = seed.ok_or_else(seed_is_lost)?;
    let recipes = recipes(remains, given).map_err(|finding| Error::Unsuitable {
        message: finding.message,
        remedies: &[Remedy::Recipe, Remedy::Backup],
    })?;
    let rank = |it: &Comparison| {
        (it.objection.is_some(), Reverse(it.layers.len()), it.discord, it.sea_levels.is_some())
    };
    let mut best: Option<Regenerated> = None;
    for recipe in recipes {
        // Once the elevation agrees, only another sea level can do better.
        if best.as_ref().is_some_and(|Regenerated { world, recipe: best, .. }| {
            let fits = world.found.objection.is_none() && world.found.sea_levels.is_none();
            fits || world.found.is_confirmed && best.elevation != recipe.elevation
        }) {
            break;
        }
        let world = reference(&seed, &recipe, remains)?;
        let (found, aligned) = save.compare(&world)?;
        // A recipe that the save does not name needs something to confirm it.
        if best.as_ref().is_none_or(|it| found.is_confirmed && rank(&found) < rank(&it.world.found))
        {
            best = Some(Regenerated { world: Reference { found, ..world }, recipe, aligned });
        }
    }
    best.ok_or_else(|| Error::unsuitable("no recipe can make a map of this size"))
}

pub(crate) fn seed_is_lost() -> Error {
    let message =
        "the header has lost its seed; give the seed, or a backup of the same world".into();
    Error::Unsuitable { message, remedies: &[Remedy::Seed, Remedy::Backup] }
}

fn reference(seed: &Seed, recipe: &Recipe, remains: &Remains) -> Result<Reference<'static>> {
    let meta = Meta { id: String::new(), name: String::new(), seed: seed.clone(), created_at: 0 };
    // A version 2 header has the nations and the recipe, should the save have lost its own.
    let mut save = generate_save(&meta, recipe, FormatVersion::V2, &|_| ())?;
    if recipe.generator == Generator::Classic {
        adopt_roundings(&mut save, seed, recipe, remains)?;
    }
    Ok(Reference::new(save, false))
}

/// Takes the save's terrain at tiles whose elevation the game's `pow` may have rounded the other way.
fn adopt_roundings(
    world: &mut Save,
    seed: &Seed,
    recipe: &Recipe,
    remains: &Remains,
) -> Result<()> {
    let (size, saved) = (remains.size(), &remains.layers);
    let surviving = remains.lost[Layer::Elevation].complement(size);
    let differing = differences([saved, &world.layers], Layer::Elevation, &surviving);
    let is_rounding = |&tile: &usize| {
        let [found, expected] =
            [saved, &world.layers].map(|it| f32::from_le_bytes(it.elevation()[tile]));
        found.to_bits().abs_diff(expected.to_bits()) == 1
            && elevation_could_be(seed, recipe, size.point_at(tile), found)
    };
    let lone = differing.iter().filter(|run| run.len() == 1).map(|run| run.start);
    let rounded = TileSet::of(lone.take(MOST_ROUNDINGS).filter(is_rounding));
    for layer in Layer::ALL.into_iter().filter(|it| !it.changes_in_play()) {
        copy_tiles(saved, &mut world.layers, layer, &rounded.without(&remains.unsound(layer)))?;
    }
    Ok(())
}

/// The recipes to try, likeliest first.
fn recipes(remains: &Remains, given: Given) -> Result<Vec<Recipe>, Finding> {
    let size = remains.size();
    let from_backup = || given.backup?.raw(keys::GENERATOR).filter(|_| remains.header.is_none());
    let json = remains.raw(keys::GENERATOR).or_else(from_backup).filter(|&json| json != "null");
    let made_by = json.filter(|json| json.len() <= MAX_RECIPE_BYTES);
    let made_by = made_by.and_then(|json| serde_json::from_str::<Provenance>(json).ok());
    if let Some(recipe) = given.recipe {
        let recipe = recipe.clone().with_size(size);
        // A recipe file names no revision, so the save's own holds.
        let own = made_by.and_then(|it| recipe.clone().at_revision(it.revision));
        return recipe.check().map(|()| vec![own.unwrap_or(recipe)]);
    }
    // A delta can be stored on any world, so its base is only the first to try.
    let of_base = remains.base.as_ref().map(|base| Recipe::of_base(base.name(), size));
    let mut recipes = Vec::from_iter(of_base.transpose()?.flatten());
    if json.is_some() {
        let unreadable = "the world cannot be generated again: `generator` is not readable";
        let made_by = made_by.ok_or(Finding::new(Code::BadValue, unreadable));
        match made_by.and_then(|it| it.to_recipe(size)) {
            Err(reason) if recipes.is_empty() => return Err(reason),
            own => recipes.extend(own.ok().filter(|own| !recipes.contains(own))),
        }
        return Ok(recipes);
    }
    // The game's file does not say how it was made, but it does have the sea level.
    let mut at_its_sea_level = Recipe::classic(size);
    at_its_sea_level.map.sea_level = remains.sea_level().unwrap_or(at_its_sea_level.map.sea_level);
    let presets = PRESETS.iter().filter_map(|preset| Recipe::preset(preset.name).ok());
    let could_be =
        |recipe: &Recipe| remains.header.is_none() || recipe.generator == Generator::Classic;
    for recipe in
        [Recipe::classic(size), at_its_sea_level].into_iter().chain(presets).filter(could_be)
    {
        let recipe = recipe.with_size(size);
        if !recipes.contains(&recipe) && recipe.check().is_ok() {
            recipes.push(recipe);
        }
    }
    Ok(recipes)
}
