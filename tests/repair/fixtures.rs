//! The saves in `fixtures/saves`. Each broken one is named after its code.

use std::fs;

use sov_savefmt::{Layer, Size, keys};
use sov_worldgen::Recipe;

use super::Case;
use super::harm::{self, edited, filled, find, flipped, overwritten};
use super::worlds::{delta, games, generated, place, v1, v2};
use crate::support::{Scratch, gzip, project_file};

const SIZE: Size = Size::new(32, 24);

/// Each fixture's path under `fixtures/saves`, and its bytes.
fn made_afresh() -> Vec<(&'static str, Vec<u8>)> {
    let save = games(42, SIZE);
    let (file, packed, recipe) = (v1(&save), v2(&save), Recipe::classic(SIZE));
    let (elevation, seed) = (place(&save, Layer::Elevation).start, find(&file, "\"seaLevel\""));
    let mut unknown_generator = generated(42, &recipe, sov_savefmt::FormatVersion::V2);
    unknown_generator
        .header
        .set_raw(keys::GENERATOR, r#"{"kind":"other","revision":1,"recipe":{}}"#)
        .unwrap();
    let mut other_base = games(43, SIZE);
    other_base.header.set(keys::SEED, &42).unwrap();
    let (other_world, mut at_odds) = (games(43, SIZE), save.clone());

    at_odds.layers.set_value(Layer::ResourceType, sov_savefmt::Point::new(3, 3), 3.0).unwrap();
    at_odds.layers.set_value(Layer::ResourceDensity, sov_savefmt::Point::new(3, 3), 0.0).unwrap();
    let name = sov_savefmt::BaseName::Seed { recipe: recipe.changes() };
    vec![
        ("good/v1.sov", file.clone()),
        ("good/v1.sov.gz", gzip(&file)),
        ("good/v2.sov", packed.clone()),
        ("good/delta.sov", delta(&save, &recipe)),
        ("good/one-tile.sov", v1(&games(42, Size::new(1, 1)))),
        ("broken/truncated.sov", file[..file.len() / 2].to_vec()),
        ("broken/zeroed.sov", filled(&file, 1024..1536, 0)),
        ("broken/overwritten.sov", overwritten(&file, 1024, &file[2048..2560])),
        ("broken/shifted.sov", [&file[..2001], &file[2004..]].concat()),
        ("broken/torn-write.sov", [&packed[..512], &v2(&other_world)[512..]].concat()),
        ("broken/layers-disagree.sov", v1(&at_odds)),
        ("broken/trailing-bytes.sov", [&file, &file[file.len() - 100..]].concat()),
        ("broken/header-length.sov", overwritten(&file, 0, &[9, 0, 0, 0])),
        ("broken/header-damaged.sov", filled(&file, seed..seed + 20, 0xFF)),
        ("broken/layer-size.sov", edited(&file, "\"width\":32", "\"width\":33")),
        ("broken/bad-value.sov", overwritten(&file, elevation + 400, &f32::NAN.to_le_bytes())),
        ("broken/checksum.sov", flipped(&packed, packed.len() * 2 / 3)),
        ("broken/line-endings.sov", harm::to_crlf(&file, true)),
        ("broken/text-decoded.sov", harm::as_latin1(&file)),
        ("broken/wrapped.sov", harm::base64(&file).into()),
        ("broken/lfs-pointer.sov", harm::LFS_POINTER.into()),
        ("broken/too-new.sov", edited(&packed, "\"formatVersion\":2", "\"formatVersion\":99")),
        ("broken/not-a-save.sov", b"A note, and no save.\n".into()),
        (
            "broken/over-limit.sov",
            edited(
                &file,
                "\"seed\"",
                &format!("\"deep\":{}{},\"seed\"", "[".repeat(200), "]".repeat(200)),
            ),
        ),
        ("broken/wrong-base.sov", other_base.encode_delta(&other_base, &name).unwrap()),
        ("broken/seed-mismatch.sov", flipped(&file, elevation + 401)),
        ("broken/not-compared.sov", v1(&unknown_generator)),
    ]
}

fn stored(name: &str) -> Vec<u8> {
    fs::read(project_file(&format!("fixtures/saves/{name}"))).unwrap()
}

#[test]
#[ignore = "writes into the repository"]
fn make_the_save_fixtures() {
    for (name, bytes) in made_afresh() {
        let path = project_file(&format!("fixtures/saves/{name}"));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, &bytes).unwrap();
        assert!(stored(name) == bytes);
    }
}

#[test]
fn each_fixture_gives_its_code() {
    let scratch = Scratch::new();
    let names: Vec<_> = made_afresh().into_iter().map(|(name, _)| name).collect();
    names.iter().for_each(|name| scratch.write(name, stored(name)));
    scratch.run(0, "validate --deep --strict good");
    let report = scratch.run(1, "validate --deep --format json broken").json();
    let files = report["files"].as_array().unwrap();
    assert_eq!(files.len(), names.iter().filter(|name| name.starts_with("broken")).count());
    for file in files {
        let codes =
            file["findings"].as_array().unwrap().iter().map(|it| it["code"].as_str().unwrap());
        let name = std::path::Path::new(file["path"].as_str().unwrap()).file_stem().unwrap();
        assert_eq!(codes.collect::<Vec<_>>().first().copied(), name.to_str(), "{file}");
    }
}

#[test]
fn the_broken_fixtures_are_the_good_one() {
    let lossless = "zeroed overwritten shifted trailing-bytes header-length header-damaged layer-size bad-value \
                    line-endings text-decoded wrapped";
    for (name, code) in lossless.split(' ').map(|name| (name, 0)).chain([("truncated", 1)]) {
        Case::new(stored(&format!("broken/{name}.sov")))
            .repair(code, "")
            .is(&stored("good/v1.sov"));
    }
}
