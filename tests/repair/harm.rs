//! What disks, tools and people do to files.

use std::ops::Range;

use base64::Engine;
use sov_savefmt::{Layer, Rect, Save};

use super::worlds::{paint, place, v1};

pub const LFS_POINTER: &str = "version https://git-lfs.github.com/spec/v1
oid sha256:5891b5b522d5df086d0ff0b110fbd9d21bb4fc7163af34d08286a2e846f6be03
size 68153344
";

pub fn filled(file: &[u8], bytes: Range<usize>, byte: u8) -> Vec<u8> {
    overwritten(file, bytes.start, &vec![byte; bytes.len()])
}

pub fn overwritten(file: &[u8], at: usize, bytes: &[u8]) -> Vec<u8> {
    [&file[..at], bytes, &file[at + bytes.len()..]].concat()
}

pub fn flipped(file: &[u8], at: usize) -> Vec<u8> {
    overwritten(file, at, &[file[at] ^ 1])
}

pub fn find(file: &[u8], text: &str) -> usize {
    file.windows(text.len()).position(|window| window == text.as_bytes()).unwrap()
}

/// The file with some of its header's text replaced, and the length put right.
pub fn edited(file: &[u8], from: &str, to: &str) -> Vec<u8> {
    let (at, end) = (find(file, from), super::worlds::header_end(file));
    let length = (end - 4 + to.len() - from.len()) as u32;
    [&length.to_le_bytes(), &file[4..at], to.as_bytes(), &file[at + from.len()..]].concat()
}

/// Every LF as CRLF. Git spares those that are in a pair already, and FTP does not.
pub fn to_crlf(file: &[u8], spare_pairs: bool) -> Vec<u8> {
    let mut rewritten = Vec::new();
    for &byte in file {
        if byte == b'\n' && !(spare_pairs && rewritten.last() == Some(&b'\r')) {
            rewritten.push(b'\r');
        }
        rewritten.push(byte);
    }
    rewritten
}

pub fn to_lf(file: &[u8]) -> Vec<u8> {
    (0..file.len()).filter(|&at| !file[at..].starts_with(b"\r\n")).map(|at| file[at]).collect()
}

pub fn as_latin1(file: &[u8]) -> Vec<u8> {
    file.iter().map(|&byte| char::from(byte)).collect::<String>().into_bytes()
}

pub fn as_utf8(file: &[u8]) -> Vec<u8> {
    String::from_utf8_lossy(file).into_owned().into_bytes()
}

pub fn base64(file: &[u8]) -> String {
    base64::engine::general_purpose::STANDARD.encode(file)
}

pub fn numbers(file: &[u8]) -> String {
    file.iter().map(u8::to_string).collect::<Vec<_>>().join(",")
}

pub fn numbered_object(file: &[u8]) -> String {
    let members = file.iter().enumerate().map(|(index, byte)| format!("\"{index}\":{byte}"));
    format!("{{{}}}", members.collect::<Vec<_>>().join(","))
}

/// Whether an author could have made `holed` of `save`: by clearing one rectangle of a layer, or
/// with a brush that took a few tiles or stayed within half of the map.
pub fn may_be_drawn(save: &Save, layer: Layer, holed: &[u8]) -> bool {
    let (size, mut cleared) = (save.layers.size(), save.clone());
    let bytes = save.layers.bytes(layer).iter().zip(&holed[place(save, layer)]);
    let changed = bytes.enumerate().filter(|(_, (was, is))| was != is);
    let tiles = changed.map(|(at, _)| at / layer.tile_bytes());
    let area = tiles.clone().map(|tile| size.area_of(tile..tile + 1)).reduce(Rect::union).unwrap();
    paint(&mut cleared, layer, area, &vec![0; layer.tile_bytes()]);
    v1(&cleared) == holed || tiles.count() < 16 || 2 * area.size.width < size.width
}
