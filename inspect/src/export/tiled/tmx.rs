//! Tiled's XML format.

use std::io;

use base64::prelude::{BASE64_STANDARD, Engine};
use quick_xml::events::{BytesDecl, BytesText, Event};
use serde_json::Value;
use sov_savefmt::Layer;

use super::tileset::{self, COLUMNS, TILE, Tile};
use super::{FORMAT_VERSION, Map, Object, Property, TILE_LAYERS, TILESET_FILE, TILESET_NAME};
use crate::png::zlib::{Repeats, compress_rows};

type Xml = quick_xml::Writer<Vec<u8>>;

pub(super) fn text(map: &Map) -> io::Result<Vec<u8>> {
    let mut xml = Xml::new_with_indent(Vec::new(), ' ', 1);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    write_map(&mut xml, map)?;
    let mut text = xml.into_inner();
    text.push(b'\n');
    Ok(text)
}

fn write_map(xml: &mut Xml, map: &Map) -> io::Result<()> {
    let (region, [next_layer, next_object]) = (map.region, map.next_ids());
    let attributes: &[(&str, &dyn ToString)] = &[
        ("version", &FORMAT_VERSION),
        ("orientation", &"orthogonal"),
        ("renderorder", &"right-down"),
        ("width", &region.size.width),
        ("height", &region.size.height),
        ("tilewidth", &TILE),
        ("tileheight", &TILE),
        ("infinite", &0),
        ("nextlayerid", &next_layer),
        ("nextobjectid", &next_object),
    ];
    element(xml, "map", attributes).write_inner_content(|xml| {
        write_properties(xml, &map.properties)?;
        write_tileset(xml)?;
        let (mut layer_ids, mut object_ids) = (1.., 1..);
        for ((name, layer), id) in TILE_LAYERS.into_iter().zip(&mut layer_ids) {
            let (width, height) = (&region.size.width, &region.size.height);
            element(
                xml,
                "layer",
                &[("id", &id), ("name", &name), ("width", width), ("height", height)],
            )
            .write_inner_content(|xml| match &map.plain_layers {
                Some(layers) => element(xml, "data", &[("encoding", &"csv")])
                    .write_text_content(BytesText::from_escaped(&layers[id - 1]))
                    .map(drop),
                None => write_compressed(xml, map, layer),
            })?;
        }
        for ((name, objects), id) in map.groups.iter().zip(layer_ids) {
            element(xml, "objectgroup", &[("id", &id), ("name", name)]).write_inner_content(
                |xml| {
                    let mut numbered = objects.iter().zip(&mut object_ids);
                    numbered.try_for_each(|(object, id)| write_object(xml, id, object, map))
                },
            )?;
        }
        Ok(())
    })?;
    Ok(())
}

fn write_tileset(xml: &mut Xml) -> io::Result<()> {
    let size = tileset::size();
    let attributes: &[(&str, &dyn ToString)] = &[
        ("firstgid", &1),
        ("name", &TILESET_NAME),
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

fn write_compressed(xml: &mut Xml, map: &Map, layer: Layer) -> io::Result<()> {
    let (scene, region) = (map.scene, map.region);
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

fn write_object(xml: &mut Xml, id: usize, object: &Object, map: &Map) -> io::Result<()> {
    let [x, y] = map.pixel_of(object);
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
            let value: &dyn ToString = if let Value::String(text) = value { text } else { value };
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
