//! Terrains of a world that no flip or turn leaves the same, and terrains that meet.

use sov_savefmt::{Biome, Layers, Remedy};

use super::*;
use crate::export::tests::{exported, file, picture};
use crate::export::{self, Export, Target};
use crate::render::samples::{generated_save, lopsided_save};

/// The elevations of the north-west, north-east, south-west and south-east tiles, as samples.
const CORNERS: [u16; 4] = [6554, 44891, 14090, 52428];

fn samples(export: &Export, name: &str) -> Vec<u16> {
    file(export, name).as_chunks().0.iter().map(|&bytes| u16::from_le_bytes(bytes)).collect()
}

/// The first and last values of the first and last rows.
fn corners<T: Copy>(values: &[T], width: usize) -> [T; 4] {
    [0, width - 1, values.len() - width, values.len() - 1].map(|index| values[index])
}

#[test]
fn unity_gets_the_south_row_first() {
    let export = exported(&lopsided_save(), Target::Unity, None);
    let heights = samples(&export, "heightmap.raw");
    assert_eq!(heights.len(), 65 * 65);
    let [north_west, north_east, south_west, south_east] = CORNERS;
    assert_eq!(corners(&heights, 65), [south_west, south_east, north_west, north_east]);
    assert_eq!(export.summary["import"]["Resolution"], 65);
    // Rock is the second channel of the second splat map.
    assert_eq!(picture(&export, "splat_1.png").into_rgba8()[(63, 63)].0, [0, 255, 0, 0]);
}

#[test]
fn unreal_gets_a_16_bit_png_with_north_on_top() {
    let export = exported(&lopsided_save(), Target::Unreal, None);
    let heights = picture(&export, "heightmap.png");
    let heights = heights.as_luma16().expect("16-bit grey");
    assert_eq!(heights.dimensions(), (127, 127));
    assert_eq!(corners(heights.as_raw(), 127), CORNERS);
}

#[test]
fn godot_gets_the_top_row_first() {
    let export = exported(&lopsided_save(), Target::Godot, None);
    let heights = samples(&export, "heightmap.r16");
    assert_eq!((heights.len(), corners(&heights, 40)), (40 * 24, CORNERS));
    assert_eq!(export.summary["heightRange"], json!({ "min": 0.1, "max": 0.8 }));
    assert_eq!(export.summary["seaLevel"], 0.3);

    let part = exported(&lopsided_save(), Target::Godot, Some(Rect::new(36, 22, 3, 1)));
    let expected = [&heights[22 * 40 + 36..23 * 40], &heights[23 * 40 + 36..]].concat();
    assert_eq!(samples(&part, "heightmap.r16"), expected);
}

#[test]
fn heightmaps_have_sizes_that_the_engines_take() {
    for (engine, tiles, side) in [
        (Engine::Unity, 1, 33),
        (Engine::Unity, 2000, 2049),
        (Engine::Unity, 6400, 4097),
        (Engine::Unreal, 2000, 2017),
        (Engine::Unreal, 9000, 8129),
        (Engine::Godot, 2000, 2000),
    ] {
        assert_eq!(engine.heightmap_size(Size::new(tiles, tiles)), Size::new(side, side));
    }
}

#[test]
fn weight_and_colour_maps_have_north_on_top_and_weights_sum_to_one() {
    for target in [Target::Unity, Target::Unreal, Target::Godot] {
        let export = exported(&lopsided_save(), target, None);
        let colors = picture(&export, "color.png").into_rgb8();
        let width = colors.width() as usize;
        let biomes = [Biome::Ocean, Biome::Woodland, Biome::Ocean, Biome::Mountain];
        assert_eq!(corners(colors.as_chunks().0, width), biomes.map(Biome::color), "{target}");

        let weight = |ground| picture(&export, &format!("weight_{ground}.png")).into_bytes();
        assert_eq!(corners(&weight(Ground::Forest), width), [0, 255, 0, 0], "{target}");
        assert_eq!(corners(&weight(Ground::Rock), width), [0, 0, 0, 255], "{target}");
        let all = Ground::ALL.map(weight);
        let total = |index: usize| all.iter().map(|map| u32::from(map[index])).sum::<u32>();
        assert!((0..all[0].len()).all(|index| total(index) == 255), "{target}");
    }
}

/// The rows of each of a folder's heightmap and pictures, with north on top.
fn grids(export: &Export, folder: &str) -> Vec<Vec<Vec<Vec<u8>>>> {
    let files = export.files.iter().filter(|it| it.name.starts_with(folder));
    let grid = |file: &File| {
        let (width, depth, bytes) = match image::load_from_memory(&file.bytes) {
            Ok(it) => (it.width() as usize, it.color().bytes_per_pixel().into(), it.into_bytes()),
            Err(_) => (export.summary["size"]["width"].as_u64()? as usize, 2, file.bytes.clone()),
        };
        let row = |row: &[u8]| Vec::from_iter(row.chunks(depth).map(Vec::from));
        let mut rows = Vec::from_iter(bytes.chunks(width * depth).map(row));
        if file.name.ends_with(".raw") {
            rows.reverse();
        }
        Some(rows)
    };
    files.filter(|it| !it.name.ends_with(".json")).filter_map(grid).collect()
}

#[track_caller]
fn assert_meet<T: PartialEq>([here, east, south]: [&[Vec<Vec<T>>]; 3]) {
    assert!(here.len() >= 10 && here.len() == east.len() && here.len() == south.len());
    for ((here, east), south) in here.iter().zip(east).zip(south) {
        assert!(here.iter().map(|row| row.last()).eq(east.iter().map(|row| row.first())));
        assert!(here.last() == south.first());
    }
}

#[test]
fn tiles_and_regions_share_their_edges_in_every_file() {
    let (save, mut random) = (generated_save(), fastrand::Rng::with_seed(5));
    let (scene, map) = (Scene::of_save(&save), save.layers.size());
    for target in [Target::Unity, Target::Unreal, Target::Godot].repeat(3) {
        let (width, height) = (random.usize(5..=map.width / 2), random.usize(5..=map.height / 2));
        let (x, y) = (map.width - 2 * width, map.height - 2 * height);
        let [here, east, south] = [(x, y), (x + width, y), (x, y + height)].map(|(x, y)| {
            grids(&exported(&save, target, Some(Rect::new(x, y, width, height))), "")
        });
        assert_meet([&here, &east, &south]);

        let tiles = Size::new(random.usize(2..5), random.usize(2..4));
        let region = Some(Rect::new(x, y, 2 * width - 1, 2 * height));
        let options = export::Options { region, tiles: Some(tiles), ..Default::default() };
        let export = export::export(&scene, target, &options).unwrap();
        let (x, y) = (tiles.width - 2, tiles.height - 2);
        let [here, east, south] = [(x, y), (x + 1, y), (x, y + 1)]
            .map(|(x, y)| grids(&export, &format!("tile_{x}_{y}/")));
        assert_meet([&here, &east, &south]);
    }
}

#[test]
fn shrunk_terrains_meet_too() {
    let (size, mut random) = (Size::new(12_000, 1), fastrand::Rng::with_seed(1));
    let mut layers = Layers::zeroed(size).unwrap();
    for x in 0..size.width {
        layers.set_value(Layer::Elevation, Point::new(x, 0), random.f32()).unwrap();
    }
    let [west, east] = [0, 6000].map(|x| {
        let region = Rect::new(x, 0, 6000, 1);
        let mut layout = Layout::new(Engine::Unity, size, region, Size::new(1, 1)).unwrap();
        layout.samples.height = 1;
        heightmap(&Scene::of_layers(&layers, 0.4), &layout, Point::default()).unwrap()
    });
    assert_eq!((west.len(), &west[2 * 4096..]), (2 * 4097, &east[..2]));
}

fn layout(engine: Engine, side: usize, count: usize) -> Layout {
    let map = Size::new(side, side);
    Layout::new(engine, map, map.bounds(), Size::new(count, count)).unwrap()
}

#[test]
fn each_terrain_has_its_full_width_and_its_place() {
    let (map, region) = (Size::new(2000, 2000), Rect::new(1000, 1000, 1000, 1000));
    let south_east = Layout::new(Engine::Unity, map, region, Size::new(1, 1)).unwrap();
    assert_eq!(south_east.settings(0.5)["Terrain Size"], json!({"x": 1e3, "y": 256.0, "z": 1e3}));
    assert_eq!(
        south_east.position(Point::default()),
        json!({"Position X": 1e3, "Position Z": 0.0})
    );
    for (engine, position) in [
        (Engine::Unity, json!({"Position X": 1e3, "Position Z": 1e3})),
        (Engine::Unreal, json!({"Location X": 15e4, "Location Y": 5e4})),
        (Engine::Godot, json!({"import_position": {"x": 1024, "y": 0}})),
    ] {
        let layout = layout(engine, 2000, 2);
        assert_eq!((layout.position(Point::new(1, 0)), layout.warnings()), (position, vec![]));
    }
    assert_eq!(layout(Engine::Unity, 1025, 1).samples, Size::new(1025, 1025));
}

#[test]
fn lost_detail_is_said_with_the_tiles_that_would_keep_it() {
    for (engine, side) in [(Engine::Unity, 6000), (Engine::Unreal, 9000), (Engine::Godot, 20_000)] {
        let warning = layout(engine, side, 1).warnings().remove(0);
        assert!(warning.message.contains("2x2") && warning.remedies == [Remedy::Tiles]);
        assert_eq!(layout(engine, side, 2).warnings(), []);
    }
}

#[test]
fn every_map_fits_the_world_of_terrain3d() {
    for side in [1, 2000, 4096, 4097, 6000, 8192, 8193, 16_384, 20_000, 32_768] {
        for layout in (1..=side.min(3)).map(|count| layout(Engine::Godot, side, count)) {
            let settings = layout.settings(0.4);
            let [region, spacing] =
                ["region_size", "vertex_spacing"].map(|key| settings[key].as_f64().unwrap());
            for terrain in layout.terrains() {
                let at = layout.position(terrain)["import_position"]["x"].as_f64().unwrap();
                let ends = [at / spacing, at / spacing + layout.samples.width as f64];
                assert!(ends.iter().all(|end| end.abs() <= 16.0 * region), "{layout:?}");
            }
        }
    }
    assert_eq!(layout(Engine::Godot, 4096, 1).godot_region(), 256);
}
