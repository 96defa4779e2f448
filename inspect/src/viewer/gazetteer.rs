//! The nations with their figures, and the names that can be searched for.

use std::cmp::Reverse;

use serde_json::{Value, json};
use sov_savefmt::{Biome, Point, Rect, Resource, Result};

use crate::export::records::{Record, nation_records};
use crate::features::line::tile_under;
use crate::features::{Place, Shape, Territory};
use crate::render::Scene;
use crate::support::wording::hex_color;

/// How many of a nation's biomes are named.
const MAIN_BIOMES: usize = 3;

pub(super) fn nations(scene: &Scene) -> Result<Value> {
    let records = nation_records(scene, scene.size.bounds())?;
    let nation = |(nation, record): (&Territory, Record)| {
        let area = (nation.area.tiles() > 0).then(|| nation.area.bounds());
        json!({
            "number": nation.number, "name": nation.name, "color": hex_color(nation.color),
            "tiles": nation.area.tiles(), "area": area.or(nation.capital.map(tile)),
            "figures": figures(scene, nation, &record),
        })
    };
    Ok(scene.features()?.nations.iter().zip(records).map(nation).collect())
}

/// Labels, each with a text or a number.
fn figures(scene: &Scene, nation: &Territory, record: &Record) -> Vec<(&'static str, Value)> {
    let tiles = |key: &str| record[key].as_u64().unwrap_or(0);
    let capital = nation.capital.zip(record["capital"].as_str());
    let mut figures = vec![
        ("number", json!(nation.number)),
        ("government", record["government"].clone()),
        ("capital", json!(capital.map(|(at, name)| format!("{name}, at {at}")))),
        ("tiles", record["tiles"].clone()),
        ("coast", record["coast"].clone()),
        ("river tiles", record["river_tiles"].clone()),
        ("neighbours", record["neighbour_names"].clone()),
    ];
    if let Some(stats) = scene.listed_nation(nation.number).map(|it| &it.stats) {
        let labels = ["population", "military", "economy", "diplomacy"];
        let values = [stats.population, stats.military, stats.economy, stats.diplomacy];
        figures.extend(labels.into_iter().zip(values.map(Value::from)));
    }
    let mut biomes = Vec::from_iter(Biome::ALL.into_iter().filter(|it| tiles(it.key()) > 0));
    biomes.sort_by_key(|biome| Reverse(tiles(biome.key())));
    let share = |it: &Biome| format!("{} {}%", it.label(), 100 * tiles(it.key()) / tiles("tiles"));
    let biomes = Vec::from_iter(biomes.iter().take(MAIN_BIOMES).map(share));
    figures.push(("mostly", json!(biomes.join(", "))));
    let resources = Resource::ALL[1..].iter().map(|it| it.key()).filter(|key| tiles(key) > 0);
    figures.extend(resources.map(|key| (key, json!(tiles(key)))));
    figures.retain(|(_, value)| !value.is_null() && value != "");
    figures
}

/// Every place that has a name, with its tiles.
pub(super) fn places(scene: &Scene) -> Result<Value> {
    let place = |place: &Place| {
        let area = match &place.shape {
            Shape::Area(area) => area.bounds(),
            Shape::Course(course) => {
                course.line.iter().map(|&at| tile(tile_under(at))).fold(tile(place.at), Rect::union)
            }
            _ => tile(place.at),
        };
        Some(json!({ "name": place.name.as_ref()?, "kind": place.kind, "area": area }))
    };
    Ok(scene.features()?.places.iter().filter_map(place).collect())
}

fn tile(at: Point) -> Rect {
    Rect::new(at.x, at.y, 1, 1)
}
