//! The places that edits changed, before and after.

use sov_savefmt::{Point, Rect, Result, Save, Size};
use sov_worldgen::edit::{Kind, Outcome};

use super::color::PANEL;
use super::{Options, Picture, Scene, View, contact_sheet, render};

/// With more edits than this, one pair of pictures shows them all.
const MOST_PAIRS: usize = 24;
/// The longer side of a picture in pixels, among several pairs and in a pair by itself.
const SIDES: (f64, f64) = (400.0, 900.0);
/// The tiles shown around a change, and the pixels between a pair's pictures.
const SURROUNDINGS: usize = 24;
const GAP: usize = 4;

/// A pair of pictures for each edit that changed tiles, in the view that shows its kind best. The
/// left one is the save before all the edits, and the right one after them all.
pub fn before_and_after(before: &Save, after: &Save, outcomes: &[Outcome]) -> Result<Picture> {
    let (scenes, map) = ([before, after].map(Scene::of_save), before.layers.size());
    let place = |outcome: &Outcome| {
        let view = match outcome.kind {
            Some(Kind::Biome | Kind::Climate) => View::Biome,
            Some(Kind::Deposit) => View::Resource,
            Some(Kind::Claim | Kind::Nation) => View::Political,
            _ => View::Relief,
        };
        Some((outcome.title(), view, outcome.area?))
    };
    let mut places: Vec<_> = outcomes.iter().filter_map(place).collect();
    if !(1..=MOST_PAIRS).contains(&places.len()) {
        let all = places.iter().map(|place| place.2).reduce(Rect::union);
        let view = if all.is_some() { View::Relief } else { View::Political };
        places = vec![("all edits".into(), view, all.unwrap_or(map.bounds()))];
    }
    let side = if places.len() == 1 { SIDES.1 } else { SIDES.0 };
    let pairs = places.into_iter().map(|(title, view, area)| {
        let region = square_around(area, map);
        let scale = side / region.size.width.max(region.size.height) as f64;
        let options = Options { region: Some(region), scale, ..Options::default() };
        let (left, right) =
            (render(&scenes[0], view, &options)?, render(&scenes[1], view, &options)?);
        let Size { width, height } = left.size();
        let mut pair = Picture::new(Size::new(2 * width + GAP, height), PANEL)?;
        pair.paste(&left, Point::new(0, 0))?;
        pair.paste(&right, Point::new(width + GAP, 0))?;
        Ok((format!("{title}\nbefore and after, {region}"), pair))
    });
    contact_sheet(&pairs.collect::<Result<Vec<_>>>()?)
}

/// A square with `area` in its middle, as far as the map allows.
fn square_around(area: Rect, map: Size) -> Rect {
    let side = area.size.width.max(area.size.height) + 2 * SURROUNDINGS;
    let size = Size::new(side.min(map.width), side.min(map.height));
    let start = |from: usize, length: usize, shown: usize, whole: usize| {
        (from + length / 2).saturating_sub(shown / 2).min(whole - shown)
    };
    let x = start(area.origin.x, area.size.width, size.width, map.width);
    Rect {
        origin: Point::new(x, start(area.origin.y, area.size.height, size.height, map.height)),
        size,
    }
}
