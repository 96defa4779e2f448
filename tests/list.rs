use sov_savefmt::FormatVersion::{V1, V2};

use crate::support::{Scratch, gzip, small_save};

#[test]
fn lists_newest_first_with_damaged_saves_included() {
    let scratch = Scratch::new();
    scratch.write("saves/old.sov", small_save("Old", 1000).encode(V1).unwrap());
    scratch.write("saves/new.sov", small_save("New", 1_700_000_000_000).encode(V2).unwrap());
    scratch.write("saves/zipped.sov.gz", gzip(&small_save("Zipped", 3000).encode(V1).unwrap()));
    scratch.write("saves/cut.sov", &small_save("Cut", 2000).encode(V1).unwrap()[..900]);
    scratch.write("saves/empty.sov", "");
    scratch.write("saves/notes.txt", "not a save");

    let listed = scratch.run(0, "list saves --json").json();
    let saves = listed["saves"].as_array().unwrap().iter();
    let seen: Vec<_> =
        saves.map(|save| (save["name"].as_str(), save["findings"][0]["code"].as_str())).collect();
    let expected = [
        (Some("New"), None),
        (Some("Zipped"), None),
        (Some("Cut"), Some("truncated")),
        (Some("Old"), None),
        (None, Some("not-a-save")),
    ];
    assert_eq!(seen, expected);
    assert!(
        scratch.run(0, "list saves").stdout.lines().nth(1).unwrap().contains("2023-11-14 22:13:20")
    );
}

#[test]
fn a_name_stays_text() {
    let scratch = Scratch::new();
    scratch.write("a.sov", small_save("\x1b[2J\n::error::x", 1).encode(V1).unwrap());
    assert!(scratch.run(0, "list").stdout.contains(r"\u{1b}[2J\n::error::x"));
}

#[test]
fn refuses_a_missing_folder() {
    Scratch::new().refuses("list nowhere", &["nowhere"]);
}

#[test]
fn damage_in_two_places_is_named_once() {
    let (scratch, mut bytes) = (Scratch::new(), small_save("A", 1).encode(V2).unwrap());
    let frames: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(b"SOVF")).collect();
    bytes[frames[1] + 13] ^= 1;
    bytes[frames[3] + 13] ^= 1;
    scratch.write("a.sov", &bytes[..bytes.len() - 1]);
    assert!(scratch.run(0, "list").stdout.ends_with("  checksum, truncated\n"));
}
