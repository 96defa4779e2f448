//! The facts about nations and points that both the tables and GeoJSON give.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};
use sov_savefmt::{Biome, Layer, Point, Rect, Resource, Result, parallel};

use crate::features::{Area, Features, Place, Shape, Territory};
use crate::render::Scene;
use crate::support::tile_scan::histogram;
use crate::support::wording::hex_color;

/// Values by the names of their columns, in order.
pub(crate) type Record = Map<String, Value>;

#[rustfmt::skip]
const NATION_COLUMNS: [&str; 12] = [
    "number", "name", "color", "government", "tiles", "capital", "capital_x", "capital_y",
    "neighbours", "neighbour_names", "coast", "river_tiles",
];
pub(super) const POINT_COLUMNS: [&str; 7] =
    ["type", "name", "x", "y", "value", "nation", "nation_name"];

pub(super) fn record(
    columns: impl IntoIterator<Item = impl ToString>,
    values: impl IntoIterator<Item = Value>,
) -> Record {
    columns.into_iter().map(|column| column.to_string()).zip(values).collect()
}

pub(super) fn nation_columns() -> Vec<String> {
    let resources = Resource::ALL[1..].iter().map(|it| it.key());
    let all = NATION_COLUMNS.into_iter().chain(resources).chain(Biome::ALL.map(Biome::key));
    all.map(String::from).collect()
}

/// A record for each nation of [`Features::nations`]. It counts what lies in the region.
pub(crate) fn nation_records(scene: &Scene, region: Rect) -> Result<Vec<Record>> {
    let features = scene.features()?;
    Ok(parallel::map(&features.nations, |nation| nation_record(scene, features, nation, region)))
}

fn nation_record(scene: &Scene, features: &Features, nation: &Territory, region: Rect) -> Record {
    let area = nation.area.within(region);
    let (mut neighbours, mut coast) = (BTreeSet::new(), 0);
    for stretch in scene.outline(&area, region).iter().flat_map(|polygon| polygon.stretches()) {
        let Some(side) = stretch.beyond else { continue };
        neighbours.extend(side.owner);
        coast += if side.is_land { 0 } else { stretch.length() };
    }
    let numbers = Vec::from_iter(neighbours.iter().map(u8::to_string));
    let names = Vec::from_iter(neighbours.iter().map(|&it| scene.nation_style(it).name.as_str()));
    let is_capital =
        |place: &&Place| matches!(place.shape, Shape::Capital(it) if it == nation.number);
    let capital = features.places.iter().find(is_capital);
    let facts = [
        json!(nation.number),
        json!(nation.name),
        json!(hex_color(nation.color)),
        json!(scene.listed_nation(nation.number).map(|it| it.government)),
        json!(area.tiles()),
        json!(capital.map(|it| &it.name)),
        json!(capital.map(|it| it.at.x)),
        json!(capital.map(|it| it.at.y)),
        json!(numbers.join("; ")),
        json!(names.join("; ")),
        json!(coast),
        json!(counts(scene, Layer::RiverMask, &area)[1]),
    ];
    let resources =
        counts(scene, Layer::ResourceType, &area).into_iter().take(Resource::ALL.len()).skip(1);
    let tiles = resources.chain(counts(scene, Layer::BiomeIds, &area)).map(Value::from);
    record(nation_columns(), facts.into_iter().chain(tiles))
}

/// How many tiles of an area hold each value.
fn counts(scene: &Scene, layer: Layer, area: &Area) -> [usize; 256] {
    let runs = area.runs().iter().map(|run| &scene.bytes(layer)[run.indices(scene.size.width)]);
    histogram([runs].into_iter())
}

/// The number and the name of the nation that holds a tile.
pub(super) fn holder(scene: &Scene, at: Point) -> [Value; 2] {
    let owner = scene.terrain().owner(at);
    [json!(owner), json!(owner.map(|it| &scene.nation_style(it).name))]
}

/// The strategic points in a region, each with its tile, and before them the capitals if asked.
pub(super) fn point_records(
    scene: &Scene,
    region: Rect,
    with_capitals: bool,
) -> Result<Vec<(Point, Record)>> {
    let places = scene.features()?.places.iter().filter(|place| region.contains(place.at));
    let point = |place: &Place| {
        let (kind, value) = match &place.shape {
            Shape::Capital(_) if with_capitals => ("capital", None),
            Shape::Point(point) => (point.kind.key(), Some(point.value)),
            _ => return None,
        };
        let facts =
            [json!(kind), json!(place.name), json!(place.at.x), json!(place.at.y), json!(value)];
        Some((place.at, record(POINT_COLUMNS, facts.into_iter().chain(holder(scene, place.at)))))
    };
    Ok(places.filter_map(point).collect())
}
