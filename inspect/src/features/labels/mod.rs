//! Where the names go at one scale. A label is plain data, and placing it needs no font but only
//! the widths of texts.
//!
//! Names are placed from the most important down, and one that finds no room is left out. A name
//! is tried only if its place is large enough in pixels, so more appear as the scale grows.

mod along;
mod beside;
mod block;
mod boundaries;
mod curve;
mod inside;
mod space;
mod spelling;
mod styles;
mod viewport;

use serde::Serialize;
use sov_savefmt::{PlaceKind, PointKind};

use self::block::Block;
use self::boundaries::Boundaries;
use self::curve::Curve;
pub(crate) use self::space::Space;
#[cfg(feature = "drawing")]
pub(crate) use self::spelling::on_one_line;
pub use self::spelling::shortened_names;
pub use self::styles::Face;
use self::styles::Style;
pub use self::viewport::Viewport;
use super::line::{Position, centre_of, distance};
use super::{Area, Features, Place, Shape, Territory};

/// A name as it stands on the map.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Label {
    /// What it names.
    pub subject: Subject,
    /// The typeface.
    pub face: Face,
    /// The size of the type in pixels.
    pub size: f32,
    /// The pixels that are added between letters.
    pub spacing: f32,
    /// One line, or two.
    pub lines: Vec<Line>,
}

/// What a label names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Subject {
    /// The nation with this number.
    Nation(u8),
    /// The place at this position in [`Features::places`].
    Place(usize),
}

/// One line of a label.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Line {
    /// The text, in the letter case that is shown.
    pub text: String,
    /// What the letters stand on, in pixels. The text is centred on its length.
    pub baseline: Vec<Position>,
}

/// The width of a text in a face, as a multiple of the type's size.
pub type Measure<'a> = &'a dyn Fn(&str, Face) -> f32;

/// Places as many names as have room. No two labels overlap, and none leaves the picture.
pub fn place(features: &Features, viewport: &Viewport, measure: Measure) -> Vec<Label> {
    place_in(&mut Space::new(viewport), features, viewport, measure, |_| true)
}

pub(crate) fn place_in(
    space: &mut Space,
    features: &Features,
    viewport: &Viewport,
    measure: Measure,
    is_wanted: impl Fn(&Place) -> bool,
) -> Vec<Label> {
    let boundaries = Boundaries::of(features, viewport);
    let mut placer = Placer { features, viewport, measure, space, boundaries, labels: Vec::new() };
    for nation in &features.nations {
        if let Some(capital) = nation.capital.filter(|&at| viewport.region.contains(at)) {
            placer
                .space
                .take(viewport.pixel_of(centre_of(capital)), viewport.capital_radius(nation));
        }
    }
    for (_, at) in named_points(features, viewport) {
        placer.space.take(at, viewport.symbol_radius());
    }
    let (small, large): (Vec<_>, Vec<_>) =
        features.nations.iter().partition(|it| viewport.is_small(&it.area));
    small.into_iter().for_each(|nation| placer.name_nation(nation));

    let mut places = Vec::from_iter(
        (0..).zip(&features.places).filter(|it| it.1.name.is_some() && is_wanted(it.1)),
    );
    places.sort_by_cached_key(|(_, place)| styles::precedence(place));
    let (capitals, others): (Vec<_>, Vec<_>) =
        places.into_iter().partition(|(_, place)| place.kind == PlaceKind::Capital);
    capitals.into_iter().for_each(|(index, place)| placer.name_place(index, place));
    large.into_iter().for_each(|nation| placer.name_nation(nation));
    others.into_iter().for_each(|(index, place)| placer.name_place(index, place));
    placer.labels
}

/// The strategic points in sight that have a name, and so need a mark, each with its pixel.
pub(crate) fn named_points(features: &Features, viewport: &Viewport) -> Vec<(PointKind, Position)> {
    let named = |place: &Place| match &place.shape {
        Shape::Point(point) if place.name.is_some() && viewport.region.contains(place.at) => {
            Some((point.kind, viewport.pixel_of(centre_of(place.at))))
        }
        _ => None,
    };
    features.places.iter().filter_map(named).collect()
}

struct Placer<'a> {
    features: &'a Features,
    viewport: &'a Viewport,
    measure: Measure<'a>,
    space: &'a mut Space,
    boundaries: Boundaries,
    labels: Vec<Label>,
}

impl Placer<'_> {
    fn name_nation(&mut self, nation: &Territory) {
        let (name, style) = (nation.name.as_str(), &styles::NATION);
        let others = || self.features.nations.iter().filter(|it| it.number != nation.number);
        let is_foreign =
            |at| others().any(|it| it.area.bounds().contains(at) && it.area.contains(at));
        // Each large piece of a nation may carry its name, and the one with the capital must.
        let shown = nation.area.within(self.viewport.region);
        let large = shown.parts().into_iter().filter(|part| 4 * part.tiles() > shown.tiles());
        let (mut homes, mut exclaves): (Vec<_>, Vec<_>) =
            large.partition(|part| nation.capital.is_some_and(|at| part.contains(at)));
        let home = homes.pop().or_else(|| exclaves.pop()).unwrap_or(shown);
        let spot = (self.inside(name, style, &home, None))
            .or_else(|| self.across(name, style, &home, &is_foreign))
            .or_else(|| {
                self.beside(name, style, nation.capital?, self.reach_of(nation), &is_foreign)
            });
        let mut spots = Vec::from_iter(spot);
        for exclave in exclaves {
            // Beside itself, the name would seem to be that of a second nation.
            let is_apart = |(block, curve): &(Block, Curve)| {
                spots.iter().all(|(other, there)| {
                    distance(curve.middle.at, there.middle.at) > block.width() + other.width()
                })
            };
            spots.extend(self.inside(name, style, &exclave, None).filter(is_apart));
        }
        spots.into_iter().for_each(|spot| self.keep(Subject::Nation(nation.number), Some(spot)));
    }

    /// How far from its capital a nation's labels start. They clear all of a very small one.
    fn reach_of(&self, nation: &Territory) -> f32 {
        let size = nation.area.bounds().size;
        let radius = 0.55 * size.width.max(size.height) as f32 * self.viewport.scale();
        let radius = if radius < 1.7 * self.viewport.type_size { radius } else { 0.0 };
        radius.max(self.viewport.capital_radius(nation))
    }

    fn name_place(&mut self, index: usize, place: &Place) {
        let (name, style) = (place.name.as_deref().unwrap_or_default(), styles::of(place.kind));
        let (scale, unit) = (self.viewport.scale(), self.viewport.type_size);
        let summit = (place.kind == PlaceKind::Range).then_some(place.at);
        let beside_tile = |reach| self.beside(name, style, place.at, reach, &|_| false);
        let spot = match &place.shape {
            Shape::Capital(number) => {
                let nation = self.features.nation(*number);
                beside_tile(nation.map_or(0.0, |it| self.reach_of(it)))
            }
            Shape::Point(_) => beside_tile(self.viewport.symbol_radius()),
            Shape::Course(course) => self.along(name, style, course, place.is_named_by_author),
            Shape::Area(area) if self.is_named_by_its_nations(place, area) => None,
            Shape::Area(area) if self.is_barely_shown(place, area) => None,
            Shape::Area(area) => self.inside(name, style, area, summit).or_else(|| {
                let least = match place.kind {
                    PlaceKind::Island => 0.8,
                    PlaceKind::Lake => 1.1,
                    _ => return None,
                };
                let is_seen = area.breadth() * scale >= least * unit;
                is_seen.then(|| self.beside_area(name, style, place.kind, area)).flatten()
            }),
        };
        // An author's name is shown even where its place is too small to carry it.
        let spot = spot.or_else(|| match place.area() {
            _ if !place.is_named_by_author => None,
            Some(area) => {
                self.beside_area(name, style, place.kind, area).or_else(|| beside_tile(0.0))
            }
            None => beside_tile(0.0),
        });
        self.keep(Subject::Place(index), spot);
    }

    /// An ocean's name on the one inlet that shows of it would be taken for the inlet's, and a
    /// continent's on a close-up for a district's.
    fn is_barely_shown(&self, place: &Place, area: &Area) -> bool {
        let shown = area.within(self.viewport.region);
        let breadth = shown.breadth() * self.viewport.scale() / self.viewport.type_size;
        let share = shown.tiles() as f32 / area.tiles() as f32;
        match place.kind {
            _ if place.is_named_by_author => false,
            PlaceKind::Sea => share < 0.5 && (breadth < 11.0 || !self.is_open_sea(&shown, area)),
            PlaceKind::Island => share < 0.1,
            _ => share < 0.5 && breadth < 4.0,
        }
    }

    /// Whether what shows of a sea is more than a channel, for a sea or a picture of that size.
    fn is_open_sea(&self, shown: &Area, sea: &Area) -> bool {
        let size = self.viewport.region.size;
        let least = (0.08 * sea.breadth()).min(0.25 * size.width.min(size.height) as f32);
        self.greatest_clearance(shown) >= least
    }

    /// An island's name across the nations on it would be taken for one of theirs.
    fn is_named_by_its_nations(&self, place: &Place, area: &Area) -> bool {
        let is_on_it = |nation: &&Territory| nation.capital.is_some_and(|at| area.contains(at));
        let held = || self.features.nations.iter().filter(is_on_it).map(|it| it.area.tiles());
        place.kind == PlaceKind::Island
            && !place.is_named_by_author
            && 3 * held().sum::<usize>() > area.tiles()
    }

    /// A name at `scale` times the ordinary size: on one line, then on two if it has a space.
    fn blocks(&self, name: &str, style: &Style, scale: f32, tracking: f32) -> Vec<Block> {
        let (text, size) =
            (spelling::label_text(name, style.is_in_capitals), scale * self.viewport.type_size);
        // Scripts without capitals may join their letters.
        let has_case = text.contains(|it: char| it.is_uppercase() || it.is_lowercase());
        let spacing = if has_case { tracking * size } else { 0.0 };
        let block = |lines: &[&str]| {
            let line = |&text: &&str| {
                let gaps = text.chars().count().saturating_sub(1) as f32;
                (text.to_owned(), (self.measure)(text, style.face) * size + gaps * spacing)
            };
            Block { face: style.face, size, spacing, lines: lines.iter().map(line).collect() }
        };
        let spaces = text.match_indices(' ').map(|(at, _)| at);
        let middle = spaces.min_by_key(|at| at.abs_diff(text.len() / 2));
        let halves = middle.map(|at| block(&[&text[..at], &text[at + 1..]]));
        [block(&[&text])].into_iter().chain(halves).collect()
    }

    fn has_room(&self, block: &Block, curve: Curve) -> bool {
        block.discs(curve).all(|disc| self.space.is_free(disc, block.radius()))
    }

    fn keep(&mut self, subject: Subject, spot: Option<(Block, Curve)>) {
        /// How far the baseline is below the middle of the letters, as a share of their size.
        const BASELINE: f32 = 0.34;
        let Some((block, curve)) = spot else { return };
        block.discs(curve).for_each(|disc| self.space.take(disc, block.radius()));
        let lines = block.lines.iter().enumerate().map(|(line, (text, width))| Line {
            text: text.clone(),
            baseline: curve
                .line(width + 2.0 * block.size, block.drop_of(line) + BASELINE * block.size),
        });
        let Block { face, size, spacing, .. } = block;
        self.labels.push(Label { subject, face, size, spacing, lines: lines.collect() });
    }
}
