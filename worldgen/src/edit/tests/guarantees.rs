//! The six guarantees. `SOV_EDIT_SEEDS=0..200` tries more worlds than the usual few.

use serde_json::json;
use sov_savefmt::{FormatVersion, Layer, Save, keys, parallel};

use super::random::RandomEdits;
use super::*;
use crate::edit::Kind;
use crate::edit::rules::can_hold;

const EDITS_A_WORLD: usize = 12;

fn each_world(check: impl Fn(Save<'static>, RandomEdits, &str) + Sync) {
    let seeds = std::env::var("SOV_EDIT_SEEDS").unwrap_or("0..4".into());
    let (first, end) = seeds.split_once("..").unwrap();
    let seeds = first.parse::<u64>().unwrap()..end.parse().unwrap();
    let worlds =
        seeds.flat_map(|seed| ["classic", "earthlike", "heightmap"].map(|kind| (kind, seed)));
    parallel::for_each(worlds, |(kind, seed)| {
        let save =
            if kind == "heightmap" { from_heightmap(seed) } else { generated(kind, seed, SIZE) };
        check(
            save,
            RandomEdits::new(seed * 10 + kind.len() as u64 + u64::from(kind == "heightmap")),
            &format!("{kind} {seed}"),
        );
    });
}

#[test]
fn edits_are_local_and_leave_rivers_running_and_layers_agreeing() {
    each_world(|mut save, mut random, name| {
        let ran = checks::stranded_rivers(&world(&save)).is_empty();
        assert!(ran || name.starts_with("classic"), "{name}");
        for step in 0..EDITS_A_WORLD {
            let before = world(&save);
            let edit = random.next(&before);
            let outcome = apply(&mut save, std::slice::from_ref(&edit));
            let (after, context) = (world(&save), format!("{name}, step {step}: {edit}"));
            let outcome = &outcome.unwrap_or_else(|error| panic!("{context}: {error}"))[0];
            let faults = [
                checks::is_local(&edit, &before, &after),
                checks::layers_agree(&after),
                checks::leaves_the_rest(&edit, &before, &after),
            ];
            assert_eq!(faults, [Ok(()), Ok(()), Ok(())], "{context}");
            assert_eq!(if ran { checks::stranded_rivers(&after) } else { vec![] }, [], "{context}");
            assert_eq!(outcome.changed, before != after, "{context}");
            assert_eq!(
                outcome.tiles,
                checks::changed_tiles(&before, &after, &Layer::ALL).len(),
                "{context}"
            );
        }
    });
}

#[test]
fn hand_work_stays_while_it_is_possible() {
    each_world(|mut save, mut random, name| {
        let fresh = world(&save);
        let hand_work = [Kind::Biome, Kind::Biome, Kind::Deposit, Kind::Deposit]
            .map(|kind| random.of_kind(kind, &fresh));
        apply(&mut save, &hand_work[..2]).unwrap();
        let painted = world(&save);
        apply(&mut save, &hand_work[2..]).unwrap();
        let before = world(&save);
        let kinds = [
            Kind::Land,
            Kind::Mountains,
            Kind::Sea,
            Kind::River,
            Kind::Heights,
            Kind::Climate,
            Kind::Flood,
        ];
        for edit in kinds.map(|kind| random.of_kind(kind, &before)) {
            let after = world(&edited(&save, std::slice::from_ref(&edit)));
            let remains = |&at: &Point| is_land(&after, at);
            for at in checks::changed_tiles(&fresh, &before, &[Layer::BiomeIds])
                .into_iter()
                .filter(remains)
            {
                assert_eq!(after.biome_ids[at], before.biome_ids[at], "{name}, {at}: {edit}");
            }
            for at in checks::changed_tiles(&painted, &before, &[Layer::ResourceType])
                .into_iter()
                .filter(remains)
            {
                let held = |world: &World| (world.resource_type[at], world.resource_density[at]);
                let sea = crate::earthlike::elevation::Sea::at(after.sea_level);
                let is_possible = can_hold(&after, sea, at, held(&before).0);
                assert!(!is_possible || held(&after) == held(&before), "{name}, {at}: {edit}");
            }
        }
    });
}

#[test]
fn edits_give_the_same_bytes_on_any_threads_and_one_by_one() {
    each_world(|save, mut random, name| {
        let (mut stepwise, mut edits) = (save.clone(), Vec::new());
        for _ in 0..4 {
            edits.push(random.next(&world(&stepwise)));
            apply(&mut stepwise, &edits[edits.len() - 1..]).unwrap();
        }
        let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        assert!(one_thread.install(|| edited(&save, &edits)) == stepwise, "{name}: {edits:?}");
    });
}

#[test]
fn an_edit_far_away_changes_nothing_about_another() {
    for preset in ["classic", "earthlike"] {
        let save = generated(preset, 3, Size::new(520, 200));
        let land = world(&save);
        let land_near = |x| {
            crate::edit::area::nearest(land.size(), Point::new(x, 100), |at| is_land(&land, at))
                .unwrap()
        };
        let (west, east) = (land_near(100), land_near(420));
        assert!(east.x - west.x > 200);
        for kind in ["land", "mountains", "sea"] {
            let at =
                |at: Point| json!({ "do": kind, "at": [at.x, at.y], "radius": 20, "margin": 40 });
            let (alone, both) =
                (world(&edited(&save, &[at(east)])), world(&edited(&save, &[at(west), at(east)])));
            let differing = checks::changed_tiles(&alone, &both, &Layer::ALL);
            assert!(
                differing.iter().all(|at| at.x <= west.x + 60
                    || is_land(&both, *at)
                        && both.nations.iter().any(|it| it.capital == both.size().index_of(*at))),
                "{preset} {kind}"
            );
            let eastern = |world: &World| {
                world.points.iter().filter(|it| it.x > west.x + 60).copied().collect::<Vec<_>>()
            };
            assert_eq!(eastern(&alone), eastern(&both), "{preset} {kind}");
        }
    }
}

#[test]
fn the_rest_of_the_header_keeps_its_text() {
    let mut save = generated("earthlike", 1, SIZE);
    let marked = |key| save.header.raw(key).unwrap().replace("{\"", "{\"mine\":1.50,\"");
    let texts = [keys::POINTS, keys::NATIONS].map(|key| (key, marked(key)));
    texts.iter().for_each(|(key, text)| save.header.set_raw(key, text).unwrap());
    save.header.set_raw("notes", "[ 1.0 ]").unwrap();
    assert!(edited(&save, &[]) == save);

    let after = edited(
        &save,
        &[json!({"do": "flood", "by": 0.03}), json!({"do": "nation", "nation": 1, "name": "Ys"})],
    );
    let marks = |save: &Save, key| save.header.raw(key).unwrap().matches("\"mine\":1.50").count();
    let kept = world(&after).points.iter().filter(|it| world(&save).points.contains(it)).count();
    assert!(kept > 0 && marks(&after, keys::POINTS) == kept);
    assert_eq!(marks(&after, keys::NATIONS), marks(&save, keys::NATIONS));
    assert_eq!((after.header.raw("notes"), after.header.id()), (Some("[ 1.0 ]"), save.header.id()));
    assert_eq!(after.header.raw(keys::SEA_LEVEL), Some("0.4"));
}

#[test]
fn a_bad_edit_leaves_the_save_as_it_was() {
    let save = generated("earthlike", 1, SIZE);
    let sea = tiles(&world(&save)).next().unwrap();
    let bad = [
        (json!({"do": "land", "at": [260, 5], "radius": 9}), "[260, 5] is off the map"),
        (json!({"do": "sea", "polygon": [[0, 0], [9, -1], [9, 9]]}), "[9, -1] is off the map"),
        (json!({"do": "river", "path": [[sea.x, sea.y], [90, 90]]}), "starts at sea"),
        (
            json!({"do": "claim", "at": [9, 9], "radius": 5, "nation": "Atlantis"}),
            "no nation \"Atlantis\"",
        ),
        (json!({"do": "nation", "nation": 99, "name": "Ys"}), "no nation 99"),
        (json!({"do": "nation", "nation": 0, "capital": [sea.x, sea.y]}), "the nearest land is at"),
        (json!({"do": "flood", "by": 0.7}), "outside 0 to 1"),
        (json!({"do": "land", "mask": "hill.png"}), "needs the shape of 260x200"),
    ];
    for (edit, words) in bad {
        let mut attempt = save.clone();
        let error = apply(&mut attempt, &[json!({"do": "climate", "warmth": 0.1}), edit])
            .unwrap_err()
            .to_string();
        assert!(
            error.contains(words) && error.contains("edit 2") && error.contains("line 1"),
            "{error}"
        );
        assert!(attempt == save);
    }
}

#[test]
fn the_smallest_maps_take_every_edit() {
    for size in [Size::new(1, 1), Size::new(2, 9), Size::new(40, 1), Size::new(7, 7)] {
        let area = |kind| json!({"do": kind, "at": [0, 0], "radius": 3});
        let edits = [
            area("sea"),
            area("land"),
            area("mountains"),
            json!({"do": "river", "path": [[0, 0], [size.width, size.height]]}),
            json!({"do": "nation", "nation": 0}),
            json!({"do": "claim", "at": [0, 0], "radius": 9, "nation": 0, "snap": true}),
            json!({"do": "heights", "picture": "hill.png"}),
            json!({"do": "flood", "by": -0.1}),
            json!({"do": "climate", "wetness": 0.2}),
        ];
        for generator in crate::Generator::ALL {
            let mut recipe = Recipe::of(generator).with_size(size);
            recipe.nations.count = 0;
            let save = generate_save(&meta(1), &recipe, FormatVersion::V1, &|_| ()).unwrap();
            assert_eq!(
                checks::layers_agree(&world(&edited(&save, &edits))),
                Ok(()),
                "{generator} {size}"
            );
        }
    }
}
