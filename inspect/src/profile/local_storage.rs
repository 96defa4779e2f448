//! The games' two keys in Local Storage, which is one store for all the sites of a profile.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use sov_savefmt::browser::{latin1, utf16};
use sov_savefmt::items::ItemList;
use sov_savefmt::{Code, Finding, Part};

use super::leveldb::{self, History, Piece};
use super::notes::{self, NOTE};
use super::{Origin, Status, StoreFinding};

/// A value that a site has, or once had, under one of the games' keys. It may be another site's.
pub struct Text {
    pub origin: Origin,
    /// Whether it was stored in a frame on another site's page.
    pub is_framed: bool,
    pub part: Part,
    pub status: Status,
    pub text: String,
    pub findings: Vec<Finding>,
}

impl Text {
    /// Whether it is a moved list beyond doubt. Many a word is one by the letter of the format.
    pub fn is_moved_list(&self) -> bool {
        let lists = self.text.strip_prefix("moved:");
        let is_marked =
            lists.is_some_and(str::is_empty) || lists.unwrap_or(&self.text).starts_with('_');
        let is_valid = |list: ItemList| match lists {
            Some(_) => is_marked || list.items().next().is_some(),
            None => is_marked && list.items().next().is_some(),
        };
        self.part == Part::Items && ItemList::parse(&self.text).is_ok_and(is_valid)
    }
}

/// The key that a game keeps a part under, and the extension of its file.
pub fn key_and_extension(part: Part) -> (&'static str, &'static str) {
    match part {
        Part::Items => ("moved", "txt"),
        Part::State => ("savedata", "json"),
    }
}

pub fn read(folder: &Path) -> (Vec<Text>, Vec<StoreFinding>) {
    const PARTS: [Part; 2] = [Part::Items, Part::State];
    let mut sites: BTreeMap<String, BTreeMap<String, History<Vec<u8>>>> = BTreeMap::new();
    // Debris is passed over, since nothing shows where one site's text ends in it.
    let damage = leveldb::scan(folder, |piece, is_leftover| {
        if let Piece::Entry { key: [b'_', key @ ..], value, sequence } = piece
            && let Some(end) = memchr::memchr(0, key)
            && let name = decode(&key[end + 1..])
            && PARTS.iter().any(|&part| name.split(NOTE).next() == Some(key_and_extension(part).0))
        {
            let history = sites.entry(latin1(&key[..end])).or_default().entry(name).or_default();
            history.add(sequence, value.map(<[u8]>::to_vec), is_leftover);
        }
    });
    let mut texts = Vec::new();
    for (site, mut keys) in sites {
        for part in PARTS {
            let (key, mut seen) = (key_and_extension(part).0, HashSet::new());
            let values = keys.remove(key).unwrap_or_default().into_values();
            for (status, _, stored) in values.filter(|(.., stored)| seen.insert(stored.clone())) {
                let (mut text, mut findings) = (decode(&stored), Vec::new());
                if has_half_a_character(&stored) {
                    let message = "half a character cannot be written as UTF-8, and became U+FFFD";
                    findings.push(Finding::new(Code::TextDecoded, message));
                }
                if status == Status::Current {
                    let notes = keys.iter().filter(|(name, _)| name.starts_with(key));
                    let notes =
                        notes.filter_map(|(name, it)| Some((&**name, decode(it.current()?))));
                    text = notes::laid_over(&text, part, &notes.collect()).unwrap_or(text);
                }
                let (origin, is_framed) = (Origin::new(&site), site.contains('^'));
                texts.push(Text { origin, is_framed, part, status, text, findings });
            }
        }
    }
    (texts, damage)
}

/// Keys and values start with a byte that says how they are encoded.
fn decode(stored: &[u8]) -> String {
    match stored {
        [0, units @ ..] => utf16(units, u16::from_le_bytes),
        [_, letters @ ..] => latin1(letters),
        [] => String::new(),
    }
}

fn has_half_a_character(stored: &[u8]) -> bool {
    let units = stored.strip_prefix(&[0]).unwrap_or_default().as_chunks().0;
    char::decode_utf16(units.iter().map(|&pair| u16::from_le_bytes(pair))).any(|it| it.is_err())
}
