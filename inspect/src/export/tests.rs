//! Every export of a world that no flip or turn leaves the same, read back by other programs.

use std::collections::BTreeSet;
use std::io::{self, Cursor};
use std::path::Path;

use serde_json::Value;
use sov_savefmt::items::{Background, Land, LandKey, Lands};
use sov_savefmt::{Biome, FormatVersion, Layer, Point, Reading, Rect, Resource, Save, Size, keys};

use super::{Export, File, Options, Scene, Target, export};
use crate::render::samples::{generated_save, lopsided_save, nation};
use crate::render::{is_render, partial_save};

pub(super) fn exported(save: &Save, target: Target, region: Option<Rect>) -> Export {
    export(&Scene::of_save(save), target, &Options { region, ..Options::default() }).unwrap()
}

pub(super) fn file<'a>(export: &'a Export, name: &str) -> &'a [u8] {
    &export.files.iter().find(|file| file.name == name).expect(name).bytes
}

pub(super) fn picture(export: &Export, name: &str) -> image::DynamicImage {
    image::load_from_memory(file(export, name)).unwrap()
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
fn the_tiled_map_has_the_names_of_places() {
    use tiled::PropertyValue::{BoolValue, IntValue, StringValue};
    let mut save = lopsided_save();
    let names = [(24, 17, "Gap"), (22, 4, "Camelot"), (2, 2, "Mare"), (30, 5, "Ory")].map(
        |(x, y, name)| sov_savefmt::PlaceName {
            at: Point::new(x, y),
            name: name.into(),
            kind: None,
        },
    );
    save.header.set_place_names(&names).unwrap();
    let map = tiled_map(&exported(&save, Target::Tiled, None));
    let objects = |name: &str| {
        let layer = map.layers().find(|layer| layer.name == name).unwrap();
        layer.as_object_layer().unwrap().object_data().to_vec()
    };
    assert_eq!(objects("points")[0].name, "Gap");
    assert_eq!(
        ["capital", "nation", "estimated"]
            .map(|key| objects("capitals")[0].properties[key].clone()),
        [StringValue("Camelot".into()), IntValue(0), BoolValue(true)]
    );
    let place = |name| objects("places").into_iter().find(|it| it.name == name).unwrap();
    assert_eq!([place("Mare").user_type, place("Ory").user_type], ["sea", "river"]);
    assert_eq!(place("Ory").x, 30.5 * 16.0);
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
    let capitals = map.layers().find(|it| it.name == "capitals").unwrap();
    let capitals = capitals.as_object_layer().unwrap();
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
fn lands_have_ids_that_are_css_selectors_and_every_reserved_list() {
    let options = Options { land_tiles: 4, ..Options::default() };
    let export = export(&Scene::of_save(&lopsided_save()), Target::Lands, &options).unwrap();
    for file in export.files.iter().filter(|file| file.name.starts_with("land_")) {
        let land: Value = serde_json::from_slice(&file.bytes).unwrap();
        let lists = land["defaultData"].as_str().unwrap().strip_prefix("default:").unwrap();
        let lists = lists.split('/').map(|list| list.split_once('|').unwrap_or((list, "")));
        let (mut ids, items): (Vec<_>, Vec<_>) = lists.unzip();
        ids.sort();
        assert_eq!(ids, ["_d", "_g", "_me", "_o", "_r", "_s", "_u", "_x"]);
        let mut items = items.into_iter().flat_map(|it| it.split_terminator(';'));
        assert!(items.all(|item| item.starts_with(char::is_alphabetic)));
    }
}

#[test]
fn a_compressed_map_has_the_same_cells() {
    let size = Size::new(1025, 1024);
    let mut layers = sov_savefmt::Layers::zeroed(size).unwrap();
    layers.set_value(Layer::BiomeIds, Point::new(1024, 1000), 9.0).unwrap();
    let export = export(&Scene::of_layers(&layers, 0.4), Target::Tiled, &Options::default());
    let map = tiled_map(&export.unwrap());
    let biomes = map.get_layer(0).unwrap().as_tile_layer().unwrap();
    assert_eq!([1023, 1024].map(|x| biomes.get_tile(x, 1000).unwrap().id()), [0, 9]);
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
