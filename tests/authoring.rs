//! `sov edit`, `generate --edits`, `pack --derive` and a save's own recipe.

use std::fs;

use sov_savefmt::{Biome, Point, Save, SaveFile};

use crate::support::{Scratch, gzip};

const WORLD: &str = "generate --preset earthlike --seed 7 --size 300x300 --id a --created-at 1";
const EDITS: &str = r#"
size = "2000x2000"

[[edit]]
do = "land"
at = [1000, 400]
radius = 120

[[edit]]
do = "mountains"
path = [[1180, 900], [1280, 1240]]
width = 70

[[edit]]
do = "nation"
nation = 3
name = "Łęczyca"
"#;

fn with_world() -> Scratch {
    let scratch = Scratch::new();
    scratch.run(0, &format!("{WORLD} -o world.sov"));
    scratch.write("edits.toml", EDITS);
    scratch
}

fn is_land(scratch: &Scratch, name: &str, x: usize, y: usize) -> bool {
    let bytes = scratch.read(name);
    Save::decode(&bytes).unwrap().tile(Point::new(x, y)).unwrap().biome > Biome::Ocean
}

#[test]
fn an_edit_says_what_it_changed_and_draws_it() {
    let scratch = with_world();
    let run = scratch.run(0, "edit world.sov edits.toml -o new.sov --preview look.png");
    for words in
        ["edits.toml:4: land: changed", "became land", "edits.toml:14: nation: changed the header"]
    {
        assert!(run.stdout.contains(words), "{}", run.stdout);
    }
    assert!(!is_land(&scratch, "world.sov", 150, 60) && is_land(&scratch, "new.sov", 150, 60));
    assert!(scratch.read("look.png").starts_with(b"\x89PNG"));
    assert_eq!(scratch.run(0, "validate --strict new.sov").stderr, "");

    let json = scratch.run(0, "edit world.sov edits.toml --preview look.png --json").json();
    assert_eq!(
        (&json["path"], &json["edits"][0]["do"], &json["edits"][0]["line"]),
        (&().into(), &"land".into(), &4.into())
    );
    assert!(json["edits"][0]["landGained"].as_u64() > Some(500));
    assert!(json["edits"][1]["layers"]["elevation"].as_u64() > Some(500));
}

#[test]
fn generating_with_edits_is_generating_and_then_editing() {
    let scratch = with_world();
    for world in
        [WORLD.to_owned(), "generate --seed 42 --size 300x300 --id a --created-at 1".into()]
    {
        for version in [1, 2] {
            let world = format!("{world} --format-version {version} -f");
            scratch.run(0, &format!("{world} -o a.sov"));
            scratch.run(0, "edit a.sov edits.toml --in-place");
            let json =
                scratch.run(0, &format!("{world} --edits edits.toml -o b.sov --json")).json();
            assert!(scratch.read("a.sov") == scratch.read("b.sov"), "{world}");
            assert_eq!(json["edits"].as_array().unwrap().len(), 3);
        }
    }
}

#[test]
fn a_save_keeps_its_form() {
    let scratch = with_world();
    scratch.write("none.toml", "# Nothing yet.\n");
    scratch.write("zipped.sov", gzip(&scratch.read("world.sov")));
    scratch.run(0, "migrate world.sov --to 2 -o two.sov");
    scratch.run(0, "edit world.sov edits.toml -o plain.sov");
    for name in ["world.sov", "zipped.sov", "two.sov"] {
        scratch.run(0, &format!("edit {name} none.toml -o out.sov -f"));
        assert!(scratch.read("out.sov") == scratch.read(name), "{name}");
        scratch.run(0, &format!("edit {name} edits.toml -o out.sov -f"));
        scratch.run(0, "diff out.sov plain.sov");
        let form = |name| {
            let file = SaveFile::open(scratch.path(name)).unwrap();
            (file.form.version(), file.is_gzipped)
        };
        assert_eq!(form("out.sov"), form(name), "{name}");
        let piped = scratch.run(0, &format!("edit {name} edits.toml -o -")).bytes;
        assert!(piped == scratch.read("out.sov"), "{name}");
    }
}

#[test]
fn a_bad_edit_writes_nothing_and_an_idle_one_is_named() {
    let scratch = with_world();
    let before = scratch.read("world.sov");
    scratch.write("bad.toml", "\n[[edit]]\ndo = 'river'\npath = [[0, 0], [9, 9]]");
    let words = ["line 2", "bad.toml", "starts at sea"];
    scratch.refuses("edit world.sov edits.toml bad.toml --in-place --preview p.png", &words);
    scratch.refuses(&format!("{WORLD} --edits bad.toml -o new.sov"), &words);
    scratch.refuses("edit edits.toml world.sov -o new.sov", &["expected a file of edits"]);
    scratch.refuses("edit world.sov edits.toml -o edits.toml -f", &["also an input"]);
    scratch.refuses("edit world.sov edits.toml", &["--in-place"]);
    assert_eq!(scratch.names("."), ["bad.toml", "edits.toml", "world.sov"]);
    assert!(scratch.read("world.sov") == before);

    scratch.write("idle.toml", "[[edit]]\ndo = 'sea'\nat = [150, 20]\nradius = 3");
    let run = scratch.run(0, "edit world.sov idle.toml --in-place --quiet");
    assert!(
        run.stderr.contains("idle.toml:1: sea changed no tile: there is no land there"),
        "{}",
        run.stderr
    );
}

#[test]
fn pictures_are_named_relative_to_their_edit_file() {
    let scratch = with_world();
    let mask =
        image::GrayImage::from_fn(30, 30, |x, y| [255 * u8::from(x / 4 == 3 && y / 4 == 1)].into());
    scratch.write("maps/isle.json", r#"{"edit": [{"do": "land", "mask": "isle.png"}]}"#);
    mask.save(scratch.path("maps/isle.png")).unwrap();
    scratch.run(0, "edit world.sov maps/isle.json --in-place");
    assert!(is_land(&scratch, "world.sov", 140, 60));
}

#[test]
fn painted_elevation_is_followed_on_request() {
    let scratch = with_world();
    scratch.run(0, "unpack world.sov --layers png -o painted");
    let mut picture = image::open(scratch.path("painted/elevation.png")).unwrap().into_luma16();
    scratch.run(0, "unpack world.sov -o raw");
    let mut raw = scratch.read("raw/elevation.raw");
    for (x, y) in (140..160).flat_map(|x| (50..70).map(move |y| (x, y))) {
        picture.put_pixel(x, y, [32768].into());
        raw.as_chunks_mut().0[(y * 300 + x) as usize] = 0.5_f32.to_le_bytes();
    }
    picture.save(scratch.path("painted/elevation.png")).unwrap();
    scratch.write("raw/elevation.raw", raw);
    for folder in ["painted", "raw"] {
        assert!(
            scratch.run(0, &format!("pack {folder} -o plain.sov -f")).stderr.contains("--derive")
        );
        let run = scratch.run(0, &format!("pack {folder} --derive -o new.sov -f"));
        assert!(
            run.stdout.contains("400 became land") && run.stderr.is_empty(),
            "{}{}",
            run.stdout,
            run.stderr
        );
        assert!(!is_land(&scratch, "plain.sov", 150, 60) && is_land(&scratch, "new.sov", 150, 60));
    }

    // Raw layers of a save that was edited before: only that save can tell the new change from the old.
    fs::remove_dir_all(scratch.path("raw")).unwrap();
    scratch.run(0, "unpack new.sov -o raw");
    scratch.refuses("pack raw --derive -o again.sov", &["--unpainted"]);
    let run = scratch.run(0, "pack raw --derive --unpainted new.sov -o again.sov");
    assert!(
        run.stderr.contains("nothing to do")
            && scratch.read("again.sov") == scratch.read("new.sov")
    );
}

#[test]
fn a_save_stands_for_its_recipe() {
    let scratch = Scratch::new();
    let settings = "--preset archipelago --size 90x60 --set climate.warmth=0.2";
    let stamp = "--seed 3 --id a --created-at 1";
    scratch.run(0, &format!("generate {settings} {stamp} -o a.sov"));
    assert_eq!(
        scratch.run(0, "recipe a.sov").stdout,
        scratch.run(0, &format!("recipe {settings}")).stdout
    );
    scratch.run(0, &format!("generate --recipe a.sov {stamp} -o b.sov"));
    assert!(scratch.read("a.sov") == scratch.read("b.sov"));
    for settings in ["--preset island", "--preset highlands", "--set map.seaLevel=0.3"] {
        // The game's own files record no recipe.
        scratch.run(0, &format!("generate {settings} --size 300x300 {stamp} -o c.sov -f"));
        scratch.run(0, &format!("generate --recipe c.sov {stamp} -o d.sov -f"));
        assert!(scratch.read("c.sov") == scratch.read("d.sov"), "{settings}");
    }
    scratch.run(0, "generate --set elevation.scale=0.01 --size 90x60 -o c.sov -f");
    scratch.refuses("recipe c.sov", &["records no recipe"]);
    assert_eq!(scratch.run(0, "recipe a.sov --size 10x20 --json").json()["map"]["height"], 20);
    for arguments in ["recipe a.sov", "recipe --recipe a.sov"] {
        scratch.refuses(&format!("{arguments} -o a.sov --force"), &["also an input"]);
    }
}
