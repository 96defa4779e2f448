use quick_xml::events::Event;
use serde_json::{Value, json};
use sov_savefmt::FormatVersion::{V1, V2};
use sov_savefmt::Layer;

use crate::edits::{assert_inert, hostile, isles, put};
use crate::support::{Scratch, gzip, project_file, small_save};

/// The findings of the one file that `arguments` name.
#[track_caller]
pub fn findings(scratch: &Scratch, code: i32, arguments: &str) -> Vec<Value> {
    let report = scratch.run(code, &format!("validate --format json {arguments}")).json();
    report["files"][0]["findings"].as_array().unwrap().clone()
}

/// A tree with a good save, one with a warning and one with an error.
fn mixed_tree() -> Scratch {
    let (scratch, bytes) = (Scratch::new(), small_save("A", 1).encode(V1).unwrap());
    scratch.write("saves/a/good.sov.gz", gzip(&bytes));
    scratch.write("saves/b/long.sov", [&bytes[..], b"tail"].concat());
    scratch.write("saves/cut, 100%.sov", &bytes[..900]);
    scratch.write("saves/package.json", r#"{"name": "game", "version": "1.0.0"}"#);
    scratch.write("saves/.git/old.sov", "");
    scratch
}

/// Each element of a well-formed XML text, with its attributes.
fn elements(xml: &str) -> Vec<String> {
    let (mut reader, mut elements) = (quick_xml::Reader::from_str(xml), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => {
                tag.attributes().for_each(|attribute| drop(attribute.unwrap()));
                elements.push(tag.to_string());
            }
            Event::Eof => return elements,
            _ => {}
        }
    }
}

#[test]
fn a_tree_gives_every_save_in_order_with_any_threads() {
    let scratch = mixed_tree();
    let report = scratch.run(1, "validate saves --json");
    let seen = |file: &Value| {
        json!([file["valid"], file["findings"][0]["code"], file["findings"][0]["severity"]])
    };
    let seen: Vec<_> = report.json()["files"].as_array().unwrap().iter().map(seen).collect();
    let expected = json!([
        [true, null, null],
        [true, "trailing-bytes", "warning"],
        [false, "truncated", "error"]
    ]);
    assert_eq!(json!(seen), expected);
    assert_eq!(scratch.run(1, "validate saves --format json --threads 1").stdout, report.stdout);
    assert!(
        scratch.run(1, "validate saves").stdout.ends_with("3 files, 2 valid: 1 error, 1 warning\n")
    );
    assert_eq!(scratch.run(1, "validate saves --quiet").stdout.lines().count(), 2);
}

#[test]
fn strict_fails_on_a_warning() {
    let scratch = mixed_tree();
    scratch.run(0, "validate saves/a saves/b");
    assert_eq!(
        scratch.run(1, "validate saves/b --strict --json").json()["files"][0]["valid"],
        false
    );
}

#[test]
fn only_a_file_that_cannot_be_opened_or_no_file_at_all_is_a_failure() {
    let scratch = mixed_tree();
    scratch.write("empty/notes.md", "");
    scratch.refuses("validate empty", &["empty", "no saves"]);
    let run = scratch.run(2, "validate saves/a nowhere.sov");
    assert!(run.stdout.contains("good.sov.gz: ok") && run.stderr.contains("nowhere.sov"));

    let header = r#"{"id":"a","name":"b","seed":1,"formatVersion":9}"#;
    scratch.write("new.sov", [&(header.len() as u32).to_le_bytes(), header.as_bytes()].concat());
    scratch.write("braces.sov", "{}");
    for (file, code) in
        [("new.sov", "too-new"), ("braces.sov", "not-a-save"), ("empty/notes.md", "not-a-save")]
    {
        assert_eq!(findings(&scratch, 1, file)[0]["code"], code);
    }
    scratch.pipe(0, "validate -", &scratch.read("saves/a/good.sov.gz"));
}

#[test]
fn every_bad_value_is_reported_at_once_at_its_own_bytes() {
    let scratch = Scratch::new();
    let mut save = isles(&scratch, 2);
    put(&mut save, Layer::Temperature, [17, 40], -7.0);
    put(&mut save, Layer::Ownership, [5, 6], 200.0);
    save.layers.bytes_mut(Layer::ResourceType).unwrap()[160 * 20..160 * 100].fill(99);
    let point = r#"{"x":160,"y":0,"type":"strait","value":1}"#;
    save.header.set_raw("strategicPoints", &format!("[{point}]")).unwrap();
    let bytes = save.encode(V1).unwrap();
    scratch.write("v1.sov", &bytes);
    scratch.write("v2.sov", save.encode(V2).unwrap());

    let found = findings(&scratch, 1, "v1.sov");
    let stored = |finding: &Value| {
        let [offset, length] =
            ["offset", "length"].map(|key| finding[key].as_u64().unwrap() as usize);
        bytes[offset..][..length].to_vec()
    };
    let expected = [point.as_bytes(), &(-7f32).to_le_bytes(), &[99; 160 * 80], &[200]];
    assert_eq!(found.iter().map(stored).collect::<Vec<_>>(), expected);
    assert_eq!(found[2]["count"], 160 * 80);
    assert_eq!(found[2]["area"], json!({ "x": 0, "y": 20, "width": 160, "height": 80 }));

    let meaning = |finding: &Value| json!([finding["code"], finding["message"], finding["area"]]);
    let meanings = |findings: &[Value]| findings.iter().map(meaning).collect::<Vec<_>>();
    assert_eq!(meanings(&findings(&scratch, 1, "v2.sov")), meanings(&found));

    scratch.write("cut.sov", &bytes[..bytes.len() - 160 * 120 - 5]);
    let codes: Vec<_> =
        findings(&scratch, 1, "cut.sov").iter().map(|it| it["code"].clone()).collect();
    assert_eq!(codes, ["truncated", "bad-value", "bad-value", "bad-value"]);
}

#[test]
fn lists_states_and_rules_are_checked_bare_and_inside_a_save() {
    let (scratch, mut save) = (Scratch::new(), small_save("A", 1));
    let twice = "moved:_s|a,,rock,,1,2;a,,log,,3,4";
    save.header.set("items", twice).unwrap();
    scratch.write("game/a.sov", save.encode(V2).unwrap());
    scratch.write("game/b.txt", twice);
    scratch.write("game/c.json", r#"{"flags": {"t": {"lap": 1}}}"#);
    scratch.write("game/d.json5", "{\n  i: [['t', 'lap', '=2']]}");
    scratch.write("game/land_0_0.json", r#"{"defaultData": "_s|b,,rock,,5000,2"}"#);

    let report = scratch.run(1, "validate game --json").json();
    let codes: Vec<_> =
        report["files"].as_array().unwrap().iter().map(|it| &it["findings"][0]["code"]).collect();
    assert_eq!(
        codes,
        ["duplicate-id", "duplicate-id", "temporary-stored", "bad-rule", "outside-land"]
    );
    assert!(
        scratch
            .run(1, "validate ./game --format github")
            .stdout
            .contains("::error file=game/d.json5,line=2,col=")
    );
}

#[test]
fn junit_has_a_case_for_each_file() {
    let scratch = mixed_tree();
    let seen = elements(&scratch.run(2, "validate saves nowhere --format junit").stdout);
    let names: Vec<_> = seen.iter().filter_map(|tag| tag.split(' ').next()).collect();
    let cases = ["testcase", "testcase", "system-out", "testcase", "failure", "testcase", "error"];
    assert_eq!(names[2..], cases);
    assert!(seen[1].ends_with(r#"tests="4" failures="1" errors="1""#));
    assert!(seen[6].starts_with(r#"failure type="truncated""#));
    assert!(
        scratch.run(1, "validate saves --strict --format junit").stdout.contains(r#"failures="2""#)
    );
}

#[test]
fn github_has_an_annotation_for_each_finding() {
    let run = mixed_tree().run(1, "validate saves --format github --quiet");
    let [warning, error] = run.stdout.lines().collect::<Vec<_>>()[..] else {
        panic!("{}", run.stdout)
    };
    assert!(warning.starts_with("::warning file=saves/b/long.sov,title=trailing-bytes::"));
    assert!(error.starts_with("::error file=saves/cut%2C 100%25.sov,title=truncated::"));
}

#[test]
fn names_stay_text_in_every_format() {
    let scratch = Scratch::new();
    let file = if cfg!(windows) { "&'##[x].sov" } else { "::error::<a>&\"\n\x1b[2J.sov" };
    scratch.write(&format!("in/{file}"), hostile(&scratch).encode(V1).unwrap());
    let run = |format| {
        let output = scratch
            .command(&format!("validate --format {format}"))
            .arg(file)
            .current_dir(scratch.path("in"))
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert_inert(&String::from_utf8(output.stderr).unwrap());
        String::from_utf8(output.stdout).unwrap()
    };
    ["text", "json", "junit"].into_iter().for_each(|format| assert_inert(&run(format)));
    assert_eq!(serde_json::from_str::<Value>(&run("json")).unwrap()["files"][0]["path"], file);
    assert_eq!(elements(&run("junit")).len(), 4);
    assert!(!run("junit").contains('\u{ffff}'));

    let annotations = run("github");
    assert_eq!(annotations.lines().count(), 3, "two findings and the totals: {annotations}");
    assert_inert(&annotations.replace("::error file=", ""));
}

#[test]
fn every_code_is_documented() {
    let page = std::fs::read_to_string(project_file("docs/findings.md")).unwrap();
    for code in sov_savefmt::Code::ALL {
        assert!(page.contains(&format!("| `{code}` |")), "docs/findings.md lacks {code}");
    }
}

#[cfg(unix)]
#[test]
fn a_broken_link_to_a_save_fails_the_run_and_the_others_are_still_checked() {
    let scratch = Scratch::new();
    scratch.write("t/good.sov", small_save("A", 1).encode(V1).unwrap());
    for name in ["t/gone.sov", "t/notes.txt"] {
        std::os::unix::fs::symlink("nowhere", scratch.path(name)).unwrap();
    }
    let run = scratch.run(2, "validate t");
    assert!(run.stdout.contains("good.sov: ok") && run.stderr.contains("gone.sov"));
    scratch.refuses("migrate t --to 1 --check", &["gone.sov", "1 of 2"]);
}

#[test]
fn a_cut_through_two_gzips_is_one_truncation() {
    let (scratch, twice) = (Scratch::new(), gzip(&gzip(&small_save("A", 1).encode(V1).unwrap())));
    scratch.write("a.sov", &twice[..twice.len() - 300]);
    let found = findings(&scratch, 1, "a.sov");
    assert_eq!(found.iter().map(|it| &it["code"]).collect::<Vec<_>>(), ["wrapped", "truncated"]);
}

#[test]
fn a_browsers_profile_is_pointed_to_the_commands_that_read_it() {
    let (scratch, profile) = (Scratch::new(), project_file("fixtures/profile"));
    let profile = shlex::try_quote(profile.to_str().unwrap()).unwrap();
    assert!(scratch.run(0, &format!("validate {profile}")).stderr.contains("`sov list`"));
    scratch.refuses(&format!("inspect {profile}"), &["`sov extract`"]);
    scratch.refuses(&format!("repair {profile} -o mended.sov"), &["`sov extract`"]);
    assert!(!mixed_tree().run(1, "validate saves").stderr.contains("profile"));
}
