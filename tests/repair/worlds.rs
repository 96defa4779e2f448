//! Healthy saves to damage.

use std::ops::Range;

use sov_savefmt::FormatVersion::{self, V1, V2};
use sov_savefmt::{Biome, Layer, Meta, Point, Rect, Save, Size};
use sov_worldgen::{Recipe, generate_save, seed_base_for};

pub const SIZE: Size = Size::new(160, 120);
/// Fits a coast, rivers and a few hundred points into a small map.
pub const RECIPE: &str = "
[elevation]
scale = 0.012
continentScale = 0.003
oceanScale = 0.0018

[rivers]
primaryScale = 0.006
";

pub fn recipe() -> Recipe {
    let mut recipe = Recipe::classic(SIZE);
    recipe.merge_text(RECIPE).unwrap();
    recipe
}

pub fn generated(seed: u64, recipe: &Recipe, version: FormatVersion) -> Save<'static> {
    let created_at = 1_700_000_000_000 + seed;
    let id = Meta::new_id(created_at, seed);
    let meta = Meta { id, name: "Île de Brume".into(), seed: seed.into(), created_at };
    generate_save(&meta, recipe, version, &|_| ()).unwrap()
}

/// A varied world that records its recipe, so that a repair needs no flags.
pub fn world(seed: u64) -> Save<'static> {
    generated(seed, &recipe(), V2)
}

/// A world as the game saves it, with the game's recipe.
pub fn games(seed: u64, size: Size) -> Save<'static> {
    generated(seed, &Recipe::classic(size), V1)
}

/// `world(seed)` with conquered land, and a stretch of sea raised.
pub fn played(seed: u64) -> Save<'static> {
    let mut save = conquered(world(seed));
    let coast = Rect::new(30, 20, 25, 15);
    paint(&mut save, Layer::Elevation, coast, &0.6321f32.to_le_bytes());
    paint(&mut save, Layer::BiomeIds, coast, &[Biome::Grassland as u8]);
    save
}

pub fn conquered(mut save: Save<'static>) -> Save<'static> {
    paint_land(&mut save, Layer::Ownership, Rect::new(10, 5, 60, 30), 1);
    paint_land(&mut save, Layer::Ownership, Rect::new(70, 80, 50, 30), 0);
    save
}

/// Gives every tile of `area` the bytes `value`.
pub fn paint(save: &mut Save, layer: Layer, area: Rect, value: &[u8]) {
    let size = save.layers.size();
    let bytes = save.layers.bytes_mut(layer).unwrap();
    for y in area.rows() {
        for x in area.columns() {
            bytes[(y * size.width + x) * value.len()..][..value.len()].copy_from_slice(value);
        }
    }
}

/// As [`paint`], leaving the water alone.
pub fn paint_land(save: &mut Save, layer: Layer, area: Rect, id: u8) {
    for at in area.rows().flat_map(|y| area.columns().map(move |x| Point::new(x, y))) {
        if save.layers.value(Layer::BiomeIds, at).unwrap() > f32::from(Biome::Ocean as u8) {
            save.layers.set_value(layer, at, id.into()).unwrap();
        }
    }
}

pub fn v1(save: &Save) -> Vec<u8> {
    save.encode(V1).unwrap()
}

pub fn v2(save: &Save) -> Vec<u8> {
    save.encode(V2).unwrap()
}

pub fn delta(save: &Save, recipe: &Recipe) -> Vec<u8> {
    let base = seed_base_for(save, Some(recipe)).unwrap();
    save.encode_delta(base.save(), base.name()).unwrap()
}

/// The offset of the first byte after a file's header.
pub fn header_end(file: &[u8]) -> usize {
    4 + u32::from_le_bytes(*file.first_chunk().unwrap()) as usize
}

/// Where a layer lies in a save's version 1 file.
pub fn place(save: &Save, layer: Layer) -> Range<usize> {
    let length = |layer: &Layer| save.layers.bytes(*layer).len();
    let before: usize = Layer::ALL[..layer as usize].iter().map(length).sum();
    let start = 4 + save.header.document().text().len() + before;
    start..start + length(&layer)
}
