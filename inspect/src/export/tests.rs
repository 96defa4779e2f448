//! Every export of a world that no flip or turn leaves the same, read back by other programs.

use std::collections::BTreeSet;
use std::io::{self, Cursor};
use std::path::Path;

use sov_savefmt::items::{Background, Land, LandKey, Lands};
use sov_savefmt::{Biome, FormatVersion, Point, Reading, Resource, Save, keys};

use super::ground::Ground;
use super::*;
use crate::render::samples::{generated_save, lopsided_save, nation};
use crate::render::{is_render, partial_save};

/// The elevations of the north-west, north-east, south-west and south-east tiles, as samples.
const CORNERS: [u16; 4] = [6554, 44891, 14090, 52428];

fn exported(save: &Save, target: Target, region: Option<Rect>) -> Export {
    export(&Scene::of_save(save), target, &Options { region, ..Options::default() }).unwrap()
}

fn file<'a>(export: &'a Export, name: &str) -> &'a [u8] {
    &export.files.iter().find(|file| file.name == name).expect(name).bytes
}

fn picture(export: &Export, name: &str) -> image::DynamicImage {
    image::load_from_memory(file(export, name)).unwrap()
}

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

    let part = exported(&lopsided_save(), Target::Godot, Some(Rect::new(37, 22, 3, 2)));
    let expected = [&heights[22 * 40 + 37..23 * 40], &heights[23 * 40 + 37..]].concat();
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

#[test]
fn any_bytes_and_a_single_tile_export() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut save = lopsided_save();
    save.layers.each_mut().unwrap().into_iter().for_each(|(_, bytes)| random.fill(bytes));
    for target in Target::ALL {
        for region in [None, Some(Rect::new(39, 23, 1, 1)), Some(Rect::new(0, 5, 40, 1))] {
            let export = exported(&save, target, region);
            assert!(!export.summary.to_string().contains("null"), "{}", export.summary);
            assert!(!export.files.iter().any(|file| is_render(Cursor::new(&file.bytes))));
        }
    }
}

fn tiled_map(export: &Export) -> tiled::Map {
    let text = file(export, "world.tmx").to_vec();
    let reader = move |_: &Path| io::Result::Ok(Cursor::new(text.clone()));
    tiled::Loader::with_reader(reader).load_tmx_map("world.tmx").unwrap()
}

#[test]
fn the_tiled_crate_reads_the_map_back() {
    let export = exported(&lopsided_save(), Target::Tiled, Some(Rect::new(2, 1, 38, 23)));
    let map = tiled_map(&export);
    assert_eq!((map.width, map.height), (38, 23));
    let layer = |name: &str| map.layers().find(|layer| layer.name == name).unwrap();
    let class = |name, x, y| {
        let tile = layer(name).as_tile_layer().unwrap().get_tile(x, y)?;
        Some(tile.get_tile().unwrap().user_type.clone())
    };
    assert_eq!(class("biomes", 0, 0).unwrap(), "ocean");
    assert_eq!(class("biomes", 37, 0).unwrap(), "woodland");
    assert_eq!(class("biomes", 12, 22).unwrap(), "desert");
    assert_eq!((class("rivers", 28, 0).unwrap(), class("rivers", 9, 0)), ("river".into(), None));
    assert_eq!(
        (class("resources", 37, 22).unwrap(), class("resources", 0, 0)),
        ("gold".into(), None)
    );

    let objects = |name| -> Vec<_> {
        let objects = layer(name).as_object_layer().unwrap().objects();
        objects.map(|object| (object.user_type.clone(), object.x / 16.0, object.y / 16.0)).collect()
    };
    assert_eq!(objects("points"), [("mountain_pass".into(), 22.5, 16.5)]);
    assert_eq!(objects("capitals"), [("capital".into(), 20.5, 3.5)]);

    let tileset = picture(&export, "tileset.png").into_rgb8();
    assert_eq!(tileset[(16, 0)].0, Biome::Ocean.color());
}

#[test]
fn names_with_markup_stay_text_in_the_tmx() {
    let name = "\"/><object name='x'/>&amp; <!-- ]]> 龍\n\tend";
    let mut save = lopsided_save();
    save.header.set(keys::NAME, &format!("{name}\0")).unwrap();
    save.header.set(keys::NATIONS, &[nation(name, 45)]).unwrap();
    let export = exported(&save, Target::Tiled, None);
    assert!(str::from_utf8(file(&export, "world.tmx")).unwrap().contains("&#10;&#9;end"));

    let map = tiled_map(&export);
    assert_eq!(
        map.properties["name"],
        tiled::PropertyValue::StringValue(format!("{name}\u{fffd}"))
    );
    let capitals = map.layers().last().unwrap().as_object_layer().unwrap();
    assert_eq!(Vec::from_iter(capitals.objects().map(|object| object.name.clone())), [name]);
}

fn lands_of(save: &Save) -> Vec<Land> {
    let options = Options { land_tiles: 12, ..Options::default() };
    let export = export(&Scene::of_save(save), Target::Lands, &options).unwrap();
    let land = |file: &File| {
        let key = LandKey::from_file_name(&file.name)?;
        Some(Land::parse(key, str::from_utf8(&file.bytes).unwrap()).unwrap())
    };
    export.files.iter().filter_map(land).collect()
}

#[test]
fn lands_have_trees_on_timber_rocks_on_stone_and_ore_underground() {
    let save = lopsided_save();
    let lands = Lands::new(lands_of(&save));
    assert_eq!(lands.lands().len(), 4 * 2);
    assert!(lands.check(true).iter().all(Vec::is_empty));

    let mut seen = BTreeSet::new();
    for item in lands.defaults().items() {
        let [x, y] = [item.position.x, item.position.y].map(|units| units as usize * 12 / 1000);
        let tile = save.tile(Point::new(x, y)).unwrap();
        seen.insert((item.list, item.kind, tile.resource));
        assert!(!tile.river);
    }
    let expected = [
        ("_s", "rock_02", Resource::Stone),
        ("_s", "tree_02", Resource::Timber),
        ("_u", "gem_02", Resource::Gold),
    ];
    assert_eq!(Vec::from_iter(seen), expected);
    assert_eq!(lands.lands()[0].background, Some(Background::Rgb { r: 0.0, g: 44.0, b: 84.0 }));
}

#[test]
fn lands_follow_the_seed_and_the_density() {
    let items = |save: &Save| -> BTreeSet<String> {
        let lands = Lands::new(lands_of(save));
        lands.defaults().items().map(|item| format!("{item:?}")).collect()
    };
    let mut save = lopsided_save();
    let first = items(&save);
    save.header.set(keys::ID, "another").unwrap();
    assert_eq!(items(&save), first);

    let size = save.layers.size();
    for at in (0..size.tiles()).map(|tile| size.point_at(tile)) {
        save.layers.set_value(Layer::ResourceDensity, at, 50.0).unwrap();
    }
    let sparse = items(&save);
    assert!(sparse.is_subset(&first) && sparse.len() < first.len() / 2);

    save.header.set(keys::SEED, &43).unwrap();
    assert_ne!(items(&save), sparse);
}

#[test]
fn the_layers_that_a_target_names_are_all_that_it_reads() {
    let save = generated_save();
    let file = save.encode(FormatVersion::V2).unwrap();
    for target in Target::ALL {
        let part = partial_save(&Reading::new(&file), target.layers()).unwrap();
        assert!(
            exported(&part, target, None).files == exported(&save, target, None).files,
            "{target}"
        );
    }
}
