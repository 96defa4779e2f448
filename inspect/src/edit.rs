//! Editing a world while looking after the names that its author gave to places.
//!
//! [`sov_worldgen::edit`] changes the tiles, but knows a name only by the tile that it was given at.
//! Telling which island or sea that is takes the world's [features](crate::features).

use sov_savefmt::{Finding, PlaceKind, PlaceName, Result, Save, parallel};
use sov_worldgen::Recipe;
use sov_worldgen::edit::{Edits, Outcome, edit_with, rules_of};

use crate::features::Features;
use crate::features::given_names::{MOST_NAMES, place_named};
use crate::features::labels::shortened_names;
use crate::render::Scene;

/// A save after some edits.
#[derive(Debug)]
#[non_exhaustive]
pub struct Edited<'a> {
    /// The new save.
    pub save: Save<'a>,
    /// What each edit changed, in their order.
    pub outcomes: Vec<Outcome>,
    /// A warning for each of the author's names that a map would leave out or shorten.
    pub warnings: Vec<Finding>,
}

/// Applies edits in order to a copy of `before`.
///
/// Biomes and resources follow the rules of `recipe`, or else of the save's own.
pub fn edit<'a>(before: &'a Save, edits: &Edits, recipe: Option<&Recipe>) -> Result<Edited<'a>> {
    let (header, trailing) = (before.header.clone(), before.trailing.clone());
    let mut save = Save { header, layers: before.layers.view(), trailing };
    let recipe = recipe.cloned().unwrap_or_else(|| rules_of(before));
    let outcomes = edit_with(&mut save, edits, &recipe)?;
    let warnings = follow_names(before, &mut save)?;
    Ok(Edited { save, outcomes, warnings })
}

/// Gives a `kind` to each name that has none and would pass to another kind of place in `after`,
/// as that of a drowned island would to the sea. Returns [`Edited::warnings`].
pub(crate) fn follow_names(before: &Save, after: &mut Save) -> Result<Vec<Finding>> {
    let [earlier, mut names] =
        [&before.header, &after.header].map(|it| it.place_names().unwrap_or_default());
    if names.is_empty() {
        return Ok(Vec::new());
    }
    let (earlier, map) = (&earlier[..earlier.len().min(MOST_NAMES)], after.layers.size());
    let may_pass =
        |name: &PlaceName| name.kind.is_none() && map.contains(name.at) && earlier.contains(name);
    let doubtful = Vec::from_iter(names.iter_mut().take(MOST_NAMES).filter(|it| may_pass(it)));
    let find = |save: &Save| Scene::of_save(save).features_without_given_names();
    let (was, is) =
        parallel::join(|| (!doubtful.is_empty()).then(|| find(before)).transpose(), || find(after));
    let (was, is, mut has_changed) = (was?, is?, false);
    for name in doubtful {
        let kind = was.as_ref().and_then(|was| kind_named(was, name));
        if kind != kind_named(&is, name) {
            (name.kind, has_changed) = (kind, true);
        }
    }
    if has_changed {
        after.header.set_place_names(&names)?;
    }
    let named = is.with_given_names(&names, map);
    let shortened = shortened_names(&named);
    Ok([named.warnings, shortened].concat())
}

fn kind_named(features: &Features, name: &PlaceName) -> Option<PlaceKind> {
    place_named(&features.places, name).map(|(index, _)| features.places[index].kind)
}
