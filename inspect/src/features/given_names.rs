//! Which place each of an author's names belongs to.

use std::collections::HashMap;

use sov_savefmt::{Code, Finding, PlaceKind, PlaceName, Point, Size};

use super::line::{centre_of, distance, tile_under};
use super::{Place, Shape};

/// Each name is held against every place, so their number is limited.
pub(crate) const MOST_NAMES: usize = 10_000;
/// A name this many tiles beside something narrow is meant for it, not for the ground around.
const NEAR: f32 = 2.0;
/// A name that misses its place by fewer tiles than this is told where the place is.
const NEAR_MISS: f32 = 40.0;

/// Gives each name to its place, and returns a warning for each that is not used.
pub(super) fn apply(names: &[PlaceName], places: &mut [Place], map: Size) -> Vec<Finding> {
    let found = names.iter().take(MOST_NAMES).map(|name| {
        let is_sound = map.contains(name.at) && !name.name.trim().is_empty();
        (name, is_sound.then(|| place_named(places, name)).flatten())
    });
    let found = Vec::from_iter(found);
    // A name that is on a place holds it against one from nearby, whose own place may be gone.
    let mut holders = HashMap::<usize, (&PlaceName, f32)>::new();
    for &(name, place) in &found {
        let Some((index, far)) = place else { continue };
        if holders.get(&index).is_none_or(|holder| far <= holder.1) {
            holders.insert(index, (name, far));
        }
    }
    let why_unused = |&(name, place): &(&PlaceName, Option<(usize, f32)>)| {
        let reason = match place.map(|(index, _)| (places[index].kind, holders[&index].0)) {
            Some((_, holder)) if holder.name == name.name => return None,
            Some((kind, PlaceName { name, at, .. })) => {
                format!("that {kind} has the name {name:?}, given at {at}")
            }
            None => {
                let kind = name.kind.map_or("place", PlaceKind::key);
                let hint = near_miss(places, name).map(|at| format!("; the nearest is at {at}"));
                let (reach, hint) = (PlaceName::REACH, hint.unwrap_or_default());
                format!("there is no {kind} within {reach} tiles{hint}")
            }
        };
        Some(format!("the name {:?} at {} is not used: {reason}", name.name, name.at))
    };
    let mut unused = Vec::from_iter(found.iter().filter_map(why_unused));
    if names.len() > MOST_NAMES {
        unused.push(format!("only the first {MOST_NAMES} of {} names are used", names.len()));
    }
    for (index, (holder, _)) in holders {
        places[index].name = Some(holder.name.trim().into());
        places[index].is_named_by_author = true;
    }
    unused.into_iter().map(|message| Finding::warning(Code::BadValue, message)).collect()
}

/// The position in `places` of what a name is meant for, and how many tiles away that is.
pub(crate) fn place_named(places: &[Place], name: &PlaceName) -> Option<(usize, f32)> {
    let (at, reach) = (name.at, PlaceName::REACH as f32);
    let capitals = places.iter().enumerate().filter(|(_, it)| it.kind == PlaceKind::Capital);
    if let Some(index) = name.capital_among(capitals.map(|(index, it)| (index, it.at))) {
        return Some((index, nearest_tile(&places[index], at, reach).0));
    }
    let candidate = |(index, place): (usize, &Place)| {
        // Where several share a tile, the most particular wins.
        let head_start = match place.kind {
            kind if name.kind.is_some_and(|it| it != kind) => return None,
            PlaceKind::Capital => return None,
            PlaceKind::Lake => NEAR + 0.4,
            PlaceKind::River => NEAR,
            PlaceKind::Range => 0.5,
            // Points lie on rivers and passes, so they must be hit exactly.
            PlaceKind::Point if place.at == at => NEAR + 0.5,
            _ => 0.0,
        };
        let (far, _) = nearest_tile(place, at, reach + 1.0);
        (far <= reach).then_some((far - head_start, (index, far)))
    };
    let candidates = places.iter().enumerate().filter_map(candidate);
    candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

/// The nearest tile of the kind of place that an unused name asks for.
fn near_miss(places: &[Place], name: &PlaceName) -> Option<Point> {
    let of_its_kind = places.iter().filter(|place| name.kind == Some(place.kind));
    let tiles = of_its_kind.map(|place| nearest_tile(place, name.at, NEAR_MISS));
    let (far, tile) = tiles.min_by(|a, b| a.0.total_cmp(&b.0))?;
    (far < NEAR_MISS).then_some(tile)
}

/// How many tiles from `at` a place is, and its tile there. For a place that is `enough` or more
/// away, the distance may be any that is no less than that, and the tile may not be the place's.
fn nearest_tile(place: &Place, at: Point, enough: f32) -> (f32, Point) {
    let from = |position| distance(centre_of(at), position);
    match &place.shape {
        Shape::Area(area) => {
            let (columns, rows) = (area.bounds().columns(), area.bounds().rows());
            let x = at.x.clamp(columns.start, columns.end - 1);
            let in_bounds = Point::new(x, at.y.clamp(rows.start, rows.end - 1));
            match from(centre_of(in_bounds)) {
                least if least >= enough => (least, in_bounds),
                _ => area.nearest(at).unwrap_or_default(),
            }
        }
        Shape::Course(course) => {
            let banks = course.line.iter().zip(&course.widths);
            let banks = banks.map(|(&it, width)| (from(it) - width / 2.0, it));
            let nearest = banks.min_by(|a, b| a.0.total_cmp(&b.0));
            nearest.map_or((f32::INFINITY, at), |(far, it)| (far.max(0.0), tile_under(it)))
        }
        Shape::Capital(_) | Shape::Point(_) => (from(centre_of(place.at)), place.at),
    }
}
