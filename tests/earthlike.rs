//! `sov generate` with the earthlike generator and with heightmaps.

use sov_inspect::render::Png;
use sov_savefmt::{Point, Save, Size, keys};
use sov_worldgen::{Origin, strategic_points};

use crate::support::{Scratch, project_file};

const FIRST_REVISION: &str = "fixtures/frozen/v2-earthlike-revision-1.sov";

/// A slope that rises from black in the west to white in the east.
fn write_slope(scratch: &Scratch) {
    let greys: Vec<u8> = (0..8).flat_map(|_| 0..=u8::MAX).collect();
    scratch.write("slope.png", Png::grey(Size::new(256, 8), &greys).encode().unwrap());
}

#[test]
fn a_save_holds_all_that_it_takes_to_make_it_again() {
    let scratch = Scratch::new();
    scratch.run(
        0,
        "generate --seed 5 --preset pangaea --set climate.warmth=0.1 --size 160x120 -o w.sov",
    );
    let bytes = scratch.read("w.sov");
    let Save { header, layers, .. } = Save::decode(&bytes).unwrap();
    let origin = Origin::of(&header).unwrap();
    let world = origin.generate().unwrap();
    assert!(layers == (&world).try_into().unwrap());
    assert_eq!(header.parse(keys::NATIONS).unwrap(), Some(world.nations));
    assert_eq!(
        strategic_points(&layers, header.sea_level().unwrap(), &origin.recipe).unwrap(),
        world.points
    );
}

#[test]
fn a_save_of_the_first_revision_is_checked_and_repaired_to_its_own_bytes() {
    let (scratch, save) = (Scratch::new(), std::fs::read(project_file(FIRST_REVISION)).unwrap());
    scratch.write("old.sov", &save);
    scratch.run(0, "validate old.sov --deep --strict");
    scratch.write("cut.sov", &save[..save.len() / 2]);
    scratch.write("r.toml", "preset = 'earthlike'\n[nations]\ncount = 4");
    for recipe in ["", "--recipe r.toml"] {
        scratch.run(0, &format!("repair cut.sov {recipe} --force -o mended.sov"));
        assert!(scratch.read("mended.sov") == save, "{recipe}");
    }
}

#[test]
fn a_lake_is_called_one_and_holds_fish() {
    let scratch = Scratch::new();
    scratch.run(
        0,
        "generate --seed 7 --preset earthlike --size 200x200 --set climate.warmth=0.5 -o w.sov",
    );
    let bytes = scratch.read("w.sov");
    let save = Save::decode(&bytes).unwrap();
    let level =
        |x, y| save.tile(Point::new(x, y)).ok().filter(|it| it.river).map(|it| it.elevation);
    let around =
        |(x, y): (usize, usize)| (0..9).map(move |it| level(x + it % 3 - 1, y + it / 3 - 1));
    let mut water = (1..199)
        .flat_map(|y| (1..199).map(move |x| (x, y)))
        .filter(|&(x, y)| level(x, y).is_some());
    let alike = |at: (usize, usize)| around(at).filter(|&it| it == level(at.0, at.1)).count();
    let (lake, river) =
        (water.clone().find(|&at| alike(at) == 9), water.find(|&at| alike(at) == 1));
    let tile = |(x, y)| scratch.run(0, &format!("inspect w.sov --tile {x},{y} --json")).json();
    let (lake, river) = (tile(lake.unwrap()), tile(river.unwrap()));
    assert!(lake["lake"] == true && lake["resource"] == "fish", "{lake}");
    assert!(river["lake"] == false && river["river"] == true, "{river}");
}

#[test]
fn a_sea_level_that_floods_nothing_is_pointed_out() {
    let run = Scratch::new()
        .run(0, "generate --preset earthlike --size 40x40 --set map.seaLevel=0.6 -o w.sov");
    assert!(run.stderr.contains("map.landRatio") && run.stderr.contains("flood"), "{}", run.stderr);
}

#[test]
fn a_heightmap_decides_the_land_and_the_save_says_so() {
    let scratch = Scratch::new();
    write_slope(&scratch);
    for (flags, land) in
        [("", 0.63), ("--set map.seaLevel=0.8", 0.2), ("--set map.landRatio=0.5", 0.5)]
    {
        let command =
            format!("generate --heightmap slope.png --size 100x60 {flags} --json --force -o w.sov");
        let made = scratch.run(0, &command).json();
        assert!((made["land"].as_f64().unwrap() - land).abs() < 0.005, "{flags}: {made}");
    }
    let bytes = scratch.read("w.sov");
    let refusal = Origin::of(&Save::decode(&bytes).unwrap().header).unwrap_err();
    assert!(refusal.message.contains("heightmap"), "{refusal}");
}

#[test]
fn refuses_a_heightmap_that_it_cannot_use() {
    let scratch = Scratch::new();
    write_slope(&scratch);
    scratch.write("notes.png", "not a picture");
    scratch.refuses("generate --heightmap notes.png -o w.sov", &["notes.png", "expected a PNG"]);
    scratch.refuses("generate --heightmap gone.png -o w.sov", &["gone.png"]);
    scratch.refuses("generate --heightmap slope.png --preset classic -o w.sov", &["earthlike"]);
    scratch
        .refuses("generate --heightmap slope.png --landmask slope.png -o w.sov", &["--landmask"]);
    scratch.refuses(
        "generate --heightmap slope.png --set heightmap.highest=9999 -o w.sov",
        &["slope.png", "no land", "heightmap.metres"],
    );
    assert_eq!(scratch.names("."), ["notes.png", "slope.png"]);
}

#[test]
fn with_no_size_the_map_keeps_the_pictures_shape() {
    let scratch = Scratch::new();
    write_slope(&scratch);
    scratch.write("preset.toml", "preset = 'pangaea'");
    scratch.write("sized.toml", "[map]\nwidth = 50\nheight = 40");
    for (flags, size) in [
        ("-r preset.toml", [2000, 63]),
        ("--set map.width=320", [320, 10]),
        ("-r sized.toml", [50, 40]),
    ] {
        let made = scratch
            .run(0, &format!("generate --heightmap slope.png {flags} --json --force -o w.sov"))
            .json();
        assert_eq!([&made["width"], &made["height"]], size, "{flags}");
    }
}

#[test]
fn a_sketch_is_a_land_mask_and_not_a_heightmap() {
    let scratch = Scratch::new();
    let greys = Vec::from_iter((0..1200).map(|pixel| if pixel % 40 < 10 { 255 } else { 0 }));
    scratch.write("sketch.png", Png::grey(Size::new(40, 30), &greys).encode().unwrap());
    scratch.refuses("generate --heightmap sketch.png -o w.sov", &["sketch.png", "--landmask"]);
    let made =
        scratch.run(0, "generate --landmask sketch.png -s 1 --size 120x90 --json -o w.sov").json();
    assert!((made["land"].as_f64().unwrap() - 0.25).abs() < 0.02, "{made}");
    scratch.run(0, "validate --strict w.sov");
}

#[test]
fn the_heights_that_sov_writes_are_read_back() {
    let scratch = Scratch::new();
    let land = |command: &str| {
        scratch.run(0, &format!("generate -s 3 --size 160x90 {command} --json --force")).json()["land"].as_f64().unwrap()
    };
    let original = land("--preset earthlike -o w.sov");
    scratch.run(0, "unpack w.sov --layers npy -o w");
    scratch.run(0, "export w.sov --for godot -o godot");
    for file in ["w/elevation.npy", "godot/heightmap.r16"] {
        assert!(
            (land(&format!("--heightmap {file} -o again.sov")) - original).abs() < 0.002,
            "{file}"
        );
    }
}
