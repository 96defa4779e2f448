//! Reading and writing the text of lists and lands.

use sov_savefmt::items::{Background, Diff, Item, ItemList, Land, LandKey, Spelling};
use sov_savefmt::{Code, Point};

use crate::{assert_says, codes, ids, list};

const NAMED: &str = "moved:_s|a,,rock,,10,20;b,,log,,30,40/_u|x,,gold,,30,55/k7|c,,gem";
const PLAIN: &str = "_s|a,,rock,,10,20;b,,log,,30,40 _u|x,,gold,,30,55 k7|c,,gem";

#[track_caller]
fn assert_reads_as_named(text: &str) {
    assert_eq!(list(text).spelt(Spelling::Named).unwrap(), NAMED, "{text:?}");
}

#[test]
fn each_spelling_converts_to_the_others() {
    let json = list(NAMED).spelt(Spelling::Json).unwrap();
    assert_eq!(list(&json).spelling(), Spelling::Json);
    for text in [NAMED, PLAIN, &json] {
        assert_reads_as_named(text);
        assert_eq!(list(text).spelt(Spelling::Plain).unwrap(), PLAIN);
    }
}

#[test]
fn empty_and_missing_fields_take_their_defaults() {
    for text in ["k|a,,rock", "k|a,,rock,", "k|a,world,rock,,,", "k|a,,rock,NaN,NaN,NaN"] {
        assert_eq!(Vec::from_iter(list(text).items()), [Item::new("a", "k", "rock")], "{text}");
    }
    let full = Item { parent: Some("B"), qty: 2.0, ..Item::new("a", "_s", "rock") };
    assert!(list("_s|a,B,rock,2,-30,1e-7").items().eq([full.at(Point::new(-30.0, 1e-7))]));
}

#[test]
fn what_the_game_wrote_is_written_back_unchanged() {
    let odd = "moved:_s|a,world,rock,1,10.25,1e-7;a,,log,,-30,0/_u/k|c,,gem,NaN,NaN,NaN";
    for text in [NAMED, odd, "moved:_s", "moved", "moved:"] {
        assert_eq!(list(text).to_text().unwrap(), text);
        assert_eq!(list(text).spelt(Spelling::Named).unwrap(), text);
    }
    let plain = list(odd).spelt(Spelling::Plain).unwrap();
    assert_eq!(list(&plain).spelt(Spelling::Named).unwrap(), odd);
}

#[test]
fn quotes_spaces_and_empty_parts_are_ignored() {
    assert_reads_as_named(&format!("\u{feff} \"{NAMED}\"\r\n\r\n"));
    assert_reads_as_named(&format!("'{PLAIN}'"));
    assert_reads_as_named(&format!("\"{}\\n\"", PLAIN.replace(' ', "\\n")));
    assert_reads_as_named(&NAMED.replace(';', " ;; ").replace('/', " // ").replace(',', " , "));
    assert_reads_as_named(&PLAIN.replace(' ', ";\t ").replace('|', " | ;"));
    assert_reads_as_named(&PLAIN.replace(',', ", ").replace("0 _", "0\n_").replace("5 k", "5\nk"));
    assert_eq!(ids(list("_o| _s|a,,rock _g|").items()), "a");
}

#[test]
fn a_line_break_may_fall_anywhere() {
    for text in [NAMED, PLAIN] {
        for (at, ending) in (0..=text.len()).flat_map(|at| [(at, "\n"), (at, "\r\n")]) {
            assert_reads_as_named(&[&text[..at], ending, &text[at..]].concat());
        }
    }
    assert_reads_as_named(&PLAIN.replace(' ', "\r\n"));
    assert_eq!(list("k|a,, gem\nk7|b,,ore").with_id("b").next().unwrap().list, "k7");
}

#[test]
fn the_last_of_an_id_wins_within_a_list_and_both_stay_across_lists() {
    let read = list("_s|a,,rock;a,,log k|a,,gem");
    assert_eq!(Vec::from_iter(read.items().map(|item| item.kind)), ["log", "gem"]);
    assert_eq!(codes(&read.warnings()), [Code::DuplicateId; 2]);
    assert!(read.warnings().iter().all(|warning| !warning.is_error()));
}

#[test]
fn rejects_the_seven_field_layout_by_name() {
    let finding = ItemList::parse("moved:_s|a,,rock,001a,,150,180").unwrap_err();
    assert_eq!(finding.code, Code::OldLayout);
    assert_says(finding, &["line 1, column 10", "seven-field", "a,,rock,001a,,150,180"]);
}

#[test]
fn rejects_malformed_text_with_its_place_and_words() {
    let cases = [
        ("_s|a,,rock;\n b,,log,,3o,4", "line 2, column 2", "`3o`"),
        ("_s|a-1,,rock", "column 4", "`a-1`"),
        ("_s|a,,rock,,Infinity,0", "column 4", "`Infinity`"),
        ("_s|a,,", "column 4", "a type"),
        ("_s|a", "column 4", "3 to 6 fields"),
        ("a,,rock", "column 1", "an item list"),
        ("moved:a,,rock", "column 7", "a list's id"),
        ("_s|a,,rock,,1,2/_u|b,,ore", "column 4", "`moved:` at the very start"),
        ("moved:_s|a,,rock _u|b", "column 10", "joined by `/`"),
        ("{\"items\": [\n{\"id\": \"a\", \"kind\": 1}]}", "line 2", "`kind`"),
    ];
    for (text, place, words) in cases {
        assert_says(ItemList::parse(text).unwrap_err(), &[place, words]);
    }
}

#[test]
fn rejects_writing_a_value_that_holds_a_delimiter() {
    let good = Item::new("a", "_s", "rock");
    for bad in ["a,b", "a;b", "a|b", "a/b", "a:b", "a\nb", " a", ""] {
        let items = [
            Item { id: bad, ..good },
            Item { list: bad, ..good },
            Item { kind: bad, ..good },
            Item { parent: Some(bad), ..good },
        ];
        assert!(items.iter().all(|item| ItemList::from_items([*item]).is_err()), "{bad:?}");
    }
    assert!(ItemList::from_items([good.at(Point::new(f64::NAN, 0.0))]).is_err());
    assert_says(list("_s|a,,kind/brick").spelt(Spelling::Named).unwrap_err(), &["kind/brick"]);
}

#[test]
fn a_change_is_the_first_kind_that_applies() {
    let before = list("_s|t,,ore,,1,1;m,,ore,,1,1;c,,ore;r,,ore;same,world,ore,1,1.0,NaN");
    let after = list("moved:_u|t,,bar,,2,2/_s|m,,bar,,2,2;c,m,ore;A,,ore;same,,ore,,1,0");
    let diff = Diff::between(&before, &after);
    let changes = Vec::from_iter(diff.changes().map(|it| format!("{} {}", it.id, it.change)));
    assert_eq!(changes, ["A added", "c changed", "m moved", "r removed", "t transferred"]);
}

#[test]
fn items_that_share_an_id_are_paired_by_list_first() {
    let (before, after) = (list("_s|a,,rock k|a,,gem"), list("k|a,,gem,2 _u|a,,rock"));
    let diff = Diff::between(&before, &after);
    let lists = diff.changes().map(|it| (it.before.unwrap().list, it.after.unwrap().list));
    assert_eq!(Vec::from_iter(lists), [("_s", "_u"), ("k", "k")]);
}

#[test]
fn a_land_file_reads_back() {
    let item = Item::new("a", "_s", "tree_02").at(Point::new(5.0, 6.5));
    let colours = [Background::Named("seagreen".into()), Background::Rgb { r: 1., g: 2., b: 3. }];
    for (items, colour) in [&[item][..], &[]].into_iter().zip(colours) {
        let text = Land::file_text(items.iter().copied(), &colour).unwrap();
        let land = Land::parse(LandKey::new(-2, 3), &text).unwrap();
        assert_eq!(
            (Vec::from_iter(land.items()), &land.background),
            (items.to_vec(), &Some(colour))
        );
    }
    assert_eq!(LandKey::from_file_name("land_-2_3.json"), Some(LandKey::new(-2, 3)));
    assert_eq!(LandKey::of(Point::new(-0.5, 1000.0)), LandKey::new(-1, 1));
}

#[test]
fn a_fault_in_a_land_is_placed_in_its_file() {
    let text = "{\n \"defaultData\": \"_s|a,,rock;\\n\\u0062,,log;c,,ore,x\"}";
    let finding = Land::parse(LandKey::default(), text).unwrap_err();
    assert!(text[finding.place.bytes.clone().unwrap().start as usize..].starts_with("c,,ore"));
    assert_says(finding, &["line 2, column 43", "`x`"]);
}

#[test]
fn a_type_that_json_would_not_give_back_is_not_written_as_json() {
    let list = ItemList::parse("moved:_s|a,,c:d").unwrap();
    assert!(list.spelt(Spelling::Json).unwrap_err().to_string().contains("`c:d`"));
}
