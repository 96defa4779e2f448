//! Raw Snappy, and all that survives of a damaged stream, which `snap` refuses as a whole.
//!
//! Blocks stand alone, so decoding resumes at the first whole one after the damage. The stream does
//! not say where that block belongs, but the last stretch of blocks must end at the stated length.

use std::ops::Range;

use super::cursor::Cursor;
use super::snappy_block::{BLOCK, Element, Ending, Walked, walk};
use super::zeros::{self, SECTOR};
use crate::{Result, memory};

/// Three bytes stand for 64 at most.
const MAX_RATIO: usize = 22;
/// What is kept of a first block that is damaged nobody knows where, to tell whose it is.
const KEPT_OF_FIRST: usize = 512;
/// How far the size of a block may be from that of its bytes, if they did not compress.
const UNCOMPRESSED_WITHIN: usize = 2048;

/// What a stream gives, up to the last byte that survives.
#[derive(Default)]
pub struct Expanded {
    /// The bytes.
    pub bytes: Vec<u8>,
    /// Those that were lost, and are zeros here. They are in order.
    pub holes: Vec<Range<usize>>,
}

/// Expands a stream that a checksum vouches for, if it is valid and fits in memory.
pub fn expand_sound(stream: &[u8]) -> Option<Vec<u8>> {
    let length =
        snap::raw::decompress_len(stream).ok().filter(|it| it / MAX_RATIO <= stream.len())?;
    let mut bytes = memory::zeroed(length).ok()?;
    snap::raw::Decoder::new().decompress(stream, &mut bytes).ok().map(|_| bytes)
}

/// Expands a stream, however damaged. It fails only for lack of memory.
pub fn expand(stream: &[u8]) -> Result<Expanded> {
    let mut rest = Cursor(stream);
    let Some(length) = rest.varint().and_then(|it| usize::try_from(it).ok()) else {
        return Ok(Expanded::default());
    };
    expand_at(stream, 0, stream.len() - rest.0.len(), length)
}

/// As [`expand`], for the stream that starts at `start` of a file, and whose blocks start at `first`.
pub(super) fn expand_at(
    file: &[u8],
    start: usize,
    first: usize,
    length: usize,
) -> Result<Expanded> {
    let damaged = Damaged { file, zeros: zeros::runs(file), length: Some(length) };
    let mut bytes = memory::zeroed(length.min(file.len().saturating_mul(MAX_RATIO)))?;
    if snap::raw::Decoder::new().decompress(&file[start..], &mut bytes).is_ok() {
        // A hole that lies within one literal leaves the stream valid.
        let stretches = if damaged.zeros.is_empty() { vec![] } else { damaged.stretches(first) };
        if !stretches.first().is_some_and(|it| it.is_last) {
            return Ok(Expanded { bytes, holes: Vec::new() });
        }
    }
    Ok(damaged.salvage(&damaged.stretches(first), length, bytes))
}

/// What survives of a stream that has lost its start, and with it its length. As few blocks as
/// possible are taken for lost. It is empty unless the end of the stream is whole.
pub(super) fn expand_from_end(file: &[u8]) -> Result<Expanded> {
    let damaged = Damaged { file, zeros: zeros::runs(file), length: None };
    let stretches = damaged.stretches(0);
    let [.., _, last @ Stretch { is_last: true, .. }] = &stretches[..] else {
        return Ok(Expanded::default());
    };
    let blocks = |pair: &[Stretch]| {
        pair[0].blocks() + (pair[1].bounds[0] - pair[0].stop()).div_ceil(BLOCK + 8)
    };
    let blocks = stretches.windows(2).map(blocks).sum::<usize>() + last.blocks();
    let length = blocks * BLOCK + last.rest.length;
    Ok(damaged.salvage(&stretches, length, memory::zeroed(length)?))
}

/// Blocks of full size, one after another, and what follows them.
struct Stretch {
    /// Where each starts in the file, and where the last ends.
    bounds: Vec<usize>,
    /// The next block, which is damaged unless it is the stream's last.
    rest: Walked,
    is_last: bool,
}

impl Stretch {
    fn blocks(&self) -> usize {
        self.bounds.len() - 1
    }

    fn stop(&self) -> usize {
        self.bounds[self.blocks()]
    }

    /// How many blocks lie between this and the `next`. That shows only among uncompressed ones.
    fn blocks_before(&self, next: &Self) -> Option<usize> {
        let count = |bytes: usize| {
            let count = (bytes + BLOCK / 2) / BLOCK;
            (count > 0 && bytes.abs_diff(count * BLOCK) <= UNCOMPRESSED_WITHIN).then_some(count)
        };
        for [start, end] in [self.bounds.last_chunk()?, next.bounds.first_chunk()?] {
            count(end - start)?;
        }
        count(next.bounds[0] - self.stop())
    }
}

struct Damaged<'f> {
    file: &'f [u8],
    zeros: Vec<Range<usize>>,
    length: Option<usize>,
}

impl Damaged<'_> {
    /// The stretch at `first`, and each that is found after damage.
    fn stretches(&self, first: usize) -> Vec<Stretch> {
        // A search in crafted bytes could otherwise take a block's time at every one of them.
        let mut steps_left = 32 * self.file.len() + (1 << 22);
        let mut found = vec![self.stretch(first, self.length, &mut steps_left)];
        let mut at = found[0].stop() + 1;
        while at < self.file.len() && steps_left > 0 && !found[found.len() - 1].is_last {
            let next = self.stretch(at, None, &mut steps_left);
            // One block alone can be an accident.
            let is_explained = next.rest.ending == Ending::Cut || self.hole_in(&next).is_some();
            if next.blocks() + usize::from(is_explained) >= 2 || next.is_last {
                at = next.stop();
                found.push(next);
            }
            at += 1;
        }
        found
    }

    /// The stretch at `start`, from which `remaining` bytes are still to come, if that is known.
    fn stretch(&self, start: usize, remaining: Option<usize>, steps_left: &mut usize) -> Stretch {
        let mut bounds = vec![start];
        loop {
            let done = bounds.len() - 1;
            let wanted = remaining.map_or(BLOCK, |all| (all - done * BLOCK).min(BLOCK));
            let step = |_, _| *steps_left = steps_left.saturating_sub(1);
            let rest = walk(self.file, bounds[done], wanted, step);
            // No block starts with three zeros, so these are a hole that began in the one before.
            let is_spoilt = |run: &Range<usize>| run.start < rest.end && rest.end + 3 <= run.end;
            if rest.length == BLOCK && !self.zeros_after(rest.end).first().is_some_and(is_spoilt) {
                bounds.push(rest.end);
                continue;
            }
            let is_last = match (remaining, self.length) {
                _ if rest.length == BLOCK => false,
                (Some(_), _) => rest.ending == Ending::Whole,
                _ if rest.end < self.file.len() => false,
                (_, Some(length)) => rest.length == length % BLOCK,
                (_, None) => done > 0,
            };
            return Stretch { bounds, rest, is_last };
        }
    }

    /// The runs of zeros that end after `offset`.
    fn zeros_after(&self, offset: usize) -> &[Range<usize>] {
        &self.zeros[self.zeros.partition_point(|run| run.end <= offset)..]
    }

    /// Where the hole starts that spoilt the block after a stretch.
    fn hole_in(&self, stretch: &Stretch) -> Option<usize> {
        let start = self.zeros_after(stretch.stop()).first()?.start.max(stretch.stop());
        (!stretch.is_last && start <= stretch.rest.end + 3).then_some(start)
    }

    fn salvage(&self, stretches: &[Stretch], length: usize, bytes: Vec<u8>) -> Expanded {
        let (mut out, mut filled) = (Expanded { bytes, holes: Vec::new() }, 0);
        for (stretch, place) in stretches.iter().zip(places(stretches, length)) {
            let (file, kept) = match self.hole_in(stretch) {
                Some(start) => (&self.file[..start], stretch.rest.length),
                None if stretch.rest.ending != Ending::Bad => (self.file, stretch.rest.length),
                None if place == Some(0) && stretch.blocks() == 0 => (self.file, KEPT_OF_FIRST),
                None => (self.file, 0),
            };
            let Some(start) = place.and_then(|place| place.checked_mul(BLOCK)) else { continue };
            let end = start.saturating_add(stretch.blocks() * BLOCK + stretch.rest.length);
            if start < filled || end > out.bytes.len() {
                continue;
            }
            out.lose(filled..start);
            filled = start;
            for &at in &stretch.bounds[..stretch.blocks()] {
                filled += self.decode(self.file, at, filled, BLOCK, &mut out);
            }
            let wanted = BLOCK.min(length.saturating_sub(filled));
            filled += self.decode(file, stretch.stop(), filled, wanted, &mut out).min(kept);
        }
        out.bytes.truncate(filled);
        out.holes.retain(|hole| hole.end <= filled);
        out
    }

    /// Decodes the block at `at` to `offset` of the output, and says how much of it there was.
    fn decode(
        &self,
        file: &[u8],
        at: usize,
        offset: usize,
        wanted: usize,
        out: &mut Expanded,
    ) -> usize {
        let apply = |in_block, element| {
            let to = offset + in_block;
            match element {
                Element::Literal(from) => {
                    out.bytes[to..to + from.len()].copy_from_slice(&file[from.clone()]);
                    let runs = self.zeros_after(from.start).iter();
                    for run in runs.take_while(|run| run.start < from.end) {
                        let [start, end] = [run.start, run.end]
                            .map(|at| at.clamp(from.start, from.end) - from.start);
                        // The compressor looks for a match at steps of 1/32 of the literal so far,
                        // and would have found one in a longer run.
                        if end - start > start / 10 + 64 || zeros::fills_blocks(run, SECTOR) {
                            out.lose(to + start..to + end);
                        }
                    }
                }
                Element::Copy { distance, length } => {
                    let from = to - distance;
                    let next_hole = out.holes.get(out.holes.partition_point(|it| it.end <= from));
                    if next_hole.is_some_and(|hole| hole.start < from + length) {
                        out.lose(to..to + length);
                    } else {
                        (0..length).for_each(|n| out.bytes[to + n] = out.bytes[from + n]);
                    }
                }
            }
        };
        walk(file, at, wanted, apply).length
    }
}

impl Expanded {
    fn lose(&mut self, bytes: Range<usize>) {
        self.bytes[bytes.clone()].fill(0);
        match self.holes.last_mut() {
            _ if bytes.is_empty() => {}
            Some(last) if last.end >= bytes.start => last.end = last.end.max(bytes.end),
            _ => self.holes.push(bytes),
        }
    }
}

/// The number of each stretch's first block, where that is certain from either end of the stream.
fn places(stretches: &[Stretch], length: usize) -> Vec<Option<usize>> {
    let last = stretches.len() - 1;
    let step =
        |n: usize| Some(stretches[n].blocks() + stretches[n].blocks_before(&stretches[n + 1])?);
    let mut places = vec![None; last + 1];
    places[last] =
        (length / BLOCK).checked_sub(stretches[last].blocks()).filter(|_| stretches[last].is_last);
    places[0] = Some(0);
    for n in 0..last {
        places[n + 1] = places[n + 1].or_else(|| Some(places[n]? + step(n)?));
    }
    for n in (0..last).rev() {
        places[n] = places[n].or_else(|| places[n + 1]?.checked_sub(step(n)?));
    }
    places
}
