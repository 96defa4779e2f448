//! The features as GeoJSON, and the layers as GeoTIFF rasters that line up with them.
//!
//! GeoJSON has only longitude and latitude, so the map is laid on the equator, where degrees are
//! square: a tile is a thousandth of a degree, and the map's top left corner is at 0, 0.

use std::io::Write;

use serde_json::{Value, json};
use sov_savefmt::{Layer, PlaceKind, Point, Rect, Result, parallel};

use super::geotiff::{self, TILES_A_DEGREE};
use super::records::{nation_records, point_records};
use super::{File, TargetFiles};
use crate::features::line::{self, Position};
use crate::features::{Area, Features, Place};
use crate::render::Scene;

/// Positions in hundredths of a tile.
type Line = Vec<Point<u32>>;

enum Geometry {
    Point(Point),
    Lines(Vec<Line>),
    Polygons(Vec<Vec<Line>>),
}

type Collection = Vec<(Value, Geometry)>;

type Collect = fn(&Map) -> Result<Collection>;

/// Each file's name, and what goes into it.
const COLLECTIONS: [(&str, Collect); 8] = [
    ("nations", |map| map.nations()),
    ("coasts", |map| Ok(map.coasts())),
    ("islands", |map| Ok(map.areas(PlaceKind::Island))),
    ("seas", |map| Ok(map.areas(PlaceKind::Sea))),
    ("lakes", |map| Ok(map.areas(PlaceKind::Lake))),
    ("ranges", |map| Ok(map.areas(PlaceKind::Range))),
    ("rivers", |map| Ok(map.rivers())),
    ("points", |map| map.points()),
];

pub(super) fn export(scene: &Scene, region: Rect) -> Result<TargetFiles> {
    let (vectors, rasters) = parallel::join(
        || -> Result<_> {
            let map = Map { scene, region, features: scene.features()? };
            parallel::try_map(COLLECTIONS, |(name, collect)| {
                Ok(File::new(format!("{name}.geojson"), encode(name, collect(&map)?)?))
            })
        },
        || parallel::try_map(Layer::ALL, |layer| geotiff::raster(scene, layer, region)),
    );
    let import = json!({
        "Coordinate system": "EPSG:4326",
        "Tile x": "longitude × 1000",
        "Tile y": "latitude × -1000",
    });
    Ok(TargetFiles {
        files: vectors?.into_iter().chain(rasters?).collect(),
        size: region.size,
        import,
        warnings: scene.features()?.warnings.clone(),
    })
}

struct Map<'a> {
    scene: &'a Scene<'a>,
    region: Rect,
    features: &'a Features,
}

fn corner(at: Point) -> Point<u32> {
    Point::new(at.x as u32 * 100, at.y as u32 * 100)
}

impl Map<'_> {
    fn polygons(&self, area: &Area) -> Geometry {
        let polygons = self.scene.outline(area, self.region).into_iter();
        let polygons = polygons
            .map(|it| it.rings.iter().map(|ring| ring.corners().map(corner).collect()).collect());
        Geometry::Polygons(polygons.collect())
    }

    fn nations(&self) -> Result<Collection> {
        let nations = self.features.nations.iter().zip(nation_records(self.scene, self.region)?);
        Ok(nations.map(|(nation, record)| (record.into(), self.polygons(&nation.area))).collect())
    }

    /// The places of a kind that have tiles in the region, with those tiles.
    fn shown(&self, kind: PlaceKind) -> impl Iterator<Item = (&Place, Area)> {
        let places = self.features.of_kind(kind);
        places
            .filter_map(|it| Some((it, it.area()?.within(self.region))))
            .filter(|it| it.1.tiles() > 0)
    }

    fn areas(&self, kind: PlaceKind) -> Collection {
        let feature = |(place, area): (&Place, Area)| {
            (json!({ "name": place.name, "tiles": area.tiles() }), self.polygons(&area))
        };
        self.shown(kind).map(feature).collect()
    }

    /// Each island's shores, without the edge of the map.
    fn coasts(&self) -> Collection {
        let coast = |(island, area): (&Place, Area)| {
            let (mut lines, mut length) = (Vec::<Line>::new(), 0);
            let polygons = self.scene.outline(&area, self.region);
            for stretch in
                polygons.iter().flat_map(|it| it.stretches()).filter(|it| it.beyond.is_some())
            {
                let corners = stretch.corners.iter().copied().map(corner);
                match lines.last_mut() {
                    Some(line) if line.last() == Some(&corner(stretch.corners[0])) => {
                        line.extend(corners.skip(1))
                    }
                    _ => lines.push(corners.collect()),
                }
                length += stretch.length();
            }
            (length > 0).then(|| {
                (json!({ "island": island.name, "length": length }), Geometry::Lines(lines))
            })
        };
        self.shown(PlaceKind::Island).filter_map(coast).collect()
    }

    fn rivers(&self) -> Collection {
        let rounded = |at: &Position| {
            Point::new((at.x * 100.0).round() as u32, (at.y * 100.0).round() as u32)
        };
        let river = |place: &Place| {
            let course = place.course()?;
            let pieces = course.pieces_within(self.region);
            let length: f32 = pieces.iter().map(|it| line::length(&course.line[it.clone()])).sum();
            let widest =
                pieces.iter().flat_map(|it| &course.widths[it.clone()]).fold(0.0, |a, &b| b.max(a));
            let tenths = |value: f32| (f64::from(value) * 10.0).round() / 10.0;
            let properties = json!({ "name": place.name, "mouth": course.mouth, "length": tenths(length), "width": tenths(widest) });
            let lines = pieces.into_iter().map(|it| course.line[it].iter().map(rounded).collect());
            (length > 0.1).then(|| (properties, Geometry::Lines(lines.collect())))
        };
        self.features.of_kind(PlaceKind::River).filter_map(river).collect()
    }

    fn points(&self) -> Result<Collection> {
        let points = point_records(self.scene, self.region, true)?.into_iter();
        Ok(points.map(|(at, record)| (record.into(), Geometry::Point(at))).collect())
    }
}

/// A feature collection, with a feature on each line.
fn encode(name: &str, collection: Collection) -> Result<Vec<u8>> {
    let mut out =
        format!(r#"{{"type":"FeatureCollection","name":"{name}","features":["#).into_bytes();
    let lines = |out: &mut Vec<u8>, lines: &Vec<Line>| {
        list(out, lines, |out, line| list(out, line, position))
    };
    for (index, (properties, geometry)) in collection.into_iter().enumerate() {
        let comma = if index > 0 { "," } else { "" };
        write!(out, "{comma}\n{{\"type\":\"Feature\",\"properties\":{properties},\"geometry\":")?;
        let kind = match &geometry {
            Geometry::Point(_) => "Point",
            Geometry::Lines(_) => "MultiLineString",
            Geometry::Polygons(polygons) if !polygons.is_empty() => "MultiPolygon",
            Geometry::Polygons(_) => {
                out.extend(b"null}");
                continue;
            }
        };
        write!(out, r#"{{"type":"{kind}","coordinates":"#)?;
        match &geometry {
            Geometry::Point(tile) => {
                position(&mut out, &Point::new(corner(*tile).x + 50, corner(*tile).y + 50))
            }
            Geometry::Lines(each) => lines(&mut out, each),
            Geometry::Polygons(polygons) => list(&mut out, polygons, lines),
        }
        out.extend(b"}}");
    }
    out.extend(b"\n]}\n");
    Ok(out)
}

fn list<T>(out: &mut Vec<u8>, items: &[T], write: impl Fn(&mut Vec<u8>, &T)) {
    out.push(b'[');
    for (index, item) in items.iter().enumerate() {
        out.extend((index > 0).then_some(b','));
        write(out, item);
    }
    out.push(b']');
}

fn position(out: &mut Vec<u8>, at: &Point<u32>) {
    let degrees =
        [i64::from(at.x), -i64::from(at.y)].map(|it| it as f64 / (100.0 * TILES_A_DEGREE));
    serde_json::to_writer(out, &degrees).expect("numbers can be written to memory");
}
