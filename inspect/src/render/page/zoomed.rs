//! The overlays of a whole map at one scale, for a browser to draw at that scale or a little above.
//!
//! An overlay has `ground`, which stretches with the map, and `marks`, which keep their size. It
//! comes in the style of the `atlas`, and in a `plain` one where other views need another.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use sov_savefmt::{PlaceKind, Point, Result, Size, parallel};

use super::borders::{band, softened, unclaimed_sample, veils_unclaimed_land};
use super::curves::Curves;
use super::lettering::capital_mark;
use super::{Overlay, Painter};
use crate::features::labels::{Face, Label, Space, Subject, Viewport, place_in};
use crate::features::line::{between, centre_of};
use crate::features::{Features, Position};
use crate::render::color::WHITE;
use crate::render::drawing::{Paths, Shape, rectangle};
use crate::render::symbols::Symbol;
use crate::render::{Scene, View};

/// The size of ordinary type on a screen, in pixels.
const TYPE_SIZE: f32 = 13.0;
/// The longer side of the smallest whole map that a screen shows, in pixels.
const SMALLEST_MAP: f32 = 240.0;
/// From this many pixels a tile, borders follow the edges of tiles.
const TILES_SHOW: f32 = 8.0;

/// The scales at which an overlay is laid out, in pixels a tile, from the smallest up.
pub fn scales(overlay: Overlay, map: Size) -> Vec<f32> {
    let side = map.width.max(map.height) as f32;
    let (largest, step) = match overlay {
        Overlay::Labels => (8.0, std::f32::consts::SQRT_2),
        Overlay::Borders => (TILES_SHOW, 4.0),
        Overlay::Points => (16.0, 2.0),
        Overlay::Resources => (2.0, 2.0),
        // It depends on nothing but the scale, so the browser rules it.
        Overlay::Grid => return Vec::new(),
    };
    // A small map is seen at larger scales than any of those.
    let largest = std::iter::successors(Some(largest), |scale| Some(scale * 2.0))
        .find(|scale| scale * side >= 3.0 * SMALLEST_MAP);
    let smaller = |&scale: &f32| (scale * side > SMALLEST_MAP).then_some(scale / step);
    let mut scales = Vec::from_iter(std::iter::successors(largest, smaller));
    scales.reverse();
    scales
}

/// An overlay at one of its [`scales`].
pub fn overlay(scene: &Scene, overlay: Overlay, scale: f32) -> Result<Value> {
    let (features, mut paths) = (scene.features()?, Paths::default());
    let atlas = painter(scene, scale);
    let (styles, mut space) =
        ([atlas, Painter { view: View::Relief, ..atlas }], Space::new(&atlas.viewport));
    let styles = match overlay {
        Overlay::Borders => {
            let shapes = parallel::map(&styles, |painter| {
                let mut curves = Curves::new(painter);
                curves.follow_tiles = scale >= TILES_SHOW;
                <[Shape; 2]>::from(painter.borders(&curves, features))
            });
            Vec::from_iter(shapes.iter().map(|it| json!({ "ground": paths.describe(it) })))
        }
        Overlay::Labels => {
            let labels = place_in(&mut space, features, &atlas.viewport, atlas.measure, |_| true);
            styles.map(|it| json!({ "marks": it.named(features, &labels, &mut paths) })).into()
        }
        Overlay::Points => vec![atlas.marked(atlas.points(&mut space), &mut paths)],
        Overlay::Resources => vec![atlas.marked(atlas.resources(&mut space), &mut paths)],
        Overlay::Grid => vec![json!({})],
    };
    let styles = Value::from_iter(["atlas", "plain"].into_iter().zip(styles));
    let mut json = json!({ "pixels": atlas.viewport.pixels });
    (json["styles"], json["paths"]) = (styles, paths.into_json());
    Ok(json)
}

/// The key of an overlay: each of its signs about the origin, with its meaning.
pub fn key(scene: &Scene, overlay: Overlay) -> Vec<Value> {
    let (painter, origin) = (painter(scene, 1.0), Position::default());
    let entry = |label: &str, shapes: &[Shape]| {
        let mut paths = Paths::default();
        json!({ "label": label, "shapes": paths.describe(shapes), "paths": paths.into_json() })
    };
    let symbol =
        |it: Symbol| entry(&it.label(), &it.shapes(origin, painter.viewport.symbol_radius()));
    match overlay {
        Overlay::Borders => {
            let line = vec![vec![Point::new(-6.0, 0.0), Point::new(6.0, 0.0)]];
            let band = band(line.clone(), softened(scene.nation_style(0).color), 4.0);
            let border = Vec::from_iter(band.into_iter().chain(painter.border_line(line)));
            let square = Shape::fill(rectangle(-6.0, -6.0, 12.0, 12.0), unclaimed_sample());
            let is_veiled = scene.features().is_ok_and(veils_unclaimed_land);
            let unclaimed = is_veiled.then(|| entry("unclaimed, in the atlas", &[square]));
            [entry("border", &border)].into_iter().chain(unclaimed).collect()
        }
        Overlay::Labels => vec![entry("capital", &capital_mark(origin, 0.3 * TYPE_SIZE, WHITE))],
        Overlay::Points => sov_savefmt::PointKind::ALL.map(Symbol::Point).map(symbol).into(),
        Overlay::Resources => {
            sov_savefmt::Resource::ALL[1..].iter().map(|&it| symbol(Symbol::Resource(it))).collect()
        }
        Overlay::Grid => Vec::new(),
    }
}

fn painter<'a>(scene: &'a Scene, scale: f32) -> Painter<'a> {
    let pixels = |tiles: usize| (tiles as f32 * scale).round().max(1.0) as usize;
    let pixels = Size::new(pixels(scene.size.width), pixels(scene.size.height));
    // The whole map on a phone has little room for names.
    let type_size = (6.5 + pixels.width.max(pixels.height) as f32 / 100.0).clamp(10.0, TYPE_SIZE);
    let viewport = Viewport { region: scene.size.bounds(), pixels, type_size };
    Painter { scene, view: View::Atlas, viewport, measure: &usual_width }
}

/// A text's width in a usual serif font. The browser has its own, and fits the text to this.
fn usual_width(text: &str, face: Face) -> f32 {
    let width = |letter: char| match letter {
        ' ' | 'i' | 'j' | 'l' | '\'' | '.' => 0.3,
        'I' | 'f' | 'r' | 't' | '-' => 0.4,
        'M' | 'W' | 'm' | 'w' => 0.9,
        // East Asian letters and emoji fill a square.
        '\u{2e80}'.. => 1.05,
        _ if letter.is_uppercase() => 0.7,
        _ => 0.56,
    };
    text.chars().map(width).sum::<f32>() * if face == Face::Bold { 1.08 } else { 1.0 }
}

impl Painter<'_> {
    /// The marks of capitals, of named points and of labels.
    fn named(&self, features: &Features, labels: &[Label], paths: &mut Paths) -> Value {
        let capitals = self.capitals(features).into_iter().map(|(at, it)| (at, Vec::from(it)));
        let symbol =
            |(it, at): (Symbol, _)| (at, it.shapes(at, self.viewport.symbol_radius()).into());
        let points = self.named_points(features).into_iter().map(symbol);
        let labels = labels.iter().map(|label| {
            let (kind, tile) = match label.subject {
                Subject::Nation(number) => {
                    let tiny = features.nation(number).filter(|it| self.viewport.is_tiny(it));
                    (None, tiny.and_then(|it| it.capital))
                }
                Subject::Place(index) => {
                    let place = &features.places[index];
                    let is_a_tile = matches!(place.kind, PlaceKind::Capital | PlaceKind::Point);
                    (Some(place.kind), is_a_tile.then_some(place.at))
                }
            };
            let line = &label.lines[0].baseline;
            let middle = between(line[(line.len() - 1) / 2], line[line.len() / 2], 0.5);
            // A name beside a tile must stay beside it as the map grows.
            let at = tile.map_or(middle, |tile| self.viewport.pixel_of(centre_of(tile)));
            (at, self.texts(label, kind))
        });
        let mark = |(at, mut shapes): (Position, Vec<Shape>)| {
            shapes.iter_mut().for_each(|shape| shape.shift(-at.x, -at.y));
            json!({ "at": self.tiles_of([at]), "shapes": paths.describe(&shapes) })
        };
        capitals.chain(points).chain(labels).map(mark).collect()
    }

    /// One mark for each symbol, with all its places.
    fn marked(&self, placed: Vec<(Symbol, Position)>, paths: &mut Paths) -> Value {
        let mut places = BTreeMap::<Symbol, Vec<Position>>::new();
        placed.into_iter().for_each(|(symbol, at)| places.entry(symbol).or_default().push(at));
        let mark = |(symbol, places): (Symbol, Vec<Position>)| {
            let shapes = symbol.shapes(Position::default(), self.viewport.symbol_radius());
            json!({ "at": self.tiles_of(places), "shapes": paths.describe(&shapes) })
        };
        json!({ "marks": Value::from_iter(places.into_iter().map(mark)) })
    }

    /// Pixels as positions on the map: x, y, x, y.
    fn tiles_of(&self, pixels: impl IntoIterator<Item = Position>) -> Vec<f64> {
        let positions = pixels.into_iter().map(|at| self.viewport.position_of(at));
        positions
            .flat_map(|at| [at.x, at.y])
            .map(|it| (f64::from(it) * 10.0).round() / 10.0)
            .collect()
    }
}
