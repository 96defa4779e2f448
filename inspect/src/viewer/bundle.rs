//! The one form of data other than pictures, which `viewer/bundles.js` reads.

use serde_json::Value;
use sov_savefmt::Result;

use crate::png::zlib::{Repeats, compress_rows};

/// Encoded, it is each part's length as four bytes, then the parts. The first two are zlib streams,
/// or empty.
pub(super) struct Bundle {
    pub json: Value,
    /// Bytes with long runs.
    pub runs: Vec<u8>,
    /// Bytes that would not compress.
    pub noise: Vec<u8>,
}

impl Bundle {
    pub fn of(json: Value) -> Self {
        Self { json, runs: Vec::new(), noise: Vec::new() }
    }

    pub fn encode(self) -> Result<Vec<u8>> {
        let compressed = |bytes: &[u8], repeats| match bytes.len() {
            0 => Ok(Vec::new()),
            length => compress_rows(1, length, repeats, |_, row| row.copy_from_slice(bytes)),
        };
        let json = compressed(self.json.to_string().as_bytes(), Repeats::Patterns)?;
        let parts = [&json[..], &compressed(&self.runs, Repeats::Bytes)?, &self.noise];
        let lengths = parts.map(|part| (part.len() as u32).to_le_bytes());
        Ok([lengths.as_flattened(), parts[0], parts[1], parts[2]].concat())
    }
}

/// A bundle as a script, which is all that a page on a disk may load and read.
///
/// Each character of its string holds 15 bits, so in UTF-16 it is a fifteenth larger than the bytes,
/// where Base64 would be a third. The byte order mark overrides any encoding that a server names.
pub(super) fn as_script(bytes: &[u8]) -> Vec<u8> {
    /// From here on, 2¹⁵ characters have no quote, line break or surrogate among them.
    const FIRST: u16 = 0x4000;
    let utf16 = |text: &'static str| text.encode_utf16().flat_map(u16::to_le_bytes);
    let mut script = Vec::with_capacity(bytes.len() / 15 * 16 + 128);
    script.extend(utf16("\u{feff}document.currentScript.bundle=\""));
    let (whole, rest) = bytes.as_chunks::<15>();
    let last = std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0));
    for group in whole.iter().chain([&last]) {
        let mut padded = [0; 16];
        padded[..15].copy_from_slice(group);
        let bits = u128::from_le_bytes(padded);
        let letter =
            |index: usize| (FIRST + (bits >> (15 * index)) as u16 % (1 << 15)).to_le_bytes();
        script.extend_from_slice(std::array::from_fn::<_, 8, _>(letter).as_flattened());
    }
    script.extend(utf16("\"\n"));
    script
}
