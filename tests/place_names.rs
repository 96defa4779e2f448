//! An author's names stay with their places through edits, or are said to be unused.

use serde_json::{Value, json};

use crate::support::Scratch;

/// It has a continent at 200,200, an islet at 123,298, and the capital of nation 9 at 287,217.
fn world() -> Scratch {
    let scratch = Scratch::new();
    scratch.run(0, "generate --preset earthlike --seed 913 --size 700x450 -o w.sov");
    scratch
}

/// What `edit` warns of.
fn edit(scratch: &Scratch, edits: Value) -> String {
    scratch.write("edits.json", edits.to_string());
    let stderr = scratch.run(0, "edit w.sov edits.json --in-place").stderr;
    stderr.lines().filter(|line| line.contains("warning")).collect()
}

/// The kind, name and position of each feature that an author named.
fn named(scratch: &Scratch) -> Vec<String> {
    scratch.run(0, "export w.sov --for csv --force -o tables");
    let table = String::from_utf8(scratch.read("tables/features.csv")).unwrap();
    let rows = table.lines().map(|row| Vec::from_iter(row.split(',')));
    let rows = rows.filter(|row| row[2] == "author");
    rows.map(|row| format!("{} {} {},{}", row[0], row[1], row[3], row[4])).collect()
}

#[test]
fn a_drowned_islands_name_passes_to_nothing_and_can_be_removed() {
    for mut atlantis in [json!({"kind": "island"}), json!({})] {
        let scratch = world();
        (atlantis["do"], atlantis["at"]) = (json!("name"), json!([123, 298]));
        atlantis["name"] = json!("Atlantis");
        let westeros =
            json!({"do": "name", "at": [200, 200], "kind": "island", "name": "Westeros"});
        assert_eq!(edit(&scratch, json!([westeros, atlantis])), "");
        let before = named(&scratch);
        assert!(before[0].contains("Westeros") && before[1].starts_with("island Atlantis"));

        let warning = "\"Atlantis\" at 123,298 is not used: there is no island within 3 tiles";
        let said = edit(&scratch, json!([{"do": "sea", "at": [123, 299], "radius": 12}]));
        assert!(said.contains(warning), "{said}");
        assert_eq!(named(&scratch), before[..1]);
        for command in [
            "render w.sov --view atlas -o a.svg",
            "export w.sov --for tiled -o tiled",
            "export w.sov --for geojson -o gis",
        ] {
            assert!(scratch.run(0, command).stderr.contains(warning), "{command}");
        }
        assert_eq!(edit(&scratch, json!([{"do": "name", "at": [123, 298], "name": ""}])), "");
        assert_eq!(named(&scratch), before[..1]);
    }
}

#[test]
fn a_name_whose_island_is_painted_away_is_said_to_be_unused() {
    let scratch = world();
    assert_eq!(edit(&scratch, json!([{"do": "name", "at": [123, 298], "name": "Atlantis"}])), "");
    scratch.run(0, "unpack w.sov -o w");
    let mut elevation = scratch.read("w/elevation.raw");
    for y in 285..312 {
        elevation.as_chunks_mut().0[700 * y..][110..137].fill(0.3f32.to_le_bytes());
    }
    scratch.write("w/elevation.raw", elevation);
    let said = scratch.run(0, "pack w --derive --unpainted w.sov -o painted.sov").stderr;
    assert!(said.contains("\"Atlantis\" at 123,298 is not used: there is no island"), "{said}");
}

#[test]
fn a_capital_takes_its_name_along() {
    let scratch = world();
    let edits = json!([
        {"do": "name", "at": [288, 217], "name": "Camelot"},
        {"do": "nation", "nation": 5, "capital": [287, 192]},
        {"do": "nation", "nation": 9, "capital": [310, 240]},
    ]);
    assert_eq!(edit(&scratch, edits), "");
    assert_eq!(named(&scratch), ["capital Camelot 310,240"]);
    assert_eq!(edit(&scratch, json!([{"do": "sea", "at": [310, 240], "radius": 8}])), "");
    let moved = named(&scratch);
    assert!(moved[0].starts_with("capital Camelot") && !moved[0].ends_with("310,240"), "{moved:?}");
}

#[test]
fn a_name_far_from_any_place_of_its_kind_names_nothing() {
    let scratch = world();
    let said =
        edit(&scratch, json!([{"do": "name", "at": [20, 440], "kind": "lake", "name": "Ory"}]));
    assert!(said.contains("\"Ory\" at 20,440 is not used: there is no lake"), "{said}");
    assert_eq!(named(&scratch), [""; 0]);
    let run = scratch.run(0, "generate --seed 1 --size 30x450 --edits edits.json -o new.sov");
    assert!(run.stderr.contains("\"Ory\" at 20,440 is not used"), "{}", run.stderr);
}

#[test]
fn a_name_that_just_misses_its_place_is_told_where_that_is() {
    for (kind, at) in [("island", [123, 315]), ("river", [280, 225]), ("capital", [298, 217])] {
        let scratch = world();
        let name = |at: [usize; 2]| json!([{"do": "name", "at": at, "kind": kind, "name": "Ory"}]);
        scratch.write("miss.json", name(at).to_string());
        let said = scratch.run(0, "edit w.sov miss.json -o missed.sov").stderr;
        assert!(said.starts_with("warning: missed.sov: "), "{said}");
        let hint = said.lines().next().unwrap().split_once("; the nearest is at ").expect(&said).1;
        let (x, y) = hint.split_once(',').unwrap();
        assert_eq!(edit(&scratch, name([x, y].map(|it| it.parse().unwrap()))), "");
        assert!(named(&scratch)[0].starts_with(&format!("{kind} Ory")));
    }
}
