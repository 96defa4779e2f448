use std::collections::BTreeSet;

use sov_savefmt::{Contents, FormatVersion, Point, Rect};

use super::*;
use crate::damage::diagnose;
use crate::render::samples::{generated_save, lopsided_save};

fn with_viewer<const N: usize>(files: [Vec<u8>; N], check: impl FnOnce(&Viewer)) {
    let files = files.map(|file| Contents::new(file).unwrap());
    let diagnoses = files.each_ref().map(|file| diagnose(file).unwrap());
    let subject = |(file, diagnosis)| Subject::new("a.sov", file, diagnosis).unwrap();
    let subjects = Vec::from_iter(files.iter().zip(&diagnoses).map(subject));
    check(&Viewer::new(&subjects[0], subjects.get(1)).unwrap());
}

#[test]
fn each_file_made_on_demand_is_that_of_the_folder() {
    let files = [generated_save(), lopsided_save()].map(|it| it.encode(FormatVersion::V2).unwrap());
    with_viewer(files, |viewer| {
        let folder = viewer.folder().unwrap();
        let names = BTreeSet::from_iter(folder.iter().map(|file| file.name.to_lowercase()));
        assert_eq!(names.len(), folder.len(), "some disks ignore letter case");
        for file in &folder {
            let Some(name) = file.name.strip_prefix("data/") else { continue };
            let name = name.trim_end_matches(".js").to_owned();
            let bytes = viewer.data(&name).unwrap();
            assert!(page::data_file(File { name, bytes }) == *file, "{}", file.name);
        }
        assert!(viewer.data("a-relief-9-9-9.png").is_err());
    });
}

#[test]
fn the_places_of_changes_are_counted_apart() {
    let (before, mut after) = (generated_save(), generated_save());
    for (x, y) in [(3, 4), (17, 4), (100, 90)] {
        after.layers.set_value(Layer::Humidity, Point::new(x, y), 0.125).unwrap();
    }
    with_viewer([before, after].map(|it| it.encode(FormatVersion::V2).unwrap()), |viewer| {
        let places = &viewer.changes.as_ref().unwrap().sections[0]["lines"];
        let expected = serde_json::json!([
            { "text": "2 tiles around 10,4", "area": Rect::new(3, 4, 15, 1) },
            { "text": "1 tile around 100,90", "area": Rect::new(100, 90, 1, 1) },
        ]);
        assert_eq!(*places, expected);
    });
}

#[test]
fn a_save_whose_header_is_broken_can_be_compared() {
    let whole = generated_save().encode(FormatVersion::V1).unwrap();
    let mut broken = whole.clone();
    let name = memchr::memmem::find(&broken, b"\"name\"").unwrap();
    broken[name..name + 8].fill(b'#');
    with_viewer([whole, broken], |viewer| {
        assert!(viewer.sides[1].subject.findings().iter().any(|it| it.is_error()));
        assert_eq!(viewer.changes.as_ref().unwrap().tiles.tiles(), 0);
        viewer.folder().unwrap();
    });
}

#[test]
fn a_script_is_hardly_larger_than_its_bytes() {
    let mut bytes = vec![u8::MAX; 100_000];
    fastrand::Rng::with_seed(1).fill(&mut bytes[100..]);
    let script = bundle::as_script(&bytes);
    assert!(script.len() < 102_300, "{}", script.len());
    let units = Vec::from_iter(script.as_chunks().0.iter().map(|&it| u16::from_le_bytes(it)));
    let text = String::from_utf16(&units).unwrap();
    assert_eq!(text.matches(['"', '\\', '\r', '\n']).collect::<String>(), "\"\"\n");
}

#[test]
fn pieces_cover_a_map_once_at_every_level() {
    for map in [(1, 1), (512, 513), (1025, 3), (6400, 6400)].map(|(x, y)| Size::new(x, y)) {
        let top = Piece::whole(map);
        assert_eq!(top.region(map), map.bounds());
        for level in 0..=top.level {
            let tiles = top.parts(map, level).into_iter().map(|it| it.region(map).size.tiles());
            assert_eq!(tiles.sum::<usize>(), map.tiles());
        }
    }
}
