//! `sov items`, and `diff` and `validate` on lists and lands.

use serde_json::{Value, json};
use sov_savefmt::{FormatVersion, Reading, Save};

use crate::list_support::{findings, scratch_with};
use crate::support::{Scratch, gzip, project_file, small_save};

/// A folder with the fixtures' `lands` and `moved.txt`.
fn village() -> Scratch {
    scratch_with("fixtures/items")
}

fn column(items: &Value, key: &str) -> String {
    let cells = items["items"].as_array().unwrap().iter().map(|item| item[key].as_str().unwrap());
    cells.collect::<Vec<_>>().join(" ")
}

#[test]
fn show_prints_a_tree_totals_and_the_quota() {
    let scratch = village();
    let world = scratch.run(0, "items show moved.txt --lands lands").stdout;
    assert!(
        world.contains("  shopkeeper s1 at 1600,700\n    pouch p\n      gem_02 g ×2\n"),
        "{world}"
    );
    assert!(world.contains("gem_02      2      3\n"), "{world}");
    let totals = &scratch.run(0, "items show moved.txt --json").json()["totals"];
    let characters = scratch.read("moved.txt").len();
    assert_eq!(totals["storage"], json!({"characters": characters, "quota": 5_000_000}));
    assert_eq!((&totals["items"], &totals["types"]["rock_02"]["items"]), (&json!(7), &json!(3)));
}

#[test]
fn show_stays_small_however_deep_containers_nest() {
    let chain: String = (0..100_000).map(|at| format!("/k{at}|k{},,box", at + 1)).collect();
    let shown =
        Scratch::new().pipe(0, "items show -", format!("moved:_me|k0,,box{chain}").as_bytes());
    assert!(shown.stdout.contains("[100000 deep] box k100000\n") && shown.bytes.len() < 8_000_000);
}

#[test]
fn resolve_gives_the_surrounds() {
    let scratch = village();
    let resolve = |around| {
        scratch
            .run(0, &format!("items resolve --lands lands --moved moved.txt {around} --json"))
            .json()
    };
    assert_eq!(column(&resolve(""), "id"), "a b c f fire1 g k7 n1 p s1 t2 y");
    assert_eq!(column(&resolve("--around -1_0"), "id"), "a c fire1 k7 y");
    let carried = json!({"id": "y", "list": "_me", "type": "gem_02", "qty": 1, "x": 0, "y": 0});
    assert_eq!(resolve("--around 4_1"), json!({"items": [carried]}));
    scratch.refuses("items resolve --lands broken", &["broken", "land_<X>_<Y>.json"]);
}

#[test]
fn edits_are_printed_unless_told_where_to_go() {
    let scratch = village();
    let edit = |arguments, text: &str| scratch.pipe(0, arguments, text.as_bytes()).stdout;
    assert_eq!(
        edit("items move - b --by 40,-1 --lands lands", "moved:"),
        "moved:_s|b,,rock_02,,1020,499"
    );
    assert_eq!(
        edit("items move - a --into _me", "_s|a,,ore,2,1,1;b,,ore\r\n"),
        "_s|b,,ore _me|a,,ore,2"
    );
    assert_eq!(
        edit("items move - a --to -5,6 --into _u", "moved:k|a,,ore"),
        "moved:_u|a,,ore,,-5,6"
    );
    assert_eq!(edit("items remove - f --lands lands", ""), "moved:_x|f,,rock_02,,3500,1500");
    assert_eq!(edit("items remove - new --lands lands", "_s|new,,ore"), "moved:");
    assert_eq!(edit("items remove - a --forget", "_x|a,,ore"), "moved:");
    assert_eq!(edit("items compact - --lands lands", "moved:_s|f,,rock_02,,3500,1500"), "moved:");

    let added = scratch.run(0, "items add moved.txt ore --into k7 --lands lands --in-place --json");
    let entry = format!("k7|c,,coal_02,1;{},,ore/", added.json()["id"].as_str().unwrap());
    assert!(String::from_utf8(scratch.read("moved.txt")).unwrap().contains(&entry));
}

#[test]
fn a_refused_edit_leaves_the_file_alone() {
    let scratch = village();
    scratch.refuses("items add moved.txt 'a;b' --at 1,1 --in-place", &["`a;b`", "delimiters"]);
    scratch.refuses("items move moved.txt k7 --to 1,1 --in-place", &["`k7`", "lands"]);
    scratch
        .refuses("items move moved.txt k7 --into c --lands lands --in-place", &["inside itself"]);
    scratch.refuses("items move broken/duplicate-id.txt a --to 1,1", &["ambiguous"]);
    scratch.refuses("items compact broken/duplicate-id.txt -o moved.txt", &["--force"]);
    scratch.refuses("items show broken/seven-fields.txt", &["line 1, column 10", "seven-field"]);
    assert_eq!(
        scratch.read("moved.txt"),
        std::fs::read(project_file("fixtures/items/moved.txt")).unwrap()
    );
}

#[test]
fn convert_goes_round() {
    let scratch = village();
    scratch.run(0, "items convert moved.txt --to plain -o plain.txt");
    scratch.run(0, "items convert plain.txt --to json -o moved.json");
    assert_eq!(
        scratch.run(0, "items convert plain.txt --to named").bytes,
        scratch.read("moved.txt")
    );
    let tidy =
        String::from_utf8(scratch.read("moved.txt")).unwrap().replace("coal_02,1", "coal_02");
    assert_eq!(scratch.run(0, "items convert moved.json").stdout, tidy);
    assert_eq!(scratch.run(0, "diff plain.txt moved.json --json").json(), json!({"items": []}));
}

#[test]
fn an_edit_inside_a_save_changes_nothing_else() {
    let scratch = village();
    let mut save = small_save("Camp", 1);
    save.header.set("items", "moved:_s|a,,ore,,1,2").unwrap();
    save.header.set_raw("later", r#"[1E2, "\ud800"]"#).unwrap();
    let mut edited = save.clone();
    edited.header.set("items", "moved:_me|a,,ore").unwrap();
    for version in FormatVersion::ALL {
        scratch.write("camp.sov", save.encode(version).unwrap());
        scratch.refuses("items move camp.sov a --into _me", &["--in-place"]);
        scratch.run(0, "items move camp.sov a --into _me --in-place");
        assert!(scratch.read("camp.sov") == edited.encode(version).unwrap());
        assert_eq!(scratch.run(0, "items convert camp.sov").stdout, "moved:_me|a,,ore");
    }
    scratch.write("zipped.sov", gzip(&save.encode(FormatVersion::V1).unwrap()));
    scratch.run(0, "items move zipped.sov a --into _me --in-place");
    let contents = sov_savefmt::Contents::new(scratch.read("zipped.sov")).unwrap();
    assert!(contents.was_gzipped() && Save::decode(&contents).unwrap() == edited);
}

#[test]
fn an_emptied_file_never_passes_silently_for_an_empty_list() {
    let scratch = Scratch::new();
    scratch.write("camp.sov", small_save("Camp", 1).encode(FormatVersion::V1).unwrap());
    scratch.write("lost.sov", "");
    scratch.write("lost", "");
    scratch.refuses("items add lost.sov ore --at 1,1 --in-place", &["not-a-save"]);
    scratch.refuses("diff camp.sov lost", &["lost is no save"]);
    assert!(scratch.run(0, "items show lost").stderr.contains("blank"));
    scratch.write("land_0_0.json", "");
    scratch.refuses("items show land_0_0.json", &["found the end of the file"]);
}

#[test]
fn a_delta_stays_a_delta() {
    let scratch = Scratch::new();
    scratch.run(0, "generate --seed 3 --size 40x30 -o world.sov");
    scratch.run(0, "migrate world.sov --to 2 --base seed -o delta.sov");
    scratch.run(0, "items add delta.sov ore --at 1,2 --id a --in-place");
    assert!(Reading::new(&scratch.read("delta.sov")).summary().unwrap().base.is_some());
    assert_eq!(
        column(&scratch.run(1, "diff world.sov delta.sov --json").json(), "change"),
        "added"
    );
}

#[test]
fn lands_against_a_moved_list_show_all_that_a_player_did() {
    let scratch = village();
    let story = "\
1 item added
  campfire fire1 is new on the surface at 560,420
1 item removed
  tree_02 t1 is no longer on the surface at 700,180
1 item transferred
  gem_02 y went from underground to the player's inventory
2 items moved
  rock_02 b moved 40 east, into land 1_0
  rock_02 f moved 2019.75 west and 640 north, into land 1_0
1 item changed
  coal_02 c: quantity 3 became 1
";
    assert_eq!(scratch.run(1, "diff lands moved.txt").stdout, story);
    scratch.run(1, "diff lands moved.txt --png moves.png");
    let picture = image::load_from_memory(&scratch.read("moves.png")).unwrap().into_rgb8();
    assert!(picture.pixels().filter(|pixel| pixel.0 == [0, 94, 170]).count() > 700, "a long arrow");
}

#[test]
fn with_lands_an_item_on_one_side_has_moved_from_its_default() {
    let scratch = village();
    scratch.write("empty.txt", "moved:");
    scratch.write("one.txt", "_s|b,,rock_02,,1020,500");
    let rock = |x| json!({"id": "b", "list": "_s", "type": "rock_02", "qty": 1, "x": x, "y": 500});
    let added = json!([{"id": "b", "change": "added", "before": null, "after": rock(1020)}]);
    assert_eq!(scratch.run(1, "diff empty.txt one.txt --json").json(), json!({"items": added}));
    let moved = json!([{"id": "b", "change": "moved", "before": rock(980), "after": rock(1020)}]);
    assert_eq!(
        scratch.run(1, "diff empty.txt one.txt --lands lands --json").json()["items"],
        moved
    );
}

#[test]
fn a_land_is_compared_with_a_copy_of_any_name() {
    let scratch = village();
    let land = String::from_utf8(scratch.read("lands/land_3_1.json")).unwrap();
    scratch.write("copy.json", land.replace("tan", "peru"));
    let story = scratch.run(1, "diff lands/land_3_1.json copy.json").stdout;
    assert_eq!(story, "land 3_1: background \"tan\" became \"peru\"\n");
}

#[test]
fn validate_checks_lists_against_the_lands_beside_them() {
    let scratch = village();
    let codes = |exit_code, arguments| findings(&scratch, exit_code, arguments);
    assert_eq!(codes(0, "moved.txt --strict"), "");
    assert_eq!(codes(0, "lands moved.txt"), "redundant-entry");
    assert_eq!(codes(1, "broken"), "container-loop duplicate-id old-layout");
    scratch.write("lands/land_9_9.json", r#"{"defaultData": "_s|f,,ore,,1,1000 lost|z,,ore"}"#);
    assert_eq!(codes(1, "lands"), "duplicate-id outside-land missing-holder");

    let mut save = small_save("Camp", 1);
    save.header.set("items", "moved:a|a,,box").unwrap();
    scratch.write("camp.sov", save.encode(FormatVersion::V2).unwrap());
    assert_eq!(codes(1, "camp.sov"), "container-loop");
}

#[test]
fn files_saved_on_windows_give_the_same_result() {
    let scratch = village();
    let clean = scratch.run(1, "diff lands moved.txt --json").stdout;
    for name in ["moved.txt", "lands/land_0_0.json"] {
        let text = String::from_utf8(scratch.read(name)).unwrap().replace('\n', "\r\n");
        scratch.write(name, format!("\u{feff} {} \r\n\r\n", text.replace(';', " ; ")));
    }
    assert_eq!(scratch.run(1, "diff lands moved.txt --json").stdout, clean);
}

#[test]
fn a_type_stays_text_on_the_terminal() {
    let scratch = Scratch::new();
    scratch.write("a.txt", "moved:");
    scratch.write("b.txt", "_me|a,,\u{9b}2J\u{202e}x");
    for (code, arguments) in
        [(0, "items show b.txt"), (1, "diff a.txt b.txt"), (1, "diff a.txt b.txt --json")]
    {
        let printed = scratch.run(code, arguments).stdout;
        assert!(printed.contains("2J") && !printed.contains(['\u{9b}', '\u{202e}']), "{printed}");
    }
}

#[test]
fn a_misnamed_land_is_not_left_out_silently() {
    let scratch = village();
    scratch.write("lands/land_9_9.json.txt", r#"{"defaultData": "_s|z,,ore"}"#);
    let warning = scratch.run(0, "items resolve --lands lands").stderr;
    assert!(warning.contains("land_9_9.json.txt is left out"), "{warning}");
}
