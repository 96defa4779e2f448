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
/// Three characters of its string are the digits of a number of 47 bits, so in UTF-16 it is 2% larger
/// than the bytes, where Base64 would be a third. The byte order mark overrides any encoding that a
/// server names.
pub(super) fn as_script(bytes: &[u8]) -> Vec<u8> {
    const BITS: usize = 47;
    /// From here on, `BASE` characters have no quote, backslash or surrogate among them.
    const ZERO: u16 = 0x100;
    const BASE: u64 = 0xcc00;
    let utf16 = |text: &'static str| text.encode_utf16().flat_map(u16::to_le_bytes);
    let mut script = Vec::with_capacity(bytes.len() / BITS * (BITS + 1) + 256);
    script.extend(utf16("\u{feff}document.currentScript.bundle=\""));
    // As many bytes as a number has bits make eight numbers.
    let (whole, rest) = bytes.as_chunks::<BITS>();
    let last = std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0));
    for group in whole.iter().chain([&last]) {
        let (mut padded, mut letters) = ([0; BITS + 8], [[[0; 2]; 3]; 8]);
        padded[..BITS].copy_from_slice(group);
        for (index, letters) in letters.iter_mut().enumerate() {
            let word = padded[BITS * index / 8..].first_chunk().expect("it is padded");
            let number = (u64::from_le_bytes(*word) >> (BITS * index % 8)) % (1 << BITS);
            let digits = [number % BASE, number / BASE % BASE, number / (BASE * BASE)];
            *letters = digits.map(|digit| (ZERO + digit as u16).to_le_bytes());
        }
        script.extend_from_slice(letters.as_flattened().as_flattened());
    }
    script.extend(utf16("\"\n"));
    script
}
