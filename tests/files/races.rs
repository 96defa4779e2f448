//! Other programs write to a file while `sov` is using it.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::MetadataExt;

use super::paused::Paused;
use super::two_worlds;
use crate::support::Scratch;

const READERS: [&str; 11] = [
    "validate a.sov",
    "inspect a.sov --stats",
    "diff a.sov b.sov",
    "render a.sov -o out/a.png",
    "unpack a.sov -o out",
    "export a.sov --for godot -o out",
    "migrate a.sov --to 2 -o out/a.sov",
    "migrate a.sov --to 1 -o out/a.sov",
    "migrate a.sov --to 2 --in-place",
    "repair a.sov -o out/a.sov",
    "state set a.sov i.k=1 -o out/a.sov",
];
const EDITS: [&str; 5] = [
    "migrate a.sov --to 2 --in-place",
    "migrate a.sov --to 2 -o a.sov --force",
    "state set a.sov i.k=1 --in-place",
    "state set a.sov i.k=1 -o ./a.sov --force",
    "items add a.sov gem --into _me --in-place",
];

fn with_input_mapped(scratch: &Scratch, arguments: &str) -> Paused {
    Paused::at(scratch.command(arguments), |sov| sov.maps().contains("/a.sov"))
}

pub fn has_temporary_file(scratch: &Scratch) -> bool {
    scratch.names("").iter().any(|name| name.ends_with(".tmp"))
}

#[track_caller]
fn assert_reports_a_change(sov: Paused, arguments: &str) {
    let output = sov.resume();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "sov {arguments}: {stderr}");
    assert!(stderr.contains("a.sov") && stderr.contains("changed while it was read"), "{stderr}");
    assert!(output.stdout.is_empty() && !stderr.contains("panicked"), "sov {arguments}: {stderr}");
}

#[test]
fn a_save_that_is_cut_or_overwritten_while_it_is_read_is_an_error() {
    let scratch = two_worlds();
    let (original, other) = (scratch.read("a.sov"), scratch.read("b.sov"));
    let open = || File::options().write(true).open(scratch.path("a.sov")).unwrap();
    let cut = || open().set_len(5000).unwrap();
    let overwrite = || open().write_all(&other[..100_000]).unwrap();
    for arguments in READERS {
        for harm in [&cut as &dyn Fn(), &overwrite] {
            scratch.write("a.sov", &original);
            open().set_modified(std::time::UNIX_EPOCH).unwrap();
            let sov = with_input_mapped(&scratch, arguments);
            harm();
            assert_reports_a_change(sov, arguments);
            assert_eq!(scratch.names(""), ["a.sov", "b.sov"], "sov {arguments}");
        }
    }
}

#[test]
fn a_save_that_is_cut_after_writing_has_begun_leaves_nothing() {
    let (scratch, arguments) = (two_worlds(), "migrate a.sov --to 2 -o out.sov");
    let sov = Paused::at(scratch.command(arguments), |_| has_temporary_file(&scratch));
    scratch.write("a.sov", "");
    assert_reports_a_change(sov, arguments);
    assert_eq!(scratch.names(""), ["a.sov", "b.sov"]);
}

#[test]
fn a_reader_is_not_disturbed_by_a_save_that_is_renamed_over_its_input() {
    let scratch = two_worlds();
    let sov = with_input_mapped(&scratch, "validate a.sov");
    fs::rename(scratch.path("b.sov"), scratch.path("a.sov")).unwrap();
    assert!(sov.resume().status.success());
}

#[test]
fn an_edit_leaves_a_newer_save_alone() {
    for arguments in EDITS {
        let scratch = two_worlds();
        let newer = scratch.read("b.sov");
        let sov = Paused::at(scratch.command(arguments), |_| has_temporary_file(&scratch));
        fs::rename(scratch.path("b.sov"), scratch.path("a.sov")).unwrap();
        assert_reports_a_change(sov, arguments);
        assert!(scratch.read("a.sov") == newer && scratch.names("") == ["a.sov"], "{arguments}");
    }
}

#[test]
fn an_input_is_closed_before_it_is_replaced() {
    for arguments in EDITS {
        let scratch = two_worlds();
        let inode = || fs::metadata(scratch.path("a.sov")).unwrap().ino();
        let (old, mut was_in_use) = (inode(), Vec::new());
        let sov = Paused::at(scratch.command(arguments), |sov| {
            let is_replaced = inode() != old;
            if !is_replaced {
                was_in_use
                    .push(sov.maps().contains("/a.sov") || sov.has_open(&scratch.path("a.sov")));
            }
            is_replaced
        });
        assert!(was_in_use.contains(&true) && was_in_use.last() == Some(&false), "{arguments}");
        assert!(sov.resume().status.success());
    }
}

#[test]
fn the_lock_of_a_killed_edit_stops_nobody() {
    let scratch = two_worlds();
    with_input_mapped(&scratch, EDITS[2]).signal(libc::SIGKILL).resume();
    assert_eq!(scratch.names("").len(), 3);
    scratch.run(0, EDITS[2]);
    assert_eq!(scratch.names(""), ["a.sov", "b.sov"]);
}

#[test]
fn an_edit_of_a_recipe_leaves_a_newer_one_alone() {
    let scratch = Scratch::new();
    scratch.write("r.toml", "");
    let command = scratch.command("recipe --recipe r.toml --set nations.count=3 -o r.toml --force");
    let sov = Paused::at(command, |_| has_temporary_file(&scratch));
    scratch.write("r.toml", "# newer");
    assert_eq!(sov.resume().status.code(), Some(2));
    assert_eq!(scratch.read("r.toml"), b"# newer");
}

#[test]
fn a_forced_write_waits_for_an_edit() {
    let scratch = two_worlds();
    let edit = with_input_mapped(&scratch, EDITS[2]);
    let command = scratch.command("migrate b.sov --to 1 -o a.sov --force");
    let lock = scratch.path(&scratch.names("")[0]);
    let write = Paused::at(command, |sov| sov.has_open(&lock));
    assert!(edit.resume().status.success() && write.resume().status.success());
    assert!(scratch.read("a.sov") == scratch.read("b.sov"));
}

#[test]
fn a_new_link_is_no_change() {
    let scratch = two_worlds();
    let sov = with_input_mapped(&scratch, EDITS[0]);
    fs::hard_link(scratch.path("a.sov"), scratch.path("backup")).unwrap();
    assert!(sov.resume().status.success());
}

#[test]
fn a_write_that_keeps_the_length_and_the_time_is_noticed() {
    let scratch = two_worlds();
    let mut file = File::options().write(true).open(scratch.path("a.sov")).unwrap();
    let modified = file.metadata().unwrap().modified().unwrap();
    let sov = with_input_mapped(&scratch, READERS[0]);
    file.write_all(b"other").and_then(|()| file.set_modified(modified)).unwrap();
    assert_reports_a_change(sov, READERS[0]);
}
