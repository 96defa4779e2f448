//! What a tile's report says, for every tile of a piece.
//!
//! A piece has planes, of a byte a tile. Each line of the report depends on a few of them, and has a
//! table from those bytes to its text. A line whose table has no text for a tile shows a float.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};
use sov_savefmt::{Layer, Point, Rect};

use super::Subject;
use super::bundle::Bundle;
use crate::describe::StoredTiles;

/// The planes are the byte layers, then these: what is worked out about water, and a bit for each
/// layer that is lost.
const WATERS: &str = "waters";
const LOST: &str = "lost";

/// The planes that a line depends on, by its label.
fn planes_of(label: &str) -> Vec<&'static str> {
    match label {
        "biome" => vec![LOST, Layer::BiomeIds.key()],
        "resource" => vec![LOST, Layer::ResourceType.key(), Layer::ResourceDensity.key()],
        "owner" => vec![LOST, Layer::Ownership.key()],
        _ if Layer::from_key(label).is_some() => vec![LOST],
        _ => vec![WATERS],
    }
}

pub(super) fn bundle(subject: &Subject, region: Rect) -> Bundle {
    let (layers, lost) = subject.stored();
    let (map, tiles) = (layers.size(), StoredTiles::of(layers, lost, subject.sea_level));
    let points = || region.rows().flat_map(|y| region.columns().map(move |x| Point::new(x, y)));

    let mut planes = BTreeMap::new();
    for layer in Layer::ALL.into_iter().filter(|layer| !layer.is_float()) {
        let rows = region.rows().map(|y| &layers.bytes(layer)[y * map.width..][region.columns()]);
        planes.insert(layer.key(), Vec::from_iter(rows).concat());
    }
    let mut waters = Vec::with_capacity(region.size.tiles());
    let two_bits = |all: u8, answer: Option<bool>| all << 2 | answer.map_or(2, u8::from);
    points().for_each(|at| waters.push(tiles.waters(at).into_iter().fold(0, two_bits)));
    planes.insert(WATERS, waters);
    let mut losses = vec![0; region.size.tiles()];
    for layer in Layer::ALL.into_iter().filter(|&layer| !lost[layer].is_empty()) {
        for (bits, at) in losses.iter_mut().zip(points()) {
            *bits |= u8::from(lost[layer].has(map.index_of(at))) << layer as u8;
        }
    }
    planes.insert(LOST, losses);

    let lines_at = |index: usize| {
        let at = region.size.point_at(index);
        let mut report = tiles.report(Point::new(region.origin.x + at.x, region.origin.y + at.y));
        report.owner_name = report.owner.and_then(|it| subject.nation_names.get(&it).cloned());
        (report.lines(&str::to_owned), report.lost)
    };
    let mut examples = BTreeMap::new();
    // The first line is the position, which the page knows.
    let lines = lines_at(0).0.into_iter().enumerate().skip(1).map(|(line, (label, _))| {
        let names = planes_of(label);
        let examples = examples.entry(names.clone()).or_insert_with(|| {
            first_of_each(&Vec::from_iter(names.iter().map(|name| &planes[name][..])))
        });
        let text = |(key, &index): (&u32, &usize)| {
            let (lines, lost) = lines_at(index);
            let is_a_float = Layer::from_key(label).is_some_and(|layer| !lost.contains(&layer));
            (!is_a_float).then(|| (key.to_string(), json!(lines[line].1)))
        };
        let texts: Map<String, Value> = examples.iter().filter_map(text).collect();
        json!({ "label": label, "planes": names, "texts": texts })
    });
    let lines = Value::from_iter(lines);
    let json = json!({
        "size": region.size, "planes": Vec::from_iter(planes.keys()), "lines": lines,
        "ownerLostBit": 1 << Layer::Ownership as u8,
    });
    // As differences from the row above, patches become runs of zeros.
    let (width, mut runs) =
        (region.size.width, Vec::with_capacity(planes.len() * region.size.tiles()));
    for plane in planes.values() {
        runs.extend(&plane[..width]);
        runs.extend(plane[width..].iter().zip(plane).map(|(it, above)| it.wrapping_sub(*above)));
    }
    Bundle { json, runs, noise: Vec::new() }
}

/// The first tile with each set of bytes, by those bytes as the digits of a number.
fn first_of_each(planes: &[&[u8]]) -> BTreeMap<u32, usize> {
    const RECENT: usize = 2039;
    let mut keys = vec![0u32; planes[0].len()];
    for plane in planes {
        keys.iter_mut().zip(*plane).for_each(|(key, &byte)| *key = *key << 8 | u32::from(byte));
    }
    let (mut first, mut last, mut recent) = (BTreeMap::new(), u32::MAX, [u32::MAX; RECENT]);
    for (index, key) in keys.into_iter().enumerate() {
        if key != last && std::mem::replace(&mut recent[key as usize % RECENT], key) != key {
            first.entry(key).or_insert(index);
        }
        last = key;
    }
    first
}
