//! A second reader of version 2, which follows `docs/format.md` line by line and shares no code
//! with the crate. It is slow, and panics on anything that the page does not allow.

mod bands;
mod stream;

use std::collections::HashMap;
use std::io::Read;

use serde_json::value::RawValue;
use xxhash_rust::xxh3::xxh3_64;

const LAYERS: [(&str, usize); 8] = [
    ("elevation", 4),
    ("temperature", 4),
    ("humidity", 4),
    ("biomeIds", 1),
    ("riverMask", 1),
    ("resourceType", 1),
    ("resourceDensity", 1),
    ("ownership", 1),
];

/// Whether each frame is a difference, and its data, by part and index.
pub type Frames<'a> = HashMap<(u8, usize), (bool, &'a [u8])>;

fn integer(bytes: &[u8]) -> usize {
    bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte))
}

fn inflate(data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    flate2::read::DeflateDecoder::new(data).read_to_end(&mut bytes).unwrap();
    bytes
}

/// A file's header and payload.
fn split(file: &[u8]) -> (&[u8], &[u8]) {
    file[4..].split_at(integer(&file[..4]))
}

pub fn frames(file: &[u8]) -> Frames<'_> {
    let (json, payload) = split(file);
    assert_eq!(payload[..8], [crc32fast::hash(json).to_le_bytes(), *b"\r\n\x1a\n"].concat());
    let (mut frames, mut rest) = (Frames::new(), &payload[8..]);
    while !rest.is_empty() {
        let (frame, after) = rest.split_at(12 + integer(&rest[8..12]));
        let covered = [if frame[4] == b'H' { &[] } else { json }, frame].concat();
        assert_eq!(&frame[..4], b"SOVF");
        assert_eq!(after[..4], crc32fast::hash(&covered).to_le_bytes());
        frames.insert((frame[4], integer(&frame[6..8])), (frame[5] == 1, &frame[12..]));
        rest = &after[4..];
    }
    frames
}

fn patched(source: &[u8], mut patch: &[u8]) -> Vec<u8> {
    let mut document = Vec::new();
    while !patch.is_empty() {
        let [literals, offset, length] = [0, 4, 8].map(|at| integer(&patch[at..at + 4]));
        document.extend(&patch[12..12 + literals]);
        document.extend(&source[offset..offset + length]);
        patch = &patch[12 + literals..];
    }
    document
}

/// The version 1 file that `file` stands for. A delta's `base` is a version 1 file too.
pub fn to_version_1(file: &[u8], base: Option<&[u8]>) -> Vec<u8> {
    let (json, payload) = split(file);
    let (base_document, base_layers) = base.map(split).unwrap_or_default();
    let header: HashMap<&str, &RawValue> = serde_json::from_slice(json).unwrap();
    let text = |key| header.get(key).map_or("", |value| value.get());
    let number = |key| text(key).parse::<usize>().unwrap();
    let digests: HashMap<&str, &str> = serde_json::from_str(text("digests")).unwrap();
    let check = |key, bytes: &[u8]| assert_eq!(digests[key], format!("{:016x}", xxh3_64(bytes)));
    let frames = frames(file);
    assert_eq!(number("formatVersion"), 2);
    assert_eq!(inflate(frames[&(b'H', 0)].1), json);
    assert_eq!(payload[8 + number("payloadBytes")..][..5], *b"SOVFH");

    let source = [text("nations").as_bytes(), text("generator").as_bytes(), base_document].concat();
    let [document, copy] = [0, 1].map(|index| match frames[&(b'D', index)] {
        (true, data) => patched(&source, &inflate(data)),
        (false, data) => inflate(data),
    });
    check("document", &document);
    assert!(copy == document && document.len() == number("documentBytes"));

    let (width, height, band_rows) = (number("width"), number("height"), number("bandRows"));
    let mut layers = Vec::new();
    for (part, (name, tile_bytes)) in (0..).zip(LAYERS) {
        let start = layers.len();
        for (index, top) in (0..height).step_by(band_rows).enumerate() {
            let rows = band_rows.min(height - top);
            let before = || &base_layers[layers.len()..][..rows * width * tile_bytes];
            let decode = |data| bands::decode(data, tile_bytes, width, rows);
            let band = match frames.get(&(part, index)) {
                None => before().to_vec(),
                Some((false, data)) => decode(data),
                Some((true, data)) => {
                    decode(data).iter().zip(before()).map(|(a, b)| a ^ b).collect()
                }
            };
            layers.extend(band);
        }
        check(name, &layers[start..]);
    }

    let pieces = 0..number("trailingBytes").div_ceil(1 << 20);
    let trailing: Vec<u8> = pieces.flat_map(|index| inflate(frames[&(b'T', index)].1)).collect();
    check("trailing", &trailing);
    [(document.len() as u32).to_le_bytes().to_vec(), document, layers, trailing].concat()
}
