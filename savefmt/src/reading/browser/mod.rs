//! A save as Chromium's IndexedDB stores it, in a blob file or among its small values.

mod cursor;
mod snappy;
mod snappy_block;
#[cfg(test)]
mod tests;
mod v8;
mod zeros;

use std::ops::{Deref, Range};

use memchr::memmem;

use self::cursor::Cursor;
use self::snappy::Expanded;
use crate::{Code, Finding, HEADER_START, Reading, Result, memory};

/// What reading the rest of a browser's store shares with this.
pub mod parts {
    pub use super::cursor::{Cursor, latin1, utf16};
    pub use super::snappy::{Expanded, expand, expand_sound};
}

/// What comes before a value in raw Snappy.
const COMPRESSED: &[u8] = b"\xff\x11\x02";
/// A save has long runs of zeros of its own, so only whole pages of them count as a hole.
const PAGE: usize = 4096;
/// The game's keys come first in a header, and only a long name can push them this far.
const HEADER_REACH: usize = 64 << 10;

/// The record `{id, blob, …}` of a save. It dereferences to all that survives of the save's bytes.
#[derive(Clone)]
pub struct BrowserRecord {
    id: String,
    value: Vec<u8>,
    save: Range<usize>,
    stated_length: u64,
    holes: Vec<Range<usize>>,
}

impl BrowserRecord {
    /// Whether `stored` starts as any value of IndexedDB does, a save or not.
    pub fn starts_as_value(stored: &[u8]) -> bool {
        // A header's length can have the same first bytes.
        !matches!(stored, [_, _, _, 0, b'{', ..])
            && (stored.starts_with(COMPRESSED) || matches!(stored, [0xFF, _, 0xFE | 0xFF, ..]))
    }

    /// Reads a stored value, however cut or holed. It is `None` unless it has the shape of the games'
    /// records and holds a save's header. This fails only for lack of memory.
    pub fn read(stored: &[u8]) -> Result<Option<Self>> {
        if !Self::starts_as_value(stored) {
            return Ok(None);
        }
        let stored = zeros::without_zeroed_end(stored);
        let mut rest = Cursor(stored);
        let value = match rest.skip(COMPRESSED).and_then(|()| rest.varint()) {
            Some(length) => {
                let length = length.try_into().unwrap_or(usize::MAX);
                snappy::expand_at(stored, COMPRESSED.len(), stored.len() - rest.0.len(), length)?
            }
            None if v8::start_of(stored).is_some() => uncompressed(stored)?,
            None => return Ok(None),
        };
        let record = v8::start_of(&value.bytes).map(|start| Self::new(start, value));
        Ok(record.filter(|record| has_header(record)))
    }

    /// Reads a blob file whose start is destroyed, if it still ends with the games' `meta`.
    pub fn read_from_end(stored: &[u8]) -> Result<Option<Self>> {
        let mut value = snappy::expand_from_end(stored)?;
        if v8::start_from_end(&value.bytes).is_none() {
            value = uncompressed(stored)?;
        }
        Ok(v8::start_from_end(&value.bytes).map(|start| Self::new(start, value)))
    }

    fn new(v8::Start { id, offset, length }: v8::Start, value: Expanded) -> Self {
        let kept = length.min((value.bytes.len() - offset) as u64) as usize;
        let in_save = |at: usize| at.saturating_sub(offset).min(kept);
        let holes = value.holes.iter().map(|hole| in_save(hole.start)..in_save(hole.end));
        let holes = holes.filter(|hole| !hole.is_empty()).collect();
        Self { id, value: value.bytes, save: offset..offset + kept, stated_length: length, holes }
    }

    /// The key that the store keeps it under.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The bytes of the save that the damaged value does not give, and that are zeros here.
    pub fn holes(&self) -> &[Range<usize>] {
        &self.holes
    }

    /// What the stored value has lost of the save: holes, and then its end.
    pub fn damage(&self) -> Vec<Finding> {
        let holed = self.holes.first().zip(self.holes.last()).map(|(first, last)| {
            let lost: usize = self.holes.iter().map(Range::len).sum();
            let message =
                format!("the browser's record is damaged, and {lost} bytes of it are lost");
            Finding::new(Code::Zeroed, message).at_bytes(first.start..last.end)
        });
        let (kept, stated) = (self.len(), self.stated_length);
        let cut = ((kept as u64) < stated).then(|| {
            let message = format!("the browser's record gives only {kept} of its {stated} bytes");
            Finding::new(Code::Truncated, message)
                .at_bytes(kept..stated.try_into().unwrap_or(usize::MAX))
        });
        holed.into_iter().chain(cut).collect()
    }
}

impl Deref for BrowserRecord {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.value[self.save.clone()]
    }
}

fn uncompressed(stored: &[u8]) -> Result<Expanded> {
    let mut holes = zeros::runs(stored);
    holes.retain(|run| zeros::fills_blocks(run, PAGE));
    Ok(Expanded { bytes: memory::copied(stored)?, holes })
}

/// Whether `save` has a header, or the start of one.
fn has_header(save: &[u8]) -> bool {
    let start = save[..save.len().min(HEADER_REACH)].get(HEADER_START..).unwrap_or_default();
    let has = |key: &&str| memmem::find(start, key.as_bytes()).is_some();
    start.starts_with(b"{\"")
        && ["\"seed\":", "\"formatVersion\":", "\"seaLevel\":"].iter().all(has)
        || Reading::new(save).summary().is_some_and(|it| it.size.is_some() && it.seed.is_some())
}
