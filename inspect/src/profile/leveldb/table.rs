//! A table: blocks of sorted entries, then an index of those blocks, and a footer.

use std::borrow::Cow;
use std::ops::Range;

use sov_savefmt::browser::{Cursor, expand, expand_sound};

use super::{Piece, is_checksum};

const FOOTER: usize = 48;
const MAGIC: &[u8] = b"\x57\xfb\x80\x8b\x24\x75\x47\xdb";
/// After each block come its compression and its checksum.
const TRAILER: usize = 5;
const SNAPPY: u8 = 1;
/// Every sixteenth key is spelt in full, so honest keys are at most this many times their block.
const KEY_SHARING: usize = 16;

/// Visits the writes of a table, and gives the bytes that are damaged.
pub fn read(file: &[u8], visit: &mut dyn FnMut(Piece)) -> Vec<Range<usize>> {
    let Some(blocks) = indexed_blocks(file) else { return vec![read_without_index(file, visit)] };
    let is_damaged = |place: &Range<usize>| {
        let is_read = block(file, place).and_then(|block| writes(&block, visit)).is_some();
        if !is_read {
            debris(&file[place.clone()], visit);
        }
        !is_read
    };
    blocks.into_iter().filter(is_damaged).collect()
}

/// Where the blocks of entries are, in order and apart.
fn indexed_blocks(file: &[u8]) -> Option<Vec<Range<usize>>> {
    let mut footer = Cursor(file.last_chunk::<FOOTER>()?.strip_suffix(MAGIC)?);
    let (_filters, index) = (handle(&mut footer)?, handle(&mut footer)?);
    let mut blocks: Vec<Range<usize>> = Vec::new();
    entries(&block(file, &index)?, |_, value| {
        let (place, free) = (handle(&mut Cursor(value))?, blocks.last().map_or(0, |it| it.end));
        (free <= place.start && place.end <= index.start).then(|| blocks.push(place))
    })?;
    Some(blocks)
}

fn handle(rest: &mut Cursor) -> Option<Range<usize>> {
    let start = usize::try_from(rest.varint()?).ok()?;
    Some(start..start.checked_add(rest.varint()?.try_into().ok()?)?)
}

/// Finds each block's end by its checksum, as far as that goes, and gives the bytes that are left.
fn read_without_index(file: &[u8], visit: &mut dyn FnMut(Piece)) -> Range<usize> {
    let (mut start, mut first) = (0, None);
    while let Some(length) = block_length(&file[start..]) {
        let place = start..start + length;
        let Some(block) = block(file, &place) else { break };
        // The index has the keys of real entries, and must not pass for them.
        let first = &*first.get_or_insert(place);
        if entries(&block, |_, value| {
            (handle(&mut Cursor(value)).as_ref() != Some(first)).then_some(())
        })
        .is_none()
        {
            break;
        }
        writes(&block, visit);
        start += length + TRAILER;
    }
    debris(&file[start..], visit);
    start..file.len()
}

fn block_length(bytes: &[u8]) -> Option<usize> {
    let (mut crc, mut summed) = (0, 0);
    (0..bytes.len().saturating_sub(TRAILER - 1)).filter(|&at| bytes[at] <= SNAPPY).find(|&at| {
        (crc, summed) = (crc32c::crc32c_append(crc, &bytes[summed..=at]), at + 1);
        Cursor(&bytes[summed..]).fixed(4).is_some_and(|stored| is_checksum(stored, crc))
    })
}

/// The block at `place`, if it is sound.
fn block<'f>(file: &'f [u8], place: &Range<usize>) -> Option<Cow<'f, [u8]>> {
    let covered = file.get(place.start..=place.end)?;
    let (&compression, stored) = covered.split_last()?;
    is_checksum(Cursor(&file[place.end + 1..]).fixed(4)?, crc32c::crc32c(covered)).then_some(())?;
    match compression {
        0 => Some(stored.into()),
        SNAPPY => Some(expand_sound(stored)?.into()),
        _ => None,
    }
}

/// Whether a damaged block was compressed cannot be trusted, so it is tried both ways.
fn debris(bytes: &[u8], visit: &mut dyn FnMut(Piece)) {
    visit(Piece::Debris(&expand(bytes).unwrap_or_default().bytes));
    visit(Piece::Debris(bytes));
}

fn writes(block: &[u8], visit: &mut dyn FnMut(Piece)) -> Option<()> {
    entries(block, |key, value| {
        let (key, tag) = key.split_last_chunk()?;
        let tag = u64::from_le_bytes(*tag);
        visit(Piece::Entry { key, value: (tag & 0xFF != 0).then_some(value), sequence: tag >> 8 });
        Some(())
    })
}

fn entries(block: &[u8], mut visit: impl FnMut(&[u8], &[u8]) -> Option<()>) -> Option<()> {
    let (body, restarts) = block.split_last_chunk()?;
    let restarts = (u32::from_le_bytes(*restarts) as usize).checked_mul(4)?;
    let mut rest = Cursor(&body[..body.len().checked_sub(restarts)?]);
    let (mut key, mut allowance) = (Vec::new(), KEY_SHARING * block.len());
    while !rest.0.is_empty() {
        let (shared, unshared, length) = (rest.varint()?, rest.varint()?, rest.varint()?);
        key.truncate(usize::try_from(shared).ok().filter(|&shared| shared <= key.len())?);
        key.extend(rest.take(unshared)?);
        allowance = allowance.checked_sub(key.len())?;
        visit(&key, rest.take(length)?)?;
    }
    Some(())
}
