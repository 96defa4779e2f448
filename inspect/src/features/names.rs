//! Names: made from the seed and the place alone, unless an author gave one.

use sov_savefmt::{Code, Finding, PlaceKind, PlaceName, Point, Seed, Size};
use sov_worldgen::place_name;
use xxhash_rust::xxh3::xxh3_64;

use super::line::{centre_of, distance};
use super::{Found, Place, Shape};

/// Each author's name is held against every place, so their number is limited.
const MOST_NAMES: usize = 10_000;
/// A name this many tiles beside something narrow is meant for it, not for the ground around.
const NEAR: f32 = 2.0;

pub(super) fn from_seed(found: Found, seed: Option<&Seed>, map: Size) -> Place {
    let Found { kind, at, shape, forms } = found;
    let name = (!forms.is_empty()).then(|| {
        let word = made_up_word(seed, map, at, kind);
        forms[(xxh3_64(word.as_bytes()) % forms.len() as u64) as usize].replace('*', &word)
    });
    Place { kind, name, is_named_by_author: false, at, shape }
}

/// A world without a seed is named as if it were 0.
pub(crate) fn made_up_word(seed: Option<&Seed>, map: Size, at: Point, kind: PlaceKind) -> String {
    place_name(seed.unwrap_or(&Seed::Number(0.0)), map, at, kind as u32)
}

/// Gives each name to the nearest place, and returns a warning for those that name nothing.
pub(super) fn apply(names: &[PlaceName], places: &mut [Place], map: Size) -> Vec<Finding> {
    let mut unused = Vec::new();
    for PlaceName { at, name, kind } in names.iter().take(MOST_NAMES) {
        let is_sound = map.contains(*at) && !name.trim().is_empty();
        match is_sound.then(|| nearest(places, *at, *kind)).flatten() {
            Some(place) => {
                (place.name, place.is_named_by_author) = (Some(name.trim().into()), true)
            }
            None => {
                let kind = kind.map_or("place", PlaceKind::key);
                unused.push(format!("there is no {kind} to take the name {name:?} at {at}"));
            }
        }
    }
    if names.len() > MOST_NAMES {
        unused.push(format!("only the first {MOST_NAMES} of {} names are used", names.len()));
    }
    unused.into_iter().map(|message| Finding::warning(Code::BadValue, message)).collect()
}

fn nearest(places: &mut [Place], at: Point, kind: Option<PlaceKind>) -> Option<&mut Place> {
    let candidates = places.iter_mut().filter(|place| kind.is_none_or(|kind| kind == place.kind));
    let mut best: Option<(f32, &mut Place)> = None;
    for place in candidates {
        // Where several share a tile, the most particular wins.
        let head_start = match place.kind {
            PlaceKind::Capital => NEAR + 0.6,
            PlaceKind::Lake => NEAR + 0.4,
            PlaceKind::River => NEAR,
            PlaceKind::Range => 0.5,
            // Points lie on rivers and passes, so they must be hit exactly.
            PlaceKind::Point if place.at == at => NEAR + 0.5,
            _ => 0.0,
        };
        let to_beat = best.as_ref().map_or(f32::INFINITY, |best| best.0);
        let far = distance_to(place, at, to_beat + head_start) - head_start;
        if far < to_beat {
            best = Some((far, place));
        }
    }
    best.map(|best| best.1)
}

/// In tiles. A distance past `enough` may be given as any that is no less than that.
fn distance_to(place: &Place, at: Point, enough: f32) -> f32 {
    let from = |position| distance(centre_of(at), position);
    match &place.shape {
        Shape::Area(area) => {
            let (columns, rows) = (area.bounds().columns(), area.bounds().rows());
            let x = at.x.clamp(columns.start, columns.end - 1);
            match from(centre_of(Point::new(x, at.y.clamp(rows.start, rows.end - 1)))) {
                least if least >= enough => least,
                _ => area.nearest(at).unwrap_or_default().0,
            }
        }
        Shape::Course(course) => {
            let banks = course.line.iter().zip(&course.widths);
            banks.map(|(&it, width)| from(it) - width / 2.0).fold(f32::INFINITY, f32::min).max(0.0)
        }
        Shape::Capital(_) | Shape::Point(_) => from(centre_of(place.at)),
    }
}
