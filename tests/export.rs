//! `sov export`.

use sov_savefmt::{FormatVersion, Layer};

use crate::edits::put;
use crate::support::{Scratch, small_save};

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("w.sov", small_save("w", 1).encode(FormatVersion::V1).unwrap());
    scratch
}

#[test]
fn every_target_writes_a_folder_with_its_settings() {
    let scratch = scratch();
    for (target, main_file, count, width) in [
        ("unity", "heightmap.raw", 13, 33),
        ("unreal", "heightmap.png", 11, 127),
        ("godot", "heightmap.r16", 11, 10),
        ("tiled", "world.tmx", 4, 9),
        ("lands", "land_0_0.json", 2, 1),
    ] {
        let arguments = format!("export w.sov --for {target} --region 1,1,9,5 -o {target} --json");
        let printed = scratch.run(0, &arguments).json();
        let names = scratch.names(target);
        assert!(names.contains(&main_file.into()), "{names:?}");
        assert_eq!((names.len(), printed["files"].as_array().unwrap().len()), (count, count));

        let summary: serde_json::Value =
            serde_json::from_slice(&scratch.read(&format!("{target}/export.json"))).unwrap();
        assert_eq!((&summary["size"]["width"], &summary["seaLevel"]), (&width.into(), &0.4.into()));
        assert_eq!(summary["heightRange"], printed["heightRange"]);
    }
}

#[test]
fn an_export_replaces_nothing_without_force_and_is_no_render() {
    let scratch = scratch();
    scratch.write("out/color.png", "mine");
    scratch.write("out/notes.txt", "mine");
    scratch.refuses("export w.sov --for unreal -o out", &["color.png", "--force"]);
    assert_eq!(scratch.names("out"), ["color.png", "notes.txt"]);

    let run = scratch.run(0, "export w.sov --for unreal -o out --force");
    assert!(run.stdout.contains("Overall Resolution: 127x127"), "{}", run.stdout);
    assert_eq!(scratch.read("out/notes.txt"), b"mine");
    scratch.refuses("render w.sov -o out/heightmap.png", &["--force"]);
}

#[test]
fn tiles_get_a_folder_and_a_position_each() {
    let scratch = scratch();
    let run = scratch.run(0, "export w.sov --for unity --tiles 3x2 -o out");
    assert!(run.stdout.contains("tile_2_0: Position X 8, Position Z 3.5"), "{}", run.stdout);
    let folders = ["tile_0_0", "tile_0_1", "tile_1_0", "tile_1_1", "tile_2_0", "tile_2_1"];
    assert_eq!(scratch.names("out")[1..], folders);
    assert_eq!(scratch.names("out/tile_2_1").len(), 13);
    let own: serde_json::Value =
        serde_json::from_slice(&scratch.read("out/tile_1_1/export.json")).unwrap();
    assert_eq!(
        (&own["import"]["Position X"], &own["import"]["Resolution"]),
        (&4.0.into(), &33.into())
    );

    let run = scratch.run(0, "export w.sov --for unity --tiles 2X2 -o out --force");
    assert!(run.stderr.contains("2 terrains") && run.stderr.contains("tile_2_0"), "{}", run.stderr);
}

#[test]
fn a_map_too_large_for_phaser_is_compressed_and_that_is_said() {
    let scratch = Scratch::new();
    scratch.run(0, "generate --seed 1 --size 2561x2560 -o w.sov");
    let run = scratch.run(0, "export w.sov --for tiled -o out");
    assert!(run.stderr.contains("Phaser") && run.stderr.contains("region"), "{}", run.stderr);
    assert_eq!(scratch.names("out"), ["export.json", "tileset.png", "world.tmx"]);
    assert!(scratch.read("out/world.tmx").len() < 4 << 20);

    let run = scratch.run(0, "export w.sov --for tiled --region 0,0,2000,2000 -o usual");
    assert!(run.stderr.contains("1100 MB") && run.stderr.contains("--region"), "{}", run.stderr);
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
    assert_eq!(scratch.names("usual"), ["export.json", "tileset.png", "world.json", "world.tmx"]);
}

#[test]
fn exported_lands_pass_strict_validation() {
    let scratch = scratch();
    let run = scratch.run(0, "export w.sov --for lands --land-tiles 3 -o lands --json");
    assert!(run.json()["import"]["items"].as_u64().unwrap() > 100);
    // Lands that a larger export left behind must not clash with the new ones.
    assert!(!run.stderr.contains("also holds"), "{}", run.stderr);
    let run = scratch.run(0, "export w.sov --for lands --land-tiles 5 -o lands --force");
    assert!(run.stderr.contains("also holds 6 lands"), "{}", run.stderr);
    let report = scratch.run(0, "validate lands --strict --format json").json();
    assert_eq!(report["files"].as_array().unwrap().len(), 4 * 3);
}

#[test]
fn an_invalid_elevation_is_a_warning() {
    let (scratch, mut save) = (scratch(), small_save("w", 1));
    put(&mut save, Layer::Elevation, [0, 0], f32::NAN);
    let bytes = save.encode(FormatVersion::V2).unwrap();
    let run = scratch.pipe(0, "export - --for godot -o out", &bytes);
    assert!(run.stderr.contains("clamped"), "{}", run.stderr);
    assert_eq!(scratch.read("out/heightmap.r16")[..2], [0, 0]);
}

#[test]
fn bad_requests_are_refused_and_leave_nothing() {
    let scratch = scratch();
    scratch.write("cut.sov", &scratch.read("w.sov")[..900]);
    for (arguments, words) in [
        ("w.sov --for blender -o out", &["unity", "lands"][..]),
        ("w.sov --for tiled --region 0,0,13,1 -o out", &["w.sov", "12x7"]),
        ("w.sov --for lands --land-tiles 0 -o out", &["1 to 32768"]),
        ("w.sov --for unity --land-tiles 5 -o out", &["--for lands"]),
        ("w.sov --for tiled --tiles 2x2 -o out", &["--tiles", "unity"]),
        ("w.sov --for unity --tiles 0x2 -o out", &["1x1 to 12x7"]),
        ("w.sov --for godot --tiles 2x8 -o out", &["1x1 to 12x7"]),
        ("w.sov --for unity --tiles 4 -o out", &["NxM"]),
        ("w.sov --for unity -o -", &["folder"]),
        ("cut.sov --for unity -o out", &["cut.sov", "sov repair"]),
    ] {
        scratch.refuses(&format!("export {arguments}"), words);
    }
    assert_eq!(scratch.names(""), ["cut.sov", "w.sov"]);
}
