//! Names: made from the seed and the place alone, unless an author gave one.

use std::collections::HashSet;
use std::ops::Range;

use sov_savefmt::{Code, Finding, PlaceKind, PlaceName, Point, Seed, Size};
use sov_worldgen::place_name;
use xxhash_rust::xxh3::xxh3_64;

use super::area::Area;
use super::line::{centre_of, distance, tile_under};
use super::{Found, Place, Shape};

/// A place goes without a name if this many are all taken.
const ATTEMPTS: u32 = 8;
/// Each author's name is held against every place, so their number is limited.
const MOST_NAMES: usize = 10_000;
/// A name this many tiles beside something narrow is meant for it, not for the ground around.
const NEAR: f32 = 2.0;

/// Names the notable places, no two alike.
pub(super) fn from_seed(found: Vec<Found>, seed: Option<&Seed>, map: Size) -> Vec<Place> {
    let notable = found.iter().enumerate().filter(|(_, it)| !it.forms.is_empty());
    let mut anchors = Vec::from_iter(notable.map(|(index, it)| (anchor_of(it), index)));
    // Of two that draw one name, the one with the better anchor, which is mostly larger, keeps it.
    anchors.sort_by_cached_key(|&(anchor, _)| rank(anchor));
    let (mut names, mut taken) = (vec![None; found.len()], HashSet::new());
    for (anchor, index) in anchors {
        let Found { kind, forms, .. } = found[index];
        let mut draws = (0..ATTEMPTS).map(|attempt| {
            let word = made_up_word(seed, map, anchor, kind, attempt);
            forms[(xxh3_64(word.as_bytes()) % forms.len() as u64) as usize].replace('*', &word)
        });
        names[index] = draws.find(|name| taken.insert(name.clone()));
    }
    let place = |(Found { kind, at, shape, .. }, name)| Place {
        kind,
        name,
        is_named_by_author: false,
        at,
        shape,
    };
    found.into_iter().zip(names).map(place).collect()
}

/// A world without a seed is named as if it were 0.
pub(crate) fn made_up_word(
    seed: Option<&Seed>,
    map: Size,
    at: Point,
    kind: PlaceKind,
    attempt: u32,
) -> String {
    place_name(seed.unwrap_or(&Seed::Number(0.0)), map, at, kind, attempt)
}

/// The tile that a place's name is made from: of all its tiles, the first in an order that is the
/// same on every map. So a place keeps its name through any change of shape, unless it loses
/// that one tile or gains an earlier one.
fn anchor_of(found: &Found) -> Point {
    let first = |tiles: &mut dyn Iterator<Item = Point>| tiles.min_by_key(|&at| rank(at));
    let anchor = match &found.shape {
        Shape::Area(area) => {
            (0..u16::BITS).rev().find_map(|power| first(&mut on_lattice(area, 1 << power)))
        }
        Shape::Course(course) => first(&mut course.line.iter().map(|&it| tile_under(it))),
        Shape::Capital(_) | Shape::Point(_) => None,
    };
    anchor.unwrap_or(found.at)
}

/// The order of tiles. Those on a coarser lattice come first, so that an area has few to look at.
fn rank(at: Point) -> (u32, u64) {
    let coarseness = ((at.x + 1) | (at.y + 1)).trailing_zeros();
    (!coarseness, xxh3_64(&(at.x as u64 | (at.y as u64) << 32).to_le_bytes()))
}

fn on_lattice(area: &Area, step: usize) -> impl Iterator<Item = Point> {
    let every = move |tiles: Range<usize>| {
        ((tiles.start + 1).next_multiple_of(step) - 1..tiles.end).step_by(step)
    };
    every(area.bounds().rows()).flat_map(move |y| {
        let columns = area.in_rows(y..y + 1).iter().flat_map(move |run| every(run.columns()));
        columns.map(move |x| Point::new(x, y))
    })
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
