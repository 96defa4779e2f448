//! What happens to a whole file on its way: wrapping, decoding as text, and new line endings.

pub(super) mod decoded;
pub(super) mod endings;
mod returns;
pub(super) mod wrapped;

fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}
