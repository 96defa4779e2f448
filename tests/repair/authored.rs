//! What `sov edit` and `sov merge` make is never taken for damage.

use fastrand::Rng;
use serde_json::{Value, json};
use sov_savefmt::FormatVersion::V1;
use sov_savefmt::{Biome, Layer, Point, Rect, Save, Size};
use sov_worldgen::Recipe;

use super::Case;
use super::harm::flipped;
use super::worlds::{conquered, generated, paint_land, place, v1};
use crate::support::Scratch;

/// A row of floats is two sectors, so that a shape can be whole sectors too.
const SIZE: Size = Size::new(256, 160);

fn world(preset: &str) -> Save<'static> {
    generated(7, &Recipe::preset(preset).unwrap().with_size(SIZE), V1)
}

/// One edit of each kind, at random places on the land.
fn edits(save: &Save, random: &mut Rng) -> Vec<Value> {
    let is_land = |at| save.tile(at).unwrap().biome > Biome::Ocean;
    let land =
        Vec::from_iter((0..SIZE.tiles()).map(|it| SIZE.point_at(it)).filter(|&it| is_land(it)));
    let mut at = || random.choice(&land).map(|&Point { x, y }| [x, y]).unwrap();
    let band = [[0, 50], [255, 50], [255, 70], [0, 70]];
    vec![
        json!({"do": "land", "polygon": band}),
        json!({"do": "mountains", "path": [at(), at()], "width": 12}),
        json!({"do": "sea", "at": at(), "radius": 20}),
        json!({"do": "heights", "picture": "hill.png", "at": [100, 60]}),
        json!({"do": "river", "path": [at(), at()]}),
        json!({"do": "biome", "biome": "desert", "polygon": band}),
        json!({"do": "deposit", "resource": "gold", "path": [at(), at()], "width": 3}),
        json!({"do": "deposit", "resource": "none", "polygon": band}),
        json!({"do": "claim", "nation": 0, "polygon": band}),
        json!({"do": "nation", "nation": "new"}),
        json!({"do": "flood", "by": 0.02}),
        json!({"do": "flood", "by": -0.005}),
        json!({"do": "climate", "warmth": -0.02, "at": at(), "radius": 60}),
        json!({"do": "climate", "wetness": 0.3, "path": [at(), at()], "width": 30}),
        json!({"do": "climate", "warmth": -0.4}),
        json!({"do": "name", "at": at(), "name": "Kestenwick"}),
    ]
}

/// What `validate --strict` and `repair` say of a save that they do not both take as it is.
fn complaints(scratch: &Scratch, name: &str) -> String {
    let commands = [format!("validate --strict {name}"), format!("repair {name} -f -o same.sov")];
    let runs = commands.map(|it| scratch.command(&it).output().unwrap());
    assert!(scratch.read("same.sov") == scratch.read(name), "{name} was changed");
    let failed = runs.into_iter().filter(|run| !run.status.success());
    failed.map(|run| format!("{name}: {}", String::from_utf8_lossy(&run.stdout))).collect()
}

fn check_edits_and_merges(preset: &str) {
    let (scratch, fresh, mut random) = (Scratch::new(), world(preset), Rng::with_seed(1));
    let hill = image::GrayImage::from_fn(40, 40, |x, y| [150 + (x + y) as u8].into());
    hill.save(scratch.path("hill.png")).unwrap();
    let mut said = String::new();
    for (state, base) in [("fresh", fresh.clone()), ("played", conquered(fresh))] {
        scratch.write("base.sov", v1(&base));
        let mut earlier = None;
        for (index, edit) in edits(&base, &mut random).iter().enumerate() {
            let name = format!("{state}-{index}-{}.sov", edit["do"].as_str().unwrap());
            scratch.write("edit.json", json!({ "edit": [edit] }).to_string());
            scratch.run(0, &format!("edit base.sov edit.json -o {name}"));
            said += &complaints(&scratch, &name);
            if let Some(ours) = earlier.replace(name.clone()) {
                let merged = format!("merged-{name}");
                scratch.run(0, &format!("merge base.sov {ours} {name} --prefer ours -o {merged}"));
                said += &complaints(&scratch, &merged);
            }
        }
    }
    assert!(said.is_empty(), "{said}");
}

#[test]
fn edited_and_merged_classic_worlds_are_healthy() {
    check_edits_and_merges("highlands");
}

#[test]
fn edited_and_merged_earthlike_worlds_are_healthy() {
    check_edits_and_merges("earthlike");
}

#[test]
fn a_thin_drought_across_the_map_is_kept() {
    let scratch = Scratch::new();
    scratch.run(0, "generate --seed 42 --size 300x200 -o base.sov");
    for (y, width) in [(80, 2), (81, 1), (120, 3), (150, 2)] {
        let edit =
            json!({"do": "climate", "wetness": -1, "path": [[0, y], [299, y]], "width": width});
        scratch.write("edit.json", json!({ "edit": [edit] }).to_string());
        scratch.run(0, "edit base.sov edit.json -f -o dry.sov");
        scratch.run(0, "validate dry.sov");
        scratch.command("repair dry.sov -f -o same.sov").output().unwrap();
        assert!(scratch.read("same.sov") == scratch.read("dry.sov"), "{edit}");
    }
}

#[test]
fn a_flipped_bit_is_named_under_conquest() {
    let save = conquered(world("earthlike"));
    let tile = SIZE.index_of(Point::new(100, 95));
    let case = Case::new(flipped(&v1(&save), place(&save, Layer::Elevation).start + 4 * tile));
    assert_eq!(case.repair(1, "").losses(), ["elevation"]);
}

#[test]
fn layers_left_at_odds_by_play_are_named_and_kept() {
    let mut save = world("earthlike");
    paint_land(&mut save, Layer::ResourceDensity, Rect::new(60, 40, 100, 60), 0);
    let case = Case::new(v1(&save));
    case.scratch.run(0, "validate broken.sov");
    assert_eq!(case.repair(1, "").is(&case.broken).losses(), ["resourceDensity"]);
}
