//! A map for the Tiled editor, and for the game engines that read its files.

mod json;
mod tileset;
mod tmx;

use serde_json::{Value, json};
use sov_savefmt::{Code, Finding, Layer, Point, Rect, Result, StrategicPoint, parallel};

use self::tileset::{TILE, Tile};
use super::{File, TargetFiles};
use crate::render::{Capital, Scene};

const TMX_FILE: &str = "world.tmx";
const JSON_FILE: &str = "world.json";
const TILESET_FILE: &str = "tileset.png";
const TILESET_NAME: &str = "sov";
const FORMAT_VERSION: &str = "1.10";
const TILE_LAYERS: [(&str, Layer); 3] =
    [("biomes", Layer::BiomeIds), ("rivers", Layer::RiverMask), ("resources", Layer::ResourceType)];
/// Phaser reads no compressed layer. But it also makes an object of every cell, so it has no use
/// for a map larger than this, which would be huge as text.
const MOST_PLAIN_TILES: usize = 1 << 20;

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
    groups: [(&'static str, Vec<Object>); 2],
    /// Each tile layer as numbers with commas between them, unless the map is too large.
    plain_layers: Option<Vec<String>>,
}

pub(super) fn export(scene: &Scene, region: Rect) -> Result<TargetFiles> {
    let mut groups = [("points", points(scene)), ("capitals", capitals(scene)?)];
    for (_, objects) in &mut groups {
        objects.retain(|object| region.contains(object.tile));
    }
    let plain_layers = (region.size.tiles() <= MOST_PLAIN_TILES)
        .then(|| parallel::map(TILE_LAYERS, |(_, layer)| plain_layer(scene, region, layer)));
    let map =
        Map { scene, region, properties: world_properties(scene, region), groups, plain_layers };

    let mut files =
        vec![File::new(TMX_FILE, tmx::text(&map)?), File::new(TILESET_FILE, tileset::png()?)];
    let mut import = json!({ "file": TMX_FILE, "tileWidth": TILE, "tileHeight": TILE });
    let mut warnings = Vec::new();
    if let Some(layers) = &map.plain_layers {
        files.push(File::new(JSON_FILE, json::text(&map, layers)));
        import["Phaser"] = json!({ "file": JSON_FILE, "tileset": TILESET_NAME });
    } else {
        let message = format!(
            "Phaser cannot load a map this large, so {JSON_FILE} is left out and the layers are \
             compressed; for Phaser, export a region of at most {MOST_PLAIN_TILES} tiles, \
             such as 1024x1024"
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

fn points(scene: &Scene) -> Vec<Object> {
    let object = |point: &StrategicPoint| Object {
        name: String::new(),
        class: point.kind.key(),
        tile: point.position(),
        properties: vec![("value", "float", point.value.into())],
    };
    scene.points.iter().map(object).collect()
}

fn capitals(scene: &Scene) -> Result<Vec<Object>> {
    let object = |capital: Capital| {
        let nation = scene.nation_style(capital.owner);
        let [r, g, b] = nation.color;
        let mut properties = vec![
            ("nation", "int", capital.owner.into()),
            ("color", "color", format!("#ff{r:02x}{g:02x}{b:02x}").into()),
        ];
        properties.extend(capital.estimated.then(|| ("estimated", "bool", true.into())));
        Object { name: nation.name.clone(), class: "capital", tile: capital.tile, properties }
    };
    Ok(scene.capitals()?.into_iter().map(object).collect())
}
