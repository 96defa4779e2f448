//! A log: records that are cut into fragments to fit blocks. A manifest is one too.

use std::ops::Range;

use sov_savefmt::browser::Cursor;

use super::{Piece, is_checksum};

const BLOCK: usize = 32 << 10;
const FRAGMENT_HEADER: usize = 7;
const WHOLE: u8 = 1;
const FIRST: u8 = 2;
const LAST: u8 = 4;
/// Bounds the search for a sound fragment in a damaged block, which costs a checksum for each try.
const MOST_TRIES: usize = 256;

/// Visits the writes of a log, and gives the bytes that are damaged.
pub fn read(file: &[u8], visit: &mut dyn FnMut(Piece)) -> Vec<Range<usize>> {
    records(file, |record, is_sound| {
        let is_read = is_sound && batch(record, visit).is_some();
        if !is_read {
            visit(Piece::Debris(record));
        }
        is_read
    })
}

fn batch(record: &[u8], visit: &mut dyn FnMut(Piece)) -> Option<()> {
    let mut rest = Cursor(record);
    let (first, count) = (rest.fixed(8)?, rest.fixed(4)?);
    for sequence in first..first.checked_add(count)? {
        let (kind, key) = (rest.byte()?, rest.counted()?);
        let value = if kind == 0 { None } else { Some(rest.counted()?) };
        visit(Piece::Entry { key, value, sequence });
    }
    Some(())
}

/// Visits each record, with whether all of it is there and passes its checksums. It gives the bytes
/// of those that `take` could not read.
pub fn records(file: &[u8], mut take: impl FnMut(&[u8], bool) -> bool) -> Vec<Range<usize>> {
    /// A record whose last fragment has not come yet.
    struct Open {
        start: usize,
        data: Vec<u8>,
        is_sound: bool,
    }

    let (mut lost, mut open, mut at) = (Vec::new(), None, 0);
    let mut close = |Open { start, data, is_sound }, end, is_finished: bool| {
        if !take(&data, is_sound && is_finished) {
            lost.push(start..end);
        }
    };
    for block in file.chunks(BLOCK) {
        let (mut rest, mut tries) = (block, MOST_TRIES);
        // The end of a block is padding if no fragment fits there.
        while !rest.is_empty() && BLOCK - at % BLOCK >= FRAGMENT_HEADER {
            let found = fragment(rest);
            let length = match found {
                Some((_, data)) => FRAGMENT_HEADER + data.len(),
                None => next_record(rest, &mut tries),
            };
            let starts = matches!(found, Some((WHOLE | FIRST, _)));
            if let Some(unfinished) = open.take_if(|_| starts) {
                close(unfinished, at, false);
            }
            let record = open.get_or_insert(Open { start: at, data: Vec::new(), is_sound: starts });
            record.data.extend(&rest[FRAGMENT_HEADER.min(length)..length]);
            record.is_sound &= found.is_some();
            (rest, at) = (&rest[length..], at + length);
            if let Some(finished) = open.take_if(|_| matches!(found, Some((WHOLE | LAST, _)))) {
                close(finished, at, true);
            }
        }
        at += rest.len();
    }
    if let Some(unfinished) = open {
        close(unfinished, file.len(), false);
    }
    lost
}

/// The kind and data of the fragment that `bytes` start with, if it is sound.
fn fragment(bytes: &[u8]) -> Option<(u8, &[u8])> {
    let mut rest = Cursor(bytes);
    let (stored, length) = (rest.fixed(4)?, rest.fixed(2)?);
    let covered = rest.take(1 + length)?;
    let (&kind, data) = covered.split_first()?;
    ((WHOLE..=LAST).contains(&kind) && is_checksum(stored, crc32c::crc32c(covered)))
        .then_some((kind, data))
}

/// Where the next record starts in the `rest` of a damaged block, or else where that ends.
fn next_record(rest: &[u8], tries: &mut usize) -> usize {
    // No store gets near 2⁴⁰ writes, or a batch near 2²⁴, so the top bytes of both counts are zero.
    let is_likely = |at: &usize| {
        matches!(
            rest[*at..],
            [_, _, _, _, low, high, WHOLE | FIRST, _, _, _, _, _, 0, 0, 0, count, more, _, 0, 0 | 1, ..]
                if count | more != 0 && usize::from(u16::from_le_bytes([low, high])) < rest.len() - at
        )
    };
    let mut likely = (1..rest.len()).filter(is_likely).take(*tries).inspect(|_| *tries -= 1);
    likely.find(|&at| fragment(&rest[at..]).is_some()).unwrap_or(rest.len())
}
