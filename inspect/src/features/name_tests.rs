//! Names stay through edits, never repeat, and give way to an author's.

use std::collections::HashSet;

use serde_json::json;
use sov_savefmt::Save;
use sov_worldgen::edit::{Edits, edit_with};
use sov_worldgen::{Recipe, generate};

use super::tests::{earthlike, features_of};
use super::*;
use crate::render::samples::{lopsided_world, save_of};

fn tiles_in_both(a: &Area, b: &Area) -> usize {
    let shared = |run: &Run| {
        let others = b.in_rows(run.y as usize..run.y as usize + 1).iter();
        others.map(|it| it.end.min(run.end).saturating_sub(it.start.max(run.start))).sum::<u32>()
    };
    a.runs().iter().map(shared).sum::<u32>() as usize
}

/// What a place has become: the one of its kind with the same course or most of its tiles.
fn successor<'a>(place: &Place, after: &'a Features) -> Option<&'a Place> {
    let mut kin = after.of_kind(place.kind);
    match place.area() {
        Some(area) => kin.max_by_key(|it| tiles_in_both(area, it.area().unwrap())),
        None => kin.find(|it| (it.at, it.course()) == (place.at, place.course())),
    }
}

#[test]
fn edits_rename_nothing_that_they_leave_alone_and_seldom_a_sea() {
    let seeds = std::env::var("SOV_NAME_SEEDS").map_or(5, |it| it.parse().unwrap());
    let (mut seas, mut renamed, mut untouched) = (0, Vec::new(), 0);
    for seed in 0..seeds {
        let (save, mut random) = (save_of(earthlike(seed)), fastrand::Rng::with_seed(seed));
        let before = features_of(&save);
        let islands = before.of_kind(PlaceKind::Island).filter_map(Place::area);
        let shores = Vec::from_iter(islands.flat_map(Area::runs).flat_map(|run| {
            [run.start, run.end - 1].map(|x| Point::new(x as usize, run.y as usize))
        }));
        for kind in ["land", "sea", "land", "sea", "mountains"].repeat(2) {
            let (at, radius) = (shores[random.usize(..shores.len())], random.usize(3..9));
            let text = json!([{"do": kind, "at": [at.x, at.y], "radius": radius, "margin": 16}]);
            let edits = Edits::parse(&text.to_string(), &|_| unreachable!()).unwrap();
            let mut edited = save.clone();
            if edit_with(&mut edited, &edits, &Recipe::preset("earthlike").unwrap()).is_err() {
                continue;
            }
            let after = features_of(&edited);
            for place in before.places.iter().filter(|it| it.name.is_some()) {
                let Some(now) = successor(place, &after) else { continue };
                let change = || format!("seed {seed}, {text}: {:?} to {:?}", place.name, now.name);
                if place.area() == now.area() && place.kind != PlaceKind::Sea {
                    assert_eq!(place.name, now.name, "{}", change());
                    untouched += 1;
                } else if place.kind == PlaceKind::Sea {
                    renamed.extend((place.name != now.name).then(change));
                    seas += 1;
                }
            }
        }
    }
    println!(
        "{untouched} untouched places; {} of {seas} seas renamed: {renamed:#?}",
        renamed.len()
    );
    assert!(untouched > 500 && seas > 100 && 100 * renamed.len() <= seas);
}

#[test]
fn a_large_edit_neither_renames_nor_redraws_a_distant_sea() {
    for (preset, size, seed, kind, at, radius) in [
        ("pangaea", Size::new(700, 500), 60612, "sea", [350, 250], 40),
        ("pangaea", Size::new(700, 500), 1, "land", [657, 51], 40),
        ("earthlike", Size::new(500, 500), 7, "land", [250, 120], 15),
    ] {
        let recipe = Recipe::preset(preset).unwrap().with_size(size);
        let mut save = save_of(generate(&seed.into(), &recipe, &|_| {}).unwrap());
        let before = features_of(&save);
        let text = json!([{"do": kind, "at": at, "radius": radius}]).to_string();
        edit_with(&mut save, &text.parse().unwrap(), &recipe).unwrap();
        let after = features_of(&save);
        let is_far =
            |sea: &&Place| sea.area().unwrap().nearest(Point::new(at[0], at[1])).unwrap().0 > 150.0;
        let distant = Vec::from_iter(before.of_kind(PlaceKind::Sea).filter(is_far));
        assert!(distant.len() > 2);
        for sea in distant {
            let now = successor(sea, &after).unwrap();
            assert_eq!(
                (&sea.name, sea.area().map(Area::tiles)),
                (&now.name, now.area().map(Area::tiles))
            );
        }
    }
}

#[test]
fn an_edit_on_an_oceans_far_shore_leaves_it_an_ocean() {
    let recipe = Recipe::preset("pangaea").unwrap().with_size(Size::new(700, 500));
    let mut save = save_of(generate(&8.into(), &recipe, &|_| {}).unwrap());
    let ocean = |save: &Save| {
        let mut places = features_of(save).places.into_iter();
        let ocean = places.find(|it| it.area().is_some_and(|it| it.contains(Point::new(76, 76))));
        ocean.map(|it| (it.area().unwrap().tiles(), it.name.unwrap())).unwrap()
    };
    let (tiles, name) = ocean(&save);
    let edits = r#"[{"do": "land", "at": [17, 231], "radius": 40}]"#.parse().unwrap();
    edit_with(&mut save, &edits, &recipe).unwrap();
    let (fewer, new_name) = ocean(&save);
    assert!(name.ends_with("Ocean") && 10 * fewer < 9 * tiles, "{name}: {tiles} to {fewer}");
    assert_eq!(new_name, name);
}

#[test]
fn no_name_is_given_twice() {
    let classic = generate(&42.into(), &Recipe::classic(Size::new(900, 900)), &|_| {}).unwrap();
    for world in [classic, earthlike(1), earthlike(7)] {
        let features = features_of(&save_of(world));
        let mut names = Vec::from_iter(features.places.iter().filter_map(|it| it.name.as_ref()));
        names.extend(features.nations.iter().map(|it| &it.name));
        assert!(names.len() > 60);
        assert_eq!(HashSet::<_>::from_iter(&names).len(), names.len());
    }
}

#[test]
fn a_place_that_draws_a_taken_name_gets_another() {
    let at = Point::new(5, 5);
    let twin = || Found { kind: PlaceKind::Capital, at, shape: Shape::Capital(0), forms: &["*"] };
    let places = names::from_seed(vec![twin(), twin()], None, Size::new(9, 9));
    assert!(places[1].name.is_some() && places[0].name != places[1].name);
}

#[test]
fn an_authors_name_goes_to_what_is_meant() {
    use PlaceKind::*;
    for (x, y, kind, named) in [
        (2, 2, None, Some(Sea)),
        (15, 3, None, Some(Island)),
        (31, 5, None, Some(River)),
        (37, 20, None, Some(Range)),
        (24, 17, None, Some(Point)),
        (22, 4, None, Some(Capital)),
        (30, 5, Some(Island), Some(Island)),
        (15, 0, Some(Sea), Some(Sea)),
        (39, 0, Some(Sea), None),
        (22, 7, Some(Capital), Some(Capital)),
        (22, 8, Some(Capital), None),
        (5, 5, Some(Lake), None),
    ] {
        let (mut save, at) = (save_of(lopsided_world()), sov_savefmt::Point::new(x, y));
        let names = ["Old", "Łęczyca"].map(|name| PlaceName { at, name: name.into(), kind });
        save.header.set_place_names(&names).unwrap();
        let features = features_of(&save);
        let authors = features.places.iter().filter(|it| it.is_named_by_author);
        let authors = Vec::from_iter(authors.map(|it| (it.kind, it.name.as_deref().unwrap())));
        assert_eq!(authors, Vec::from_iter(named.map(|kind| (kind, "Łęczyca"))), "{at}");
        assert!(features.warnings[0].message.contains("\"Old\""));
        assert_eq!(features.warnings.len(), if named.is_some() { 1 } else { 2 });
    }
}

#[test]
fn a_name_on_a_place_holds_it_against_a_later_one_from_nearby() {
    let mut save = save_of(lopsided_world());
    let kind = Some(PlaceKind::Island);
    let names = [(20, "On"), (12, "Off")];
    let names = names.map(|(x, name)| PlaceName { at: Point::new(x, 0), name: name.into(), kind });
    save.header.set_place_names(&names).unwrap();
    let features = features_of(&save);
    assert_eq!(features.of_kind(PlaceKind::Island).next().unwrap().name.as_deref(), Some("On"));
    assert_eq!(
        features.warnings[0].message,
        r#"the name "Off" at 12,0 is not used: that island has the name "On", given at 20,0"#
    );
}
