//! What a command may replace, and what the new file keeps of the old.

use std::process::Stdio;

use sov_savefmt::{FormatVersion, SaveFile};

use super::two_worlds;
use crate::support::gzip;

#[test]
fn edits_in_place_wait_for_each_other() {
    let scratch = two_worlds();
    scratch.write("s.json", "{}");
    scratch.write("moved.txt", "moved:");
    let edits = (0..20).flat_map(|n| {
        [
            format!("state set s.json i.k{n}=1 --in-place"),
            format!("state set a.sov i.k{n}=1 -o a.sov --force"),
            format!("items add moved.txt gem --id g{n} --into _me --in-place"),
            format!("migrate a.sov --to {} --in-place", 1 + n % 2),
        ]
    });
    let start =
        |it: String| scratch.command(&it).stdout(Stdio::null()).stderr(Stdio::piped()).spawn();
    for edit in edits.map(start).collect::<Vec<_>>() {
        let output = edit.unwrap().wait_with_output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
    for file in ["s.json", "a.sov"] {
        let state = scratch.run(0, &format!("state show {file} --json")).json();
        assert_eq!(state["flags"]["i"].as_object().unwrap().len(), 20, "{file}");
    }
    assert_eq!(scratch.run(0, "items show moved.txt --json").json()["totals"]["items"], 20);
    assert_eq!(scratch.names(""), ["a.sov", "b.sov", "moved.txt", "s.json"]);
}

#[test]
fn no_input_is_replaced_by_another_kind_of_file() {
    let scratch = two_worlds();
    scratch.run(0, "recipe -o r.toml");
    scratch.run(0, "unpack a.sov --layers png -o w");
    scratch.run(0, "export a.sov --for lands -o lands");
    scratch.write("moved.txt", "moved:");
    scratch.write("open.rules", "{si: [['i', 'gold']]}");
    for (input, arguments) in [
        ("a.sov", "render a.sov -o a.sov"),
        ("a.sov", "render a.sov -o w/../a.sov"),
        ("b.sov", "diff a.sov b.sov --png b.sov"),
        ("a.sov", "items convert a.sov -o a.sov"),
        ("r.toml", "generate --size 32x32 --recipe r.toml -o r.toml"),
        ("r.toml", "migrate a.sov --to 2 --base seed --recipe r.toml -o r.toml"),
        ("r.toml", "search --seeds 0..1 --size 32x32 --recipe r.toml --sheet r.toml"),
        (
            "w/elevation.png",
            "generate --size 32x32 --heightmap w/elevation.png --preview w/elevation.png -o c.sov",
        ),
        ("w/header.json", "pack w -o w/header.json"),
        ("open.rules", "state apply a.sov open.rules -o open.rules"),
        ("lands/land_0_0.json", "items compact moved.txt --lands lands -o lands/land_0_0.json"),
    ] {
        let before = scratch.read(input);
        scratch.refuses(&format!("{arguments} --force"), &["is also an input"]);
        assert!(scratch.read(input) == before, "{arguments}");
    }
    scratch.refuses("generate --size 32x32 -o x.png --preview w/../x.png --force", &["both go to"]);
    assert!(!scratch.path("x.png").exists());
    for _ in 0..2 {
        scratch.run(0, "migrate . --to 2 -o v2 --force");
        assert_eq!(scratch.names("v2"), ["a.sov", "b.sov"]);
    }
    scratch.run(0, "recipe --recipe r.toml --set nations.count=3 -o r.toml --force");
    assert_eq!(scratch.run(0, "recipe --recipe r.toml --json").json()["nations"]["count"], 3);
}

#[test]
fn an_edit_keeps_the_version_the_base_and_the_gzip() {
    let scratch = two_worlds();
    scratch.run(0, "migrate a.sov --to 2 --base seed --in-place");
    scratch.write("a.sov", gzip(&scratch.read("a.sov")));
    scratch.run(0, "state set a.sov i.k=1 --in-place");
    let file = SaveFile::open_with(scratch.path("a.sov"), sov_worldgen::seed_base).unwrap();
    assert!(file.is_gzipped && file.form.base().is_some());
    assert_eq!(file.form.version(), FormatVersion::V2);
    assert_eq!(file.header.state().unwrap().flag("i", "k"), 1.0);
}

#[cfg(unix)]
#[test]
fn an_edit_keeps_the_owner_and_the_mode() {
    use std::fs;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

    let scratch = two_worlds();
    let path = scratch.path("a.sov");
    // Only root can give the file away. For anybody else, the owner to keep is their own.
    let _ = chown(&path, Some(1234), Some(5678));
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    let access = || fs::metadata(&path).map(|it| (it.uid(), it.gid(), it.mode())).unwrap();
    let before = access();
    for edit in ["migrate a.sov --to 2 --in-place", "state set a.sov i.k=1 --in-place"] {
        scratch.run(0, edit);
        assert_eq!(access(), before);
    }
}
