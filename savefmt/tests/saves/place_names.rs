//! Authors' names in a header.

use sov_savefmt::{
    FormatVersion, Header, Layers, Meta, PlaceKind, PlaceName, Point, Save, Size, keys,
};

fn save() -> Save<'static> {
    let meta = Meta { id: "a".into(), name: "A".into(), seed: 1.into(), created_at: 0 };
    let size = Size::new(8, 6);
    Save::new(Header::new(&meta, size, 0.3, &[]).unwrap(), Layers::zeroed(size).unwrap())
}

fn named(x: usize, name: &str, kind: Option<PlaceKind>) -> PlaceName {
    PlaceName { at: Point::new(x, 5), name: name.into(), kind }
}

#[test]
fn names_follow_the_games_keys_and_survive_both_versions() {
    let mut save = save();
    let games = save.header.document().text().strip_suffix('}').unwrap().to_owned();
    let names = [named(7, "Łęczyca", None), named(0, "Ory", Some(PlaceKind::Lake))];
    save.header.set_place_names(&names).unwrap();
    let added = r#"[{"at":[7,5],"name":"Łęczyca"},{"at":[0,5],"name":"Ory","kind":"lake"}]"#;
    assert_eq!(save.header.document().text(), format!(r#"{games},"placeNames":{added}}}"#));
    for version in [FormatVersion::V1, FormatVersion::V2] {
        let file = save.encode(version).unwrap();
        assert_eq!(Save::decode(&file).unwrap().header.place_names().unwrap(), names);
    }
}

#[test]
fn a_bad_name_is_refused_by_the_setter_and_a_warning_in_a_file() {
    let mut header = save().header;
    assert!(header.set_place_names(&[named(8, "Off the map", None)]).is_err());
    assert!(header.set_place_names(&[named(1, " ", None)]).is_err());
    assert_eq!(header.place_names().unwrap(), []);
    for json in ["3", r#"[{"at":[1],"name":"A"}]"#, r#"[{"at":[1,1],"name":"A","kind":"bog"}]"#] {
        header.set_raw(keys::PLACE_NAMES, json).unwrap();
        let findings = header.check_values();
        assert!(findings.len() == 1 && !findings[0].is_error(), "{json}");
    }
}
