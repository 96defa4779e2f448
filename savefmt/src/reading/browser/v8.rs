//! As much of V8's serialisation as a save's record uses.

use super::cursor::{Cursor, latin1, utf16};

const PADDING: u8 = 0;
const VERSION: u8 = 0xFF;
/// Blink's note of where a trailer is, which these values lack.
const TRAILER_OFFSET: u8 = 0xFE;
const OBJECT: u8 = b'o';
const OBJECT_END: u8 = b'{';
const ARRAY_BUFFER: u8 = b'B';
const DEEPEST: usize = 4;

/// What a record's start says of its save.
pub struct Start {
    pub id: String,
    /// Where the save's bytes begin in the value.
    pub offset: usize,
    pub length: u64,
}

/// Reads an object that has a string `id` and an `ArrayBuffer` called `blob`.
pub fn start_of(value: &[u8]) -> Option<Start> {
    let mut rest = Cursor(value);
    rest.skip(&[VERSION])?;
    rest.varint()?;
    if rest.skip(&[TRAILER_OFFSET]).is_some() {
        rest.take(12)?;
    }
    rest.skip(&[VERSION])?;
    rest.varint()?;
    rest.skip(&[OBJECT])?;
    let (mut id, mut blob) = (None, None);
    loop {
        match string(&mut rest)?.as_str() {
            "id" => id = Some(string(&mut rest)?),
            "blob" => {
                (tag(&mut rest)? == ARRAY_BUFFER).then_some(())?;
                let length = rest.varint()?;
                blob = Some((value.len() - rest.0.len(), length));
                rest.0 = rest.take(length).map_or(&[], |_| rest.0);
            }
            _ => pass_over(&mut rest, DEEPEST)?,
        }
        if let (Some(id), Some((offset, length))) = (&id, blob) {
            return Some(Start { id: id.clone(), offset, length });
        }
    }
}

/// Reads the `meta` that follows the save, for a value whose start is lost.
pub fn start_from_end(value: &[u8]) -> Option<Start> {
    const META: &[u8] = b"\"\x04metao";
    let tail = value.len().saturating_sub(4096);
    let end = tail + memchr::memmem::rfind(&value[tail..], META)?;
    let mut rest = Cursor(&value[end + META.len()..]);
    (string(&mut rest)? == "id").then_some(())?;
    let id = string(&mut rest)?;
    for key in ["name", "seed", "createdAt", "formatVersion"] {
        (string(&mut rest)? == key).then_some(())?;
        pass_over(&mut rest, 0)?;
    }
    // The envelope, the object's tag, both keys and the tags of their values, and two varints.
    let varint = |number: usize| number.max(1).ilog2() as usize / 7 + 1;
    let before_length = 17 + 1 + 4 + 6 + 2 + varint(id.len()) + id.len();
    let offset = before_length + varint(end.checked_sub(before_length)?);
    Some(Start { id, offset, length: end.checked_sub(offset)? as u64 })
}

fn tag(rest: &mut Cursor) -> Option<u8> {
    std::iter::from_fn(|| rest.byte()).find(|&byte| byte != PADDING)
}

fn string(rest: &mut Cursor) -> Option<String> {
    match tag(rest)? {
        b'"' => Some(latin1(rest.counted()?)),
        b'c' => Some(utf16(rest.counted()?, u16::from_le_bytes)),
        _ => None,
    }
}

fn pass_over(rest: &mut Cursor, depth: usize) -> Option<()> {
    match tag(rest)? {
        b'"' | b'c' => rest.counted().map(drop),
        b'I' | b'U' => rest.varint().map(drop),
        b'N' | b'D' => rest.take(8).map(drop),
        b'T' | b'F' | b'0' | b'_' => Some(()),
        OBJECT => {
            while rest.skip(&[OBJECT_END]).is_none() {
                pass_over(rest, depth.checked_sub(1)?)?;
            }
            rest.varint().map(drop)
        }
        _ => None,
    }
}
