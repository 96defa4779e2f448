use sov_savefmt::{Layers, Meta, Rect, Size, UNCLAIMED, keys};

use super::*;

/// A level, unclaimed 20×10 grassland.
pub(crate) fn plain_save() -> Save<'static> {
    let meta = Meta { id: "a".into(), name: "Plain".into(), seed: 1.into(), created_at: 5 };
    let size = Size::new(20, 10);
    let layers = Layer::ALL.map(|layer| match layer {
        Layer::BiomeIds => vec![12; size.tiles()],
        Layer::Ownership => vec![UNCLAIMED; size.tiles()],
        _ if layer.is_float() => 0.5f32.to_le_bytes().repeat(size.tiles()),
        _ => vec![0; size.tiles()],
    });
    Save::new(Header::new(&meta, size, 0.37, &[]).unwrap(), Layers::owned(size, layers).unwrap())
}

/// Sets a tile of any layer.
pub(crate) fn put(save: &mut Save, layer: Layer, [x, y]: [usize; 2], value: f32) {
    save.layers.set_value(layer, sov_savefmt::Point::new(x, y), value).unwrap();
}

fn messages(key: &str, json: &str) -> Vec<String> {
    let mut save = plain_save();
    save.header.set_raw(key, json).unwrap();
    bad_values(&save).into_iter().map(|finding| finding.message).collect()
}

#[test]
fn the_ends_of_each_range_are_valid_and_the_next_values_are_not() {
    for layer in Layer::ALL {
        let most = f32::from(layer.max_value());
        let mut save = plain_save();
        for (x, value) in [0.0, -0.0, most].into_iter().enumerate() {
            put(&mut save, layer, [x, 0], value);
        }
        assert!(bad_values(&save).iter().all(|it| it.code == sov_savefmt::Code::LayersDisagree));
        let outside = match layer.is_float() {
            true => vec![most.next_up(), 0f32.next_down(), f32::NAN, f32::INFINITY],
            false if most < 255.0 => vec![most + 1.0, 255.0],
            false => continue,
        };
        for value in outside {
            put(&mut save, layer, [3, 2], value);
            assert_eq!(bad_tiles(&save.layers, layer, None), (43..44).into());
            assert_eq!(bad_values(&save)[0].place.area, Some(Rect::new(3, 2, 1, 1)));
        }
    }
}

#[test]
fn the_bad_tiles_of_a_layer_are_one_finding() {
    let mut save = plain_save();
    for at in [[7, 1], [8, 1], [2, 6]] {
        put(&mut save, Layer::Humidity, at, f32::NAN);
    }
    let [finding] = &bad_values(&save)[..] else { panic!("expected one finding") };
    assert_eq!(finding.place.count, Some(3));
    assert_eq!(
        finding.to_string(),
        "bad-value at humidity, rows 1..7, columns 2..9: \
         expected a number from 0 to 1, found NaN at tile 7,1, and 2 more bad tiles"
    );
    assert_eq!(bad_tiles(&save.layers, Layer::Humidity, None).len(), 2);
}

#[test]
fn an_owner_must_be_a_listed_nation_if_any_are_listed() {
    let mut save = plain_save();
    put(&mut save, Layer::Ownership, [0, 0], 1.0);
    put(&mut save, Layer::Ownership, [4, 4], 2.0);
    assert_eq!(bad_values(&save), []);
    save.header.set_raw(keys::NATIONS, "[{},{}]").unwrap();
    let errors: Vec<_> = bad_values(&save).into_iter().filter(Finding::is_error).collect();
    assert_eq!(errors.len(), 1);
    assert_eq!(errors[0].place.area, Some(Rect::new(4, 4, 1, 1)));
}

#[test]
fn points_must_be_on_the_map_and_in_range() {
    let point = |x, kind, value| format!(r#"{{"x":{x},"y":9,"type":"{kind}","value":{value}}}"#);
    let good = point("1.9e1", "strait", "0");
    assert!(messages(keys::POINTS, &format!("[{good}]")).is_empty());
    for (bad, word) in [
        (point("20", "strait", "1"), "20x10 map"),
        (point("-1", "strait", "1"), "20x10 map"),
        (point("0.5", "strait", "1"), "20x10 map"),
        (point("0", "strait", "11"), "0 to 10"),
        (point("0", "volcano", "1"), "volcano"),
        (r#"[0,0,"strait",1]"#.into(), "an object"),
    ] {
        let messages = messages(keys::POINTS, &format!("[{good},{bad}]"));
        assert!(messages[0].starts_with("`strategicPoints[1]`") && messages[0].contains(word));
    }
}

#[test]
fn mistyped_fields_are_named() {
    for (key, json) in [
        (keys::ID, "7"),
        (keys::NAME, "null"),
        (keys::SEED, "[]"),
        (keys::CREATED_AT, "-1"),
        (keys::SEA_LEVEL, "1.5"),
        (keys::POINTS, "{}"),
        (keys::NATIONS, "3"),
        (keys::NATIONS, r#"[{"capital":200}]"#),
    ] {
        assert!(messages(key, json)[0].contains(key), "{key}: {json}");
    }
}
