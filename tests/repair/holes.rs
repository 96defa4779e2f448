//! Holes against natural and painted zeros. The other kinds of damage are tested end to end.

use std::ops::Range;

use sov_savefmt::{Code, Contents, Finding, FormatVersion, Layer, Meta, Reading, Rect, Save, Size};
use sov_worldgen::{Recipe, generate_save};

use super::diagnose;

fn world(seed: u64, preset: &str, size: Size, settings: &[(&str, &str)]) -> Save<'static> {
    let mut recipe = Recipe::preset(preset).unwrap().with_size(size);
    settings.iter().for_each(|(key, value)| recipe.set(key, value).unwrap());
    let meta = Meta { id: "id".into(), name: "name".into(), seed: seed.into(), created_at: 1 };
    generate_save(&meta, &recipe, FormatVersion::V1, &|_| ()).unwrap()
}

/// Settings that fit continents and oceans into a few hundred tiles.
const VARIED: [(&str, &str); 3] = [
    ("elevation.scale", "0.006"),
    ("elevation.continentScale", "0.0015"),
    ("elevation.oceanScale", "0.0009"),
];

fn findings(file: Vec<u8>) -> Vec<Finding> {
    let contents = Contents::new(file).unwrap();
    diagnose(&contents, &Reading::new(&contents)).unwrap().findings
}

fn findings_of(save: &Save) -> Vec<Finding> {
    findings(save.encode(FormatVersion::V1).unwrap())
}

fn paint(save: &mut Save, layer: Layer, area: Rect, value: &[u8]) {
    let size = save.layers.size();
    let bytes = save.layers.bytes_mut(layer).unwrap();
    for y in area.rows() {
        let row = &mut bytes[y * size.width * value.len()..];
        row.chunks_mut(value.len()).take(area.columns().end).skip(area.origin.x).for_each(|tile| {
            tile.copy_from_slice(value);
        });
    }
}

#[test]
fn the_generators_zeros_are_no_holes() {
    let oddities: [&[(&str, &str)]; 7] = [
        &[],
        &VARIED,
        &[("map.islandMode", "true")],
        &[("map.seaLevel", "0.95"), ("map.minLandRatio", "0")],
        &[("elevation.oceanStrength", "1.1"), ("elevation.scale", "0.01")],
        &[("temperature.elevationCooling", "2"), ("humidity.elevationDrying", "1.5")],
        &[("rivers.humidityBoost", "0"), ("rivers.primaryScale", "0.005")],
    ];
    let sizes = [(1, 1), (1, 900), (900, 1), (3, 500), (500, 2), (16, 16), (64, 64), (300, 90)];
    let mut seed = 0;
    for settings in oddities {
        for (width, height) in sizes.repeat(4) {
            seed += 1;
            let save = world(seed, "classic", Size::new(width, height), settings);
            assert_eq!(findings_of(&save), [], "seed {seed}, {width}x{height}, {settings:?}");
        }
    }
}

#[test]
fn no_presets_zeros_are_holes() {
    for (seed, preset) in
        (0..).zip(sov_worldgen::recipe::PRESETS.iter().flat_map(|it| [it.name; 4]))
    {
        let size = [Size::new(64, 64), Size::new(320, 130)][seed as usize % 2];
        assert_eq!(findings_of(&world(seed, preset, size, &[])), [], "{preset}, seed {seed}");
    }
}

/// Whether a row that held something in `before` is all zeros in `after`.
fn empties_a_row(before: &[u8], after: &[u8], width: usize) -> bool {
    let mut rows = before.chunks(width).zip(after.chunks(width));
    rows.any(|(before, after)| before != after && after.iter().all(|&byte| byte == 0))
}

#[test]
fn painted_zeros_are_no_holes() {
    let (size, mut random) = (Size::new(400, 150), fastrand::Rng::with_seed(1));
    for seed in 0..6 {
        let generated = world(seed, "classic", size, &VARIED);
        for layer in Layer::ALL {
            let zero = vec![0; layer.tile_bytes()];
            for _ in 0..8 {
                let (x, y) = (random.usize(..100), random.usize(..100));
                let area = Rect::new(x, y, random.usize(70..300), random.usize(4..50));
                let mut save = generated.clone();
                paint(&mut save, layer, area, &zero);
                // Resources that are cleared from whole rows, in one of their two layers only,
                // are byte for byte a hole that the other layer gives away.
                let is_resource = matches!(layer, Layer::ResourceType | Layer::ResourceDensity);
                if !(is_resource
                    && empties_a_row(
                        generated.layers.bytes(layer),
                        save.layers.bytes(layer),
                        size.width,
                    ))
                {
                    assert_eq!(findings_of(&save), [], "seed {seed}, {layer}, {area}");
                }
            }
            let mut save = generated.clone();
            paint(&mut save, layer, size.bounds(), &zero);
            let is_hole = layer == Layer::Ownership && !save.header.points().unwrap().is_empty();
            assert_eq!(findings_of(&save).is_empty(), !is_hole, "all of {layer}");
        }
        let mut raised = generated.clone();
        paint(&mut raised, Layer::Elevation, Rect::new(20, 20, 350, 60), &0.6f32.to_le_bytes());
        assert_eq!(findings_of(&raised), [], "seed {seed}: new land with its old biomes");
    }
}

#[test]
fn a_blank_map_has_no_holes() {
    for size in [Size::new(20, 20), Size::new(64, 64), Size::new(300, 7)] {
        let meta = Meta { id: "id".into(), name: "name".into(), seed: 1.into(), created_at: 1 };
        let header = sov_savefmt::Header::new(&meta, size, 0.4, &[]).unwrap();
        let save = Save::new(header, sov_savefmt::Layers::zeroed(size).unwrap());
        assert_eq!(findings_of(&save), [], "{size}");
    }
}

#[test]
fn blank_ownership_is_placed_at_its_own_layer() {
    let size = Size::new(300, 200);
    let mut save = world(42, "classic", size, &[]);
    paint(&mut save, Layer::Ownership, size.bounds(), &[0]);
    let place = &findings_of(&save)[0].place;
    assert_eq!((place.layer, place.count), (Some(Layer::Ownership), Some(size.tiles() as u64)));
}

#[test]
fn a_heightmaps_black_band_is_no_hole() {
    let mut save = world(3, "earthlike", Size::new(200, 200), &[]);
    save.header.set_raw("generator", r#"{"heightmap":true}"#).unwrap();
    paint(&mut save, Layer::Elevation, Rect::new(0, 90, 200, 25), &[0; 4]);
    assert_eq!(findings_of(&save), []);
}

/// How many holes at random places of a layer changed anything, and how many of those were found.
fn holes_found(save: &Save, layer: Layer, lengths: Range<usize>, tries: usize) -> (usize, usize) {
    let file = save.encode(FormatVersion::V1).unwrap();
    let after: usize =
        Layer::ALL[layer as usize..].iter().map(|&l| save.layers.bytes(l).len()).sum();
    let (start, mut random) = (file.len() - after, fastrand::Rng::with_seed(layer as u64));
    let (mut harmful, mut found) = (0, 0);
    for _ in 0..tries {
        let length = random.usize(lengths.clone());
        let at = start + random.usize(..save.layers.bytes(layer).len() - length);
        let mut holed = file.clone();
        holed[at..at + length].fill(0);
        if holed != file {
            harmful += 1;
            let covers = |finding: &Finding| {
                let bytes = finding.place.bytes.clone().unwrap();
                finding.code == Code::Zeroed
                    && bytes.start <= at as u64
                    && bytes.end >= (at + length) as u64
            };
            found += usize::from(findings(holed).iter().any(covers));
        }
    }
    (harmful, found)
}

#[test]
fn holes_are_found_in_every_layer() {
    let saves = [1, 2, 3].map(|seed| world(seed, "classic", Size::new(400, 150), &VARIED));
    for layer in Layer::ALL {
        // On so small a map, rivers lost from more than a few rows look like ones that were erased.
        let (longest, percent) = if layer == Layer::RiverMask { (1100, 40) } else { (9000, 90) };
        let tallies = saves.iter().map(|save| holes_found(save, layer, 512..longest, 30));
        let (harmful, found) = tallies.fold((0, 0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
        assert!(100 * found >= percent * harmful, "{layer}: {found} of {harmful}");
    }
}
