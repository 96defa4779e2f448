use sov_savefmt::{Header, Layers, Meta, Point, Rect, Size};

use super::*;
use crate::values::tests::{plain_save, put};

fn with(key: &str, json: &str) -> Save<'static> {
    let mut save = plain_save();
    save.header.set_raw(key, json).unwrap();
    save
}

fn changed_keys(before: &str, after: &str) -> Vec<String> {
    let diff = SaveDiff::between(&with("mod", before), &with("mod", after), &Options::default());
    diff.header.into_iter().map(|field| format!("{} {}", field.change, field.key)).collect()
}

#[test]
fn respelling_is_no_difference() {
    for (before, after) in [
        (r#"{"a":1,"b":[100,"é"]}"#, r#"{ "b" : [1e2, "\u00e9"], "a": 0, "a": 1.0 }"#),
        ("1e+21", "1000000000000000000000"),
        (r#"["\ud800"]"#, r#"[ "\ud800" ]"#),
    ] {
        assert_eq!(changed_keys(before, after), [""; 0]);
    }
}

#[test]
fn values_that_a_lenient_reader_would_merge_still_differ() {
    for (before, after) in [
        ("9007199254740992", "9007199254740993"),
        (r#""\ud800""#, r#""\ud801""#),
        ("42", r#""42""#),
        ("{}", "[]"),
    ] {
        assert_eq!(changed_keys(before, after), ["changed mod"]);
    }
    assert_eq!(changed_keys(r#"{"\ud800":1}"#, r#"{"\ud801":1}"#).len(), 2);
    assert_eq!(
        changed_keys(r#"{"a":{"b":[1,2]},"c":null}"#, r#"{"a":{"b":[1,3,4]}}"#),
        ["changed mod.a.b[1]", "added mod.a.b[2]", "removed mod.c"]
    );
}

#[test]
fn a_tolerance_forgives_small_changes_and_never_nan() {
    let (mut before, mut after) = (plain_save(), plain_save());
    put(&mut before, Layer::Humidity, [0, 0], 0.0);
    put(&mut after, Layer::Humidity, [0, 0], -0.0);
    put(&mut after, Layer::Humidity, [3, 3], 0.625);
    put(&mut after, Layer::Humidity, [5, 8], f32::NAN);
    for save in [&mut before, &mut after] {
        put(save, Layer::Humidity, [9, 9], f32::NAN);
    }
    let count = |tolerance| {
        let diff =
            SaveDiff::between(&before, &after, &Options { lands: None, tolerance, ignore: vec![] });
        assert_eq!(diff.layers[0].largest.at, Point::new(5, 8));
        diff.layers[0].count
    };
    assert_eq!(
        [None, Some(0.0), Some(0.124), Some(0.125), Some(1e300)].map(count),
        [3, 2, 2, 1, 1]
    );
    assert_eq!([Some(f64::NAN), Some(-1.0)].map(count), [3, 3]);
}

#[test]
fn points_are_matched_by_tile_and_kind() {
    let points = |points: &[(u8, &str)]| {
        let point = |(x, rest): &(u8, &str)| format!(r#"{{"x":{x},"y":1,"type":"strait",{rest}}}"#);
        with(keys::POINTS, &format!("[{}]", points.iter().map(point).collect::<Vec<_>>().join(",")))
    };
    let (one, two) = (r#""value":1"#, r#""value":2"#);
    let before = points(&[(1, one), (2, one), (3, one), (4, one)]);
    let after = points(&[(5, two), (4, r#""value":1,"fort":true"#), (3, two), (1, one)]);
    let diff = SaveDiff::between(&before, &after, &Options::default());
    let seen: Vec<_> = diff.points.iter().map(|point| (point.at.x, point.change.key())).collect();
    assert_eq!(seen, [(2, "removed"), (3, "changed"), (4, "changed"), (5, "added")]);
    assert_eq!(diff.header, []);

    let malformed =
        SaveDiff::between(&plain_save(), &with(keys::POINTS, "[7]"), &Options::default());
    assert_eq!(malformed.header[0].key, "strategicPoints[0]");
}

#[test]
fn maps_of_two_sizes_are_compared_and_drawn_where_both_have_tiles() {
    let meta = Meta { id: "a".into(), name: "Plain".into(), seed: 1.into(), created_at: 5 };
    let size = Size::new(8, 14);
    let narrow =
        Save::new(Header::new(&meta, size, 0.37, &[]).unwrap(), Layers::zeroed(size).unwrap());
    let (wide, options) = (plain_save(), Options::default());
    let diff = SaveDiff::between(&wide, &narrow, &options);
    assert_eq!(diff.header.iter().map(|it| &it.key).collect::<Vec<_>>(), ["width", "height"]);
    assert_eq!((diff.layers[0].count, diff.layers[0].area), (80, Rect::new(0, 0, 8, 10)));
    assert_eq!(
        (diff.territory[0].from, diff.territory[0].to, diff.territory[0].tiles),
        (None, Some(0), 80)
    );

    let picture = diff.picture([&wide, &narrow], &options, false).unwrap();
    assert_eq!(picture.size(), Size::new(20, 14));
    assert_ne!(picture.color_at(7, 9).unwrap(), picture.color_at(8, 9).unwrap());
}

#[test]
fn a_value_with_too_many_differences_is_one_change() {
    let list = |entry| format!("[{}]", vec![entry; 70_000].join(","));
    assert_eq!(changed_keys(&list("0"), &list("1")), ["changed mod"]);
}
