//! Looking after an author's names when a world changes. An edit knows only their tiles.

use sov_savefmt::{Finding, PlaceKind, PlaceName, Result, Save};

use crate::features::given_names::{MOST_NAMES, place_named};
use crate::features::labels::shortened_names;
use crate::render::Scene;

/// Gives a `kind` to each name that has none and would pass to another kind of place in `after`,
/// as that of a drowned island would to the sea.
pub fn keep_meanings(before: &Save, after: &mut Save) -> Result<()> {
    let [earlier, mut names] =
        [&before.header, &after.header].map(|it| it.place_names().unwrap_or_default());
    let earlier = &earlier[..earlier.len().min(MOST_NAMES)];
    let map = after.layers.size();
    let may_pass =
        |name: &PlaceName| name.kind.is_none() && map.contains(name.at) && earlier.contains(name);
    let (was, is, mut has_changed) = (Scene::of_save(before), Scene::of_save(after), false);
    for name in names.iter_mut().take(MOST_NAMES).filter(|name| may_pass(name)) {
        let kind = kind_named(&was, name)?;
        if kind != kind_named(&is, name)? {
            (name.kind, has_changed) = (kind, true);
        }
    }
    if has_changed { after.header.set_place_names(&names) } else { Ok(()) }
}

fn kind_named(scene: &Scene, name: &PlaceName) -> Result<Option<PlaceKind>> {
    let places = &scene.features()?.places;
    Ok(place_named(places, name).map(|(index, _)| places[index].kind))
}

/// A warning for each of a save's place names that a map would leave out or shorten.
pub fn warnings(save: &Save) -> Result<Vec<Finding>> {
    if save.header.place_names().unwrap_or_default().is_empty() {
        return Ok(Vec::new());
    }
    let scene = Scene::of_save(save);
    let features = scene.features()?;
    Ok([features.warnings.clone(), shortened_names(features)].concat())
}
