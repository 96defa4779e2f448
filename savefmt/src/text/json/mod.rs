//! JSON as the games write it, and edits that leave the rest of a text byte for byte.

mod document;
mod entries;
mod layout;

use std::io;

pub use document::Document;
pub use entries::{entries, entry_count, is_list, object};
pub use layout::{compact, indent, portable};
use serde::Serialize;
use serde::de::{Deserializer, Visitor};

use crate::{Error, Result};

/// `value` as `JSON.stringify` prints it.
pub fn stringify<T: Serialize + ?Sized>(value: &T) -> Result<String> {
    let mut bytes = Vec::new();
    value
        .serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, EcmaScript))
        .map_err(|error| Error::Misuse(format!("the value cannot be written as JSON: {error}")))?;
    Ok(String::from_utf8(bytes).expect("serde_json writes UTF-8"))
}

struct EcmaScript;

impl serde_json::ser::Formatter for EcmaScript {
    fn write_f64<W: io::Write + ?Sized>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        out.write_all(ryu_js::Buffer::new().format_finite(value).as_bytes())
    }
}

/// The text of a JSON string. Half a surrogate pair, which JavaScript allows, reads as U+FFFD.
pub fn string(json: &str) -> Option<String> {
    struct Lossy;

    impl Visitor<'_> for Lossy {
        type Value = String;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("a string")
        }

        fn visit_bytes<E>(self, wtf8: &[u8]) -> Result<String, E> {
            const SURROGATE_LEAD: u8 = 0xED;
            let mut text = String::new();
            for chunk in wtf8.utf8_chunks() {
                text.push_str(chunk.valid());
                if chunk.invalid().first() == Some(&SURROGATE_LEAD) {
                    text.push(char::REPLACEMENT_CHARACTER);
                }
            }
            Ok(text)
        }
    }

    serde_json::Deserializer::from_str(json).deserialize_bytes(Lossy).ok()
}

/// The start of a JSON value, short enough to quote in a message.
pub fn excerpt(json: &str) -> String {
    const LONGEST: usize = 60;
    match json.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("{}…", &json[..cut]),
        None => json.to_owned(),
    }
}

/// What serde_json has to say, without the line and column that it appends.
pub fn complaint(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(&*message, |(what, _)| what).to_owned()
}

/// The byte of `json` at which parsing it failed.
pub fn error_offset(json: &[u8], error: &serde_json::Error) -> usize {
    let newline = error.line().checked_sub(2).and_then(|n| memchr::memchr_iter(b'\n', json).nth(n));
    (newline.map_or(0, |at| at + 1) + error.column().saturating_sub(1)).min(json.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_spelt_as_ecmascript_spells_them() {
        assert_eq!(stringify(&[7.0, 1e21, 1e-7, 0.37]).unwrap(), "[7,1e+21,1e-7,0.37]");
    }

    #[test]
    fn half_a_surrogate_pair_reads_as_one_replacement() {
        assert_eq!(string(r#""a\ud83d-\ud83d\udc09""#).unwrap(), "a\u{fffd}-🐉");
        assert_eq!(string("7"), None);
    }
}
