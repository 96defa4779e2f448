use std::io::Write;

use sov_savefmt::{Code, Contents, FormatVersion, Save, keys};

use crate::odd_saves::odd_save;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_gzip_gives_its_save_or_all_that_comes_before_the_cut() {
    let original = odd_save(11, 300, 200);
    let zipped = gzip(&original);
    let whole = Contents::read(&zipped[..]).unwrap();
    assert!(whole.check().is_ok() && *whole == original);

    let cut = Contents::new(zipped[..zipped.len() / 2].to_vec()).unwrap();
    assert_eq!(cut.check().unwrap_err().code, Code::Truncated);
    assert!(!cut.is_empty() && original.starts_with(&cut));
}

#[test]
fn a_header_length_that_looks_like_gzip_is_still_a_save() {
    let original = odd_save(12, 2, 2);
    let mut save = Save::decode(&original).unwrap();
    save.header.set(keys::NAME, "").unwrap();
    let padding = 0x08_8b1f - save.header.document().text().len();
    save.header.set(keys::NAME, &"x".repeat(padding)).unwrap();
    let file = save.encode(FormatVersion::V1).unwrap();
    assert!(file.starts_with(b"\x1f\x8b\x08") && !Contents::new(file).unwrap().was_gzipped());
}

#[test]
fn rejects_a_gzip_that_inflates_past_the_limit() {
    let bomb = gzip(&[b' '; 1 << 20]).repeat(300);
    assert_eq!(Contents::new(bomb).err().unwrap().code(), Some(Code::OverLimit));
}
