//! `sov validate` on generated worlds: no false alarms, and `--deep`.

use serde_json::json;
use sov_savefmt::FormatVersion::{V1, V2};
use sov_savefmt::{Contents, Layer, Meta, Point, Reading, Save, Size};
use sov_worldgen::{Recipe, generate_save};

use crate::edits::{isles, put};
use crate::support::{Scratch, project_file};
use crate::validate::findings;

#[test]
fn healthy_worlds_raise_no_alarm() {
    let scratch = Scratch::new();
    let mut random = fastrand::Rng::with_seed(4);
    for seed in 0..200u64 {
        let size = Size::new(random.usize(1..200), random.usize(1..120));
        let mut recipe = Recipe::classic(size);
        let zoom = random.f64() * 30.0 + 1.0;
        recipe.elevation.scale *= zoom;
        recipe.elevation.continent_scale *= zoom;
        recipe.elevation.ocean_scale *= zoom;
        recipe.map.island_mode = seed % 4 == 0;
        let meta = Meta { id: "a".into(), name: "b".into(), seed: seed.into(), created_at: 0 };
        let version = if seed % 10 == 0 { V2 } else { V1 };
        let save = generate_save(&meta, &recipe, version, &|_| ()).unwrap();
        scratch.write(&format!("{seed}.sov"), save.encode(version).unwrap());
    }
    assert!(
        scratch.run(0, "validate . --strict").stdout.ends_with("200 valid: 0 errors, 0 warnings\n")
    );
}

#[test]
fn the_games_own_worlds_raise_no_alarm() {
    let vectors = std::fs::read_to_string(project_file("worldgen/vectors/worlds.toml")).unwrap();
    let (scratch, cases) = (Scratch::new(), vectors.parse::<toml::Table>().unwrap());
    assert_eq!(cases.len(), 20);
    for case in cases.values() {
        let settings = case["set"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
        let mut generate = scratch.command("generate -o -");
        generate.arg(format!("--seed={}", case["seed"].as_str().unwrap()));
        let save = generate.args(settings.flat_map(|it| ["--set", it])).output().unwrap();
        scratch.pipe(0, "validate --strict -", &save.stdout);
    }
}

#[test]
fn deep_finds_one_flipped_bit_and_passes_over_play() {
    let scratch = Scratch::new();
    let mut save = isles(&scratch, 1);
    put(&mut save, Layer::Ownership, [9, 9], 1.0);
    put(&mut save, Layer::ResourceDensity, [9, 9], 3.0);
    scratch.write("played.sov", save.encode(V1).unwrap());
    scratch.run(0, "validate played.sov --deep --strict --recipe isles.toml");

    let height = save.tile(Point::new(70, 50)).unwrap().elevation;
    put(&mut save, Layer::Elevation, [70, 50], f32::from_bits(height.to_bits() ^ 1));
    scratch.write("flipped.sov", save.encode(V1).unwrap());
    scratch.run(0, "validate flipped.sov --strict");
    let [flip] = &findings(&scratch, 0, "flipped.sov --deep --recipe isles.toml")[..] else {
        panic!()
    };
    assert_eq!((&flip["code"], &flip["count"]), (&json!("seed-mismatch"), &json!(1)));
    assert_eq!(flip["area"], json!({ "x": 70, "y": 50, "width": 1, "height": 1 }));

    let [other] = &findings(&scratch, 1, "world.sov --deep --strict")[..] else { panic!() };
    assert!(other["message"].as_str().unwrap().contains("another world"));
    assert!(scratch.run(0, "validate world.sov --deep").stdout.contains("--recipe"));
    scratch.write("typo.toml", "[map]\nseeLevel = 0.3");
    scratch.refuses("validate world.sov --deep --recipe typo.toml", &["typo.toml", "seaLevel"]);
}

#[test]
fn deep_uses_the_recipe_that_a_file_records_or_says_that_it_cannot() {
    let scratch = Scratch::new();
    isles(&scratch, 1);
    scratch.run(0, "migrate world.sov --to 2 --base seed --recipe isles.toml -o delta.sov");
    let mut save = isles(&scratch, 2);
    scratch.run(0, "validate world.sov delta.sov --deep --strict");

    save.header.set_raw("generator", r#"{"kind":"future","revision":1,"recipe":{}}"#).unwrap();
    scratch.write("future.sov", save.encode(V1).unwrap());
    assert_eq!(findings(&scratch, 0, "future.sov --deep")[0]["code"], "not-compared");
}

#[test]
fn deep_forgives_the_last_bit_of_another_engines_pow() {
    // Every noise is level at the origin, so this makes that tile the known disputed power.
    let (scratch, ocean) = (Scratch::new(), 1.0 - 2.0 * 0.37254302611915674);
    scratch.write("disputed.toml", format!("elevation.oceanStrength = {ocean}"));
    scratch.run(0, "generate --seed 1 --size 30x20 --recipe disputed.toml -o world.sov");
    let mut save = Save::decode(&scratch.read("world.sov")).unwrap().into_owned().unwrap();
    assert_eq!(save.tile(Point::new(0, 0)).unwrap().elevation, 0.25098458);

    for (height, code) in [(0.25098455, 0), (0.25098458f32.next_up(), 1)] {
        put(&mut save, Layer::Elevation, [0, 0], height);
        scratch.write("game.sov", save.encode(V1).unwrap());
        scratch.run(code, "validate game.sov --deep --strict --recipe disputed.toml");
    }
}

#[test]
fn a_sea_that_fits_the_sectors_by_chance_is_no_sign_of_damage() {
    let scratch = Scratch::new();
    scratch.run(0, "generate --seed 226 --created-at 1798761600000 -o world.sov");
    assert!(looks_whole(scratch.read("world.sov")));
}

#[test]
fn a_few_warm_tiles_at_the_pole_are_no_sign_of_damage() {
    let mut save = isles(&Scratch::new(), 1);
    save.layers.bytes_mut(Layer::Temperature).unwrap().fill(0);
    (70..74).for_each(|x| put(&mut save, Layer::Temperature, [x, 60], 0.1));
    assert!(looks_whole(save.encode(V1).unwrap()));
}

/// Whether commands take a file as it is, without generating its world.
fn looks_whole(file: Vec<u8>) -> bool {
    let contents = Contents::new(file).unwrap();
    sov_inspect::damage::looks_whole(&contents, &Reading::new(&contents)).unwrap()
}
