//! Tiled's JSON format, which is the one that Phaser loads.

use serde_json::{Value, json};

use super::tileset::{self, COLUMNS, TILE, Tile};
use super::{FORMAT_VERSION, Map, Object, Property, TILE_LAYERS, TILESET_FILE, TILESET_NAME};

/// `plain_layers` are the cells of the tile layers, as numbers with commas between them.
pub(super) fn text(map: &Map, plain_layers: &[String]) -> Vec<u8> {
    let (size, [next_layer, next_object]) = (map.region.size, map.next_ids());
    let (mut layer_ids, mut object_ids) = (1.., 1..);
    let mut layer = |name: &str, kind: &str| {
        let id = layer_ids.next();
        json!({"id": id, "name": name, "type": kind, "x": 0, "y": 0, "opacity": 1, "visible": true})
    };
    let mut layers = Vec::new();
    for ((name, _), cells) in TILE_LAYERS.into_iter().zip(plain_layers) {
        let mut layer = layer(name, "tilelayer");
        (layer["width"], layer["height"]) = (size.width.into(), size.height.into());
        layers.push(with_array(&layer, "data", cells));
    }
    for (name, objects) in &map.groups {
        let mut layer = layer(name, "objectgroup");
        let numbered = objects.iter().zip(&mut object_ids);
        layer["draworder"] = "topdown".into();
        layer["objects"] = numbered.map(|(it, id)| object(map, it, id)).collect();
        layers.push(layer.to_string());
    }
    let head = json!({
        "type": "map",
        "version": FORMAT_VERSION,
        "orientation": "orthogonal",
        "renderorder": "right-down",
        "width": size.width,
        "height": size.height,
        "tilewidth": TILE,
        "tileheight": TILE,
        "infinite": false,
        "nextlayerid": next_layer,
        "nextobjectid": next_object,
        "properties": properties(&map.properties),
        "tilesets": [tileset()],
    });
    (with_array(&head, "layers", &layers.join(",\n")) + "\n").into_bytes()
}

/// An object with one more member, whose elements are text already. As values, the cells would
/// take thirty times the memory.
fn with_array(object: &Value, key: &str, elements: &str) -> String {
    let mut text = object.to_string();
    text.pop();
    format!("{text},\"{key}\":[{elements}]}}")
}

fn tileset() -> Value {
    let size = tileset::size();
    let tiles = Tile::all().enumerate().map(|(id, tile)| json!({ "id": id, "type": tile.key() }));
    json!({
        "firstgid": 1,
        "name": TILESET_NAME,
        "tilewidth": TILE,
        "tileheight": TILE,
        "tilecount": size.tiles() / (TILE * TILE),
        "columns": COLUMNS,
        "margin": 0,
        "spacing": 0,
        "image": TILESET_FILE,
        "imagewidth": size.width,
        "imageheight": size.height,
        "tiles": Value::from_iter(tiles),
    })
}

fn object(map: &Map, object: &Object, id: usize) -> Value {
    let [x, y] = map.pixel_of(object);
    json!({
        "id": id,
        "name": object.name,
        "type": object.class,
        "point": true,
        "x": x,
        "y": y,
        "width": 0,
        "height": 0,
        "rotation": 0,
        "visible": true,
        "properties": properties(&object.properties),
    })
}

fn properties(properties: &[Property]) -> Value {
    let property =
        |(name, kind, value): &Property| json!({"name": name, "type": kind, "value": value});
    properties.iter().map(property).collect()
}
