//! One block of a Snappy stream, held to the habits of the compressor so that damage shows soon.

use std::ops::Range;

use super::cursor::Cursor;

/// The compressor takes this many bytes at a time, and no copy reaches out of its block.
pub const BLOCK: usize = 1 << 16;

pub enum Element {
    /// These bytes of the stream.
    Literal(Range<usize>),
    /// Bytes that were already given, from `distance` back.
    Copy { distance: usize, length: usize },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Whole,
    /// The stream ended first.
    Cut,
    /// The next element is not one that the compressor writes.
    Bad,
}

pub struct Walked {
    pub ending: Ending,
    /// Where in the stream the walk stopped.
    pub end: usize,
    /// How many bytes it stands for.
    pub length: usize,
}

/// Visits the elements of the block at `start`, each with its offset in the block's `wanted` bytes.
pub fn walk(
    stream: &[u8],
    start: usize,
    wanted: usize,
    mut visit: impl FnMut(usize, Element),
) -> Walked {
    let (mut rest, mut made, mut follows_literal) = (Cursor(&stream[start..]), 0, false);
    loop {
        let end = stream.len() - rest.0.len();
        let stop = |ending| Walked { ending, end, length: made };
        if made == wanted {
            return stop(Ending::Whole);
        }
        let Some((length, distance)) = tag(&mut rest) else { return stop(Ending::Cut) };
        let is_possible = distance.map_or(!follows_literal, |it| (1..=made).contains(&it));
        if !is_possible || length > wanted - made {
            return stop(Ending::Bad);
        }
        follows_literal = distance.is_none();
        let (element, length) = match distance {
            Some(distance) => (Element::Copy { distance, length }, length),
            None => {
                let (from, length) = (stream.len() - rest.0.len(), length.min(rest.0.len()));
                rest.0 = &rest.0[length..];
                (Element::Literal(from..from + length), length)
            }
        };
        visit(made, element);
        made += length;
    }
}

/// An element's length, and its distance if it is a copy.
fn tag(rest: &mut Cursor) -> Option<(usize, Option<usize>)> {
    let tag = rest.byte()?;
    let high = usize::from(tag >> 2);
    Some(match (tag & 3, tag >> 2) {
        (0, ..60) => (high + 1, None),
        (0, long @ (60 | 61)) => (rest.fixed(long - 59)? as usize + 1, None),
        (1, _) => (4 + high % 8, Some((high >> 3 << 8) + usize::from(rest.byte()?))),
        (2, _) => (high + 1, Some(rest.fixed(2)? as usize)),
        // The remaining tags are for lengths and distances beyond a block.
        _ => (usize::MAX, None),
    })
}
