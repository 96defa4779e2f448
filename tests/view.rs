//! `sov view` and `sov export --for web`. The package's tests work the page itself.

#[cfg(unix)]
use std::path::Path;

use crate::support::{Scratch, project_file};

fn with_world() -> Scratch {
    let scratch = Scratch::new();
    scratch.run(0, "generate --seed 7 --size 90x60 -o world.sov");
    scratch
}

/// Runs `sov view` with this for a browser, and gives its stdout and stderr.
#[cfg(unix)]
fn view(scratch: &Scratch, arguments: &str, browser: &Path) -> (String, String) {
    let mut command = scratch.command(&format!("view {arguments}"));
    let output = command.env("BROWSER", browser).env("TMPDIR", scratch.path("")).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(output.status.success(), "{stderr}");
    (stdout.trim().to_owned(), stderr)
}

#[cfg(unix)]
#[test]
fn view_prints_the_page_and_hands_it_to_the_browser() {
    use std::os::unix::fs::PermissionsExt;

    let scratch = with_world();
    scratch.write("browser", "#!/bin/sh\nprintf %s \"$1\" > part && mv part opened\n");
    std::fs::set_permissions(scratch.path("browser"), PermissionsExt::from_mode(0o755)).unwrap();
    let (page, _) = view(&scratch, "world.sov world.sov", &scratch.path("browser"));
    let folder = Path::new(&page).parent().unwrap();
    assert_eq!(folder.metadata().unwrap().permissions().mode() & 0o777, 0o700);
    assert!(page.ends_with("/index.html") && folder.join("data/changes-0-0-0.png").is_file());
    for _ in (0..3000).take_while(|_| !scratch.path("opened").exists()) {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    assert_eq!(scratch.read("opened"), page.as_bytes());
}

#[cfg(unix)]
#[test]
fn view_succeeds_without_a_browser() {
    let scratch = with_world();
    let (page, stderr) = view(&scratch, "world.sov", &scratch.path("absent"));
    assert!(Path::new(&page).is_file() && stderr.contains("no browser could be started"));
    let (json, stderr) = view(&scratch, "world.sov --no-open --json", &scratch.path("absent"));
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!((&json["opened"], stderr.as_str()), (&false.into(), ""));
}

#[test]
fn the_folder_replaces_only_its_own_files_and_only_when_forced() {
    let scratch = with_world();
    scratch.write("site/index.html", "mine");
    scratch.write("site/data/notes.txt", "mine");
    scratch.refuses("export world.sov --for web -o site", &["index.html", "--force"]);
    assert_eq!(scratch.names("site/data"), ["notes.txt"]);
    scratch.run(0, "export world.sov --for web -o site --force");
    assert_eq!(scratch.read("site/data/notes.txt"), b"mine");

    let again = scratch.run(0, "export world.sov --for web -o again --threads 1 --json").json();
    for name in again["files"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()) {
        let [first, second] = ["site", "again"].map(|it| scratch.read(&format!("{it}/{name}")));
        assert!(first == second, "{name}");
    }
}

#[test]
fn nothing_stays_of_an_earlier_map_and_all_else_does() {
    let scratch = with_world();
    scratch.run(0, "generate --seed 8 --size 1100x40 -o wide.sov");
    scratch.run(0, "export wide.sov --compare world.sov --for web -o site");
    let mine = ["a-plan-0-0-0.png", "b-relief-0-0-0 copy.png", "b-relief-1.png", "changes-1.png"];
    for name in mine {
        scratch.write(&format!("site/data/{name}"), "mine");
    }
    scratch.run(0, "export world.sov --for web -o site --force");
    scratch.run(0, "export world.sov --for web -o fresh");
    let (kept, rest): (Vec<_>, Vec<_>) =
        scratch.names("site/data").into_iter().partition(|name| mine.contains(&name.as_str()));
    assert_eq!((kept.len(), rest), (mine.len(), scratch.names("fresh/data")));

    // Where no map was replaced, no file is taken for a part of one.
    scratch.write("other/data/b-relief-0-0-0.png", "mine");
    scratch.run(0, "export world.sov --for web -o other --force");
    assert_eq!(scratch.read("other/data/b-relief-0-0-0.png"), b"mine");
}

#[test]
fn what_cannot_be_shown_is_refused() {
    let scratch = with_world();
    scratch.write("notes.txt", "no save");
    scratch.refuses("view world.sov notes.txt --no-open", &["notes.txt", "not-a-save"]);
    scratch.refuses("view - - --no-open", &["stdin"]);
    scratch.refuses("export world.sov --for web --region 0,0,5,5 -o site", &["--region"]);
    scratch.refuses("export world.sov --for csv --compare world.sov -o site", &["--compare"]);
    assert!(!scratch.path("site").exists());
}

#[test]
fn every_fixture_is_shown_if_its_first_tile_can_be_read() {
    let scratch = Scratch::new();
    for folder in ["fixtures/frozen", "fixtures/saves/good", "fixtures/saves/broken"] {
        for entry in std::fs::read_dir(project_file(folder)).unwrap() {
            let code = |command| {
                let path = entry.as_ref().unwrap().path();
                scratch.command(command).arg(path).output().unwrap().status.code()
            };
            let shown = code("export --for web -o site --force");
            assert_eq!(shown, code("inspect --tile 0,0"), "{entry:?}");
        }
    }
}
