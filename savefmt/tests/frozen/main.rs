//! The files in `fixtures/frozen` must decode to the same bytes for ever, both by this crate and
//! by a reader that knows only the format page.

mod fixtures;
#[path = "../saves/odd_saves.rs"]
mod odd_saves;
mod reader;

use std::collections::BTreeSet;

use fixtures::{FIXTURES, folder, read};
use sov_savefmt::{Code, FormatVersion, Layer, Reading, Save};

#[test]
fn no_fixture_has_changed_or_gone_unlisted() {
    for fixture in FIXTURES {
        assert_eq!(crc32fast::hash(&read(fixture.name)), fixture.crc, "{}", fixture.name);
    }
    let paths = folder().read_dir().unwrap().map(|entry| entry.unwrap().path());
    assert_eq!(paths.filter(|path| path.extension().unwrap() == "sov").count(), FIXTURES.len());
}

#[test]
fn the_crate_decodes_every_fixture() {
    for fixture in FIXTURES {
        let (file, base) = (read(fixture.name), fixture.base.map(read));
        let base = base.as_deref().map(|base| Save::decode(base).unwrap());
        let save = Reading::new(&file).load(base.as_ref()).unwrap();
        fixture.assert_is(&save.encode(FormatVersion::V1).unwrap());
        let mut written = Vec::new();
        assert!(Reading::new(&file).load_writing_v1(base.as_ref(), &mut written).unwrap() == save);
        fixture.assert_is(&written);
    }
}

#[test]
fn nothing_of_a_wrong_base_is_written() {
    let (delta, base) = (read("v2-delta-on-save.sov"), read("v1-game.sov"));
    let (reading, mut base) = (Reading::new(&delta), Save::decode(&base).unwrap());
    let right = reading.load(Some(&base)).unwrap().encode(FormatVersion::V1).unwrap();
    base.layers.bytes_mut(Layer::Temperature).unwrap()[0] ^= 1;
    let mut written = Vec::new();
    let error = reading.load_writing_v1(Some(&base), &mut written).unwrap_err();
    assert_eq!(error.code(), Some(Code::WrongBase));
    assert!(right.starts_with(&written));
}

#[test]
fn the_page_is_enough_to_decode_every_fixture() {
    for fixture in FIXTURES.iter().filter(|fixture| fixture.name.starts_with("v2")) {
        let base = fixture.base.map(read);
        fixture.assert_is(&reader::to_version_1(&read(fixture.name), base.as_deref()));
    }
}

#[test]
fn the_page_is_enough_to_decode_what_is_written_today() {
    for name in ["v1-game.sov", "v1-odd.sov", "v1-seed-base.sov", "v2-two-strips.sov"] {
        let file = read(name);
        let [old, new] = [FormatVersion::V1, FormatVersion::V2]
            .map(|version| Save::decode(&file).unwrap().encode(version).unwrap());
        assert!(reader::to_version_1(&new, None) == old, "{name}");
    }
}

#[test]
fn the_page_is_enough_to_decode_thin_maps_and_odd_values() {
    let shapes = [(1, 1), (1, 1100), (2, 130), (3, 70), (4, 65), (2500, 1), (1300, 5)];
    for (seed, (width, height)) in (0..28).zip(shapes.into_iter().cycle()) {
        let file = odd_saves::odd_save(seed, width, height);
        let mut save = Save::decode(&file).unwrap();
        // Quiet runs that are longer than a row, or than the codec follows at once.
        for (tile, owner) in save.layers.bytes_mut(Layer::Ownership).unwrap().iter_mut().enumerate()
        {
            *owner = if tile % 1023 == 1022 { 3 } else { 255 };
        }
        let [old, new] = FormatVersion::ALL.map(|version| save.encode(version).unwrap());
        assert!(reader::to_version_1(&new, None) == old, "the page, seed {seed}");
        assert!(Save::decode(&new).unwrap() == save, "the crate, seed {seed}");
    }
}

/// Run on several kinds of machine, this shows that they agree. A better encoder may change it.
#[test]
fn every_machine_writes_the_same_bytes() {
    let file = read("v2-two-bands.sov");
    let written = Save::decode(&file).unwrap().encode(FormatVersion::V2).unwrap();
    assert_eq!(crc32fast::hash(&written), 0x9711_5daa);
}

#[test]
fn the_fixtures_use_every_method_on_each_kind_of_tile() {
    let mut seen = BTreeSet::new();
    for fixture in FIXTURES.iter().filter(|fixture| fixture.name.starts_with("v2")) {
        for ((part, _), (_, data)) in reader::frames(&read(fixture.name)) {
            seen.extend((part < 8).then_some((if part < 3 { "f32" } else { "u8" }, data[0])));
        }
    }
    let floats = [0, 1, 2, 4].map(|method| ("f32", method));
    let bytes = [0, 1, 2, 3].map(|method| ("u8", method));
    assert_eq!(Vec::from_iter(seen), [floats, bytes].concat());
}
