//! Bit streams, lowest bit first. They are read from the front and written from the back.

use crate::format::codec::Malformed;

/// The most zeros that may open a gamma code.
const LONGEST_GAMMA: u32 = 12;
const WORD: usize = size_of::<u64>();
/// The most bits that can be read or written at once.
pub(super) const WORD_BITS: u32 = 56;

/// The lowest `count` bits of `word`.
#[inline(always)]
pub(super) fn low_bits(word: u64, count: u32) -> u64 {
    word & !u64::MAX.wrapping_shl(count)
}

/// A stream's bytes and a word of zeros, so that its last bits are read like any others.
pub(in crate::format::codec) struct Stream(Vec<u8>);

impl Stream {
    pub fn new(bytes: &[u8]) -> Self {
        Self([bytes, &[0; WORD]].concat())
    }
}

/// Reads zeros once past the end, which [`BitReader::is_at_end`] then gives away.
#[derive(Clone, Copy)]
pub(in crate::format::codec) struct BitReader<'a> {
    bytes: &'a [u8],
    position: u64,
}

impl<'a> BitReader<'a> {
    /// Starts after the padding: up to seven zeros and a one.
    pub fn new(stream: &'a Stream) -> Result<Self, Malformed> {
        let first = stream.0.first().filter(|&&byte| byte != 0).ok_or(Malformed)?;
        Ok(Self { bytes: &stream.0, position: u64::from(first.trailing_zeros()) + 1 })
    }

    #[inline(always)]
    fn peek(&self) -> u64 {
        let start = (self.position / 8) as usize;
        let word = self.bytes.get(start..start + WORD).and_then(<[u8]>::first_chunk);
        word.map_or(0, |&word| u64::from_le_bytes(word)) >> (self.position % 8)
    }

    /// Moves past `count` bits, and returns them with whatever follows still above them.
    #[inline(always)]
    pub(super) fn take(&mut self, count: u32) -> u64 {
        let word = self.peek();
        self.position += u64::from(count);
        word
    }

    /// The next `count` bits, at most 32.
    pub fn read(&mut self, count: u32) -> u32 {
        low_bits(self.take(count), count) as u32
    }

    /// Reads what [`Fields::push_gamma`] wrote.
    pub(super) fn read_gamma(&mut self) -> Result<u32, Malformed> {
        let zeros = self.peek().trailing_zeros();
        if zeros > LONGEST_GAMMA {
            return Err(Malformed);
        }
        self.take(zeros + 1);
        Ok((1 << zeros) + self.read(zeros) - 1)
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.position == (self.bytes.len() - WORD) as u64 * 8
    }
}

/// The fields that open a stream, in reading order, as values and widths.
#[derive(Default)]
pub(in crate::format::codec) struct Fields(Vec<(u32, u32)>);

impl Fields {
    pub fn push(&mut self, value: u32, width: u32) {
        self.0.push((value, width));
    }

    /// An Elias gamma code of `value + 1`: short for small values.
    pub(super) fn push_gamma(&mut self, value: u32) {
        let zeros = (value + 1).ilog2();
        self.push(1 << zeros, zeros + 1);
        self.push(value + 1 - (1 << zeros), zeros);
    }

    /// The width of all the fields together.
    pub(super) fn bits(&self) -> u64 {
        self.0.iter().map(|&(_, width)| u64::from(width)).sum()
    }
}

/// Fills a buffer from its end, since the coder's last output is the decoder's first input.
pub(super) struct BitWriter<'a> {
    buffer: &'a mut [u8],
    /// Where the finished bytes begin.
    start: usize,
    pending: u64,
    pending_bits: u32,
}

impl<'a> BitWriter<'a> {
    /// A buffer large enough for `bits`, the padding and whole-word stores.
    pub fn buffer_for(bits: u64) -> Vec<u8> {
        vec![0; (bits / 8) as usize + 16]
    }

    pub fn new(buffer: &'a mut [u8]) -> Self {
        Self { start: buffer.len(), buffer, pending: 0, pending_bits: 0 }
    }

    /// Puts two runs of bits, each with its length, before all that was written so far.
    #[inline(always)]
    pub fn prepend_both(&mut self, earlier: (u64, u32), later: (u64, u32)) {
        if earlier.1 + later.1 <= WORD_BITS {
            self.prepend(later.0 << earlier.1 | earlier.0, earlier.1 + later.1);
        } else {
            self.prepend(later.0, later.1);
            self.prepend(earlier.0, earlier.1);
        }
    }

    /// Puts `count` bits, at most [`WORD_BITS`], before all that was written so far.
    #[inline(always)]
    pub fn prepend(&mut self, bits: u64, count: u32) {
        self.pending = self.pending << count | bits;
        self.pending_bits += count;
        let word = self.pending.wrapping_shl(self.pending_bits.wrapping_neg());
        self.buffer[self.start - 8..self.start].copy_from_slice(&word.to_le_bytes());
        self.start -= self.pending_bits as usize / 8;
        self.pending_bits %= 8;
    }

    /// The whole stream, with the padding and `fields` in front.
    pub fn finish(mut self, fields: &Fields) -> &'a [u8] {
        for &(value, width) in fields.0.iter().rev() {
            self.prepend(value.into(), width);
        }
        self.prepend(1, 1);
        self.prepend(0, (8 - self.pending_bits) % 8);
        &self.buffer[self.start..]
    }
}
