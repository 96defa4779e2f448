use sov_savefmt::FormatVersion::{V1, V2};
use sov_savefmt::{BaseName, Code, Content, Layer, Reading, Save};

use crate::odd_saves::odd_save;

fn code_of(file: &[u8]) -> Option<Code> {
    Save::decode(file).err()?.code()
}

fn with_header(file: &[u8], old: &str, new: &str) -> Vec<u8> {
    let end = 4 + u32::from_le_bytes(*file.first_chunk().unwrap()) as usize;
    let header = str::from_utf8(&file[4..end]).unwrap();
    assert!(header.contains(old));
    let header = header.replace(old, new);
    [&(header.len() as u32).to_le_bytes(), header.as_bytes(), &file[end..]].concat()
}

/// Calls all that reads a file, none of which may panic, and says whether it was refused.
fn is_refused(file: &[u8], base: &Save) -> bool {
    let reading = Reading::new(file);
    let _ = (
        reading.first_findings(),
        reading.salvage(Some(base)),
        reading.rows(Layer::Humidity, 0..1, Some(base)),
    );
    reading.load(Some(base)).is_err()
}

#[test]
fn version_2_detects_every_truncation_and_every_flipped_bit() {
    let (original, other) = (odd_save(4, 5, 4), odd_save(5, 5, 4));
    let (mut save, base) = (Save::decode(&original).unwrap(), Save::decode(&other).unwrap());
    save.trailing = b"tail".into();
    let delta = save.encode_delta(&base, &BaseName::Save { id: "other".into() }).unwrap();
    for mut file in [save.encode(V2).unwrap(), delta] {
        assert!(!is_refused(&file, &base));
        for length in 0..file.len() {
            assert!(is_refused(&file[..length], &base), "cut at {length}");
        }
        for bit in 0..file.len() * 8 {
            file[bit / 8] ^= 1 << (bit % 8);
            assert!(is_refused(&file, &base), "bit {bit}");
            file[bit / 8] ^= 1 << (bit % 8);
        }
    }
}

#[test]
fn a_cut_file_of_either_version_is_called_truncated() {
    let original = odd_save(6, 5, 4);
    let save = Save { trailing: Default::default(), ..Save::decode(&original).unwrap() };
    for file in [save.encode(V1).unwrap(), save.encode(V2).unwrap()] {
        for length in 4..file.len() {
            assert_eq!(code_of(&file[..length]), Some(Code::Truncated), "cut at {length}");
        }
    }
}

#[test]
fn damage_is_confined_to_the_band_it_hit() {
    let original = odd_save(7, 4100, 150);
    let save = Save::decode(&original).unwrap();
    let file = save.encode(V2).unwrap();
    let regions = Reading::new(&file).survey().regions.clone();
    let (at, run) = match &regions[4].content {
        Content::Tiles(run) => (regions[4].bytes.start as usize + 20, run.clone()),
        other => panic!("expected a band, found {other}"),
    };
    for (removed, inserted) in [(1, &[!file[at]][..]), (3, &[]), (0, b"SOVF")] {
        let damaged = [&file[..at], inserted, &file[at + removed..]].concat();
        assert_eq!(code_of(&damaged), Some(Code::Checksum));
        let mut salvage = Reading::new(&damaged).salvage(None).unwrap();
        assert_eq!(Vec::from_iter(salvage.lost.runs()), std::slice::from_ref(&run));
        let lost = &save.layers.bytes(run.layer)[run.bytes()];
        salvage.layers.bytes_mut(run.layer).unwrap()[run.bytes()].copy_from_slice(lost);
        assert_eq!(salvage.layers, save.layers);
    }
}

#[test]
fn the_header_outlives_the_start_of_the_file() {
    let original = odd_save(8, 9, 9);
    let save = Save::decode(&original).unwrap();
    let mut file = save.encode(V2).unwrap();
    let first_band = Reading::new(&file).survey().regions[3].bytes.start as usize;
    file[..first_band].fill(0);
    assert_eq!(code_of(&file), Some(Code::HeaderDamaged));
    let salvage = Reading::new(&file).salvage(None).unwrap();
    assert_eq!(
        (salvage.header, salvage.layers, salvage.lost),
        (Some(save.header), save.layers, Default::default())
    );
}

#[test]
fn rejects_a_header_that_lies_and_a_later_version() {
    let original = odd_save(9, 5, 4);
    let small = Save::decode(&original).unwrap().encode(V2).unwrap();
    let lie = |file, old, new| code_of(&with_header(file, old, new));
    assert_eq!(lie(&original, r#""height" : 4"#, r#""height":30000"#), Some(Code::LayerSize));
    assert_eq!(lie(&small, r#""height":4"#, r#""height":30000"#), Some(Code::Checksum));
    assert_eq!(lie(&small, r#""formatVersion":2"#, r#""formatVersion":3"#), Some(Code::TooNew));
}
