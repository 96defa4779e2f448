//! An author's names for places.

use sov_savefmt::{PlaceKind, PlaceName, Point};

use crate::edit::map::Map;
use crate::edit::outcome::Outcome;

pub(super) fn give(map: &mut Map, place: PlaceName) -> Outcome {
    let is_new = !map.names.contains(&place);
    if is_new {
        map.names.retain(|other| (other.at, other.kind) != (place.at, place.kind));
        map.names.push(place);
    }
    Outcome::without_tiles(is_new, Vec::new())
}

/// Removes the names at a tile: those of one kind, or all.
pub(super) fn remove(map: &mut Map, at: Point, kind: Option<PlaceKind>) -> Outcome {
    let is_meant = |it: &mut PlaceName| it.at == at && (kind.is_none() || kind == it.kind);
    let removed = map.names.extract_if(.., is_meant);
    let notes = Vec::from_iter(removed.map(|it| format!("the name {:?} is removed", it.name)));
    Outcome::without_tiles(!notes.is_empty(), notes)
}
