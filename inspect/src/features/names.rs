//! Made-up names, from the seed and the place alone.

use std::collections::HashSet;
use std::ops::Range;

use sov_savefmt::{PlaceKind, Point, Seed, Size};
use sov_worldgen::place_name;
use xxhash_rust::xxh3::xxh3_64;

use super::area::Area;
use super::line::tile_under;
use super::{Found, Place, Shape};

/// A place goes without a name if this many are all taken.
const ATTEMPTS: u32 = 8;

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
