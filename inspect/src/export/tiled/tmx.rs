//! A map for the Tiled editor.

use std::io;

use base64::prelude::{BASE64_STANDARD, Engine};
use quick_xml::events::{BytesDecl, BytesText, Event};
use serde_json::json;
use sov_savefmt::{Layer, Point, Rect, Result, StrategicPoint};

use super::tileset::{self, COLUMNS, TILE, Tile};
use super::{File, TargetFiles};
use crate::png::zlib::{Repeats, compress_rows};
use crate::render::{Capital, Scene};

const MAP_FILE: &str = "world.tmx";
const TILESET_FILE: &str = "tileset.png";
const TILE_LAYERS: [(&str, Layer); 3] =
    [("biomes", Layer::BiomeIds), ("rivers", Layer::RiverMask), ("resources", Layer::ResourceType)];

type Xml = quick_xml::Writer<Vec<u8>>;
/// A custom property's name, type and value.
type Property = (&'static str, &'static str, String);

/// A point object.
struct Object {
    name: String,
    class: &'static str,
    tile: Point,
    properties: Vec<Property>,
}

pub(super) fn export(scene: &Scene, region: Rect) -> Result<TargetFiles> {
    let mut xml = Xml::new_with_indent(Vec::new(), ' ', 1);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let mut groups = [("points", points(scene)), ("capitals", capitals(scene)?)];
    for (_, objects) in &mut groups {
        objects.retain(|object| region.contains(object.tile));
    }
    write_map(&mut xml, scene, region, &groups)?;
    let mut text = xml.into_inner();
    text.push(b'\n');
    Ok(TargetFiles {
        files: vec![File::new(MAP_FILE, text), File::new(TILESET_FILE, tileset::png()?)],
        size: region.size,
        import: json!({ "file": MAP_FILE, "tileWidth": TILE, "tileHeight": TILE }),
    })
}

fn write_map(
    xml: &mut Xml,
    scene: &Scene,
    region: Rect,
    groups: &[(&str, Vec<Object>)],
) -> io::Result<()> {
    let attributes: &[(&str, &dyn ToString)] = &[
        ("version", &"1.10"),
        ("orientation", &"orthogonal"),
        ("renderorder", &"right-down"),
        ("width", &region.size.width),
        ("height", &region.size.height),
        ("tilewidth", &TILE),
        ("tileheight", &TILE),
        ("infinite", &0),
        ("nextlayerid", &(TILE_LAYERS.len() + groups.len() + 1)),
        ("nextobjectid", &(groups.iter().map(|group| group.1.len()).sum::<usize>() + 1)),
    ];
    element(xml, "map", attributes).write_inner_content(|xml| {
        write_properties(xml, &world_properties(scene, region))?;
        write_tileset(xml)?;
        let (mut layer_ids, mut object_ids) = (1.., 1..);
        for ((name, layer), id) in TILE_LAYERS.into_iter().zip(&mut layer_ids) {
            let (width, height) = (&region.size.width, &region.size.height);
            element(
                xml,
                "layer",
                &[("id", &id), ("name", &name), ("width", width), ("height", height)],
            )
            .write_inner_content(|xml| write_data(xml, scene, region, layer))?;
        }
        for ((name, objects), id) in groups.iter().zip(layer_ids) {
            element(xml, "objectgroup", &[("id", &id), ("name", name)]).write_inner_content(
                |xml| {
                    let mut numbered = objects.iter().zip(&mut object_ids);
                    numbered
                        .try_for_each(|(object, id)| write_object(xml, id, object, region.origin))
                },
            )?;
        }
        Ok(())
    })?;
    Ok(())
}

fn world_properties(scene: &Scene, region: Rect) -> Vec<Property> {
    let mut properties = vec![
        ("seaLevel", "float", scene.sea_level.to_string()),
        ("originX", "int", region.origin.x.to_string()),
        ("originY", "int", region.origin.y.to_string()),
    ];
    properties.extend(scene.name.clone().map(|name| ("name", "string", name)));
    properties.extend(scene.seed.as_ref().map(|seed| ("seed", "string", seed.to_string())));
    properties
}

fn points(scene: &Scene) -> Vec<Object> {
    let object = |point: &StrategicPoint| Object {
        name: String::new(),
        class: point.kind.key(),
        tile: point.position(),
        properties: vec![("value", "float", point.value.to_string())],
    };
    scene.points.iter().map(object).collect()
}

fn capitals(scene: &Scene) -> Result<Vec<Object>> {
    let object = |capital: Capital| {
        let nation = scene.nation_style(capital.owner);
        let [r, g, b] = nation.color;
        let mut properties = vec![
            ("nation", "int", capital.owner.to_string()),
            ("color", "color", format!("#ff{r:02x}{g:02x}{b:02x}")),
        ];
        properties.extend(capital.estimated.then(|| ("estimated", "bool", "true".into())));
        Object { name: nation.name.clone(), class: "capital", tile: capital.tile, properties }
    };
    Ok(scene.capitals()?.into_iter().map(object).collect())
}

fn write_tileset(xml: &mut Xml) -> io::Result<()> {
    let size = tileset::size();
    let attributes: &[(&str, &dyn ToString)] = &[
        ("firstgid", &1),
        ("name", &"sov"),
        ("tilewidth", &TILE),
        ("tileheight", &TILE),
        ("tilecount", &(size.tiles() / (TILE * TILE))),
        ("columns", &COLUMNS),
    ];
    element(xml, "tileset", attributes).write_inner_content(|xml| {
        let (width, height) = (&size.width, &size.height);
        element(xml, "image", &[("source", &TILESET_FILE), ("width", width), ("height", height)])
            .write_empty()?;
        for (id, tile) in Tile::all().enumerate() {
            element(xml, "tile", &[("id", &id), ("type", &tile.key())]).write_empty()?;
        }
        Ok(())
    })?;
    Ok(())
}

fn write_data(xml: &mut Xml, scene: &Scene, region: Rect, layer: Layer) -> io::Result<()> {
    let ids: [u32; 256] = std::array::from_fn(|value| Tile::global_id(layer, value as u8));
    let stream =
        compress_rows(region.size.height, 4 * region.size.width, Repeats::Patterns, |y, row| {
            let values = &scene.bytes(layer)[scene.row_tiles(region, region.origin.y + y)];
            for (id, &value) in row.as_chunks_mut().0.iter_mut().zip(values) {
                *id = ids[usize::from(value)].to_le_bytes();
            }
        })
        .map_err(io::Error::other)?;
    element(xml, "data", &[("encoding", &"base64"), ("compression", &"zlib")])
        .write_text_content(BytesText::from_escaped(BASE64_STANDARD.encode(stream)))?;
    Ok(())
}

fn write_object(xml: &mut Xml, id: usize, object: &Object, origin: Point) -> io::Result<()> {
    let [x, y] =
        [object.tile.x - origin.x, object.tile.y - origin.y].map(|at| at * TILE + TILE / 2);
    let (name, class) = (&object.name, &object.class);
    element(xml, "object", &[("id", &id), ("name", name), ("type", class), ("x", &x), ("y", &y)])
        .write_inner_content(|xml| {
        write_properties(xml, &object.properties)?;
        element(xml, "point", &[]).write_empty().map(drop)
    })?;
    Ok(())
}

fn write_properties(xml: &mut Xml, properties: &[Property]) -> io::Result<()> {
    element(xml, "properties", &[]).write_inner_content(|xml| {
        for (name, kind, value) in properties {
            element(xml, "property", &[("name", name), ("type", kind), ("value", value)])
                .write_empty()?;
        }
        Ok(())
    })?;
    Ok(())
}

/// Every attribute is written through here, so every one is escaped.
fn element<'a>(
    xml: &'a mut Xml,
    name: &'static str,
    attributes: &[(&str, &dyn ToString)],
) -> quick_xml::ElementWriter<'a, Vec<u8>> {
    attributes.iter().fold(xml.create_element(name), |element, (key, value)| {
        element.with_attribute((*key, value.to_string().replace(outside_xml, "\u{fffd}").as_str()))
    })
}

/// XML 1.0 has no spelling at all for these.
fn outside_xml(c: char) -> bool {
    matches!(c, '\0'..'\t' | '\x0b' | '\x0c' | '\x0e'..' ' | '\u{fffe}' | '\u{ffff}')
}
