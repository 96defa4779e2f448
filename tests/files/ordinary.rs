//! Files as people save and name them are read, or else named.

use super::two_worlds;
use crate::list_support::findings;
use crate::support::{Scratch, gzip};

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(unit).collect()
}

#[test]
fn text_may_be_utf_16() {
    let scratch = two_worlds();
    scratch.run(0, "unpack a.sov -o w");
    let recipe = scratch.run(0, "recipe --set nations.count=3").stdout;
    let header = String::from_utf8(scratch.read("w/header.json")).unwrap();
    let files = [
        ("t/r.toml", &*recipe),
        ("t/slot.json", r#"{"tags": {"q": {"who": "Île 龍 🐉"}}}"#),
        ("t/list.txt", "moved:_s|a,,rock,,1,2\n"),
        ("t/gate.js", "R.gate = {i: [['i', 'keys', '==0']]};\n"),
        ("t/land_0_0.json", r#"{"defaultData": "_s|b,,log,,3,4"}"#),
        ("w/header.json", &header),
    ];
    let results = || {
        [
            "recipe --recipe t/r.toml",
            "state show t/slot.json",
            "state check t/slot.json t/gate.js",
            "items resolve --lands t --moved t/list.txt",
            "validate --strict t",
            "pack w -o -",
        ]
        .map(|arguments| scratch.run(0, arguments).bytes)
    };
    files.iter().for_each(|(name, text)| scratch.write(name, text));
    let expected = results();
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        files.iter().for_each(|(name, text)| scratch.write(name, utf16(text, unit)));
        assert!(results() == expected);
    }
}

#[test]
fn malformed_text_is_an_error_with_its_place() {
    let scratch = Scratch::new();
    scratch.write("latin.toml", b"[map]\n# \xe9\n");
    scratch.refuses("recipe --recipe latin.toml", &["line 2, column 3", "0xE9"]);
    scratch.write("half.toml", [&utf16("[map]\n# ", u16::to_le_bytes)[..], b"\0\xd8a\0"].concat());
    scratch.refuses("recipe --recipe half.toml", &["line 2, column 3", "UTF-16"]);
}

#[test]
fn a_recipe_can_be_written_to_a_file() {
    let scratch = Scratch::new();
    let printed = scratch.run(0, "recipe --preset island").stdout;
    for name in ["r.toml", "r.json"] {
        scratch.run(0, &format!("recipe --preset island -o {name}"));
        assert_eq!(scratch.run(0, &format!("recipe --recipe {name}")).stdout, printed);
        scratch.refuses(&format!("recipe -o {name}"), &["already exists"]);
    }
    assert!(scratch.read("r.toml") == printed.as_bytes() && scratch.read("r.json")[0] == b'{');
}

#[test]
fn zeros_may_pad_a_gzip_but_other_bytes_may_not() {
    let scratch = two_worlds();
    let save = scratch.read("a.sov");
    let members = [gzip(&save[..999]), gzip(&save[999..])].concat();
    for padding in [1, 9, 10_240] {
        scratch.write("a.sov.gz", [&members[..], &vec![0; padding]].concat());
        scratch.run(0, "validate --strict a.sov.gz");
        scratch.run(0, "diff a.sov a.sov.gz");
    }
    scratch.write("a.sov.gz", [&members[..], &[0; 20], b"more"].concat());
    assert_eq!(findings(&scratch, 1, "a.sov.gz"), "checksum");
}

#[test]
fn every_command_takes_a_file_for_the_same_kind() {
    let scratch = two_worlds();
    scratch.write("x.sov", "moved:_s|a,,rock,,1,2");
    scratch.write("moved.txt", scratch.read("a.sov"));
    for arguments in
        ["validate --strict .", "validate x.sov", "diff x.sov x.sov", "items show x.sov"]
    {
        scratch.run(0, arguments);
    }
    scratch.refuses("inspect x.sov", &["items show"]);
    scratch.run(0, "diff moved.txt a.sov");

    scratch.write("x.sov", "{}");
    assert_eq!(findings(&scratch, 1, "x.sov"), "not-a-save");
    scratch.refuses("diff x.sov a.sov", &["not-a-save"]);
    scratch.refuses("state show x.sov", &["not-a-save"]);
}

#[test]
fn validate_checks_emptied_files_and_counts_what_it_passes_over() {
    let scratch = Scratch::new();
    scratch.write("t/package.json", r#"{"name": "game"}"#);
    scratch.write("t/logo.png", "");
    scratch.write("t/good.json", r#"{"flags": {"i": {"a": 1}}}"#);
    assert!(scratch.run(0, "validate --strict t").stdout.contains("2 other files passed over"));
    assert_eq!(scratch.run(0, "validate t --json").json()["passedOver"], 2);
    for (name, bytes, code) in [
        ("savedata.json", &b""[..], "syntax"),
        ("savedata.json", &[0; 300], "zeroed"),
        ("savedata.json", b"null", "syntax"),
        ("slot2.json", b"", "syntax"),
        ("gates.js", &[0; 300], "zeroed"),
        ("moved.txt", b"", "syntax"),
        ("slot.json", br#"{"flag": {"i": {"a": 1}}}"#, "syntax"),
        ("slot.json", br#"{"Flags": {"i": {"a": 1}}, "tags": {}}"#, "unknown-key"),
    ] {
        scratch.write(&format!("t/{name}"), bytes);
        assert_eq!(findings(&scratch, 1, "--strict t"), code, "{name}");
        std::fs::remove_file(scratch.path(&format!("t/{name}"))).unwrap();
    }
}

#[cfg(unix)]
#[test]
fn a_linked_folder_is_searched_once_and_a_loop_is_no_error() {
    let scratch = two_worlds();
    scratch.write("elsewhere/cut.sov", &scratch.read("a.sov")[..50_000]);
    scratch.write("t/a.sov", scratch.read("a.sov"));
    std::os::unix::fs::symlink("../elsewhere", scratch.path("t/linked")).unwrap();
    std::os::unix::fs::symlink(".", scratch.path("t/loop")).unwrap();
    std::os::unix::fs::symlink("../elsewhere", scratch.path("t/again")).unwrap();
    assert_eq!(findings(&scratch, 1, "t"), "truncated");
    scratch.refuses("migrate t --to 1 --check", &["cut.sov", "1 of 2"]);
}

#[test]
fn pack_reads_a_name_in_another_case_and_names_what_it_leaves_out() {
    let scratch = two_worlds();
    scratch.run(0, "unpack a.sov --layers png -o w");
    scratch.run(0, "unpack b.sov --layers png -o other");
    assert_eq!(scratch.run(0, "pack w -o same.sov").stderr, "");

    let painted = scratch.read("other/elevation.png");
    scratch.write("w/elevation copy.png", &painted);
    assert!(scratch.run(0, "pack w -o -").stderr.contains("elevation copy.png is left out"));
    scratch.write("w/elevation.PNG", &painted);
    // Some file systems take the two names for one.
    if scratch.names("w").contains(&"elevation.PNG".into()) {
        scratch.refuses("pack w -o -", &["elevation.PNG", "elevation.png"]);
        scratch.refuses("unpack a.sov --layers png -o w --force", &["elevation.PNG"]);
    }
    std::fs::remove_file(scratch.path("w/elevation.png")).unwrap();
    scratch.write("w/elevation.PNG", &painted);
    let run = scratch.run(0, "pack w -o painted.sov --json");
    assert!(run.stderr.contains("elevation.PNG") && run.json()["painted"]["elevation"].is_u64());
}

#[test]
fn a_name_that_has_no_effect_is_named() {
    let scratch = two_worlds();
    scratch.write("s.json", r#"{"flags": {"i": {"gold": 1}}, "version": 2}"#);
    scratch.write("slip.json", r#"{"flag": {"i": {"gold": 1}}, "tags": {}}"#);
    assert_eq!(scratch.run(0, "state set s.json --unset i.gold -q").stderr, "");
    for (arguments, words) in [
        ("state set s.json --unset i.glod", "i.glod is not among the flags"),
        ("state set s.json --unset i.glod", "the flags have i.gold"),
        ("state set s.json --unset-tag i.gold", "the flags have i.gold"),
        ("state show slip.json", "`flag` is ignored; did you mean `flags`?"),
        ("diff a.sov a.sov --ignore id,createdat", "--ignore createdat has no effect"),
    ] {
        let stderr = scratch.run(0, arguments).stderr;
        assert!(stderr.contains(words), "sov {arguments}: {stderr}");
    }
}

#[test]
fn a_moved_item_is_spelt_as_the_game_reads_it() {
    let scratch = Scratch::new();
    for (start, moves, end) in [
        ("0.3,0.7", &["--by -0.1,0.1", "--by -0.2,0.2"][..], "0,1"),
        ("1e-7,5", &["--by 0,1"], "0.0000001,6"),
        ("0,0", &["--to -2.5e-17,1e21"], "-0.000000000000000025,1000000000000000000000"),
    ] {
        scratch.write("moved.txt", format!("moved:_s|a,,rock,,{start}"));
        for how in moves {
            scratch.run(0, &format!("items move moved.txt a {how} --in-place"));
        }
        assert_eq!(
            String::from_utf8(scratch.read("moved.txt")).unwrap(),
            format!("moved:_s|a,,rock,,{end}")
        );
    }
}
