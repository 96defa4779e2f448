//! Numbers and text as JavaScript and people write them.

#[doc(hidden)]
pub mod json;
pub(crate) mod literal;
mod spelling;

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

#[doc(hidden)]
pub use self::spelling::is_slip_for;
use crate::{Code, Finding, TextPosition};

/// A number as ECMAScript prints it: `7`, `0.37`, `1e+21`.
pub fn js_number(value: f64) -> String {
    ryu_js::Buffer::new().format(value).to_owned()
}

/// The text of a file: UTF-8, unless a byte order mark says UTF-16. The mark is left out.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Finding> {
    let (text, encoding, is_malformed) = UTF_8.decode(bytes);
    if !is_malformed {
        return Ok(text);
    }
    let offset = Encoding::utf8_valid_up_to(bytes);
    let found = match encoding == UTF_8 {
        true => format!("the byte 0x{:02X}", bytes[offset]),
        false => "half a character".to_owned(),
    };
    let message =
        format!("expected {} text, found {found}; save the file as UTF-8", encoding.name());
    let position = TextPosition::of(&text, text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
    let finding = Finding::new(Code::Syntax, message).at_text(position);
    Err(if encoding == UTF_8 { finding.at_bytes(offset..offset + 1) } else { finding })
}

/// The start of a file as [`decode`] reads it, with U+FFFD for whatever is malformed.
#[doc(hidden)]
pub fn decode_start(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(&bytes[..bytes.len().min(64 << 10)]).0
}

/// Moves a finding from the text that [`decode`] gave to the file's `bytes`. In UTF-16 it keeps
/// only its line and column.
#[doc(hidden)]
pub fn place_in_file(mut finding: Finding, bytes: &[u8]) -> Finding {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    finding.place.bytes.take_if(|_| encoding != UTF_8);
    finding.shifted(mark)
}
