//! What a map shows, found from the layers of any save: nations, seas, islands, lakes, ranges and
//! rivers, with their names. All of it is plain data, which pictures and exports share.
//!
//! ```
//! use sov_inspect::features::Shape;
//! use sov_inspect::render::Scene;
//! use sov_savefmt::{PlaceKind, Size};
//! use sov_worldgen::{Recipe, generate};
//!
//! let world = generate(&42.into(), &Recipe::classic(Size::new(120, 80)), &|_| {})?;
//! let scene = Scene::of_world(&world);
//! let island = scene.features()?.of_kind(PlaceKind::Island).next().unwrap();
//! let Shape::Area(area) = &island.shape else { unreachable!() };
//! let polygons = scene.outline(area, world.size().bounds());
//! assert_eq!(polygons.len(), 1);
//! # Ok::<(), sov_savefmt::Error>(())
//! ```

mod area;
mod cells;
pub(crate) mod given_names;
pub mod labels;
mod lakes;
pub(crate) mod line;
#[cfg(test)]
mod name_tests;
mod names;
mod outline;
mod ranges;
mod rivers;
mod seas;
mod terrain;
#[cfg(test)]
mod tests;

use serde::Serialize;
use sov_savefmt::{
    Finding, PlaceKind, PlaceName, Point, Result, Rgb, Seed, Size, StrategicPoint, parallel,
};

pub use self::area::{Area, Run};
pub use self::line::Position;
#[cfg(feature = "drawing")]
pub(crate) use self::names::made_up_word;
pub use self::outline::{Polygon, Ring, Side, Stretch};
pub use self::rivers::{Course, Mouth};
pub(crate) use self::terrain::Terrain;

/// Everything that was found in one world.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Features {
    /// The nations, in the order of their numbers.
    pub nations: Vec<Territory>,
    /// Everything else, kind by kind. A river comes after the one that it joins.
    pub places: Vec<Place>,
    /// The tiles of rivers that are too broad to draw as lines.
    pub broad_rivers: Area,
    /// The authors' names that had no effect.
    #[serde(skip)]
    pub warnings: Vec<Finding>,
}

/// A nation on the map.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Territory {
    /// Its value in the `ownership` layer.
    pub number: u8,
    /// Its name.
    pub name: String,
    /// Its colour.
    pub color: Rgb,
    /// Its capital's tile, if that is on the map.
    pub capital: Option<Point>,
    /// Whether the true capital is unknown, so that the middle of the nation stands in.
    pub is_capital_estimated: bool,
    /// Its tiles, of which there may be none.
    pub area: Area,
}

/// Something that can have a name.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Place {
    /// What it is.
    pub kind: PlaceKind,
    /// Only a notable place has one.
    pub name: Option<String>,
    /// Whether an author gave the name.
    pub is_named_by_author: bool,
    /// A tile of it: a river's mouth, a range's summit, the middle of a sea, or the northernmost.
    pub at: Point,
    /// Where it lies.
    pub shape: Shape,
}

/// Where a place lies.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Shape {
    /// A sea, an island, a lake or a range.
    Area(Area),
    /// A river.
    Course(Course),
    /// The capital of the nation with this number.
    Capital(u8),
    /// A strategic point.
    Point(StrategicPoint),
}

/// A place before it is named.
struct Found {
    kind: PlaceKind,
    at: Point,
    shape: Shape,
    /// For a notable place, the forms that its name may take. `*` stands for a made-up word.
    forms: &'static [&'static str],
}

/// What a save's header adds to its terrain.
pub(crate) struct Facts<'a> {
    pub seed: Option<&'a Seed>,
    pub nations: Vec<Territory>,
    pub points: &'a [StrategicPoint],
}

impl Features {
    pub(crate) fn find(terrain: &Terrain, facts: Facts) -> Result<Self> {
        let (fresh, salt) = parallel::join(
            || {
                let wet = terrain.fresh_water();
                let lakes = lakes::level_parts(terrain, &wet);
                rivers::find(terrain, &wet, &lakes).map(|rivers| (lakes, rivers))
            },
            || {
                let land = terrain.land();
                let (seas, enclosed) = seas::split_water(terrain, &land);
                let cells = cells::Cells::of(terrain);
                let mut found = seas::find(&cells, &seas);
                found.extend(land.parts().into_iter().map(|area| island(terrain, area)));
                found.extend(ranges::find(terrain, &cells, &land));
                (found, enclosed)
            },
        );
        let ((lakes, (rivers, broad_rivers)), (mut found, enclosed)) = (fresh?, salt);
        found.extend(enclosed.into_iter().chain(lakes).map(|area| lakes::lake(terrain, area)));
        found.extend(rivers);
        found.extend(facts.nations.iter().filter_map(|nation| {
            let shape = Shape::Capital(nation.number);
            Some(Found { kind: PlaceKind::Capital, at: nation.capital?, shape, forms: &["*"] })
        }));
        let points = facts.points.iter().filter(|point| terrain.size().contains(point.position()));
        found.extend(points.map(|&point| {
            let (at, shape) = (point.position(), Shape::Point(point));
            Found { kind: PlaceKind::Point, at, shape, forms: &[] }
        }));

        let places = names::from_seed(found, facts.seed, terrain.size());
        Ok(Self { nations: facts.nations, places, broad_rivers, warnings: Vec::new() })
    }

    /// Puts an author's names in the place of the made-up ones.
    pub(crate) fn with_given_names(mut self, names: &[PlaceName], map: Size) -> Self {
        self.warnings = given_names::apply(names, &mut self.places, map);
        self
    }

    /// The places of one kind.
    pub fn of_kind(&self, kind: PlaceKind) -> impl Iterator<Item = &Place> {
        self.places.iter().filter(move |place| place.kind == kind)
    }

    /// The nation with this number.
    pub fn nation(&self, number: u8) -> Option<&Territory> {
        self.nations.iter().find(|nation| nation.number == number)
    }
}

impl Place {
    /// Its tiles, if it is a sea, an island, a lake or a range.
    pub fn area(&self) -> Option<&Area> {
        if let Shape::Area(area) = &self.shape { Some(area) } else { None }
    }

    /// Its course, if it is a river.
    pub fn course(&self) -> Option<&Course> {
        if let Shape::Course(course) = &self.shape { Some(course) } else { None }
    }
}

fn island(terrain: &Terrain, area: Area) -> Found {
    let forms: &[&str] = match area.breadth() / terrain.side() {
        0.06.. => &["*"],
        0.004.. if area.tiles() >= 12 => &["* Island", "* Isle", "Isle of *", "*"],
        _ => &[],
    };
    Found { kind: PlaceKind::Island, at: area.first_tile(), shape: Shape::Area(area), forms }
}
