//! Saves of generated worlds, and what can be made again from them.

use std::sync::Mutex;

use sov_savefmt::{FormatVersion, Layers, Meta, Save, keys};

use super::vectors::cases;
use crate::*;

fn meta() -> Meta {
    Meta { id: "id".into(), name: "name".into(), seed: 8.into(), created_at: 1 }
}

fn peaks(version: FormatVersion) -> (Recipe, Save<'static>) {
    let recipe = cases()["small-peaks"].recipe();
    let save = generate_save(&meta(), &recipe, version, &|_| ()).unwrap();
    (recipe, save)
}

#[test]
fn a_file_written_during_generation_is_the_saves_file() {
    for version in FormatVersion::ALL {
        let ((recipe, save), mut file) = (peaks(version), Vec::new());
        generate_file(&meta(), &recipe, version, &|_| (), &mut file).unwrap();
        assert!(file == save.encode(version).unwrap());
    }
}

#[test]
fn a_version_2_header_gives_its_world_back() {
    let (recipe, save) = peaks(FormatVersion::V2);
    let origin = Origin::of(&save.header).unwrap();
    assert_eq!(origin, Origin { seed: 8.into(), recipe });
    let world = origin.generate().unwrap();
    assert_eq!(Layers::try_from(&world).unwrap(), save.layers);
    assert_eq!(save.header.nations().unwrap(), Some(world.nations));
}

#[test]
fn a_header_with_no_recipe_stands_for_the_games() {
    let (recipe, save) = peaks(FormatVersion::V1);
    assert_eq!(Origin::of(&save.header).unwrap().recipe, Recipe::classic(recipe.size()));
}

#[test]
fn a_world_that_this_build_cannot_make_again_is_refused() {
    let (_, mut save) = peaks(FormatVersion::V1);
    for (json, word) in [
        (r#"{"kind":"classic","revision":2,"recipe":{}}"#, "revision 2"),
        (r#"{"kind":"lunar","revision":1,"recipe":{}}"#, "lunar"),
        (r#"{"kind":"classic","revision":1,"recipe":{},"heightmap":true}"#, "heightmap"),
        (r#"{"kind":"classic","revision":1,"recipe":{"map":{"seaLevel":7}}}"#, "map.seaLevel"),
        ("7", "generator"),
    ] {
        save.header.set_raw(keys::GENERATOR, json).unwrap();
        assert!(Origin::of(&save.header).unwrap_err().message.contains(word), "{json}");
    }
}

#[test]
fn points_and_nations_follow_from_the_layers() {
    let (recipe, save) = peaks(FormatVersion::V2);
    let (layers, sea) = (&save.layers, save.header.sea_level().unwrap());
    assert_eq!(strategic_points(layers, sea, &recipe).unwrap(), save.header.points().unwrap());
    let (founded, _) = nations(layers, sea, &8.into(), &recipe).unwrap();
    assert_eq!(Some(&founded), save.header.nations().unwrap().as_ref());
    let looks = nation_names_and_colors(&8.into(), &recipe, founded.len()).unwrap();
    assert!(founded.into_iter().map(|nation| (nation.name, nation.color)).eq(looks));
}

#[test]
fn names_come_from_the_recipe_and_never_repeat() {
    let mut recipe = Recipe::default();
    for (key, words) in [("starts", "A"), ("middles", "b"), ("ends", "c"), ("titles", "Old")] {
        recipe.set(&format!("names.{key}"), words).unwrap();
    }
    let mut names: Vec<_> = nation_names_and_colors(&1.into(), &recipe, 3)
        .unwrap()
        .into_iter()
        .map(|it| it.0)
        .collect();
    names.sort();
    assert_eq!(names, ["Abc", "Nation-3", "Old Abc"]);
}

#[test]
fn arguments_that_have_no_answer_are_refused() {
    let (mut recipe, save) = peaks(FormatVersion::V1);
    let no_tiles = Layers::zeroed(sov_savefmt::Size::new(0, 3)).unwrap();
    assert!(strategic_points(&no_tiles, 0.3, &recipe).is_err());
    assert!(nations(&save.layers, f64::NAN, &8.into(), &recipe).is_err());
    recipe.names.ends.clear();
    assert!(nation_names_and_colors(&8.into(), &recipe, 1).is_err());
}

#[test]
fn every_stage_is_announced_in_order() {
    let heard = Mutex::new(Vec::new());
    let recipe = cases()["one-tile"].recipe();
    generate(&1.into(), &recipe, &|stage| heard.lock().unwrap().push(stage)).unwrap();
    let heard = heard.into_inner().unwrap();
    assert!(heard.iter().map(|stage| stage.index).eq(0..heard[0].count));
}

#[test]
fn an_ordinary_tile_can_have_only_one_elevation() {
    let (recipe, at) = (cases()["island"].recipe(), sov_savefmt::Point::new(410, 280));
    let height = generate(&8.into(), &recipe, &|_| ()).unwrap().elevation[at];
    let could_be = |saved| elevation_could_be(&8.into(), &recipe, at, saved);
    assert_eq!([height.next_down(), height, height.next_up()].map(could_be), [false, true, false]);
}
