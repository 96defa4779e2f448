//! A map for the Tiled editor, and for the game engines that read its files.

mod json;
mod tileset;
mod tmx;

use serde_json::{Value, json};
use sov_savefmt::{Code, Finding, Layer, Point, Rect, Result, parallel};

use self::tileset::{TILE, Tile};
use super::{File, TargetFiles};
use crate::features::line::tile_under;
use crate::features::{Features, Shape, Territory};
use crate::render::Scene;

const TMX_FILE: &str = "world.tmx";
pub(super) const JSON_FILE: &str = "world.json";
const TILESET_FILE: &str = "tileset.png";
const TILESET_NAME: &str = "sov";
const FORMAT_VERSION: &str = "1.10";
const TILE_LAYERS: [(&str, Layer); 3] =
    [("biomes", Layer::BiomeIds), ("rivers", Layer::RiverMask), ("resources", Layer::ResourceType)];
/// Phaser reads no compressed layer. But it also makes an object of every cell, and for a larger
/// square than this it would by default need the 4 GB that Chromium gives a page.
const LONGEST_PLAIN_SIDE: usize = 2560;
/// Past this many tiles, the settings say how much memory Phaser needs.
const MOST_LIGHT_TILES: usize = 1024 * 1024;

/// A custom property's name, type and value.
type Property = (&'static str, &'static str, Value);

/// A point object.
struct Object {
    name: String,
    class: &'static str,
    tile: Point,
    properties: Vec<Property>,
}

/// What both formats hold.
struct Map<'a> {
    scene: &'a Scene<'a>,
    region: Rect,
    properties: Vec<Property>,
    groups: [(&'static str, Vec<Object>); 3],
    /// Each tile layer as numbers with commas between them, unless the map is too large.
    plain_layers: Option<Vec<String>>,
}

pub(super) fn export(scene: &Scene, region: Rect) -> Result<TargetFiles> {
    let tiles = region.size.tiles();
    let plain_layers = (tiles <= LONGEST_PLAIN_SIDE.pow(2))
        .then(|| parallel::map(TILE_LAYERS, |(_, layer)| plain_layer(scene, region, layer)));
    let features = scene.features()?;
    let groups = object_groups(features, region);
    let map =
        Map { scene, region, properties: world_properties(scene, region), groups, plain_layers };

    let mut files =
        vec![File::new(TMX_FILE, tmx::text(&map)?), File::new(TILESET_FILE, tileset::png()?)];
    let mut import = json!({ "file": TMX_FILE, "tileWidth": TILE, "tileHeight": TILE });
    let mut warnings = features.warnings.clone();
    if let Some(layers) = &map.plain_layers {
        files.push(File::new(JSON_FILE, json::text(&map, layers)));
        import["Phaser"] = json!({ "file": JSON_FILE, "tileset": TILESET_NAME });
        if tiles > MOST_LIGHT_TILES {
            // The line through the measurements in docs/export.md.
            import["Phaser"]["megabytes"] = (100 * (1 + (tiles + 200_000) / 400_000)).into();
        }
    } else {
        let message = format!(
            "Phaser would need gigabytes for a map this large, so {JSON_FILE} is left out and the \
             layers are compressed; for Phaser, export a region of at most \
             {LONGEST_PLAIN_SIDE}x{LONGEST_PLAIN_SIDE} tiles"
        );
        warnings.push(Finding::warning(Code::OverLimit, message));
    }
    Ok(TargetFiles { files, size: region.size, import, warnings })
}

impl Map<'_> {
    /// Layers and objects are each numbered from 1. These are the first numbers that are free.
    fn next_ids(&self) -> [usize; 2] {
        let objects: usize = self.groups.iter().map(|group| group.1.len()).sum();
        [TILE_LAYERS.len() + self.groups.len() + 1, objects + 1]
    }

    /// The middle of an object's tile.
    fn pixel_of(&self, object: &Object) -> [usize; 2] {
        let (at, origin) = (object.tile, self.region.origin);
        [at.x - origin.x, at.y - origin.y].map(|tiles| tiles * TILE + TILE / 2)
    }
}

fn plain_layer(scene: &Scene, region: Rect, layer: Layer) -> String {
    let cells: [String; 256] =
        std::array::from_fn(|value| format!("{},", Tile::global_id(layer, value as u8)));
    let mut text = String::new();
    for y in region.rows() {
        let values = &scene.bytes(layer)[scene.row_tiles(region, y)];
        text.push('\n');
        text.extend(values.iter().map(|&value| cells[usize::from(value)].as_str()));
    }
    text.pop();
    text + "\n"
}

fn world_properties(scene: &Scene, region: Rect) -> Vec<Property> {
    let mut properties = vec![
        ("seaLevel", "float", scene.sea_level.into()),
        ("originX", "int", region.origin.x.into()),
        ("originY", "int", region.origin.y.into()),
    ];
    properties.extend(scene.name.clone().map(|name| ("name", "string", name.into())));
    properties.extend(scene.seed.as_ref().map(|seed| ("seed", "string", seed.to_string().into())));
    properties
}

fn object_groups(features: &Features, region: Rect) -> [(&'static str, Vec<Object>); 3] {
    let (mut points, mut capitals, mut places) = (Vec::new(), Vec::new(), Vec::new());
    for place in &features.places {
        let tile = match &place.shape {
            Shape::Area(_) | Shape::Course(_) if place.name.is_none() => None,
            Shape::Area(area) => area.within(region).middle(),
            Shape::Course(course) => {
                let longest = course.pieces_within(region).into_iter().max_by_key(|it| it.len());
                longest.map(|piece| tile_under(course.line[piece.start.midpoint(piece.end)]))
            }
            Shape::Capital(_) | Shape::Point(_) => Some(place.at),
        };
        let Some(tile) = tile.filter(|&tile| region.contains(tile)) else { continue };
        let name = place.name.clone().unwrap_or_default();
        let object = Object { name, class: place.kind.key(), tile, properties: Vec::new() };
        match &place.shape {
            Shape::Point(point) => {
                let properties = vec![("value", "float", point.value.into())];
                points.push(Object { class: point.kind.key(), properties, ..object });
            }
            Shape::Capital(number) => {
                capitals.extend(features.nation(*number).map(|nation| capital(object, nation)))
            }
            Shape::Area(_) | Shape::Course(_) => places.push(object),
        }
    }
    [("points", points), ("capitals", capitals), ("places", places)]
}

/// A capital's object has its nation's name, and the town's as a property.
fn capital(town: Object, nation: &Territory) -> Object {
    let [r, g, b] = nation.color;
    let mut properties = vec![
        ("nation", "int", nation.number.into()),
        ("color", "color", format!("#ff{r:02x}{g:02x}{b:02x}").into()),
        ("capital", "string", town.name.into()),
    ];
    properties.extend(nation.is_capital_estimated.then(|| ("estimated", "bool", true.into())));
    Object { name: nation.name.clone(), properties, ..town }
}
