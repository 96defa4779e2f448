//! Reading the fields of a browser's files, none of whose lengths is trusted.

/// The bytes that are still unread. Each method gives `None` if its field is not all there.
#[derive(Clone, Copy)]
pub struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    /// The next `count` bytes.
    pub fn take(&mut self, count: u64) -> Option<&'a [u8]> {
        self.0.split_off(..usize::try_from(count).ok()?)
    }

    /// The next byte.
    pub fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    /// Passes over `expected`, if that comes next.
    pub fn skip(&mut self, expected: &[u8]) -> Option<()> {
        self.0.strip_prefix(expected).map(|rest| self.0 = rest)
    }

    /// A little-endian number of up to eight bytes.
    pub fn fixed(&mut self, bytes: u8) -> Option<u64> {
        Some(self.take(bytes.into())?.iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte)))
    }

    /// A number in LEB128.
    pub fn varint(&mut self) -> Option<u64> {
        let last = self.0.iter().take(10).position(|&byte| byte < 0x80)?;
        let bytes = self.take(last as u64 + 1)?;
        Some(bytes.iter().rfold(0, |sum, &byte| sum << 7 | u64::from(byte & 0x7F)))
    }

    /// A varint, and then that many bytes.
    pub fn counted(&mut self) -> Option<&'a [u8]> {
        let length = self.varint()?;
        self.take(length)
    }
}

/// Text in Latin-1.
pub fn latin1(bytes: &[u8]) -> String {
    bytes.iter().map(|&byte| char::from(byte)).collect()
}

/// Text in UTF-16 of either byte order, with U+FFFD for half a character.
pub fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
    char::decode_utf16(units).map(|it| it.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}
