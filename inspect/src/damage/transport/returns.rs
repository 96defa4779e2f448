//! Finding which line feeds of a version 1 payload lost the carriage return before them.
//!
//! A lost byte shifts all that follows, so floats after it stop being near their neighbours.

use memchr::memmem;
use sov_savefmt::{HEADER_START, Layer, Layers, Reading, Result, Size, TileRun, memory};

use crate::damage::payload::is_most;

/// How many floats after a line feed are tried both ways.
const LOOK_AHEAD: usize = 7;
/// About one line feed in 400 follows a CR by chance, and one in 100,000 follows two.
const FEEDS_PER_PAIR: usize = 4000;
/// How many floats are sampled to tell whether a file is out of step.
const SAMPLES: usize = 65_536;
/// No terrain holds a smaller value but 0.
const SMALLEST_FLOAT: f32 = 1e-12;
/// A step between neighbours is too large if it is over this, and this many times the other choice.
const LARGE_STEP: (f32, f32) = (0.05, 20.0);

/// A file with its line endings as they were, or as near to that as could be told.
#[derive(Default)]
pub(crate) struct Undone {
    pub bytes: Vec<u8>,
    pub guessed: Vec<TileRun>,
    /// Whether floats were out of step, which a mere cut cannot explain.
    pub floats_moved: bool,
}

/// Whether a version 1 file's floats hold the CRLF pairs that chance gives them.
pub(super) fn has_own_pairs(bytes: &[u8]) -> bool {
    // Floats are a little over two thirds of a payload.
    let floats = &bytes[..bytes.len() / 3 * 2];
    let feeds = memchr::memchr_iter(b'\n', floats).count();
    memmem::find_iter(floats, b"\r\n").count() > feeds / FEEDS_PER_PAIR
}

struct Walk<'w> {
    size: Size,
    guide: Option<&'w Layers<'w>>,
    /// What is still to be placed.
    rest: &'w [u8],
    /// How many bytes the file is short of.
    missing: usize,
    /// False where every pair is still there, as after a rewriting that doubled their CRs.
    pairs_were_taken: bool,
    guessed: Vec<TileRun>,
}

/// `stripped` with a CR before each LF that calls for one.
pub(super) fn put_back_returns(
    stripped: &[u8],
    reading: &Reading,
    guide: Option<&Layers>,
) -> Result<Undone> {
    let missing = reading.stated_length().unwrap_or(0).saturating_sub(stripped.len() as u64);
    let feeds = memchr::memchr_iter(b'\n', stripped).count();
    let missing = missing.min(feeds as u64) as usize;
    let (Ok(header), 1..) = (reading.header(None), missing) else {
        return Ok(Undone { bytes: memory::copied(stripped)?, ..Undone::default() });
    };
    let mut length = HEADER_START + header.document().text().len();
    let mut bytes = memory::zeroed(stripped.len() + missing)?;
    bytes[..length].copy_from_slice(&stripped[..length]);
    let (size, rest) = (header.size(), &stripped[length..]);
    let pairs_were_taken = !has_own_pairs(stripped);
    let mut walk = Walk { size, guide, rest, missing, pairs_were_taken, guessed: Vec::new() };

    for layer in Layer::ALL {
        let end = (length + layer.byte_len(size)).min(bytes.len());
        length += walk.fill(layer, &mut bytes[length..end]);
    }
    bytes.truncate(length);
    let start = stripped.len() - rest.len();
    let [before, after] = [stripped, &bytes].map(|file| odd_floats(&file[start..], size));
    let floats_moved = is_most(before.saturating_sub(after), before);
    Ok(Undone { bytes, guessed: walk.guessed, floats_moved })
}

/// How many of a sample of a payload's floats no terrain would have.
fn odd_floats(payload: &[u8], size: Size) -> usize {
    let floats = payload.as_chunks().0.iter().take(3 * size.tiles());
    floats.step_by(1 + size.tiles() / SAMPLES).filter(|&&it| is_odd(f32::from_le_bytes(it))).count()
}

fn is_odd(float: f32) -> bool {
    float.to_bits() != 0 && !(SMALLEST_FLOAT..=1.0).contains(&float)
}

impl Walk<'_> {
    /// Fills as much of a layer as there are bytes for, and returns that length.
    fn fill(&mut self, layer: Layer, out: &mut [u8]) -> usize {
        let mut at = 0;
        loop {
            let room = (out.len() - at).min(self.rest.len());
            let plain = memchr::memchr(b'\n', &self.rest[..room]).unwrap_or(room);
            out[at..][..plain].copy_from_slice(&self.rest[..plain]);
            (at, self.rest) = (at + plain, &self.rest[plain..]);
            if plain == room {
                return at;
            }
            if self.missing > 0 && at + 1 < out.len() && self.lost_return(layer, &out[..at]) {
                out[at] = b'\r';
                (at, self.missing) = (at + 1, self.missing - 1);
            }
            out[at] = b'\n';
            (at, self.rest) = (at + 1, &self.rest[1..]);
        }
    }

    /// Whether the line feed that comes after `before` had a CR. Notes a yes that no guide bears out.
    fn lost_return(&mut self, layer: Layer, before: &[u8]) -> bool {
        let (at, width) = (before.len(), layer.tile_bytes());
        let tile = at / width;
        if let Some(guide) = self.guide.filter(|guide| guide.size() == self.size)
            && let Some(known) =
                guide.bytes(layer)[tile * width..].strip_prefix(&before[tile * width..])
        {
            let goes_on_as = |known: &[u8], length| known.get(..length) == self.rest.get(..length);
            let left = width - at % width;
            if known[0] == b'\r' && goes_on_as(&known[1..], (left - 1).max(1)) {
                return true;
            }
            // The rest of the tile may hold a pair of its own.
            let kept = (0..left).filter(|&at| !known[at..].starts_with(b"\r\n"));
            let goes_on_without_it = kept.zip(self.rest).all(|(at, &byte)| known[at] == byte);
            if goes_on_as(known, left) || known[0] == b'\n' && goes_on_without_it {
                return false;
            }
        }
        let lost = match layer.is_float() {
            true => self.is_smoother_with_return(before),
            false => self.continues_a_patch(layer, before),
        };
        if lost {
            self.guessed.push(TileRun { layer, tiles: tile..tile + 1 });
        }
        lost
    }

    fn is_smoother_with_return(&self, before: &[u8]) -> bool {
        let (whole, begun) = before.as_chunks::<4>();
        // A float's last byte is never a line feed.
        if begun.len() > 1 {
            return false;
        }
        let previous = whole.last().map(|&float| f32::from_le_bytes(float));
        let cost = |inserted: &[u8]| {
            let mut bytes = begun.iter().chain(inserted).chain(self.rest).copied();
            let mut next = || Some([bytes.next()?, bytes.next()?, bytes.next()?, bytes.next()?]);
            let floats = std::iter::from_fn(|| next().map(f32::from_le_bytes));
            Roughness::of(previous, floats.take(LOOK_AHEAD))
        };
        let plain = cost(b"");
        plain.odd > 0 && cost(b"\r").is_well_below(plain)
    }

    /// Ids come in patches, so a pair shows as a CR that was not taken, or as a pair in the row above.
    fn continues_a_patch(&self, layer: Layer, before: &[u8]) -> bool {
        let above = before.len().checked_sub(self.size.width).map(|above| &before[above..]);
        self.pairs_were_taken
            && layer.max_value() >= b'\r'
            && (before.ends_with(b"\r") || above.is_some_and(|above| above.starts_with(b"\r\n")))
    }
}

/// How unlike terrain some floats are.
#[derive(Clone, Copy)]
struct Roughness {
    /// A bit for each that is out of range or absurdly small. Earlier ones weigh more.
    odd: u8,
    /// How far the first is from the float before it.
    first_step: f32,
}

impl Roughness {
    fn of(previous: Option<f32>, floats: impl Iterator<Item = f32>) -> Self {
        let mut floats = floats.peekable();
        let first_step = previous.zip(floats.peek()).map_or(0.0, |(a, b)| (a - b).abs());
        let bits = floats.enumerate().map(|(at, it)| u8::from(is_odd(it)) << (LOOK_AHEAD - at));
        Self { odd: bits.sum(), first_step }
    }

    /// A shifted float can pass for a good one, but rarely for one near the float before it.
    fn is_well_below(self, other: Self) -> bool {
        let first_is_odd = |of: Self| of.odd >> LOOK_AHEAD != 0;
        let is_nearer = self.first_step < other.first_step;
        let is_far_nearer = other.first_step > LARGE_STEP.0.max(LARGE_STEP.1 * self.first_step);
        match (first_is_odd(self), first_is_odd(other)) {
            (true, _) => false,
            (false, true) => true,
            (false, false) => is_far_nearer || is_nearer && self.odd < other.odd,
        }
    }
}
