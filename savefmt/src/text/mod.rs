//! Numbers and text as JavaScript and people write them.

pub mod json;
pub(crate) mod literal;

use crate::{Code, Finding, TextPosition};

/// A number as ECMAScript prints it: `7`, `0.37`, `1e+21`.
pub fn js_number(value: f64) -> String {
    ryu_js::Buffer::new().format(value).to_owned()
}

/// The UTF-8 text of a file, without its byte order mark.
pub fn decode(bytes: &[u8]) -> Result<&str, Finding> {
    match std::str::from_utf8(bytes) {
        Ok(text) => Ok(text.trim_start_matches('\u{feff}')),
        Err(error) => {
            let offset = error.valid_up_to();
            let message = format!(
                "expected UTF-8 text, found the byte 0x{:02X}; save the file as UTF-8",
                bytes[offset]
            );
            let before = String::from_utf8_lossy(&bytes[..offset]);
            Err(Finding::new(Code::Syntax, message)
                .at_bytes(offset..offset + 1)
                .at_text(TextPosition::of(&before, offset)))
        }
    }
}
