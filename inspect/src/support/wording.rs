//! Counts and values as messages give them.

use std::collections::BTreeMap;
use std::fmt::Display;

use sov_savefmt::json::{self, Document};
use sov_savefmt::{Biome, Layer, Layers, Point, Resource, Rgb, UNCLAIMED, keys};

/// `1 tile`, `2 tiles`.
pub(crate) fn counted(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// `#1c50b4`.
pub(crate) fn hex_color([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// What a layer holds at a tile. Every id is exact as an `f32`.
pub(crate) fn value_at(layers: &Layers, layer: Layer, at: Point) -> f32 {
    layers.value(layer, at).expect("the tile was found on this map")
}

/// The [`layer_value`] at a tile.
pub(crate) fn tile_value(layers: &Layers, layer: Layer, at: Point) -> String {
    layer_value(layer, value_at(layers, layer, at))
}

/// The key of a biome or a resource, or else a number in the fewest digits that tell it from any other.
pub(crate) fn layer_value(layer: Layer, value: f32) -> String {
    let key = match layer {
        Layer::BiomeIds => Biome::from_id(value as u8).map(Biome::key),
        Layer::ResourceType => Resource::from_id(value as u8).map(Resource::key),
        _ => None,
    };
    key.map_or_else(|| short(value), str::to_owned)
}

/// `7`, `0.37`, `1e-40`, `NaN`.
pub(crate) fn short(value: f32) -> String {
    let text = format!("{value:?}");
    text.strip_suffix(".0").unwrap_or(&text).to_owned()
}

/// The names of the nations that a header lists, by number.
pub(crate) fn nation_names(header: &Document) -> BTreeMap<u8, String> {
    let nations = header.raw(keys::NATIONS).and_then(json::entries).unwrap_or_default();
    let named = |(number, json)| Some((number, json::object(json)?.string("name")?));
    (0..UNCLAIMED).zip(nations).filter_map(named).collect()
}

/// `unclaimed`, `nation 3`, or `nation 3 (Avalor)`.
pub fn owner_label(number: Option<impl Display>, name: Option<String>) -> String {
    let name = name.map(|name| format!(" ({name})")).unwrap_or_default();
    number.map_or("unclaimed".to_owned(), |number| format!("nation {number}{name}"))
}

/// Makes a player's name fit for where it will be shown.
pub type ShowName<'a> = &'a dyn Fn(&str) -> String;
