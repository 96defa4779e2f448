//! Finding the seed and the recipe that made a save's world.

use sov_savefmt::limits::MAX_RECIPE_BYTES;
use sov_savefmt::{Code, Error, Finding, Result, Seed, keys};
use sov_worldgen::recipe::PRESETS;
use sov_worldgen::{Provenance, Recipe};

use super::Options;
use super::agreement::Agreement;
use super::patient::Patient;
use super::source::Candidate;

/// The world of the save's seed, with the recipe that fits it, and why there is none if so.
pub(super) fn best_seed(
    patient: &Patient,
    backup: Option<&Candidate>,
    options: &Options,
) -> Result<(Option<Candidate<'static>>, Vec<String>)> {
    let is_asked_for = options.names_the_seed();
    let without = |reason: String| match is_asked_for {
        true => Err(Error::Misuse(reason)),
        false => Ok((None, vec![reason])),
    };
    if !is_asked_for && backup.is_some_and(|backup| leaves_nothing_to_the_seed(backup, patient)) {
        return Ok((None, Vec::new()));
    }
    let from_backup = || backup?.save.header.seed();
    let Some(seed) = options.seed.cloned().or_else(|| patient.seed()).or_else(from_backup) else {
        return Err(seed_is_lost());
    };
    let recipes = match recipes(patient, backup, options) {
        Ok(recipes) => recipes,
        Err(finding) => return without(finding.message),
    };
    let mut first = None;
    for recipe in recipes {
        let candidate = Candidate::generated(&seed, recipe)?;
        let agreement = Agreement::between(patient, &candidate);
        if options.recipe.is_some() && agreement.objection.is_none() && agreement.discord > 0 {
            refuse_if_outdone(patient, &seed, &agreement)?;
        }
        // A recipe that the save does not name must earn its place.
        if agreement.objection.is_none() && (first.is_none() || agreement.is_confirmed) {
            return Ok((Some(candidate), Vec::new()));
        }
        first.get_or_insert(candidate);
    }
    Ok((first, Vec::new()))
}

/// A recipe that differs only a little passes for edits, unless the save's own explains it better.
fn refuse_if_outdone(patient: &Patient, seed: &Seed, given: &Agreement) -> Result<()> {
    let own = recipes(patient, None, &Options::default()).unwrap_or_default();
    let Some(own) = own.into_iter().next() else { return Ok(()) };
    let own = Agreement::between(patient, &Candidate::generated(seed, own)?);
    if own.objection.is_some() || own.discord >= given.discord {
        return Ok(());
    }
    let message = "the recipe is refused as a source: the one that the save records or implies \
                   agrees better with what survives; leave out --recipe";
    Err(Error::Misuse(message.into()))
}

pub(super) fn seed_is_lost() -> Error {
    Error::Misuse(
        "the header has lost its seed; pass --seed, or a --backup of the same world".into(),
    )
}

fn leaves_nothing_to_the_seed(backup: &Candidate, patient: &Patient) -> bool {
    let is_whole = backup.unsound.iter().all(Vec::is_empty) && patient.has_sound_header();
    is_whole && Agreement::between(patient, backup).is_this_save
}

/// The recipes to try, likeliest first.
fn recipes(
    patient: &Patient,
    backup: Option<&Candidate>,
    options: &Options,
) -> Result<Vec<Recipe>, Finding> {
    let size = patient.size();
    if let Some(recipe) = options.recipe {
        let recipe = recipe.clone().with_size(size);
        return recipe.check().map(|()| vec![recipe]);
    }
    if let Some((_, base)) = &patient.base
        && let Some(recipe) = Recipe::of_base(base, size)?
    {
        return Ok(vec![recipe]);
    }
    let from_backup =
        || backup?.save.header.raw(keys::GENERATOR).filter(|_| patient.header.is_none());
    if let Some(json) =
        patient.members.raw(keys::GENERATOR).or_else(from_backup).filter(|&json| json != "null")
    {
        let read = (json.len() <= MAX_RECIPE_BYTES).then(|| serde_json::from_str(json).ok());
        let provenance: Provenance = read.flatten().ok_or_else(|| {
            let message =
                "the world cannot be generated again: `generator` is not readable; pass --recipe";
            Finding::new(Code::BadValue, message)
        })?;
        return Ok(vec![provenance.to_recipe(size)?]);
    }
    // The game's file does not say how it was made, but it does have the sea level.
    let mut at_its_sea_level = Recipe::classic(size);
    at_its_sea_level.map.sea_level = patient.sea_level().unwrap_or(at_its_sea_level.map.sea_level);
    let presets = PRESETS.iter().filter_map(|preset| Recipe::preset(preset.name).ok());
    let could_be = |recipe: &Recipe| {
        patient.header.is_none() || recipe.generator == sov_worldgen::Generator::Classic
    };
    let mut recipes = vec![Recipe::classic(size)];
    for recipe in [at_its_sea_level].into_iter().chain(presets).filter(could_be) {
        let recipe = recipe.with_size(size);
        if !recipes.contains(&recipe) && recipe.check().is_ok() {
            recipes.push(recipe);
        }
    }
    Ok(recipes)
}
