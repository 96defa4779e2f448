//! `sov state`, and `diff` and `validate` on states and rules.

use serde_json::json;
use sov_savefmt::FormatVersion;

use crate::list_support::{findings, scratch_with};
use crate::support::{Scratch, small_save};

/// A folder with the fixtures' `state.json` and `rules.json5`.
fn quest() -> Scratch {
    scratch_with("fixtures/state")
}

#[test]
fn get_and_show_read_flags_and_tags() {
    let scratch = quest();
    let get = |name| scratch.run(0, &format!("state get state.json {name}")).stdout;
    assert_eq!([get("i.gold"), get("no.such")], ["12.5\n", "0\n"]);
    assert_eq!([get("quest.giver --tag"), get("quest.rival --tag")], ["the ferryman\n", ""]);
    assert!(
        scratch.run(0, "state show state.json").stdout.contains("flags (3)\n  i.gold = 12.5\n")
    );
    let stored: serde_json::Value = serde_json::from_slice(&scratch.read("state.json")).unwrap();
    assert_eq!(scratch.run(0, "state show state.json --json").json(), stored);
    scratch.refuses("state show rules.json5", &["expected a state or a save, found rules"]);
}

#[test]
fn set_edits_and_refuses_the_temporary_partition() {
    let scratch = quest();
    let set = "state set state.json i.keys=-2 --tag quest.giver=a=b --unset i.gold -o new.json";
    let story = "flag i.gold: 12.5 -> unset\nflag i.keys: 1 -> 0\n\
                 tag quest.giver: \"the ferryman\" -> \"a=b\"\n";
    assert_eq!(scratch.run(0, set).stdout, story);
    assert_eq!(scratch.run(1, "diff state.json new.json").stdout, story);
    let keys = json!({"partition": "i", "name": "keys", "before": 1, "after": 0});
    assert_eq!(scratch.run(1, "diff state.json new.json --json").json()["flags"][1], keys);
    scratch.refuses("state set state.json t.lap=1 --in-place", &["t.lap", "temporary"]);
    scratch.refuses("state set state.json i.gold=lots --in-place", &["a flag is a number"]);
}

#[test]
fn check_prints_the_tree_and_marks_what_failed() {
    let scratch = quest();
    let tree = "\
FAILS  all of
holds    i.keys >= 1  (is 1)
FAILS    any of
FAILS      t.lap == 2  (is 0)  <- in the way
FAILS      quest.stage > 2  (is 2)  <- in the way
";
    assert_eq!(scratch.run(1, "state check state.json rules.json5").stdout, tree);
    let passed = scratch.run(0, "state check state.json rules.json5 --rule gate --set t.lap=2");
    assert!(passed.stdout.starts_with("holds") && !passed.stdout.contains("<-"));
    let negated =
        scratch.pipe(1, "state check state.json -", b"{n: true, i: [['i', 'keys', '>0']]}");
    assert!(negated.stdout.ends_with("(is 1)  <- in the way, by holding\n"));
    scratch.refuses(
        "state check state.json broken/unquoted-test.json5",
        &["line 2, column 23", "'==1'"],
    );
}

#[test]
fn apply_reports_the_temporary_partition_and_never_stores_it() {
    let scratch = quest();
    let stored = scratch.read("state.json");
    let flags = json!({"i": {"gold": 17.5, "keys": 0}, "quest": {"stage": 2}, "t": {"seen": 1}});
    let tags = json!({"quest": {"giver": "the ferryman", "rival": null}});
    let tried = scratch.run(0, "state apply state.json rules.json5 --json").json();
    assert_eq!(tried, json!({"flags": flags, "tags": tags, "killed": true}));
    assert_eq!(scratch.read("state.json"), stored);

    assert!(
        scratch.run(0, "state apply state.json rules.json5 --in-place").stderr.contains("t.seen")
    );
    let expected = String::from_utf8(stored).unwrap().replace("12.5,\"keys\":1", "17.5,\"keys\":0");
    assert_eq!(scratch.read("state.json"), expected.as_bytes());
}

#[test]
fn a_save_of_either_version_carries_a_state() {
    let scratch = quest();
    let save = small_save("Camp", 1);
    let mut edited = save.clone();
    edited.header.set_raw("state", r#"{"flags":{"i":{"keys":2}}}"#).unwrap();
    for version in FormatVersion::ALL {
        scratch.write("old.sov", save.encode(version).unwrap());
        scratch.run(0, "state set old.sov i.keys=2 -o new.sov --force");
        assert!(scratch.read("new.sov") == edited.encode(version).unwrap());
        scratch.run(0, "state check new.sov rules.json5 --set t.lap=2");
        assert!(scratch.run(1, "diff old.sov new.sov").stdout.contains("flag i.keys: unset -> 2"));
        assert!(scratch.run(1, "diff new.sov state.json").stdout.contains("flag i.keys: 2 -> 1"));
    }
}

#[test]
fn validate_takes_states_and_rules() {
    let scratch = quest();
    let codes = |exit_code, arguments| findings(&scratch, exit_code, arguments);
    assert_eq!(codes(0, "state.json rules.json5 --strict"), "");
    assert_eq!(codes(1, "broken"), "bad-rule bad-rule syntax");
    scratch.write("lap.json", r#"{"flags": {"t": {"lap": 1}}}"#);
    assert_eq!(codes(0, "lap.json"), "temporary-stored");
}

#[test]
fn files_saved_on_windows_give_the_same_result() {
    let scratch = quest();
    let clean = scratch.run(0, "state apply state.json rules.json5 --json").stdout;
    for name in ["state.json", "rules.json5"] {
        let text = String::from_utf8(scratch.read(name)).unwrap().replace('\n', " \r\n");
        scratch.write(name, format!("\u{feff} {text}\r\n"));
    }
    assert_eq!(scratch.run(0, "state apply state.json rules.json5 --json").stdout, clean);
}

#[test]
fn a_state_copied_from_a_console_reads_without_its_quotes() {
    let scratch = Scratch::new();
    let stored = r#"{"tags":{"q":{"line":"it's \"mine\""}}}"#;
    let copies = [
        serde_json::to_string(stored).unwrap(),
        format!("`{}`", stored.replace('\\', r"\\")),
        format!("'{}'", stored.replace('\\', r"\\").replace('\'', r"\'")),
    ];
    for copy in copies {
        scratch.write("copy.txt", copy + "\r\n");
        assert_eq!(scratch.run(0, "state set copy.txt --unset no.such").stdout, stored);
        assert_eq!(findings(&scratch, 0, "copy.txt"), "");
    }
}
